// The tensors that share another's memory.
#include "analysis/tensors/Tensors.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

void Tensors::reshape(Tensor &View, Tensor &Source, Term Sizes, Term Length) {
  Term Count = shapes().count(*Source.Shape);
  View.Shape->Count = Count;
  if (TensorShape *Other = shapes().shapeAt(Sizes, Length)) {
    View.Shape = Other;
    return;
  }
  std::optional<SizeList> Given = shapes().readList(Sizes, Length);
  if (!Given)
    return;
  Term Product = Mem.constant(1);
  for (Term Size : *Given)
    Product = Size.is(-1) ? Product : Product * Size;
  // It throws unless the numbers of elements agree.
  Term *Open = find_if(*Given, [](Term Size) { return Size.is(-1); });
  if (Open == Given->end())
    assume(isZero(Count - Product));
  else if (Term Quotient = exactQuotient(Count, Product))
    *Open = Quotient;
  else
    *Open = shapes().size(*View.Shape, Open - Given->begin());
  View.Shape = &shapes().withSizes(*Given);
}

/// An axis of one element can move without moving any.
static bool changesOrder(ArrayRef<Term> Sizes, ArrayRef<Int> Order) {
  SmallVector<Int> Long(make_filter_range(Order, [&](Int Axis) { return !Sizes[Axis].is(1); }));
  return !is_sorted(Long);
}

void Tensors::permute(Tensor &View, Tensor &Source, Term Axes, Term Length) {
  View.Shape->Count = shapes().count(*Source.Shape);
  std::optional<SizeList> Given = shapes().readList(Axes, Length);
  if (!Given)
    return;
  assume(isZero(Source.Shape->Rank - Int(Given->size())));
  std::optional<SizeList> Old = shapes().sizes(*Source.Shape);
  SmallVector<Int> Order;
  SizeList New;
  for (Term Axis : *Given) {
    std::optional<Int> Index = shapes().axis(*Source.Shape, Axis);
    if (!Old || !Index)
      return;
    Order.push_back(*Index);
    New.push_back((*Old)[*Index] = Current.Constraints.resolve((*Old)[*Index]));
  }
  View.Shape = &shapes().withSizes(New);
  if (holds(Source.IsContiguous) && changesOrder(*Old, Order))
    View.Layout = Tensor::Transposed;
}

void Tensors::transpose(Tensor &View, Tensor &Source, Term First, Term Second) {
  View.Shape->Rank = Source.Shape->Rank;
  View.Shape->Count = shapes().count(*Source.Shape);
  std::optional<Int> A = shapes().axis(*Source.Shape, First);
  std::optional<Int> B = shapes().axis(*Source.Shape, Second);
  // An axis from the front may be one from the end.
  if (!A || !B || (*A < 0) != (*B < 0))
    return;
  Term SizeA = shapes().size(*Source.Shape, *A), SizeB = shapes().size(*Source.Shape, *B);
  if (std::optional<SizeList> Sizes = shapes().sizes(*Source.Shape))
    View.Shape = &shapes().withSizes(*Sizes);
  View.Shape->Sizes[*A] = SizeB;
  View.Shape->Sizes[*B] = SizeA;
  if (holds(Source.IsContiguous) && A != B && !holds(isZero(SizeA - 1)) &&
      !holds(isZero(SizeB - 1)))
    View.Layout = Tensor::Transposed;
}

void Tensors::cut(Tensor &View, Tensor &Source, Term Axis, Term Start, Term Length,
                  bool DropsAxis) {
  View.Shape->Rank = Source.Shape->Rank - Int(DropsAxis);
  std::optional<Int> Index = shapes().axis(*Source.Shape, Axis);
  if (!Index || *Index < 0)
    return;
  Term Whole = shapes().size(*Source.Shape, *Index);
  if (std::optional<SizeList> Sizes = shapes().sizes(*Source.Shape)) {
    (*Sizes)[*Index] = Length ? Length : shapes().size(*View.Shape, *Index);
    if (DropsAxis)
      Sizes->erase(Sizes->begin() + *Index);
    View.Shape = &shapes().withSizes(*Sizes);
  }
  // A negative start counts from the end.
  if (Start && !holds(isLess(Start, Mem.constant(0))))
    View.Offset = Source.Offset + Start * shapes().stride(Source, *Index);

  bool HasOneRow = true;
  for (Int Outer = 0; Outer < *Index; ++Outer)
    HasOneRow &= holds(isZero(shapes().size(*Source.Shape, Outer) - 1));
  if (HasOneRow || (Length && holds(isZero(Whole - Length)))) {
    if (holds(Source.IsContiguous))
      View.IsContiguous = Mem.constant(1);
    return;
  }
  View.Layout = Tensor::Gapped;
  View.Pitch = Whole;
}

void Tensors::view(Term Holder, Term SourceHolder, ViewKind Kind, Term A, Term B, Term C) {
  Tensor &Source = find(SourceHolder);
  Tensor &View = addUnknown(Certainty::Unseen);
  View.Origin = Where;
  View.Base = Source.Base;
  View.Source = &Source;
  View.Shape = &shapes().derived(*Source.Shape);
  View.Offset = Mem.terms().forgotten({0, INT32_MAX});
  for (Term Tensor::*Property : {&Tensor::Type, &Tensor::DeviceType, &Tensor::Device})
    View.*Property = Source.*Property;

  // Reshaping copies a tensor that is not contiguous, if it must.
  bool KeepsOrder = Kind == ViewKind::Reshape || Kind == ViewKind::Regroup;
  if (KeepsOrder && holds(Source.IsContiguous)) {
    View.IsContiguous = Source.IsContiguous;
    View.IsMadeContiguous = Source.IsMadeContiguous;
    View.Offset = Source.Offset;
  }
  if (Kind == ViewKind::Permute || Kind == ViewKind::Transpose)
    View.Offset = Source.Offset;
  // Indexing with a tensor copies, too, and so reads.
  if (Kind == ViewKind::Alias || (KeepsOrder && !holds(Source.IsContiguous)))
    use(Source);

  if (Kind == ViewKind::Regroup)
    View.Shape->Count = shapes().count(*Source.Shape);
  else if (Kind == ViewKind::Reshape && A && B)
    reshape(View, Source, A, B);
  else if (Kind == ViewKind::Permute && A && B)
    permute(View, Source, A, B);
  else if (Kind == ViewKind::Transpose && A && B)
    transpose(View, Source, A, B);
  else if (Kind == ViewKind::Narrow && A)
    cut(View, Source, A, B, C, /*DropsAxis=*/false);
  else if (Kind == ViewKind::Select && A)
    cut(View, Source, A, B, Mem.constant(1), /*DropsAxis=*/true);
  deliver(Holder, View);
}

} // namespace cudalint::analysis
