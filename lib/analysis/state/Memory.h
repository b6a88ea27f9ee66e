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

/// The memory model. Owns the objects and terms of one run of the analysis.
class Memory {
public:
  /// `Main` is the unit whose `main` is run, or null.
  Memory(const LinkedProgram &Program, const Unit *Main) : Program(Program), Main(Main) {}

  /// The work spent on whole states, such as merges. It is charged to the step budget.
  uint64_t Effort = 0;

  Terms &terms() { return Pool; }
  Term constant(Int Number) { return Pool.constant(Number); }
  uint32_t freshId() { return ++LastId; }
  template <typename T> const T *keep(T Item) { return new (Arena.Allocate<T>()) T(Item); }
  llvm::StringRef save(const llvm::Twine &Text) { return Saver.save(Text); }

  // Objects.cpp

  /// Recursive calls are not followed, so all activations of a function share its locals.
  const Object &local(const Routine &Function, uint32_t Index);
  const Object &global(Variable Declared);
  const Object &string(llvm::StringRef Text, ir::Location Where = {});
  const Object &function(const Routine &Code);
  /// Completes a Resource, and makes it live.
  const Object &create(State &Current, Object Prototype);
  /// The value of an operand that is neither a register nor a local.
  Value constant(const ir::Operand &Literal, const Unit &Home);
  Value unknown(const ir::Type *Ty, Certainty Level, llvm::StringRef Name = {});
  /// A pointer that is null or leads to some memory of a family, such as `Origin` makes.
  Value someMemory(const api::Resource &Family, Site Origin, Certainty Level, llvm::StringRef Name);
  /// Completes a Foreign object, whose address may be null.
  const Object &foreign(Object Prototype, Certainty Level);
  /// Tells a Foreign object what it is. `IsWhole` says that the pointer which `Known` describes is
  /// the object's own address, and not one derived from it.
  void infer(const Object &Foreign, const StoredValue &Known, bool IsWhole, Term Bytes = {});
  /// An unknown value loaded from `Holder`.
  Value unknownIn(const Object *Holder, const ir::Type &Ty, Certainty Level, llvm::StringRef Name);
  /// The key of the function that tells whether host memory is pinned. No operator has it.
  static constexpr unsigned IsPinnedKey = 31;
  /// An uninterpreted function: the same key and arguments always give the same symbol.
  Term uninterpreted(unsigned Key, Term A, Term B, Interval Bounds,
                     Certainty Level = Certainty::Forgotten);

  const Facts &facts(const State &Current, const Object &Obj);
  Facts &edit(State &Current, const Object &Obj);

  /// Whether nothing has been read from unknown memory or is known of it, so that there is nothing
  /// to forget.
  static bool isUnobserved(const State &Current, const Object &Obj) {
    return Obj.Kind == Object::Foreign && !Obj.WasLoaded && !Current.Objects.find(Obj.Id);
  }

  // Memory.cpp

  Pointer locate(const State &Current, Term Address) const;
  Value load(State &Current, Pointer From, const ir::Type &Ty, llvm::StringRef Name = {});
  /// The scalar that a cell of `Obj` has at this offset; no Number if it cannot be told.
  Value read(const Object &Obj, const Cell &From, Term Offset, const ir::Type &Ty,
             llvm::StringRef Name = {});
  void store(State &Current, Pointer To, Value Stored, const ir::Type &Ty, Site Where);
  /// An empty `Bytes` is the rest of the object.
  void copy(State &Current, Pointer To, Pointer From, Term Bytes, Site Where);
  void fill(State &Current, Pointer To, Term Bytes, Cell Pattern);
  Cell unknownBytes(Certainty Level, Site Written = {}) {
    return {.Kind = Cell::Unknown, .Confidence = Level, .Source = freshId(), .StoredAt = Written};
  }
  /// The constant string at an address.
  std::optional<llvm::StringRef> text(const State &Current, Term Address);
  /// Records that `Holder` now has this value in it.
  void hold(State &Current, const Object &Holder, Term Content);
  /// Records that a reference has gone.
  void drop(State &Current, Term Content, Site Where);

  // Escape.cpp

  /// Stops following the pointers in a value: all that they lead to may be changed or released.
  void escape(State &Current, Term Address, Receiver To = Receiver::Harmless);
  void escape(State &Current, const Object &Root, Receiver To = Receiver::Harmless);
  /// As `escape`, but the bytes that the value itself points to stay as they are.
  void lend(State &Current, Term Address, Receiver To);
  /// The bytes in these bounds may or may not have changed.
  void forget(State &Current, const Object &Obj, int64_t Begin = -FarOffset,
              int64_t End = FarOffset);
  /// Forgets what code may have changed through pointers that we do not know of.
  void forgetAliased(State &Current);
  /// Marks released Foreign objects as not released, since they may have been allocated again.
  void reviveForeign(State &Current);
  /// Forgets all that unknown code can reach, including the globals.
  void forgetShared(State &Current, Receiver To);

private:
  Object &add(Object Prototype, bool MayBeNull = false, Certainty Level = Certainty::Free);
  Facts initialFacts(const Object &Obj, bool UseInitializer);
  void addInitializer(Facts &To, Variable Defined);
  std::pair<int64_t, int64_t> boundsOfAccess(const State &Current, Pointer Address, Term Bytes);
  void put(State &Current, const Object &To, const Cell &New);
  void dropIndexed(State &Current, const Object &Obj, Term Offset, Term Bytes, Site Where);
  Value loadIndexed(State &Current, Pointer From, const ir::Type &Ty, llvm::StringRef Name);
  bool prepareWrite(State &Current, Pointer To);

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
