#include "frontend/clang/recovery/ForgottenHeaders.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudalint::frontend {

static std::string directiveFor(StringRef Header) {
  return ("#if __has_include(<" + Header + ">)\n#include <" + Header + ">\n#endif\n").str();
}

static bool isMissingStandardName(const CompilerError &Error) {
  StringRef Message = Error.Message;
  return Message.contains("in namespace 'std'") ||
         (Message.starts_with("unknown type name") && Message.contains("int") &&
          Message.ends_with("_t'"));
}

std::string forgottenStandardHeaders(ArrayRef<CompilerError> Errors) {
  std::string Directives;
  if (any_of(Errors, isMissingStandardName))
    for (StringRef Header :
         {"stdint.h", "string.h", "algorithm", "cstdint", "cstring", "functional", "limits",
          "memory", "numeric", "stdexcept", "string", "vector"})
      Directives += directiveFor(Header);
  return Directives;
}

std::string forgottenToolkitHeaders(ArrayRef<CompilerError> Errors) {
  static constexpr std::pair<StringRef, StringRef> HeadersByPrefix[] = {
      {"cuda", "cuda_runtime.h"}, {"cublas", "cublas_v2.h"}, {"cusolver", "cusolverDn.h"},
      {"cusparse", "cusparse.h"}, {"cufft", "cufft.h"},      {"curand", "curand.h"}};
  std::string Directives;
  for (const auto &Row : HeadersByPrefix)
    if (any_of(Errors, [&](const CompilerError &Error) {
          auto [Summary, Name] = StringRef(Error.Message).split(" '");
          return (Summary == "use of undeclared identifier" || Summary == "unknown type name") &&
                 Name.take_until(isUpper) == Row.first;
        }))
      Directives += directiveFor(Row.second);
  return Directives;
}

} // namespace cudalint::frontend
