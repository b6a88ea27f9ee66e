// Scalars as the analysis holds them, and the places where things happen.
#pragma once

#include "analysis/algebra/Term.h"
#include "analysis/program/Program.h"

namespace cudalint::analysis {

struct Activation;
struct Tensor;

/// An instruction, and the chain of calls that led to it.
struct Site {
  const ir::Instruction *Step = nullptr;
  const Activation *Frame = nullptr;

  explicit operator bool() const { return Step != nullptr; }
  bool operator==(const Site &) const = default;
  /// This site, or the user's call that leads to it in library code. Empty if there is none.
  Site inUserCode() const;
};

/// One frame of the symbolic call stack.
struct Activation {
  const Routine *Running = nullptr;
  /// Empty for the function where the analysis began.
  Site Caller;
};

inline Site Site::inUserCode() const {
  Site Frame = *this;
  while (Frame && !(Frame.Frame->Running->isUsers() && Frame.Step->Where))
    Frame = Frame.Frame->Caller;
  return Frame;
}

/// A tag that records how a value was produced, for a check at the place where it is used.
struct Mark {
  enum Kinds : uint8_t {
    /// `Exact` did not fit in `Ty`.
    Overflow,
    /// The product `Exact` may not have fit in `Ty`, and was widened only afterwards.
    WidenedLate,
    /// A sum such as `sizeof(Ty) * a + b`, where `Exact` is `a + b`.
    PartlyScaled,
    OneBasedIndex,
    /// A tensor's `numel()` or `stride()`; and one, `Exact`, that was converted to the 32-bit `Ty`.
    TensorExtent,
    NarrowedExtent,
    /// The address of the first element of `View`.
    TensorData,
  };

  Kinds Kind;
  Site Where;
  Term Exact;
  const ir::Type *Ty = nullptr;
  const Tensor *View = nullptr;
};

struct Value {
  Term Number;
  /// The type that the one `sizeof` in it measured, or `mixedSizes()`.
  const ir::Type *SizeOf = nullptr;
  const Mark *Tag = nullptr;

  /// Its tag, if that is of this kind.
  const Mark *mark(Mark::Kinds Kind) const { return Tag && Tag->Kind == Kind ? Tag : nullptr; }
  bool operator==(const Value &) const = default;
};

/// Stands for several `sizeof`, or for one that is not simply a factor.
inline const ir::Type *mixedSizes() {
  static const ir::Type Mixed;
  return &Mixed;
}

/// The atom for an operator from Div to Max.
inline Atom::Kinds atomOf(ir::Operator Op) {
  static constexpr Atom::Kinds Kinds[] = {Atom::Div,        Atom::Rem,    Atom::BitAnd,
                                          Atom::BitOr,      Atom::BitXor, Atom::ShiftLeft,
                                          Atom::ShiftRight, Atom::Min,    Atom::Max};
  return Kinds[static_cast<int>(Op) - static_cast<int>(ir::Operator::Div)];
}

/// The values that a scalar type can hold.
inline Interval boundsOf(const ir::Type &Ty) {
  if (Ty.Kind == ir::Type::Bool)
    return Interval::boolean();
  return Ty.Kind == ir::Type::Integer && Ty.Size ? Interval::ofWidth(Ty.Size * 8, Ty.IsSigned)
                                                 : Interval();
}

} // namespace cudalint::analysis
