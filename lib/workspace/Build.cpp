// The hashes of this build's sources, apart so that little is compiled again when they change.

#include "workspace/Build.h"

namespace cudalint::workspace {

llvm::StringRef frontEndBuild() {
  return
#include "FrontEndBuild.inc"
      ;
}

llvm::StringRef analysisBuild() {
  return
#include "AnalysisBuild.inc"
      ;
}

} // namespace cudalint::workspace
