// Reads text files in the encodings and line endings that editors produce.
#pragma once

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <string>

namespace cudalint {

/// The text that Clang should read for these bytes, with every line where it was. UTF-16 and UTF-32
/// with a byte order mark become UTF-8, a byte order mark goes, and a lone carriage return ends its
/// line. Other encodings keep their bytes. An error if the bytes are not text.
llvm::Expected<std::string> decodeText(std::string Bytes);

/// A file's decoded text. The error gives the cause without the path.
llvm::Expected<std::string> readText(llvm::StringRef Path);

/// Unsaved text to read in place of files, by their absolute paths with links resolved.
using Overlays = llvm::StringMap<std::string>;

llvm::Expected<std::string> readText(llvm::StringRef Path, const Overlays &Unsaved);

/// A file is larger than `--max-file-size` allows.
class SizeError final : public llvm::ErrorInfo<SizeError> {
public:
  explicit SizeError(unsigned MaxMegabytes) : MaxMegabytes(MaxMegabytes) {}

  void log(llvm::raw_ostream &Out) const override;
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

  static inline const char ID = 0;

private:
  unsigned MaxMegabytes;
};

/// As `readText`, but a file over the limit is not loaded, and gives a `SizeError`.
llvm::Expected<std::string> readSource(llvm::StringRef Path, unsigned MaxMegabytes,
                                       const Overlays &Unsaved = {});

} // namespace cudalint
