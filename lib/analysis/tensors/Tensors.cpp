// Finds the tensor that a variable holds, answers questions about it, and counts its references.
#include "analysis/tensors/Tensors.h"

#include "analysis/Limits.h"
#include "analysis/tensors/ElementTypes.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

constexpr Interval DeviceTypes{0, 20}, Devices{-1, 63}, ElementSizes{1, 16};

const ir::Type &tensorHandleType() {
  static const ir::Type Handle{.Kind = ir::Type::Pointer, .Size = sizeof(void *)};
  return Handle;
}

Term Tensors::handleIn(Term Holder) {
  return Current.Constraints.resolve(
      Mem.load(Current, Mem.locate(Current, Holder), tensorHandleType()).Number);
}

/// Whether the object is a `Tensor`, or an optional one, and holds nothing else.
static bool isWholeTensor(Pointer Holder) {
  return Holder.Target && Holder.Offset.is(0) && Holder.Target->Ty &&
         Holder.Target->Ty->Size <= 2 * sizeof(void *) && Holder.Target->Name != "this";
}

/// The name that the user gave it, if any.
static StringRef nameOf(Pointer Holder) {
  bool IsUsers = isWholeTensor(Holder) && (!Holder.Target->Code || Holder.Target->Code->isUsers());
  return IsUsers ? Holder.Target->Name : "";
}

static const Routine &rootOf(Site Where) {
  while (Where.Frame->Caller)
    Where = Where.Frame->Caller;
  return *Where.Frame->Running;
}

Tensor &Tensors::addUnknown(Certainty Level, StringRef Name) {
  auto Symbol = [&](Interval Bounds, StringRef Call) {
    return Mem.terms().symbol(Bounds, Level, Name.empty() ? "" : Mem.save(Name + "." + Call));
  };
  Tensor &Added = Store.Tensors.emplace_back();
  Added.Name = Name;
  Added.Shape = &shapes().unknown(Level, Name);
  Added.Type = Symbol(ElementTypeNumbers, "scalar_type()");
  Added.DeviceType = Symbol(DeviceTypes, "device().type()");
  Added.Device = Symbol(Devices, "get_device()");
  Added.IsContiguous = Symbol(Interval::boolean(), "is_contiguous()");
  Added.Offset = Mem.constant(0);
  return Added;
}

Tensor &Tensors::findHandle(Term Handle, Pointer Holder) {
  const Atom *Part = Handle.atom();
  bool IsChoice = Part && Part->Kind == Atom::Choice;
  // A path on which it is not defined does not use it.
  if (IsChoice && (Part->Args[1].is(0) || Part->Args[2].is(0)))
    return findHandle(Part->Args[Part->Args[1].is(0) ? 2 : 1], Holder);
  if (IsChoice)
    Mem.escape(Current, Handle);
  if (Tensor *Known = Store.ByHandle.lookup(Handle->Id))
    return *Known;

  bool IsParameter = isWholeTensor(Holder) && Holder.Target->Kind == Object::Foreign &&
                     Holder.Target->Base->Confidence == Certainty::Free && !IsChoice &&
                     Handle->Confidence != Certainty::Forgotten;
  bool IsUnseen = Handle->HasAddress && Handle->Confidence != Certainty::Forgotten;
  Tensor &Added = addUnknown(IsParameter ? Certainty::Free
                             : IsUnseen  ? Certainty::Unseen
                                         : Certainty::Forgotten,
                             nameOf(Holder));
  Added.IsArgument = IsParameter && rootOf(Where).Original->IsEntryPoint;
  if (IsParameter)
    Store.Parameters.push_back(&Added);
  if (IsChoice) {
    const Tensor &First = findHandle(Part->Args[1], {}), &Second = findHandle(Part->Args[2], {});
    if (First.Shape == Second.Shape)
      Added.Shape = First.Shape;
    for (Term Tensor::*Property : {&Tensor::Type, &Tensor::DeviceType, &Tensor::Device})
      if (First.*Property == Second.*Property)
        Added.*Property = First.*Property;
  }
  if (!Handle.constant())
    Store.ByHandle[Handle->Id] = &Added;
  return Added;
}

Tensor &Tensors::resized(Tensor &Original) {
  if (!Original.Resized) {
    Tensor &Changed = addUnknown(Certainty::Unseen, Original.Name);
    for (Term Tensor::*Property : {&Tensor::Type, &Tensor::DeviceType, &Tensor::Device})
      Changed.*Property = Original.*Property;
    Original.Resized = &Changed;
  }
  return *Original.Resized;
}

Tensor &Tensors::find(Term Holder) {
  Pointer Location = Mem.locate(Current, Holder);
  Tensor &Found = findHandle(handleIn(Holder), Location);
  if (Found.Name.empty())
    Found.Name = nameOf(Location);
  if (Found.Shape->Name.empty())
    Found.Shape->Name = Found.Name;
  // Code that we do not follow may resize a tensor that it is given.
  bool MayBeResized =
      Found.IsResized || (Found.Handle && Mem.facts(Current, *Found.Handle).HasEscaped);
  return MayBeResized ? resized(Found) : Found;
}

void Tensors::assume(Term Condition) {
  Current.Constraints = Current.Constraints.assuming(Condition).value_or(Current.Constraints);
}

/// A program often tests one tensor, and then that the others are like it.
std::optional<Int> Tensors::known(const Tensor &Subject, Term Tensor::*Property) const {
  auto ValueOf = [&](Term Number) { return Current.Constraints.range(Number).single(); };
  if (std::optional<Int> Own = ValueOf(Subject.*Property))
    return Own;
  for (const Tensor *Other : Store.Parameters)
    if (ValueOf(Other->*Property) && ValueOf(Other->*Property - Subject.*Property) == Int(0))
      return ValueOf(Other->*Property);
  return std::nullopt;
}

/// Sizes that were worked out before the path knew the type learn of it here.
Term Tensors::elementBytes(Term Type) {
  std::optional<Int> Number = Current.Constraints.range(Type).single();
  if (const ir::Type *Element = Number ? elementTypeOf(*Number) : nullptr) {
    if (Term Earlier = Store.ElementBytes.lookup(Type->Id))
      assume(isZero(Earlier - Int(Element->Size)));
    return Mem.constant(Element->Size);
  }
  Term &Bytes = Store.ElementBytes[Type->Id];
  if (!Bytes)
    Bytes = Mem.terms().symbol(ElementSizes, Type.constant() ? Certainty::Unseen : Type->Confidence,
                               "element_size()");
  return Bytes;
}

/// The address of an array of its sizes or strides.
Term Tensors::list(Tensor &Subject, TensorProperty Property) {
  const Object &Array = Mem.create(Current, {.Family = Api.resource("tensor"), .Origin = Where});
  Mem.fill(Current, {&Array, Mem.constant(0)}, {}, Mem.unknownBytes(Certainty::Forgotten));
  Shapes Sizes = shapes();
  for (Int Axis = 0; Axis < Sizes.rank(*Subject.Shape).value_or(limits::TensorAxes); ++Axis)
    Mem.store(Current, {&Array, Mem.constant(Axis * 8)},
              {Property == TensorProperty::Sizes ? Sizes.size(*Subject.Shape, Axis)
                                                 : Sizes.stride(Subject, Axis)},
              tensorSizeType(), Where);
  if (Property == TensorProperty::Sizes)
    Store.SizeArrays[&Array] = Subject.Shape;
  return Array.Base;
}

Value Tensors::ask(Term Holder, TensorProperty Property, Term Axis) {
  using enum TensorProperty;
  if (Holder.is(0) && Property == ElementBytes)
    return {elementBytes(Axis), mixedSizes()};
  Tensor &Subject = find(Holder);
  TensorShape &Shape = *Subject.Shape;
  auto Extent = [&](Term Number) {
    return Value{Number, nullptr, Mem.keep(Mark{Mark::TensorExtent, Where, Number})};
  };
  Subject.AreStridesAsked |= Property == Stride || Property == Strides;
  switch (Property) {
  case Rank:
    return {Shape.Rank};
  case Size:
  case Stride:
    if (std::optional<Int> Index = shapes().axis(Shape, Axis))
      return Property == Size ? Value{shapes().size(Shape, *Index)}
                              : Extent(shapes().stride(Subject, *Index));
    return {Mem.terms().forgotten({0, INT64_MAX})};
  case Count:
    Shape.IsCounted = true;
    return Extent(shapes().count(Shape));
  case Type:
    return {Subject.Type};
  case ElementBytes:
    return {elementBytes(Subject.Type), mixedSizes()};
  case DeviceType:
    return {Subject.DeviceType};
  case Device:
    return {Subject.Device};
  case IsContiguous:
    Subject.IsContiguityAsked = true;
    return {Axis.is(0) ? Subject.IsContiguous
                       : Mem.terms().symbol(Interval::boolean(), Certainty::Unseen)};
  case Sizes:
  case Strides:
    return {list(Subject, Property)};
  }
  return {};
}

const api::Resource &Tensors::memoryKind(const Tensor &Subject, Term IsPinned) const {
  std::optional<Int> DeviceType = known(Subject, &Tensor::DeviceType);
  if (DeviceType == CudaDevice)
    return *Api.resource("cuda_tensor_memory");
  if (DeviceType != CpuDevice)
    return *Api.resource("tensor_memory");
  return *Api.resource(IsPinned.is(1) ? "pinned_tensor_memory" : "cpu_tensor_memory");
}

Object Tensors::describeStorage(Tensor &Base, const api::Resource &Kind, bool HasSize) {
  std::optional<Int> Type = known(Base, &Tensor::Type);
  Object Storage{.MemorySpace = Kind.MemorySpace,
                 .Ty = Type ? elementTypeOf(*Type) : nullptr,
                 .Name = Base.Name,
                 .Family = &Kind,
                 .Origin = Base.Origin};
  if (HasSize)
    Storage.Bytes.Number = shapes().count(*Base.Shape) *
                           (Storage.Ty ? Mem.constant(Storage.Ty->Size) : elementBytes(Base.Type));
  return Storage;
}

const Object &Tensors::storageOf(Tensor &Base) {
  if (Base.Storage)
    return *Base.Storage;
  // A size that the program has no name for would only hide what its kernel's guards show.
  bool HasSize = holds(Base.IsContiguous) && (Base.Shape->IsCounted || shapes().rank(*Base.Shape));
  Object Storage = describeStorage(Base, memoryKind(Base), HasSize);
  Storage.MayBePinned = Storage.MayBeInterior = true;
  const Object *&Seen = Base.SeenStorage[{Storage.Family, Storage.Ty ? Storage.Ty->Size : 0,
                                          HasSize ? Storage.Bytes.Number->Id + 1 : 0}];
  if (!Seen)
    Seen = &Mem.foreign(std::move(Storage), Certainty::Unseen);
  return *Seen;
}

std::optional<TensorTypeClash> Tensors::findTypeClash(Term Holder, Term Type) {
  const ir::Type *Asked = Type && Type.constant() ? elementTypeOf(Type->Constant) : nullptr;
  if (!Asked)
    return std::nullopt;
  const Tensor &Subject = find(Holder);
  std::optional<Int> Number = known(Subject, &Tensor::Type);
  const ir::Type *Held = Number ? elementTypeOf(*Number) : nullptr;
  bool IsCertain = !Subject.Type.bounds().contains(Type->Constant);
  // A dispatch on a type that was lost takes every arm, though the program may know it.
  if (!IsCertain && (!Held || Held == Asked || Subject.Type->Confidence != Certainty::Free))
    return std::nullopt;
  return TensorTypeClash{&Subject, Held ? Held->Name : "", Asked->Name, IsCertain};
}

Value Tensors::data(Term Holder, Term Type) {
  if (findTypeClash(Holder, Type))
    return {};
  Tensor &Subject = find(Holder);
  // It throws for any other type.
  if (Type && Type.constant() && elementTypeOf(Type->Constant))
    assume(isZero(Subject.Type - Type));
  Term Bytes = elementBytes(Subject.Type);
  const Object &Storage = storageOf(*Subject.Base);
  // A tensor with no elements stands for an argument that is left out. Its pointer is null.
  if (Storage.Bytes.Number.is(0))
    return {};
  if (Storage.Name.empty())
    Storage.Name = Subject.Base->Name;
  return {Storage.Base + Subject.Offset * Bytes, nullptr,
          Mem.keep(Mark{.Kind = Mark::TensorData, .Where = Where, .View = &Subject})};
}

/// One of PyTorch's own operators reads or writes it.
void Tensors::use(Tensor &Subject) {
  if (Subject.Base->Storage)
    Mem.escape(Current, *Subject.Base->Storage);
  for (const Object *Seen : make_second_range(Subject.Base->SeenStorage))
    Mem.escape(Current, *Seen);
}

/// A view's references count as its base's.
void Tensors::addReference(Tensor &Subject, Int Step) {
  const Tensor &Base = *Subject.Base;
  if (!Base.OwnsStorage || Mem.facts(Current, *Base.Handle).HasEscaped)
    return;
  Pointer Counter{Base.Handle, Mem.constant(0)};
  Term Count = Mem.load(Current, Counter, tensorSizeType()).Number + Step;
  Mem.store(Current, Counter, {Count}, tensorSizeType(), Where);
  if (!Count.is(0))
    return;
  Facts &Storage = Mem.edit(Current, *Base.Storage);
  Storage.Live = Mem.constant(0);
  Storage.Dead = Mem.constant(1);
  Storage.Released = Where;
}

void Tensors::change(Term Holder, TensorChange How) {
  Term Handle = handleIn(Holder);
  if (Handle.is(0))
    return;
  Tensor &Subject = findHandle(Handle, Mem.locate(Current, Holder));
  if (How == TensorChange::Retain || How == TensorChange::Release)
    return addReference(Subject, How == TensorChange::Retain ? 1 : -1);
  use(Subject);
  if (Subject.Resized)
    use(*Subject.Resized);
  if (How == TensorChange::Resize) {
    Mem.escape(Current, Handle);
    Subject.IsResized = true;
    Subject.Base->OwnsStorage = false;
    Subject.Resized = nullptr;
  }
}

} // namespace cudalint::analysis
