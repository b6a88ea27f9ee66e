// The factories, and the conversions that may copy a tensor.
#include "analysis/tensors/ElementTypes.h"
#include "analysis/tensors/Tensors.h"

using namespace llvm;

namespace cudalint::analysis {

/// 0, 1, or a symbol if the flags are not known.
Term Tensors::flag(const TensorOptions &Options, TensorFlags Flag) const {
  std::optional<Int> Flags = Current.Constraints.range(Options.Flags).single();
  return Flags ? Mem.constant((*Flags & Flag) != 0)
               : Mem.terms().symbol(Interval::boolean(), Certainty::Unseen);
}

Tensor &Tensors::addWithOptions(const TensorOptions &Options, const Tensor *Like) {
  Tensor &Made = addUnknown(Certainty::Unseen);
  Made.Origin = Where;
  auto RangeOf = [&](Term Option) { return Current.Constraints.range(Option); };
  if (RangeOf(Options.Type).single() == UnsetOption)
    Made.Type = Like ? Like->Type : Mem.terms().symbol(DefaultTypeNumbers, Certainty::Unseen);
  else if (ElementTypeNumbers.contains(RangeOf(Options.Type)))
    Made.Type = Current.Constraints.resolve(Options.Type);

  if (RangeOf(Options.DeviceType).single() == UnsetOption) {
    Made.DeviceType = Like ? Like->DeviceType : Mem.constant(CpuDevice);
    Made.Device = Like ? Like->Device : Mem.constant(-1);
  } else if (RangeOf(Options.DeviceType).Low >= 0) {
    Made.DeviceType = Options.DeviceType;
    // With no number, it goes to whichever device is current.
    if (!Options.Device.is(-1) || Made.DeviceType.is(CpuDevice))
      Made.Device = Options.Device;
  }
  return Made;
}

void Tensors::allocate(Tensor &Made, Term IsPinned) {
  Object Storage = describeStorage(Made, memoryKind(Made, IsPinned), Made.Shape->IsCounted);
  Storage.MayBePinned = !IsPinned.is(0);
  Made.Storage = &Mem.create(Current, std::move(Storage));
  Made.OwnsStorage = true;
}

/// Its handle points to what it keeps alive, so that all of that escapes when the handle does.
void Tensors::deliver(Term Holder, Tensor &Made) {
  if (Made.Base != &Made)
    addReference(Made, 1);
  Made.Handle = &Mem.create(Current, {.Family = Api.resource("tensor"), .Origin = Where});
  Store.ByHandle[Made.Handle->Base->Id] = &Made;
  Pointer Contents{Made.Handle, Mem.constant(0)};
  Mem.store(Current, Contents, {Mem.constant(1)}, tensorSizeType(), Where);
  if (const Object *Kept = Made.Base == &Made ? Made.Storage : Made.Base->Handle)
    Mem.store(Current, Contents + 8, {Kept->Base}, tensorHandleType(), Where);
  Mem.store(Current, Mem.locate(Current, Holder), {Made.Handle->Base}, tensorHandleType(), Where);
}

/// A copy of a dense tensor keeps its strides, and any other is contiguous.
static Term contiguityOfCopy(const Tensor &Source, const Tensor &Copy, bool IsSourceContiguous) {
  return IsSourceContiguous || Source.Layout == Tensor::Gapped
             ? Copy.IsContiguous.pool().constant(1)
             : Copy.IsContiguous;
}

const Object &Tensors::create(Term Holder, Term Sizes, Term Length, const TensorOptions &Options,
                              Term Like) {
  Tensor *Model = Like.is(0) ? nullptr : &find(Like);
  Tensor &Made = addWithOptions(Options, Model);
  bool HasKnownOrder = flag(Options, HasOtherOrder).is(0);
  bool IsLikeModel = Model && Length.is(UnsetOption);
  if (IsLikeModel) {
    Made.Shape = Model->Shape;
    Made.Shape->IsCounted = true;
    Model->AreStridesAsked |= Model->Layout == Tensor::Transposed;
    if (HasKnownOrder)
      Made.IsContiguous = contiguityOfCopy(*Model, Made, holds(Model->IsContiguous));
  } else {
    Made.Shape = &shapes().read(Sizes, Length);
    if (HasKnownOrder)
      Made.IsContiguous = Mem.constant(1);
  }
  allocate(Made, flag(Options, PinsResult));
  if (!flag(Options, WritesResult).is(0))
    use(Made);
  deliver(Holder, Made);
  return *Made.Storage;
}

bool Tensors::convert(Term Holder, Term SourceHolder, const TensorOptions &Options) {
  Tensor &Source = find(SourceHolder);
  Tensor &Made = addWithOptions(Options, &Source);
  auto Compare = [&](Term Tensor::*Property) {
    std::optional<Int> Old = known(Source, Property), New = known(Made, Property);
    return Old && New ? Mem.constant(Old == New) : isZero(Source.*Property - Made.*Property);
  };
  Term IsSameType = Compare(&Tensor::Type), IsSameSide = Compare(&Tensor::DeviceType);
  Term IsPinned = flag(Options, PinsResult), Copies = flag(Options, WritesResult);
  bool HasKnownOrder = flag(Options, HasOtherOrder).is(0);
  bool Compacts = flag(Options, MakesContiguous).is(1) && HasKnownOrder;
  bool IsContiguous = holds(Source.IsContiguous);

  bool IsUnchanged = holds(IsSameType) && holds(IsSameSide) && holds(Compare(&Tensor::Device)) &&
                     Copies.is(0) && IsPinned.is(0) && HasKnownOrder && (!Compacts || IsContiguous);
  if (IsUnchanged) {
    change(SourceHolder, TensorChange::Retain);
    Mem.store(Current, Mem.locate(Current, Holder), {handleIn(SourceHolder)}, tensorHandleType(),
              Where);
    return false;
  }

  Made.Shape = Source.Shape;
  Made.IsMadeContiguous = Compacts || Source.IsMadeContiguous;
  if (HasKnownOrder)
    Made.IsContiguous = contiguityOfCopy(Source, Made, IsContiguous || Compacts);
  use(Source);
  bool IsSurelyCopy = Copies.is(1) || holds(negation(IsSameType)) || holds(negation(IsSameSide)) ||
                      (Compacts && Source.Layout != Tensor::Plain);
  if (IsSurelyCopy) {
    allocate(Made, IsPinned);
    use(Made);
  } else if (Compacts && Source.Base == &Source && Source.OwnsStorage && holds(IsSameType) &&
             holds(IsSameSide)) {
    // Whether it is the source or a copy, it is gone once both are.
    Made.Base = &Source;
  } else {
    // The result may be the source itself, which then lives on in it.
    Source.Base->OwnsStorage = false;
  }
  deliver(Holder, Made);
  return !holds(IsSameSide);
}

} // namespace cudalint::analysis
