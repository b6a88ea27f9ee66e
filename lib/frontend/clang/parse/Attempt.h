// One run of Clang over a file.
#pragma once

#include "frontend/clang/parse/RequestFiles.h"
#include "frontend/clang/parse/WrittenCalls.h"
#include "frontend/clang/pch/Layer.h"

namespace cudalint::frontend {

/// What is the same for every attempt at one file.
struct Job {
  const ParseRequest &Request;
  const Environment &Env;
  const CudaNames &Names;
  const Invocation &Options;
  /// With the first candidate for each header.
  const NamedFiles &Named;
  /// What those were read through.
  const RequestFiles &Walked;
  const WrittenCalls &Written;
  llvm::ArrayRef<Layer> Layers;
  FileLog &Log;
};

/// What a later attempt may do in another way.
struct Approach {
  HeaderChoices Choices;
  bool DefinesCudaArch = true;
  /// Directives to read before the file.
  std::string AddedHeaders;
  size_t MaxLayers = SIZE_MAX;
};

struct Attempt {
  ParseResult Result;
  size_t ErrorCount = 0;
  size_t LayersUsed = 0;
  /// Whether an error lies in device code that tested `__CUDA_ARCH__`.
  bool BlamesCudaArch = false;
  std::string ForgottenHeaders;
};

/// Uses as many of the layers as leave the result what it would be without them.
llvm::Expected<Attempt> attemptParse(const Job &Work, const Approach &How);

} // namespace cudalint::frontend
