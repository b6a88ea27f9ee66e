#include "driver/BaselineFile.h"

#include "report/Report.h"
#include "support/Encoding.h"
#include "support/Paths.h"
#include "support/ReplaceFile.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudalint::driver {

static Error about(StringRef Path, StringRef Working, Error Failure) {
  return createStringError("the baseline '" + report::relativePath(Path, Working) + "' " +
                           toString(std::move(Failure)));
}

Expected<report::Baseline> loadBaseline(StringRef Path, StringRef Working) {
  report::Baseline Known;
  if (Path.empty())
    return Known;
  std::string Real = realPath(Path);
  Expected<std::string> Text = readText(Real);
  if (Error Failure =
          Text ? report::parseBaseline(*Text, sys::path::parent_path(Real)).moveInto(Known)
               : Text.takeError())
    return about(Path, Working, std::move(Failure));
  return Known;
}

Error saveBaseline(const report::Baseline &Known, StringRef Path, StringRef Working) {
  std::string Real = realPath(Path);
  if (std::optional<std::string> Former = expectedToOptional(readFile(Real));
      Former && !StringRef(*Former).trim().empty() &&
      !report::mayBeBaseline(expectedToOptional(decodeText(*Former)).value_or("")))
    return about(Path, Working, createStringError("would replace a file that is no baseline"));
  if (Error Failure = replaceFile(Real, report::printBaseline(Known, sys::path::parent_path(Real))))
    return about(Path, Working, std::move(Failure));
  return Error::success();
}

} // namespace cudalint::driver
