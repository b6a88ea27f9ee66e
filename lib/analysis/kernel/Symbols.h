// The symbols in a kernel's terms, and what each may depend on.
#pragma once

#include "analysis/algebra/Term.h"
#include "ir/Coordinates.h"

#include "llvm/ADT/BitmaskEnum.h"

#include <deque>

namespace cudalint::analysis {

LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

/// What a value was computed from. It is known even of a value that has no term.
enum class Sources : uint8_t {
  None = 0,
  /// `threadIdx` and `blockIdx`.
  Thread = 1,
  Block = 2,
  /// The kernel's arguments, or memory that all threads read at one place through them.
  Arguments = 4,
  /// The counter of a loop.
  Pass = 8,
  /// `blockDim`, `gridDim`, or the result of code that is not read.
  Other = 16,
  /// A `size_t` from memory, cut to 32 bits.
  NarrowedData = 32,
  /// A variable that a loop changed in a way that is not followed, such as a sum.
  Accumulator = 64,
  /// Code that is not read, and that may single out a thread, as an atomic or a vote does.
  Hidden = 128,
  LLVM_MARK_AS_BITMASK_ENUM(Hidden)
};

inline bool hasAny(Sources All, Sources Wanted) { return (All & Wanted) != Sources::None; }

/// The `Subject` of a symbol.
struct KernelSymbol {
  enum Kinds : uint8_t {
    /// `Variable` on axis `Index`.
    Coordinate,
    /// The summary's input `Index`.
    Input,
    /// How many passes a loop has made before this one.
    Counter,
    /// Data, or a value that the executor does not follow.
    Opaque,
  };

  Kinds Kind = Opaque;
  Sources From = Sources::None;
  ir::Coordinate Variable = ir::Coordinate::None;
  unsigned Index = 0;
  /// The counter of a loop that halves or doubles a value. It is a shift's amount.
  bool IsShift = false;
  /// Of an opaque one; see `originOf`.
  Term Origin;
};

/// Null for any other atom, and for a symbol that stands for a term that grew too large.
inline const KernelSymbol *symbolOf(const Atom &Part) {
  return Part.Kind == Atom::Symbol ? static_cast<const KernelSymbol *>(Part.Subject) : nullptr;
}

Sources sourcesOf(Term Value);
/// Whether it depends on the thread, the block or the pass of a loop.
inline bool variesInLaunch(Term Value) {
  return hasAny(sourcesOf(Value), Sources::Thread | Sources::Block | Sources::Pass);
}
/// A term that went into a value, such as the address that it was loaded from; or null. Where that
/// differs between two threads, the value is taken to differ too.
Term originOf(Term Value);
/// Of two origins, the one that is likelier to tell threads apart. Either may be null.
Term finerOrigin(Term A, Term B);
/// Whether the term has the variable anywhere in it.
bool mentions(Term Value, Term Variable);
/// Whether a launch and a thread settle its value.
inline bool isExact(Term Value) { return Value && Value->Confidence != Certainty::Forgotten; }
/// `Value` with each symbol and address replaced, those within operations too.
Term substitute(Term Value, llvm::function_ref<Term(const Atom &)> Replace);
Term substitute(Term Value, Term Variable, Term Replacement);

/// Owns the terms of one kernel.
class KernelSymbols {
public:
  KernelSymbols();

  Term constant(Int Number) { return Pool.constant(Number); }
  Term coordinate(ir::Coordinate Variable, unsigned Axis) const {
    return Coordinates[static_cast<unsigned>(Variable) - 1][Axis];
  }
  Term threadIdx(unsigned Axis) const { return coordinate(ir::Coordinate::ThreadIdx, Axis); }
  Term blockIdx(unsigned Axis) const { return coordinate(ir::Coordinate::BlockIdx, Axis); }
  Term blockDim(unsigned Axis) const { return coordinate(ir::Coordinate::BlockDim, Axis); }

  Term add(KernelSymbol Description, Interval Bounds);
  Term opaque(Sources From, Interval Bounds = {}, Term Origin = {}) {
    return add({.From = From, .Origin = Origin}, Bounds);
  }

  Terms Pool;

private:
  std::deque<KernelSymbol> Descriptions;
  Term Coordinates[4][3];
};

} // namespace cudalint::analysis
