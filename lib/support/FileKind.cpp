#include "support/FileKind.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudalint {

FileKind kindOf(StringRef Path) {
  return StringSwitch<FileKind>(sys::path::extension(Path).lower())
      .Case(".c", FileKind::C)
      .Cases({".cc", ".cpp", ".cxx", ".c++", ".cp"}, FileKind::Cxx)
      .Case(".cu", FileKind::Cuda)
      .Cases({".h", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tpp", ".tcc", ".txx"},
             FileKind::Header)
      .Cases({".cuh", ".cuinl"}, FileKind::CudaHeader)
      .Case(".ptx", FileKind::Ptx)
      .Case(".java", FileKind::Java)
      .Case(".py", FileKind::Python)
      .Default(FileKind::Other);
}

} // namespace cudalint
