// Makes objects, and reads and changes them in a state.
#pragma once

#include "analysis/state/State.h"

#include "llvm/Support/StringSaver.h"

namespace cudalint::analysis {

/// Who gets hold of a pointer that we stop following.
enum class Receiver : uint8_t {
  /// Code that cannot call CUDA, or a value that we forget.
  Harmless,
  /// Code of the user's that we do not have.
  Unknown,
};

/// One for each run of the analysis.
class Memory {
public:
  /// `Main` is the unit whose `main` is run, or null.
  Memory(const LinkedProgram &Program, const Unit *Main) : Program(Program), Main(Main) {}

  /// Counts the work on whole states, which the budget pays for too.
  uint64_t Effort = 0;

  Terms &terms() { return Pool; }
  Term constant(Int Number) { return Pool.constant(Number); }
  uint32_t freshId() { return ++LastId; }
  template <typename T> const T *keep(T Kept) { return new (Arena.Allocate<T>()) T(Kept); }
  llvm::StringRef save(const llvm::Twine &Text) { return Saver.save(Text); }

  // Objects.cpp

  /// A function never runs within itself, so all of its activations share their locals.
  const Object &local(const Routine &In, uint32_t Index);
  const Object &global(Variable Declared);
  const Object &string(llvm::StringRef Text, ir::Location Where = {});
  const Object &function(const Routine &Code);
  /// Completes a Resource, and makes it live.
  const Object &create(State &In, Object Made);
  /// A value that is no register and no local.
  Value constant(const ir::Operand &Literal, const Unit &Home);
  Value unknown(const ir::Type *Ty, Certainty Known, llvm::StringRef Name = {});
  /// A pointer that is null or leads to some memory of a family, such as `Origin` makes.
  Value someMemory(const api::Resource &Family, Site Origin, Certainty Known, llvm::StringRef Name);
  /// A value that we have not seen put in `Holder`.
  Value unknownIn(const Object *Holder, const ir::Type &Ty, Certainty Known, llvm::StringRef Name);
  /// The same value each time that it is asked for with the same key.
  Term uninterpreted(unsigned Key, Term A, Term B, Interval Bounds,
                     Certainty Known = Certainty::Forgotten);

  const Facts &facts(const State &In, const Object &Of);
  Facts &edit(State &In, const Object &Of);

  /// Whether nothing has been read from unknown memory or is known of it, so that there is nothing
  /// to forget.
  static bool isUnobserved(const State &In, const Object &Of) {
    return Of.Kind == Object::Foreign && !Of.WasLoaded && !In.Objects.find(Of.Id);
  }

  // Memory.cpp

  Pointer locate(const State &In, Term Address) const;
  Value load(State &In, Pointer From, const ir::Type &Ty, llvm::StringRef Name = {});
  /// The scalar that a cell of `Of` has at this offset; no Number if it cannot be told.
  Value read(const Object &Of, const Cell &From, Term Offset, const ir::Type &Ty,
             llvm::StringRef Name = {});
  void store(State &In, Pointer To, Value Stored, const ir::Type &Ty, Site Where);
  /// An empty `Bytes` is the rest of the object.
  void copy(State &In, Pointer To, Pointer From, Term Bytes, Site Where);
  void fill(State &In, Pointer To, Term Bytes, Cell With);
  Cell unknownBytes(Certainty Known, Site Written = {}) {
    return {.Kind = Cell::Unknown, .Known = Known, .Source = freshId(), .Written = Written};
  }
  /// The constant string at an address.
  std::optional<llvm::StringRef> text(const State &In, Term Address);
  /// Records that `Holder` now has this value in it.
  void hold(State &In, const Object &Holder, Term Held);
  /// Records that a reference has gone.
  void drop(State &In, Term Held, Site Where);

  // Escape.cpp

  /// Stops following the pointers in a value: all that they lead to may be changed or released.
  void escape(State &In, Term Address, Receiver To = Receiver::Harmless);
  void escape(State &In, const Object &Lost, Receiver To = Receiver::Harmless);
  /// As `escape`, but the bytes that the value itself points to stay as they are.
  void lend(State &In, Term Address, Receiver To);
  /// The bytes in these bounds may or may not have changed.
  void forget(State &In, const Object &Of, int64_t Begin = -FarOffset, int64_t End = FarOffset);
  /// Forgets what code may have changed through pointers that we do not know of.
  void forgetAliased(State &In);
  /// What was released through a pointer from unknown code may have been made anew.
  void reviveForeign(State &In);
  /// Forgets the globals too.
  void forgetShared(State &In, Receiver To);

private:
  Object &add(Object Made, bool MayBeNull = false, Certainty Known = Certainty::Free);
  Facts firstFacts(const Object &Of, bool HasFirstValue);
  void addFirstValue(Facts &To, Variable Defined);
  std::pair<int64_t, int64_t> boundsOfAccess(const State &In, Pointer At, Term Bytes);
  void put(State &In, const Object &To, const Cell &New);
  void dropIndexed(State &In, const Object &Of, Term Offset, Term Bytes, Site Where);
  Value loadIndexed(State &In, Pointer From, const ir::Type &Ty, llvm::StringRef Name);
  bool prepareWrite(State &In, Pointer To);

  const LinkedProgram &Program;
  const Unit *Main;
  Terms Pool;
  llvm::BumpPtrAllocator Arena;
  llvm::UniqueStringSaver Saver{Arena};
  uint32_t LastId = 0;
  std::deque<Object> Objects;
  /// By the `ir::Local`, `ir::Global` or `Routine` that it stands for.
  llvm::DenseMap<const void *, const Object *> Named;
  llvm::StringMap<const Object *> Symbols, Strings;
  /// By object and epoch.
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, std::unique_ptr<Facts>> Defaults;
  /// By source, offset and a key for the type; and by a key and two terms.
  llvm::DenseMap<std::tuple<uint32_t, uint32_t, uint32_t>, Term> Loaded, Uninterpreted;
};

} // namespace cudalint::analysis
