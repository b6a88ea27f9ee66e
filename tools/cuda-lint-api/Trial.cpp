// Writes the program that tries the table's leading dimensions on the real libraries.

#include "Commands.h"
#include "TrialCases.h"

#include "api/Lexer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cudalint::api {
namespace {

constexpr TextFile Harness[] = {
#include "Harness.inc"
};

bool needsTrial(const Entry &Call, const DeclaredFunction &Function) {
  return Function.HasCLinkage && is_contained<StringRef>({"blas", "solver"}, Call.Owner->Name) &&
         any_of(Call.Operands, hasLeadingParameter);
}

/// A routine of cublas.h, which leaves its status for cublasGetError.
bool isLegacy(const DeclaredFunction &Function) { return Function.ResultType == "void"; }

/// The member of the harness's `Arguments` that makes this memory.
StringRef allocatorName(const Operand &Memory) {
  bool IsOnDevice = evaluate(Memory.Side, {}) == DeviceSide;
  if (Memory.PointerCount)
    return "pointers";
  if (Memory.IsWorkspace)
    return IsOnDevice ? "deviceWorkspace" : "hostWorkspace";
  if (Memory.IsInfo && IsOnDevice)
    return "info";
  return IsOnDevice ? "device" : "host";
}

std::string argument(const Entry &Call, const DeclaredParameter &Param, unsigned Position) {
  if (Param.Kind == DeclaredParameter::Integer || Param.Kind == DeclaredParameter::Enumeration)
    return formatv("static_cast<{0}>(A.Values[{1}])", Param.Type, Position);
  if (Param.Kind != DeclaredParameter::Pointer)
    return formatv("one<{0}>()", Param.CanonicalType);
  auto Memory = find_if(Call.Operands,
                        [&](const Operand &Candidate) { return Candidate.Position == Position; });
  if (Memory == Call.Operands.end())
    return formatv("A.handle<{0}>()", Param.CanonicalType);
  return formatv("A.{0}<{1}>({2})", allocatorName(*Memory), Param.Pointee, Position);
}

void printLegacyDeclaration(const DeclaredFunction &Function, raw_ostream &Out) {
  auto Types = map_range(Function.Params, [](const auto &Param) { return Param.Type; });
  Out << formatv("#undef {0}\nextern \"C\" void {0}({1});\n", Function.Name, join(Types, ", "));
}

void printRoutine(const Entry &Call, const DeclaredFunction &Function, ArrayRef<TrialCase> Cases,
                  raw_ostream &Out) {
  std::vector<std::string> Arguments;
  for (auto [Position, Param] : enumerate(Function.Params))
    Arguments.push_back(argument(Call, Param, Position));
  auto Names = map_range(Call.Params, [](const Parameter &Param) { return Param.Name; });
  Out << formatv("{{\"{0}\", \"{1}\",\n [](Arguments &A) -> int {{ return {0}({2}){3}; },\n",
                 Function.Name, join(Names, " "), join(Arguments, ", "),
                 isLegacy(Function) ? ", cublasGetError()" : "");
  // The cases are text, which compiles far faster than initialisers.
  for (const TrialCase &Case : Cases) {
    Out << " \"" << Case.IsRefused;
    for (int64_t Value : Case.Values)
      Out << " " << Value;
    for (auto [Position, Minimum] : Case.MinLeading)
      Out << "  " << Position << " " << Minimum;
    Out << "\\n\"\n";
  }
  Out << "},\n";
}

} // namespace

Error printTrial(const Table &Api, const Headers &HeaderDecls, raw_ostream &Out) {
  std::string Declarations, Routines;
  raw_string_ostream DeclarationsOut(Declarations), RoutinesOut(Routines);
  for (const DeclaredFunction &Function : HeaderDecls.Functions) {
    const Entry *Call = Api.find(Function.Name, Function.Params.size());
    if (!Call || !needsTrial(*Call, Function))
      continue;
    Expected<std::vector<TrialCase>> Cases = chooseCases(*Call, Function, HeaderDecls);
    if (!Cases)
      return Cases.takeError();
    if (isLegacy(Function))
      printLegacyDeclaration(Function, DeclarationsOut);
    printRoutine(*Call, Function, *Cases, RoutinesOut);
  }
  if (Routines.empty())
    return createStringError("the toolkit has neither cuBLAS nor cuSOLVER");
  Out << Harness[0].Text << "\n"
      << Declarations << "\nstatic const Routine Routines[] = {\n"
      << Routines << "};\n\nint main() { return tryAll(Routines, std::size(Routines)); }\n";
  return Error::success();
}

} // namespace cudalint::api
