// Maps between a program's addresses and its source lines.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"

#include <memory>
#include <string>
#include <vector>

namespace llvm::symbolize {
class LLVMSymbolizer;
} // namespace llvm::symbolize

namespace cudalint::confirm {

/// Turns the probe's `stack` records, which hold addresses, into `symbolizeRecord` records, which
/// hold lines.
class StackSymbolizer {
public:
  StackSymbolizer();
  ~StackSymbolizer();

  static bool isStack(llvm::StringRef Record) { return Record.starts_with("stack "); }
  std::string symbolizeRecord(llvm::StringRef Record);

private:
  const std::string &framesAt(llvm::StringRef Word);

  std::unique_ptr<llvm::symbolize::LLVMSymbolizer> Symbolizer;
  llvm::StringMap<std::string> FrameCache;
};

/// Whether this is an executable that has symbols for which `IsCudaName` holds, but no line table.
bool callsCudaWithoutDebugInfo(llvm::StringRef Program,
                               llvm::function_ref<bool(llvm::StringRef)> IsCudaName);

/// The addresses in an executable where the code of these lines of `File`, a real path, begins.
std::vector<uint64_t> addressesOfLines(llvm::StringRef Program, llvm::StringRef File,
                                       uint32_t FirstLine, uint32_t LastLine);

} // namespace cudalint::confirm
