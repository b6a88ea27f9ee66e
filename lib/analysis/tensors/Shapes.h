// The sizes of tensors, as one path knows them.
#pragma once

#include "analysis/state/Memory.h"
#include "analysis/tensors/Tensor.h"

namespace cudalint::analysis {

/// The tensors of one run.
struct TensorStore {
  std::deque<TensorShape> Shapes;
  std::deque<Tensor> Tensors;
  /// By the Id of the term that a `Tensor` of the program's holds.
  llvm::DenseMap<uint32_t, Tensor *> ByHandle;
  /// The tensors that the run's first function was given.
  llvm::SmallVector<const Tensor *> Parameters;
  /// The arrays that `sizes()` has pointed to.
  llvm::DenseMap<const Object *, TensorShape *> SizeArrays;
  /// By the Id of a type that is not a constant.
  llvm::DenseMap<uint32_t, Term> ElementBytes;
};

using SizeList = llvm::SmallVector<Term, 6>;

class Shapes {
public:
  Shapes(TensorStore &Store, Memory &Mem, State &Current)
      : Store(Store), Mem(Mem), Current(Current) {}

  TensorShape &unknown(Certainty Level, llvm::StringRef Name = {});
  /// An unknown shape that depends on `Source`.
  TensorShape &derived(const TensorShape &Source, Term Rank = {});
  TensorShape &withSizes(llvm::ArrayRef<Term> Sizes);
  /// The shape that an `IntArrayRef` gives.
  TensorShape &read(Term Address, Term Length);
  /// Its elements, if it has a known number of them.
  std::optional<SizeList> readList(Term Address, Term Length);
  /// The shape that it stands for, if it came from `sizes()` and is whole.
  TensorShape *shapeAt(Term Address, Term Length);

  std::optional<Int> rank(const TensorShape &Shape) const;
  /// From the front if the rank is known, else as it is given. Nothing if it is no constant.
  std::optional<Int> axis(const TensorShape &Shape, Term Given) const;
  Term size(TensorShape &Shape, Int Axis);
  /// Nothing if the rank is not known.
  std::optional<SizeList> sizes(TensorShape &Shape);
  Term count(TensorShape &Shape);
  Term stride(Tensor &Subject, Int Axis);
  /// The condition under which two `IntArrayRef`s are equal.
  Term areSame(Term First, Term FirstLength, Term Second, Term SecondLength);

private:
  Term measure(const TensorShape &Shape, Measure::Kinds Kind, const llvm::Twine &Call);

  TensorStore &Store;
  Memory &Mem;
  State &Current;
};

/// The type of a size.
const ir::Type &tensorSizeType();

} // namespace cudalint::analysis
