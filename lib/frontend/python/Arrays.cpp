// NumPy's types, and the functions that make arrays, which CuPy and PyCUDA copy.
#include "frontend/python/Interpreter.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::frontend::python {
namespace {

struct ScalarType {
  StringLiteral Name;
  /// As in `f4`.
  char Class;
  unsigned Bytes;
  /// Its other names and its letters, as on 64-bit Linux.
  StringLiteral Aliases;
};

constexpr ScalarType ScalarTypes[] = {{"bool", 'u', 1, "bool_ ?"},
                                      {"int8", 'i', 1, "byte b i1"},
                                      {"uint8", 'u', 1, "ubyte B u1"},
                                      {"int16", 'i', 2, "short h i2"},
                                      {"uint16", 'u', 2, "ushort H u2"},
                                      {"int32", 'i', 4, "intc i i4"},
                                      {"uint32", 'u', 4, "uintc I u4"},
                                      {"int64", 'i', 8, "int int_ intp longlong l q n i8"},
                                      {"uint64", 'u', 8, "uint uintp ulonglong L Q N u8"},
                                      {"float16", 'f', 2, "half e f2"},
                                      {"float32", 'f', 4, "single f f4"},
                                      {"float64", 'f', 8, "float float_ double d f8"},
                                      {"complex64", 'c', 8, "csingle F c8"},
                                      {"complex128", 'c', 16, "complex cdouble D c16"}};

} // namespace

Value Interpreter::dtypeOf(const Value &Spec) {
  Value Result{Value::Dtype};
  StringRef Name = Spec.Name;
  if (Spec.is(Value::Dtype))
    return Spec;
  if (Spec.is(Value::Text)) {
    Result.IsBigEndian = Name.starts_with(">");
    Name = Name.ltrim("<>=|");
  } else if (!Spec.is(Value::Path) || Name.size() <= 8 ||
             !(Name.consume_front("numpy.") || Name.consume_front("cupy.") ||
               Name.consume_front("builtins."))) {
    return Result;
  }
  for (const ScalarType &Scalar : ScalarTypes) {
    SmallVector<StringRef> Aliases;
    Scalar.Aliases.split(Aliases, ' ');
    if (Name != Scalar.Name && !is_contained(Aliases, Name))
      continue;
    if (Scalar.Class == 'c')
      Result.Ty = Out.recordType(Scalar.Name, dtypeOf(text(Scalar.Bytes == 8 ? "f4" : "f8")).Ty, 2);
    else
      Result.Ty = Scalar.Class == 'f'
                      ? Out.floatType(Scalar.Name, Scalar.Bytes)
                      : Out.integerType(Scalar.Name, Scalar.Bytes, Scalar.Class == 'i');
  }
  return Result;
}

Value Interpreter::scalarOf(const Value &Dtype, const Value &From) {
  escape(From);
  // Of a list or an array, it makes an array.
  if (!Dtype.Ty || !Dtype.Ty->isScalar() || From.is(Value::List, Value::Tuple, Value::NdArray))
    return {};
  bool KeepsValue = From.isInteger() && Dtype.Ty->Kind == ir::Type::Integer;
  Value Result = KeepsValue ? saveNumber(operandOf(From, Dtype.Ty))
                            : Value{Value::Number, Dtype.Ty, unknown(Dtype.Ty)};
  Result.Ty = Dtype.Ty;
  Result.IsNumPyScalar = true;
  // Remember the original number, so that `np.int32(pitch)` is still recognised as a view's pitch.
  Result.Self = std::make_shared<Value>(KeepsValue ? From : Value());
  return Result;
}

Value Interpreter::makeArray(Array Info, Node Origin) {
  Info.Origin = Origin;
  if (!Info.Count.isInteger() && Info.Shape) {
    Info.Count = integerValue(1);
    for (auto [Index, Extent] : enumerate(*Info.Shape))
      Info.Count = Index == 0 ? Extent : combine("*", Info.Count, Extent);
  }
  if (!Info.Count.isInteger())
    Info.Count = freshCount("size");
  return {.Kind = Value::NdArray, .ArrayInfo = std::make_shared<Array>(std::move(Info))};
}

std::optional<std::vector<Value>> Interpreter::shapeFrom(const Value &Arg) {
  std::optional<std::vector<Value>> Shape = Arg.isInteger() ? std::vector{Arg} : itemsOf(Arg);
  if (Shape)
    for (Value &Extent : *Shape)
      Extent = Extent.isInteger() && !(Extent.constant() < 0 && Extent.constant())
                   ? saveNumber(operandOf(Extent, Int))
                   : freshCount(Extent.Syntax.text());
  return Shape;
}

static bool isOmitted(const std::optional<Value> &Arg) { return !Arg || Arg->is(Value::None); }

/// With no order, a copy keeps that of its source, and a strided source becomes dense.
Array Interpreter::copyOf(const Value &From, const std::optional<Value> &Dtype,
                          const std::optional<Value> &Order) {
  // An array of unknown origin is assumed to be dense and row-major, as nearly all are.
  Array Result = From.is(Value::NdArray) ? *From.ArrayInfo : Array{.Layout = Array::Dense};
  if (std::optional<std::vector<Value>> Items = itemsOf(From); Items && !Items->empty()) {
    auto IsPythonNumber = [](const Value &Item) {
      return Item.is(Value::Number) && !Item.IsNumPyScalar;
    };
    Result.HasManyElements = Items->size() > 1;
    // The rows of a table are of one type, unless some are whole numbers and others are not.
    auto IsRow = [&](const Value &Item) {
      std::optional<std::vector<Value>> Row = itemsOf(Item);
      return Row && all_of(*Row, IsPythonNumber) &&
             copyOf(Item, {}, {}).Element.isSameAs(copyOf(Items->front(), {}, {}).Element);
    };
    if (all_of(*Items, IsRow))
      Result.Element = copyOf(Items->front(), {}, {}).Element;
    if (all_of(*Items, IsPythonNumber)) {
      Result.Shape = {integerValue(std::ssize(*Items))};
      Result.Element = dtypeOf(text(any_of(*Items, std::mem_fn(&Value::isFloat)) ? "f8"
                                    : Items->front().Ty == Int                   ? "i8"
                                                                                 : ""));
    }
  }
  if (Dtype && !isOmitted(Dtype))
    Result.Element = dtypeOf(*Dtype);
  if (Order && !isOmitted(Order) && Order->Name != "K")
    Result.Layout = Order->Name == "C"   ? Array::Dense
                    : Order->Name == "F" ? Array::ColumnMajor
                                         : Array::UnknownLayout;
  else if (Result.Layout == Array::Strided)
    Result.Layout = Array::Dense;
  return Result;
}

/// The result of a function that gives several elements, in a shape that we do not work out.
static std::optional<Array> rearranged(Array::Spaces Space, StringRef Name, const Value &First) {
  Array Result{.Space = Space, .HasManyElements = true, .Layout = Array::Dense};
  bool IsView = is_contained({"flip", "fliplr", "flipud", "diagonal"}, Name);
  bool KeepsType = IsView || is_contained({"tile", "repeat", "sort", "roll", "pad"}, Name);
  if (KeepsType && First.is(Value::NdArray) && First.ArrayInfo->Space == Space)
    Result.Element = First.ArrayInfo->Element;
  else if (!is_contained({"bincount", "concatenate", "convolve", "cumsum", "eye", "hstack",
                          "identity", "outer", "stack", "tile", "vstack"},
                         Name))
    return std::nullopt;
  Result.Layout = IsView ? Array::Strided : Array::Dense;
  return Result;
}

Value Interpreter::arrayFunction(Array::Spaces Space, StringRef Name, const Arguments &Args) {
  Value First = Args.get(0);
  if (Name == "dtype")
    return dtypeOf(First);
  if (Name.consume_front("random."))
    return randomArray(Space, Name, Args);
  if (First.is(Value::Number) && is_contained({"ceil", "floor", "sqrt"}, Name) &&
      Space == Array::Host)
    return !First.IsNumPyScalar && (First.isFloat() || Name == "sqrt")
               ? scalarOf(dtypeOf(text("f8")), {})
               : Value();
  if (First.IsQuotient && is_contained({"ceil", "floor"}, Name))
    return First;
  if (First.is(Value::NdArray) &&
      is_contained({"transpose", "reshape", "ravel", "sum", "max", "min", "mean"}, Name)) {
    Arguments Rest = Args;
    Rest.Positional.erase(Rest.Positional.begin());
    return arrayMethod(First, Name, Rest);
  }
  if (First.is(Value::NdArray) && Args.Positional.size() == 1 && Args.Keywords.empty() &&
      is_contained({"sqrt", "exp", "log", "sin", "cos", "tanh"}, Name))
    return combineArrays("/", First, integerValue(1));

  if (std::optional<Array> Result = rearranged(Space, Name, First)) {
    if (std::optional<Value> Dtype = Args.find(ByKeyword, "dtype"))
      Result->Element = dtypeOf(*Dtype);
    return makeArray(*Result, Args.Call.Expr);
  }

  bool IsView = Name == "asarray" || Name == "asanyarray";
  bool IsLike = Name.ends_with("_like");
  std::optional<Value> Order = Args.find(ByKeyword, "order");
  if (Name == "ascontiguousarray" || Name == "asfortranarray")
    Order = text(Name == "asfortranarray" ? "F" : "C");
  else if (!IsView && !IsLike && Name != "array")
    return newArray(Space, Name, Args);
  std::optional<Value> Dtype = Args.find(Name == "full_like" ? 2 : 1, "dtype");
  Array Result = copyOf(First, Dtype, Order);
  bool NeedsNoCopy = IsView && First.ArrayInfo && First.ArrayInfo->Space == Space &&
                     isOmitted(Order) &&
                     (isOmitted(Dtype) ||
                      (Result.Element.Ty && Result.Element.isSameAs(First.ArrayInfo->Element)));
  if (NeedsNoCopy)
    return First;
  // `zeros_like(a.T)` takes the layout but none of the data, so no element is misplaced yet.
  if (IsLike && Result.Layout == Array::Transposed)
    Result.Layout = Array::ColumnMajor;
  if (Args.find(ByKeyword, "shape") || Args.find(ByKeyword, "ndmin"))
    Result = {.Element = Result.Element};
  // CuPy converts to the native byte order as it copies.
  Result.Element.IsBigEndian &= Space == Array::Host;
  Result.Space = Space;
  return makeArray(Result, Args.Call.Expr);
}

Value Interpreter::newArray(Array::Spaces Space, StringRef Name, const Arguments &Args) {
  Array Result{.Space = Space, .Element = dtypeOf(text("f8")), .Layout = Array::Dense};
  size_t DtypePosition = 1;
  if (is_contained({"empty", "zeros", "ones", "full"}, Name)) {
    Result.Shape = shapeFrom(Args.get(0, "shape"));
    DtypePosition += Name == "full";
    if (Value FillValue = Args.get(1, "fill_value"); Name == "full")
      Result.Element = copyOf(sequence(Value::List, {FillValue}), {}, {}).Element;
  } else if (Name == "arange") {
    DtypePosition = 3;
    bool IsFromZero = Args.Positional.size() == 1 && !Args.find(ByKeyword, "step");
    Result.Shape = shapeFrom(sequence(Value::Tuple, {IsFromZero ? Args.get(0) : Value()}));
    Result.Element = copyOf(sequence(Value::List, Args.Positional), {}, {}).Element;
    if (Args.find(ByKeyword, "step"))
      Result.Element = {Value::Dtype};
  } else if (Name == "linspace" && !Args.find(4, "retstep")) {
    DtypePosition = 5;
    Result.Shape =
        shapeFrom(sequence(Value::Tuple, {Args.find(2, "num").value_or(integerValue(50))}));
  } else if (Name == "frombuffer" || Name == "fromfile") {
    Result.Shape = {freshCount("size")};
  } else {
    return {};
  }
  if (std::optional<Value> Dtype = Args.find(DtypePosition, "dtype"); Dtype && !isOmitted(Dtype))
    Result.Element = dtypeOf(*Dtype);
  if (std::optional<Value> Order =
          Args.find(Result.Shape && DtypePosition < 3 ? DtypePosition + 1 : ByKeyword, "order"))
    Result.Layout = copyOf({}, {}, Order).Layout;
  return makeArray(Result, Args.Call.Expr);
}

Value Interpreter::randomArray(Array::Spaces Space, StringRef Name, const Arguments &Args) {
  // A generator has the module's functions as its methods.
  if (Name == "default_rng" || Name == "RandomState")
    return {.Kind = Value::Path, .Name = Space == Array::Host ? "numpy.random" : "cupy.random"};
  bool IsInteger = Name == "randint" || Name == "integers";
  std::optional<Value> Size;
  size_t SizePosition = IsInteger || Name == "normal" || Name == "uniform" ? 2 : 0;
  if (Name == "rand" || Name == "randn")
    Size = sequence(Value::Tuple, Args.Positional, Args.IsOpen || Args.Positional.empty());
  else if (SizePosition || is_contained({"random", "random_sample", "standard_normal"}, Name))
    Size = Args.find(SizePosition, "size");
  if (!Size || !shapeFrom(*Size))
    return {};
  std::optional<Value> Dtype = Args.find(
      Name.starts_with("rand") && Name.size() <= 5 ? ByKeyword : SizePosition + 1, "dtype");
  return makeArray({.Space = Space,
                    .Element = dtypeOf(Dtype.value_or(text(IsInteger ? "i8" : "f8"))),
                    .Shape = shapeFrom(*Size),
                    .Layout = Array::Dense},
                   Args.Call.Expr);
}

Value Interpreter::combineArrays(StringRef Spelling, const Value &Left, const Value &Right) {
  const Value &Other = Left.is(Value::NdArray) ? Right : Left;
  const Array &First = *(Left.is(Value::NdArray) ? Left : Right).ArrayInfo;
  if (!Other.is(Value::Number, Value::NdArray) || Spelling == "@" || Spelling == "min" ||
      Spelling == "max")
    return {};
  Array Result{.Space = !Other.ArrayInfo || Other.ArrayInfo->Space == First.Space
                            ? First.Space
                            : Array::UnknownSpace};
  if (!Other.ArrayInfo) {
    Result.Shape = First.Shape;
    Result.Count = First.Count;
  }
  Result.HasManyElements = First.hasSeveral();
  if (First.Layout == Array::Dense && (!Other.ArrayInfo || Other.ArrayInfo->Layout == Array::Dense))
    Result.Layout = Array::Dense;
  const ir::Type *FirstTy = First.Element.Ty;
  const ir::Type *OtherTy = Other.ArrayInfo ? Other.ArrayInfo->Element.Ty : Other.Ty;
  bool IsPythonNumber = !Other.ArrayInfo && !Other.IsNumPyScalar;
  if (FirstTy && OtherTy && FirstTy->isScalar() && FirstTy->Name != "bool") {
    bool IsFloat = FirstTy->Kind == ir::Type::Float;
    if (IsFloat ? IsPythonNumber || FirstTy == OtherTy
                : Spelling != "/" && (FirstTy == OtherTy || (IsPythonNumber && Other.isInteger())))
      Result.Element.Ty = FirstTy;
    else if (FirstTy->Size >= 4 &&
             (IsPythonNumber || (Other.ArrayInfo && OtherTy->Name == "float64")))
      Result.Element = dtypeOf(text("f8"));
  }
  return makeArray(Result, Left.Syntax ? Left.Syntax : Right.Syntax);
}

} // namespace cudalint::frontend::python
