// What the toolkit's and the system's headers declare, as libclang reads them.
#pragma once

#include "api/Table.h"

#include "llvm/ADT/StringMap.h"

#include <string>
#include <vector>

namespace cudalint::api {

struct DeclaredParameter {
  /// `Other` is an aggregate, or a type that depends on a template's argument.
  enum Kinds : uint8_t { Integer, Enumeration, Floating, Pointer, Other };

  std::string Name;
  /// As the header writes it, and without typedefs or qualifiers.
  std::string Type, CanonicalType;
  Kinds Kind = Other;
  /// For a pointer, an array or a reference: without typedefs or qualifiers.
  std::string Pointee;
  bool PointsToConst = false;
};

struct DeclaredFunction {
  /// Qualified, without inline namespaces.
  std::string Name;
  std::string ResultType;
  std::vector<DeclaredParameter> Params;
  bool IsVariadic = false;
  /// Declared `extern "C"`, as the libraries' own calls are.
  bool HasCLinkage = false;
};

struct Headers {
  /// By name, with each signature once.
  std::vector<DeclaredFunction> Functions;
  /// The value of each of the table's constants that is declared.
  llvm::StringMap<int64_t> Constants;
  /// The enumerators of each enumeration, by its name and by each typedef of it.
  llvm::StringMap<llvm::StringMap<int64_t>> Enumerations;
};

/// Reads the headers of every library that `Api` knows and the toolkit has, and `Extra`.
llvm::Expected<Headers> readHeaders(llvm::StringRef Toolkit, llvm::ArrayRef<std::string> Extra,
                                    const Table &Api);

} // namespace cudalint::api
