// One run of Clang over a file.
#pragma once

#include "frontend/clang/parse/RequestFiles.h"
#include "frontend/clang/parse/WrittenCalls.h"
#include "frontend/clang/pch/Layer.h"
#include "frontend/clang/recovery/OldDeclarations.h"
#include "frontend/clang/recovery/SharedObjects.h"

namespace cudalint::frontend {

/// What is the same for every attempt at one file.
struct ParseJob {
  const ParseRequest &Request;
  const Environment &Env;
  const CudaNames &Names;
  const Invocation &Options;
  /// The files that the include walk found, taking the first candidate for each header.
  const IncludedFiles &Included;
  /// The file system that the walk used, whose replacement texts are reused.
  const RequestFiles &WalkedFiles;
  const WrittenCalls &Written;
  llvm::ArrayRef<Layer> Layers;
  FileLog &Log;
};

/// The settings that a retry may change to get rid of compiler errors.
struct ParseStrategy {
  HeaderChoices Choices;
  bool DefinesCudaArch = true;
  /// Whether the user's headers see the build's compiler, as the main file does, or Clang.
  bool ShowsHeadersTheCompiler = true;
  /// Whether device code may call a function that has no `__device__`.
  bool DefaultsToDevice = false;
  /// Directives to read before the file.
  std::string AddedHeaders;
  /// The types that the forced header must not declare. This takes a parse with no layers.
  std::vector<std::string> OwnTypedefs;
  /// The keywords to replace with `SharedObjectKeyword`.
  SharedKeywords SharedObjects;
  size_t MaxLayers = SIZE_MAX;
};

struct Attempt {
  ParseResult Result;
  size_t ErrorCount = 0;
  size_t LayersUsed = 0;
  /// Whether an error lies in device code that tested `__CUDA_ARCH__`.
  bool HasCudaArchError = false;
  /// Whether one of the user's headers asked which compiler reads it.
  bool HeaderTestsCompiler = false;
  bool MayNeedCxx20 = false;
  std::string ForgottenHeaders;
  OldDeclarations Old;
  std::vector<std::string> ClashingTypedefs;
  SharedKeywords RefusedSharedObjects;
};

/// Parses the file once with `Strategy`. Clang is run again with fewer layers if one may have
/// changed the result, and with all bodies if a skipped one was needed.
llvm::Expected<Attempt> attemptParse(const ParseJob &Job, const ParseStrategy &Strategy);

} // namespace cudalint::frontend
