#include "driver/BaselineFile.h"

#include "report/Report.h"
#include "support/Encoding.h"
#include "support/Paths.h"
#include "support/ReplaceFile.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudalint::driver {

static Error baselineError(StringRef Path, StringRef WorkingFolder, Error Failure) {
  return createStringError("the baseline '" + report::relativePath(Path, WorkingFolder) + "' " +
                           toString(std::move(Failure)));
}

Expected<report::Baseline> loadBaseline(StringRef Path, StringRef WorkingFolder) {
  report::Baseline Entries;
  if (Path.empty())
    return Entries;
  std::string RealPath = realPath(Path);
  Expected<std::string> Text = readText(RealPath);
  if (Error Failure =
          Text ? report::parseBaseline(*Text, sys::path::parent_path(RealPath)).moveInto(Entries)
               : Text.takeError())
    return baselineError(Path, WorkingFolder, std::move(Failure));
  return Entries;
}

Error saveBaseline(const report::Baseline &Entries, StringRef Path, StringRef WorkingFolder) {
  std::string RealPath = realPath(Path);
  if (std::optional<std::string> Existing = expectedToOptional(readFile(RealPath));
      Existing && !StringRef(*Existing).trim().empty() &&
      !report::mayBeBaseline(expectedToOptional(decodeText(*Existing)).value_or("")))
    return baselineError(Path, WorkingFolder,
                         createStringError("would replace a file that is no baseline"));
  if (Error Failure =
          replaceFile(RealPath, report::printBaseline(Entries, sys::path::parent_path(RealPath))))
    return baselineError(Path, WorkingFolder, std::move(Failure));
  return Error::success();
}

} // namespace cudalint::driver
