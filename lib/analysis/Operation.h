// What the analysis tells the checks: each call, launch and host access, with what it is given.
#pragma once

#include "analysis/data/DataFault.h"
#include "analysis/kernel/KernelSummary.h"
#include "analysis/state/State.h"
#include "analysis/streams/Faults.h"

namespace cudalint::analysis {

struct KernelFault;
struct TensorTypeClash;

enum class Side : uint8_t { Host, Device };

struct Argument {
  Value Actual;
  /// Its position in the entry or among the kernel's parameters.
  unsigned Position = 0;
  /// The parameter's name and declared type.
  llvm::StringRef Name;
  const ir::Type *Declared = nullptr;
  /// What the user wrote; null for a call in library code.
  const ir::Argument *Syntax = nullptr;
  /// It is a constant in the call itself.
  bool IsLiteral = false;
  /// Its value on all the paths that meet here, of which `Actual` may be one case.
  Term Merged;
};

/// The part of a buffer that an operand covers. A term is empty if it is not known.
struct Extent {
  api::Operand::Shapes Shape = api::Operand::Unsized;
  Term Rows, Columns, Leading, BatchCount, BatchStride;
  /// If Rows is one of two, and which is not known: the lesser.
  Term LeastRows;
  /// The type that a `sizeof` in Leading measured.
  const ir::Type *LeadingSizeOf = nullptr;
  /// The bytes of an element.
  Value ElementSize;
  const api::DataType *DataType = nullptr;
  /// The arguments that these come from, where they do.
  const Argument *RowsFrom = nullptr, *LeadingFrom = nullptr, *StrideFrom = nullptr,
                 *ElementFrom = nullptr;
  bool InBytes = false;
};

/// One piece of memory, or one handle, that an operation uses.
struct Use {
  enum Roles : uint8_t {
    Operand,
    Scalar,
    CopyEnd,
    Symbol,
    KernelArgument,
    HostAccess,
    Handle,
    Release,
    Destination
  };

  Roles Role = Operand;
  /// The argument that it is or that leads to it; null for a host access or a kernel's global.
  const Argument *Source = nullptr;
  /// It is reached through a pointer that is stored in this object.
  const Object *Via = nullptr;
  Value Address;
  Pointer Location;
  bool Reads = false;
  bool Writes = false;
  bool MayBeNull = false;
  /// Where it has to be, what says so, and where that was set.
  std::optional<Side> RequiredSide;
  const Argument *SideFrom = nullptr;
  Site SideSet;
  Extent Spans;
  Term Alignment;
  const api::Operand *Described = nullptr;
  const api::Lifetime *Life = nullptr;
  /// The kernel's parameter that it is or that leads to it.
  const ir::Parameter *Parameter = nullptr;

  /// Where it is. Host memory that may have been pinned is Pinned.
  api::Space MemorySpace = api::Space::Unknown;
  /// The call that has released it.
  Site Released;
  /// The condition under which it has.
  Term ReleasedWhen;
  /// The condition under which the call that makes it was skipped, so that nothing set the pointer.
  Term UnsetWhen;
  /// No path has released it, and no unknown code can have.
  bool IsSurelyLive = false;
  /// The queued work that this use races with.
  const Work *Races = nullptr;
  /// For a release, the solver whose `info` is in it and was never read.
  Site UnreadInfo;

  bool isNull() const { return !Location.Target && Location.Offset.is(0); }
  bool isUninitialized() const { return analysis::isUninitialized(Address.Number); }
  bool isUnreachableFrom(Side User) const {
    return MemorySpace == (User == Side::Host ? api::Space::Device : api::Space::Host);
  }
  bool isOnWrongSide() const { return RequiredSide && isUnreachableFrom(*RequiredSide); }
};

/// A way in which the arguments of a launch disagree with its kernel.
struct Disagreement {
  enum Kinds : uint8_t {
    /// `Actual` arguments for `Expected` parameters.
    Count,
    /// The slot holds the argument's value, not its address.
    ValueForAddress,
    /// The argument is an `ActualType`, and the parameter an `ExpectedType`.
    Type,
    /// The packed buffer is said to have `Actual` bytes, and the parameters take `Expected`.
    BufferSize,
    /// The argument is packed at `Actual`, and read at `Expected`.
    Offset,
    /// The kernel reads this one, which nothing has written, and overwrites parameter `Actual`.
    Swapped,
  };

  Kinds Kind;
  unsigned Parameter = 0;
  Int Actual = 0, Expected = 0;
  const ir::Type *ActualType = nullptr, *ExpectedType = nullptr;
  /// Where the argument was put in place.
  Site Placed;
  /// It was given by a call of its own, which is then the one at fault.
  bool IsOwnCall = false;
};

struct Launch {
  /// Null if it is not known.
  const Routine *Kernel = nullptr;
  const KernelSummary *Summary = nullptr;
  /// A size with no Number is not known.
  Argument Grid[3], Block[3], SharedBytes;
  /// The argument that is the array or buffer of the kernel's arguments; null for `<<<>>>`.
  const Argument *List = nullptr;
  /// The blocks of a cluster, which must divide the grid; 0 on an axis where none is known.
  uint32_t Cluster[3] = {};
  /// The kernel's limit of dynamic shared memory is at most this, or else it may be the default
  /// one. With neither, it is not known.
  Term AllowedShared;
  bool MayHaveDefaultLimit = false;
  /// The call that set `AllowedShared`.
  Site AllowedAt;
  llvm::SmallVector<Disagreement, 1> Disagreements;
  /// What the kernel's own code does wrong with these values, and whether that could be told.
  llvm::SmallVector<const KernelFault *, 0> Faults;
  bool IsChecked = false;
};

/// A lookup of a kernel by name that will fail.
struct FailedLookup {
  enum Kinds : uint8_t { Mangled, Template, NotAKernel, Missing };

  Kinds Kind;
  llvm::StringRef Name;
  const Argument *From;
  /// The function of that name; for a Missing one, the kernel with the nearest name or null.
  const ir::Function *Meant = nullptr;
  const ir::Module *Module = nullptr;
};

struct BrokenRule {
  const api::Requirement *Rule;
  const Argument *By;
  /// The argument is the kind of a copy.
  bool IsDirection = false;
};

enum class Phase : uint8_t { Main, BeforeMain, AfterMain };

struct Operation {
  Site Where;
  const State &Before;
  /// Null for a `<<<>>>` launch, a host access, or a CUDA call that the table lacks.
  const api::Entry *Entry = nullptr;
  /// Null for all but CUDA's calls and launches.
  const api::Library *Library = nullptr;
  /// The function's name without its version; empty for a host access.
  llvm::StringRef Api;
  std::deque<Argument> Arguments;
  llvm::SmallVector<Use, 4> Uses;
  llvm::SmallVector<BrokenRule, 0> BrokenRules;
  llvm::SmallVector<DataFault, 0> DataFaults;
  std::optional<Launch> Launched;
  std::optional<FailedLookup> Lookup;
  const TensorTypeClash *WrongTensorType = nullptr;
  /// The bytes that it allocates, and the type that they are for.
  const Argument *AllocatedBytes = nullptr;
  Value Allocated;
  const ir::Type *AllocatedAs = nullptr;
  /// The unfinished work that a reading of a timer or of an event is meant to measure.
  const Work *Mistimed = nullptr;
  llvm::SmallVector<StreamRace, 0> StreamRaces;
  std::optional<StrayWork> Stray;
  std::optional<CaptureFault> BreaksCapture;
  std::optional<DeviceFault> WrongDevice;

  Phase When = Phase::Main;
  /// Where the thread that runs it was started; empty on the first thread.
  Site Thread;
  /// Whether a variable that nothing here has set is surely not set: no failure skipped a
  /// statement, no other thread runs, and this is not just one case of a merged value.
  bool IsExactState = true;
  /// A function on the way here has errors, so statements may be missing.
  bool FollowsErrors = false;
  /// It may be given a stream, which knows its own context.
  bool BringsContext = false;
  /// Tells whether the program has a fallback for when CUDA refuses the call, so that a refusal is
  /// no fault. It reads the whole function, so ask last.
  llvm::function_ref<bool()> HasFallback;

  Path path() const { return Before.Constraints; }
  bool followsFailure() const { return Before.hasFailed(); }
  bool lacksInit() const {
    return needs(&api::Entry::NeedsNoInit) && Before.Driver == Presence::Absent;
  }
  bool lacksContext() const {
    return needs(&api::Entry::NeedsNoInit) && needs(&api::Entry::NeedsNoContext) &&
           !BringsContext && Before.Context == Presence::Absent;
  }
  bool isInForkedChild() const {
    return Before.Forked && path().range(Before.ForkResult) == Interval::point(0);
  }
  /// The step that laid a launch's arguments out wrongly. Empty if a caller did, by handing over
  /// the whole list or by choosing a template's types.
  Site packedAt(const Disagreement &Mismatch) const {
    if (Where.Frame->Running->Code.IsTemplate)
      return {};
    if (Mismatch.Placed)
      return Mismatch.Placed;
    const Argument *List = Launched->List;
    bool IsHandedOver = List && List->Syntax &&
                        Where.Frame->Running->flow().parameterOf(
                            Where.Step->Operands[List->Position + 1]) != ir::None;
    return IsHandedOver ? Site() : Where;
  }

  /// Whether the memory was made in this very function, so that other callers give the same kind.
  bool isMadeHere(const Use &Operand) const {
    return Operand.Location.Target->Origin.inUserCode().Frame == Where.Frame ||
           Operand.Location.Target->Code == Where.Frame->Running;
  }

private:
  bool needs(bool api::Entry::*Exemption) const {
    return Entry && Entry->Owner->NeedsContext && !(Entry->*Exemption);
  }
};

/// A resource whose last reference is lost.
struct LostResource {
  const Object &Lost;
  Site Dropped;
  /// The path on which it is lost, and the condition under which it still exists there.
  Path Constraints;
  Term Live;
  /// Code that did not parse has chosen a branch, so the path may be one that cannot be taken.
  bool MayBeFalsePath = false;

  /// Whether another path releases it or hands it on. That is known once the run is over.
  bool isKeptOnOtherPath() const {
    Site Written = Dropped.inUserCode();
    return Lost.SomeRelease || (Written && llvm::is_contained(Lost.Outlived, Written.Frame));
  }
};

class EventObserver {
public:
  virtual ~EventObserver() = default;

  virtual void onOperation(const Operation &Op) = 0;
  virtual void onLeak(const LostResource &Leak) = 0;
  /// The analysis tries guesses, and takes back what it has told since a mark when one is wrong.
  virtual size_t mark() = 0;
  virtual void rewind(size_t Mark) = 0;
};

} // namespace cudalint::analysis
