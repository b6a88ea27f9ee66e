// An array's attributes and methods, and the views and copies that are made from it.
#include "frontend/python/Interpreter.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::frontend::python {

Value Interpreter::bytesOf(const Array &Info) {
  if (!Info.Element.Ty)
    return fresh(Int);
  return combine("*", Info.Count, {Value::Number, Int, Out.sizeOf(Info.Element.Ty, Int)});
}

std::optional<Value> Interpreter::arrayAttribute(const Value &Object, StringRef Name, Node Expr) {
  if (Name == "shape" && Object.ArrayInfo && Object.ArrayInfo->Shape)
    return sequence(Value::Tuple, *Object.ArrayInfo->Shape);
  if (Name == "shape" && Object.is(Value::Unknown, Value::NdArray))
    return Value{.Kind = Value::Tuple, .Id = newScope({.IsOpen = true, .HoldsIntegers = true})};
  const Value &Dtype = Object.is(Value::NdArray) ? Object.ArrayInfo->Element : Object;
  if (Name == "itemsize" && Dtype.is(Value::Dtype, Value::Number))
    return Dtype.Ty ? Value{Value::Number, Int, Out.sizeOf(Dtype.Ty, Int)}
                    : freshCount(Expr.text());
  if (Object.is(Value::Dtype) && (Name == "type" || (Name == "name" && Object.Ty)))
    return Name == "type" ? Value{Value::Dtype, Object.Ty} : text(Object.Ty->Name);
  // `flags` stands for its array.
  if (Object.is(Value::Method) && Object.Name == "flags" && Object.Self->ArrayInfo &&
      Name == "c_contiguous")
    if (Array::Layouts Layout = Object.Self->ArrayInfo->Layout;
        Layout != Array::UnknownLayout && Layout != Array::ColumnMajor)
      return boolean(Layout == Array::Dense);
  if (!Object.is(Value::NdArray))
    return std::nullopt;
  const Array &Info = *Object.ArrayInfo;
  if (Name == "size" || Name == "nbytes")
    return Name == "size" ? Info.Count : bytesOf(Info);
  if (Name == "ndim")
    return Info.Shape ? integerValue(std::ssize(*Info.Shape)) : freshCount(Expr.text());
  if (Name == "dtype" || Name == "gpudata")
    return Name == "dtype" ? Dtype : Object;
  if ((Name == "real" || Name == "imag") && Dtype.Ty && !Dtype.Ty->Fields.empty() &&
      Info.hasSeveral()) {
    Array Part = Info;
    Part.Element.Ty = Dtype.Ty->Fields.front().Ty;
    Part.Layout = Array::Strided;
    Part.Pitch = integerValue(2);
    return makeArray(Part, Expr);
  }
  if (Name == "T")
    return transpose(Object, Expr);
  return std::nullopt;
}

Value Interpreter::transpose(const Value &Object, Node Expr) {
  Array Result = *Object.ArrayInfo;
  if (Result.Shape &&
      count_if(*Result.Shape, [](const Value &Extent) { return Extent.constant() != 1; }) < 2)
    Result.Layout = Result.Layout == Array::Strided ? Result.Layout : Array::Dense;
  else if (Result.Layout != Array::Strided)
    Result.Layout = Result.Layout >= Array::ColumnMajor ? Array::Dense
                    : Result.Layout == Array::Dense     ? Array::Transposed
                                                        : Array::UnknownLayout;
  if (Result.Shape)
    std::ranges::reverse(*Result.Shape);
  return makeArray(Result, Expr);
}

Value Interpreter::arrayMethod(const Value &Object, StringRef Name, const Arguments &Args) {
  Array Result = *Object.ArrayInfo;
  if (Result.Space != Array::Host)
    Body->perform("builtin::wait");
  if (Name == "astype") {
    Result = copyOf(Object, Args.get(0, "dtype"), Args.find(1, "order"));
    if (Args.find(ByKeyword, "copy"))
      Result.Layout = Array::UnknownLayout;
  } else if (Name == "copy" || (Name == "get" && !Args.find(2, "out") && !Args.find(0, "ary"))) {
    Result = copyOf(Object, {}, Args.find(Name == "copy" ? 0 : 1, "order").value_or(text("C")));
    Result.Space = Name == "get" || Result.Space == Array::Host ? Array::Host : Result.Space;
  } else if (Name == "transpose" && !Args.find(0, "axes")) {
    return transpose(Object, Args.Call.Expr);
  } else if (Name == "transpose" || Name == "swapaxes") {
    std::vector<Value> Axes = itemsOf(Args.get(0)).value_or(Args.Positional);
    auto Number = std::mem_fn(&Value::constant);
    bool PermutesAxes = !Axes.empty() && all_of(Axes, Number) &&
                        (Name == "swapaxes" || !std::ranges::is_sorted(Axes, {}, Number));
    Result.Layout =
        PermutesAxes && Result.Layout == Array::Dense ? Array::Transposed : Array::UnknownLayout;
    Result.Shape.reset();
  } else if (Name == "reshape" || Name == "ravel" || Name == "flatten") {
    Value Sizes =
        Args.Positional.size() > 1 ? sequence(Value::Tuple, Args.Positional) : Args.get(0);
    Result.Shape = Name == "reshape" ? shapeFrom(Sizes) : std::vector{Result.Count};
    bool IsDense = (Name != "reshape" || Result.Layout == Array::Dense) && Args.Keywords.empty();
    Result.Layout = IsDense ? Array::Dense : Array::UnknownLayout;
  } else if (Name == "view") {
    Result = {.Space = Result.Space, .Element = dtypeOf(Args.get(0, "dtype"))};
  } else if (is_contained({"sum", "max", "min", "mean"}, Name) && !Args.find(0) &&
             Args.Keywords.empty() && Result.Space != Array::UnknownSpace) {
    bool KeepsType = Result.Element.Ty && Result.Element.Ty->Kind == ir::Type::Float;
    if (Result.Space == Array::Host)
      return KeepsType ? scalarOf(Result.Element, {}) : Value();
    // On the device, a single value is an array too.
    Result = {Array::Device, KeepsType ? Result.Element : Value{Value::Dtype},
              std::vector<Value>()};
  } else {
    return {};
  }
  return makeArray(Result, Args.Call.Expr);
}

Value Interpreter::slice(const Value &Object, Node Expr) {
  const Array &Base = *Object.ArrayInfo;
  Array Result{.Space = Base.Space, .Element = Base.Element};
  std::vector<Value> Shape;
  std::vector<Node> Indices = Expr.all("subscript");
  bool IsBasicIndexing = !Base.Shape || Indices.size() <= Base.Shape->size();
  bool HasGaps = false;
  for (auto [Axis, Index] : enumerate(Indices)) {
    Value Extent = Base.Shape && IsBasicIndexing ? (*Base.Shape)[Axis] : freshCount({});
    // Part of an inner axis leaves a gap after each row.
    bool HasRows = any_of(Shape, [](const Value &Outer) { return Outer.constant() != 1; });
    if (!Index.is("slice")) {
      IsBasicIndexing &= expression(Index).isInteger();
      HasGaps |= HasRows && Extent.constant() != 1;
      Result.Pitch = HasRows ? Extent : Result.Pitch;
      continue;
    }
    Value Bounds[] = {integerValue(0), Extent, integerValue(1)};
    for (Node Part : Index.children())
      Bounds[std::min<size_t>(Index.text().take_front(Part.offset() - Index.offset()).count(':'),
                              2)] = expression(Part);
    bool HasStep = Bounds[2].constant() && Bounds[2].constant() != 1;
    IsBasicIndexing &= Bounds[2].constant().has_value();
    bool IsFullRange = Bounds[0].constant() == 0 && Bounds[1].isSameAs(Extent);
    HasGaps |= HasStep || (HasRows && !IsFullRange && Bounds[1].isInteger());
    Result.Pitch = HasStep ? Bounds[2] : HasRows && !IsFullRange ? Extent : Result.Pitch;
    bool IsOne = Bounds[0].constant() && Bounds[1].constant() == Bounds[0].IRValue.Value + 1;
    Shape.push_back(IsFullRange && !HasStep ? Extent : IsOne ? integerValue(1) : freshCount({}));
  }
  if (Base.Shape && IsBasicIndexing) {
    append_range(Shape, drop_begin(*Base.Shape, Indices.size()));
    Result.Shape = Shape;
  }
  if (Base.Space == Array::Host && (Result.Shape ? Result.Shape->empty() : Shape.empty()))
    return Result.Shape ? scalarOf(Base.Element, {}) : Value();
  if (IsBasicIndexing && Base.Layout == Array::Dense)
    Result.Layout = HasGaps ? Array::Strided : Array::Dense;
  return makeArray(Result, Expr);
}

} // namespace cudalint::frontend::python
