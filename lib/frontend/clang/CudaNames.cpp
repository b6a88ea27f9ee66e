// Which names are functions of CUDA's libraries.
#include "frontend/clang/Scan.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <cstring>

using namespace llvm;

namespace cudalint::frontend {
namespace {

bool isNameCharacter(char C) { return isAlnum(C) || C == '_'; }

/// `StringRef::find` takes three times as long over the toolkit's megabytes.
size_t findFast(StringRef Text, StringRef Wanted, size_t From) {
  const void *Found =
      ::memmem(Text.data() + From, Text.size() - From, Wanted.data(), Wanted.size());
  return Found ? static_cast<const char *>(Found) - Text.data() : StringRef::npos;
}

/// Whether a header declares the function, or defines its name as another's.
bool declares(StringRef Header, StringRef Name) {
  for (size_t At = findFast(Header, Name, 0); At != StringRef::npos;
       At = findFast(Header, Name, At + 1)) {
    StringRef Before = Header.take_front(At);
    StringRef After = Header.drop_front(At + Name.size());
    if (Before.empty() || After.empty() || isNameCharacter(Before.back()) ||
        isNameCharacter(After.front()))
      continue;
    if (After.ltrim().starts_with("(") ||
        (Before.rtrim().ends_with("#define") && After.ltrim().starts_with(Name)))
      return true;
  }
  return false;
}

} // namespace

bool CudaNames::hasLibraryPrefix(StringRef Name) const { return Table.libraryOfName(Name); }

bool CudaNames::isFunction(StringRef Name, size_t ArgumentCount) const {
  if (!hasLibraryPrefix(Name) || Name.ends_with("_t"))
    return false;
  if (Table.find(Name, ArgumentCount))
    return true;
  std::lock_guard<std::mutex> Lock(Guard);
  auto [Known, IsNew] = Searched.try_emplace(Name, false);
  if (IsNew)
    Known->second = toolkitDeclares(Name);
  return Known->second;
}

/// A library's headers are named by its prefix.
bool CudaNames::toolkitDeclares(StringRef Name) const {
  StringRef Prefix = Name.take_until(isUpper);
  for (const std::string &Folder : ToolkitIncludes) {
    std::error_code Failure;
    for (sys::fs::directory_iterator Next(Folder, Failure), End; !Failure && Next != End;
         Next.increment(Failure)) {
      StringRef File = sys::path::filename(Next->path());
      if (!File.ends_with(".h") || !File.starts_with(Prefix == "cu" ? "cuda" : Prefix))
        continue;
      auto Header = MemoryBuffer::getFile(Next->path(), /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
      if (Header && declares((*Header)->getBuffer(), Name))
        return true;
    }
  }
  return false;
}

} // namespace cudalint::frontend
