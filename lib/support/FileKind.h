// What language a file is in, going by its name.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace cudalint {

enum class FileKind : uint8_t { Other, C, Cxx, Cuda, Header, CudaHeader, Ptx, Java, Python };

/// By extension, in either case.
FileKind kindOf(llvm::StringRef Path);

} // namespace cudalint
