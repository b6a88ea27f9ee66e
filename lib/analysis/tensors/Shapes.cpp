#include "analysis/tensors/Shapes.h"

#include "analysis/Limits.h"
#include "analysis/algebra/TermText.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

using namespace llvm;

namespace cudalint::analysis {

/// PyTorch allows no more axes, and no GPU holds more elements.
constexpr Int MaxRank = 64, MaxElements = Int(1) << 40;

const ir::Type &tensorSizeType() {
  static const ir::Type Size{.Kind = ir::Type::Integer, .IsSigned = true, .Size = 8};
  return Size;
}

bool haveHiddenRelation(ArrayRef<const Atom *> Symbols) {
  SmallDenseMap<const TensorShape *, Measure> FirstOfFamily;
  return any_of(Symbols, [&](const Atom *Symbol) {
    if (Symbol->Meaning != Atom::OfTensor)
      return false;
    const auto &Mine = *static_cast<const Measure *>(Symbol->Subject);
    const Measure &First = FirstOfFamily.try_emplace(Mine.Shape->Family, Mine).first->second;
    return First.Shape != Mine.Shape || First.Kind != Mine.Kind;
  });
}

Term Shapes::measure(const TensorShape &Shape, Measure::Kinds Kind, const Twine &Call) {
  // Strides follow from the sizes in ways that we do not know, so they are never inputs.
  Certainty Level =
      Kind == Measure::Stride ? std::max(Shape.Level, Certainty::Unseen) : Shape.Level;
  return Mem.terms().symbol({0, MaxElements}, Level,
                            Mem.save(Shape.Name + (Shape.Name.empty() ? "" : ".") + Call),
                            Atom::OfTensor, Mem.keep(Measure{&Shape, Kind}));
}

TensorShape &Shapes::unknown(Certainty Level, StringRef Name) {
  TensorShape &Shape = Store.Shapes.emplace_back();
  Shape.Rank =
      Mem.terms().symbol({0, MaxRank}, Level, Name.empty() ? "" : Mem.save(Name + ".dim()"));
  Shape.Level = Level;
  Shape.Name = Name;
  return Shape;
}

TensorShape &Shapes::derived(const TensorShape &Source, Term Rank) {
  TensorShape &Shape = unknown(std::max(Source.Level, Certainty::Unseen));
  Shape.Family = Source.Family;
  if (Rank)
    Shape.Rank = Rank;
  return Shape;
}

TensorShape &Shapes::withSizes(ArrayRef<Term> Sizes) {
  TensorShape &Shape = Store.Shapes.emplace_back();
  Shape.Rank = Mem.constant(Sizes.size());
  Shape.IsCounted = true;
  for (auto [Axis, Size] : enumerate(Sizes))
    Shape.Sizes[Axis] = Size;
  return Shape;
}

TensorShape *Shapes::shapeAt(Term Address, Term Length) {
  Pointer First = Mem.locate(Current, Address);
  TensorShape *Shape = First.Offset.is(0) ? Store.SizeArrays.lookup(First.Target) : nullptr;
  return Shape && Current.Constraints.resolve(Length - Shape->Rank).is(0) ? Shape : nullptr;
}

std::optional<SizeList> Shapes::readList(Term Address, Term Length) {
  std::optional<Int> Count = Current.Constraints.range(Length).single();
  if (!Count || *Count < 0 || *Count > limits::TensorAxes)
    return std::nullopt;
  SizeList Items;
  for (Int Index = 0; Index < *Count; ++Index) {
    Term Item =
        Mem.load(Current, Mem.locate(Current, Address) + Index * 8, tensorSizeType()).Number;
    if (Item->HasAddress || isUninitialized(Item))
      return std::nullopt;
    Items.push_back(Current.Constraints.resolve(Item));
  }
  return Items;
}

TensorShape &Shapes::read(Term Address, Term Length) {
  if (TensorShape *Shape = shapeAt(Address, Length)) {
    Shape->IsCounted = true;
    return *Shape;
  }
  std::optional<SizeList> Sizes = readList(Address, Length);
  return Sizes ? withSizes(*Sizes) : unknown(Certainty::Unseen);
}

std::optional<Int> Shapes::rank(const TensorShape &Shape) const {
  std::optional<Int> Rank = Current.Constraints.range(Shape.Rank).single();
  return Rank <= Int(limits::TensorAxes) ? Rank : std::nullopt;
}

std::optional<Int> Shapes::axis(const TensorShape &Shape, Term Given) const {
  std::optional<Int> Axis = Current.Constraints.range(Given).single();
  if (!Axis)
    if (std::optional<Int> FromEnd = (Given - Shape.Rank).constant(); FromEnd && *FromEnd < 0)
      Axis = FromEnd;
  std::optional<Int> Rank = rank(Shape);
  if (!Axis || !Rank)
    return Axis;
  Int FromFront = *Axis < 0 ? *Axis + *Rank : *Axis;
  return FromFront >= 0 && FromFront < *Rank ? std::optional(FromFront) : std::nullopt;
}

Term Shapes::size(TensorShape &Shape, Int Axis) {
  // The program may have asked for it from the end, before it tested the rank.
  if (std::optional<Int> Rank = rank(Shape);
      Rank && !Shape.Sizes.contains(Axis) && Shape.Sizes.contains(Axis - *Rank))
    Axis -= *Rank;
  Term &Size = Shape.Sizes[Axis];
  if (!Size)
    Size = measure(Shape, Axis < 0 ? Measure::SizeFromEnd : Measure::SizeFromFront,
                   "size(" + toString(Axis) + ")");
  return Size;
}

std::optional<SizeList> Shapes::sizes(TensorShape &Shape) {
  std::optional<Int> Rank = rank(Shape);
  if (!Rank)
    return std::nullopt;
  SizeList Sizes;
  for (Int Axis = 0; Axis < *Rank; ++Axis)
    Sizes.push_back(size(Shape, Axis));
  return Sizes;
}

Term Shapes::count(TensorShape &Shape) {
  if (std::optional<SizeList> Sizes = sizes(Shape))
    return std::accumulate(Sizes->begin(), Sizes->end(), Mem.constant(1), std::multiplies());
  if (!Shape.Count)
    Shape.Count = measure(Shape, Measure::Count, "numel()");
  return Shape.Count;
}

Term Shapes::stride(Tensor &Subject, Int Axis) {
  if (Current.Constraints.range(Subject.IsContiguous).Low == 1) {
    if (Axis == -1)
      return Mem.constant(1);
    if (std::optional<SizeList> Sizes = sizes(*Subject.Shape))
      return std::accumulate(Sizes->begin() + Axis + 1, Sizes->end(), Mem.constant(1),
                             std::multiplies());
  }
  Term &Stride = Subject.Strides[Axis];
  if (!Stride)
    Stride = measure(*Subject.Shape, Measure::Stride, "stride(" + toString(Axis) + ")");
  return Stride;
}

Term Shapes::areSame(Term First, Term FirstLength, Term Second, Term SecondLength) {
  Term Condition = isZero(FirstLength - SecondLength);
  for (Term Length : {FirstLength, SecondLength})
    if (std::optional<SizeList> Left = readList(First, Length), Right = readList(Second, Length);
        Left && Right) {
      for (auto [A, B] : zip(*Left, *Right))
        Condition = Condition * isZero(A - B);
      return Condition;
    }
  // With no rank, the numbers of elements are all that can be compared.
  TensorShape *Left = shapeAt(First, FirstLength), *Right = shapeAt(Second, SecondLength);
  if (Left && Right)
    return Condition * isZero(count(*Left) - count(*Right));
  return Mem.terms().symbol(Interval::boolean(), Certainty::Unseen);
}

} // namespace cudalint::analysis
