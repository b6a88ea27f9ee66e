// Checks the table's entries, constants and data types against the headers.

#include "Commands.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

#include <set>

using namespace llvm;

namespace cudalint::api {
namespace {

/// An entry, and a declaration whose calls would find it.
struct Match {
  const Entry &Call;
  const DeclaredFunction &Function;
};

bool holdsAddress(const DeclaredParameter &Param) {
  return Param.Kind == DeclaredParameter::Pointer || Param.Kind == DeclaredParameter::Other ||
         Param.Type == "CUdeviceptr";
}

/// Whether an overload with the entry's number of arguments is another one, which the analysis
/// gives to the name's variadic entry.
bool isOtherOverload(const Entry &Call, const DeclaredFunction &Function) {
  return any_of(Call.Operands, [&](const Operand &Memory) {
    if (Memory.Pointer.Kind != Expression::Parameter || Memory.Position >= Function.Params.size())
      return false;
    const DeclaredParameter &Param = Function.Params[Memory.Position];
    return !holdsAddress(Param) || (Memory.Writes && Param.PointsToConst);
  });
}

/// Calls `Visit` with the position of each parameter that `Value` does arithmetic on.
void forEachNumber(const Expression &Value, function_ref<void(unsigned)> Visit) {
  if (Value.Kind == Expression::Parameter)
    return Visit(Value.Value);
  if (is_contained(
          {Expression::Field, Expression::Load, Expression::LoadPointer, Expression::IsZeroFactor},
          Value.Kind))
    return;
  // A condition may test a pointer.
  for (const Expression &Child : drop_begin(Value.Operands, Value.Kind == Expression::Select))
    forEachNumber(Child, Visit);
}

class Verifier {
public:
  Verifier(const Table &Api, const Headers &HeaderDecls) : Api(Api), HeaderDecls(HeaderDecls) {}

  bool run(raw_ostream &Out);

private:
  void matchDeclarations();
  void checkNames(const Match &Pair);
  void checkOperand(const Match &Pair, const Operand &Memory);
  void checkLifetime(const Match &Pair, const Lifetime &Life);
  void checkNumber(const Match &Pair, const Expression &Value);
  void checkLibrary(const Library &Owner, ArrayRef<const Entry *> Entries);
  void checkConstants(bool MayBeAbsent);
  void checkDataTypes();

  void report(StringRef Name, const Twine &Message) {
    Problems.insert((Name + ": " + Message).str());
  }
  void report(const Match &Pair, unsigned Position, const Twine &Message) {
    report(Pair.Function.Name, "'" + Pair.Call.Params[Position].Name + "' is declared as '" +
                                   Pair.Function.Params[Position].Type + "', but " + Message);
  }

  const Table &Api;
  const Headers &HeaderDecls;
  std::vector<Match> Matches;
  DenseSet<const Entry *> Matched;
  /// The types in which each kind of handle is created.
  DenseMap<const Resource *, StringSet<>> HandleTypes;
  std::set<std::string> Problems;
};

void Verifier::matchDeclarations() {
  StringSet<> Names;
  for (const Entry *Call : Api.entries())
    if (Call->Replacement.empty())
      Names.insert(Call->Name);
  for (const DeclaredFunction &Function : HeaderDecls.Functions) {
    const Entry *Call = Api.find(Function.Name, Function.Params.size());
    if (!Call) {
      if (Function.HasCLinkage && Names.contains(unversioned(Function.Name)))
        report(Function.Name, "no entry takes its " + Twine(Function.Params.size()) + " arguments");
      continue;
    }
    // A variadic entry also stands for the overloads of other releases.
    if (const Entry *General = Api.find(Function.Name, SIZE_MAX)) {
      Matched.insert(General);
      if (isOtherOverload(*Call, Function))
        Call = General;
    }
    Matches.push_back({*Call, Function});
    Matched.insert(Call);
    for (const Lifetime &Life : Call->Lifetimes)
      if (Life.Kind == Lifetime::Creates && Life.Position < Function.Params.size())
        HandleTypes[Life.Resources.front()].insert(Function.Params[Life.Position].Pointee);
  }
}

/// Two parameters that have each other's names have been swapped.
void Verifier::checkNames(const Match &Pair) {
  size_t Count = std::min(Pair.Call.Params.size(), Pair.Function.Params.size());
  auto Agree = [&](size_t InEntry, size_t InHeader) {
    return Pair.Call.Params[InEntry].Name == Pair.Function.Params[InHeader].Name;
  };
  for (size_t First = 0; First < Count; ++First)
    for (size_t Second = First + 1; Second < Count; ++Second)
      if (Agree(First, Second) && Agree(Second, First))
        report(Pair.Function.Name, "'" + Pair.Call.Params[First].Name + "' and '" +
                                       Pair.Call.Params[Second].Name + "' are swapped");
  if (Pair.Function.IsVariadic && !Pair.Call.IsVariadic)
    report(Pair.Function.Name, "it is variadic, but its entry has no '...'");
}

void Verifier::checkNumber(const Match &Pair, const Expression &Value) {
  forEachNumber(Value, [&](unsigned Position) {
    if (Position < Pair.Function.Params.size() &&
        is_contained({DeclaredParameter::Pointer, DeclaredParameter::Floating},
                     Pair.Function.Params[Position].Kind))
      report(Pair, Position, "is used as an integer");
  });
}

void Verifier::checkOperand(const Match &Pair, const Operand &Memory) {
  for (const Expression *Size :
       {&Memory.Rows, &Memory.Columns, &Memory.Leading, &Memory.BatchCount, &Memory.BatchStride,
        &Memory.PointerCount, &Memory.ElementSize, &Memory.ElementType})
    checkNumber(Pair, *Size);
  if (Memory.Pointer.Kind != Expression::Parameter ||
      Memory.Position >= Pair.Function.Params.size())
    return;
  const DeclaredParameter &Param = Pair.Function.Params[Memory.Position];
  bool HasElementSize = Memory.InBytes || Memory.ElementSize || Memory.ElementType;
  bool WritesConst = Memory.Writes && Param.PointsToConst && !Memory.PointerCount &&
                     Memory.Role != Operand::Symbol;
  bool CountsVoidElements = Memory.Shape != Operand::Unsized && Memory.Role != Operand::Scalar &&
                            !HasElementSize &&
                            Param.Pointee == (Memory.PointerCount ? "void *" : "void");
  if (!holdsAddress(Param))
    report(Pair, Memory.Position, "is described as memory");
  else if (Memory.PointerCount && !StringRef(Param.Pointee).ends_with("*"))
    report(Pair, Memory.Position, "is described as an array of pointers");
  else if (WritesConst)
    report(Pair, Memory.Position, "is written");
  else if (CountsVoidElements)
    report(Pair, Memory.Position, "counts elements of no size");
}

void Verifier::checkLifetime(const Match &Pair, const Lifetime &Life) {
  checkNumber(Pair, Life.Bytes);
  if (Life.Position >= Pair.Function.Params.size())
    return;
  const DeclaredParameter &Param = Pair.Function.Params[Life.Position];
  const Resource &Kind = *Life.Resources.front();
  auto IsCreatedAsDeclared = [&](const Resource *Candidate) {
    auto Types = HandleTypes.find(Candidate);
    // A handle may be taken as a pointer to const.
    return Types == HandleTypes.end() || Types->second.contains(Param.CanonicalType) ||
           Types->second.contains(Param.Pointee + " *");
  };
  if (Life.Kind == Lifetime::Creates) {
    if (Param.Kind != DeclaredParameter::Pointer || Param.PointsToConst)
      report(Pair, Life.Position, "receives a new " + Kind.Title);
  } else if (Kind.IsMemory ? !holdsAddress(Param) : none_of(Life.Resources, IsCreatedAsDeclared)) {
    report(Pair, Life.Position, "is described as " + Kind.Name);
  }
}

void Verifier::checkLibrary(const Library &Owner, ArrayRef<const Entry *> Entries) {
  for (const std::string &Status : Owner.StatusTypes)
    if (Owner.IsCuda && !HeaderDecls.Enumerations.contains(Status))
      report(Status, "no header declares this status type");
  for (const Entry *Call : Entries)
    if (!Matched.contains(Call) && Call->Replacement.empty() &&
        !StringRef(Call->Name).starts_with("__builtin_"))
      report(Call->Name,
             "no header declares it with " + Twine(Call->Params.size()) + " parameters");
}

void Verifier::checkConstants(bool MayBeAbsent) {
  for (auto [Name, Value] : Api.constants()) {
    auto It = HeaderDecls.Constants.find(Name);
    if (It != HeaderDecls.Constants.end() && It->second != Value)
      report(Name, "it is " + Twine(It->second) + ", not " + Twine(Value));
    if (It == HeaderDecls.Constants.end() && !MayBeAbsent && !Name.starts_with("TENSOR_") &&
        !is_contained<StringRef>({"HOST", "DEVICE", "EITHER", "POPPED"}, Name))
      report(Name, "no header declares this constant");
  }
}

/// A name such as CUDA_C_16F gives the class, and the bits of each part.
void Verifier::checkDataTypes() {
  DenseSet<int64_t> Values;
  for (const DataType &Type : Api.dataTypes()) {
    Values.insert(Type.Value);
    StringRef Rest = Type.Name;
    bool IsComplex = Rest.consume_front("CUDA_C_");
    unsigned Bits = 0;
    if ((!IsComplex && !Rest.consume_front("CUDA_R_")) || Rest.consumeInteger(10, Bits))
      continue;
    DataType::Classes Class = Rest == "I" || Rest == "U" ? DataType::Integer : DataType::Real;
    if (Type.Size != Bits * (IsComplex ? 2 : 1) / 8 ||
        Type.Class != (IsComplex ? DataType::Complex : Class))
      report(Type.Name, "its size or class is not what its name says");
  }
  for (const auto &Enumerator : HeaderDecls.Enumerations.lookup("cudaDataType"))
    if (!Values.contains(Enumerator.second))
      report(Enumerator.first(), "this data type is not in the table");
}

bool Verifier::run(raw_ostream &Out) {
  matchDeclarations();
  for (const Match &Pair : Matches) {
    checkNames(Pair);
    for (const Operand &Memory : Pair.Call.Operands)
      checkOperand(Pair, Memory);
    for (const Lifetime &Life : Pair.Call.Lifetimes)
      checkLifetime(Pair, Life);
  }

  MapVector<const Library *, std::vector<const Entry *>> ByLibrary;
  for (const Entry *Call : Api.entries())
    ByLibrary[Call->Owner].push_back(Call);
  std::set<std::string> Summary;
  bool LacksLibrary = false;
  for (const auto &[Owner, Entries] : ByLibrary) {
    if (none_of(Entries, [&](const Entry *Call) { return Matched.contains(Call); })) {
      LacksLibrary |= !Owner->StatusTypes.empty();
      Summary.insert("skipped " + Owner->Title + ": no header declares any of its calls");
      continue;
    }
    checkLibrary(*Owner, Entries);
    Summary.insert("checked " + Owner->Title + ": " + std::to_string(Entries.size()) + " entries");
  }
  checkConstants(/*MayBeAbsent=*/LacksLibrary);
  checkDataTypes();

  for (const std::string &Problem : Problems)
    Out << "error: " << Problem << "\n";
  for (const std::string &Line : Summary)
    Out << Line << "\n";
  return Problems.empty();
}

} // namespace

bool verify(const Table &Api, const Headers &HeaderDecls, raw_ostream &Out) {
  return Verifier(Api, HeaderDecls).run(Out);
}

} // namespace cudalint::api
