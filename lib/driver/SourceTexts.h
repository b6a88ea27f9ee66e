// Gives lib/report the text that the front ends read.
#pragma once

#include "report/Sources.h"
#include "support/Encoding.h"

namespace cudalint::driver {

/// `Unsaved` must outlive the result.
inline report::Sources sourceTexts(const Overlays &Unsaved) {
  return report::Sources([&Unsaved](llvm::StringRef Path) {
    return llvm::expectedToOptional(readText(Path, Unsaved)).value_or("");
  });
}

} // namespace cudalint::driver
