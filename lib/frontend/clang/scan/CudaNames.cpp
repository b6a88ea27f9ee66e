// Which names are functions of CUDA's libraries.
#include "frontend/clang/scan/Scan.h"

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

/// Adds the functions that a header declares, or defines as another's name.
void addDeclared(StringRef Header, StringRef Prefix, StringSet<> &Names) {
  for (size_t At = findFast(Header, Prefix, 0); At < Header.size();
       At = findFast(Header, Prefix, At + 1)) {
    StringRef Before = Header.take_front(At);
    StringRef Name = Header.drop_front(At).take_while(isNameCharacter);
    StringRef After = Header.drop_front(At + Name.size()).ltrim();
    if (!Before.empty() && !isNameCharacter(Before.back()) &&
        (After.starts_with("(") ||
         (After.starts_with(Name) && Before.rtrim().ends_with("#define"))))
      Names.insert(Name);
  }
}

} // namespace

bool CudaNames::hasLibraryPrefix(StringRef Name) const { return Table.libraryOfName(Name); }

bool CudaNames::isFunction(StringRef Name, size_t ArgumentCount) const {
  if (!hasLibraryPrefix(Name) || Name.ends_with("_t"))
    return false;
  if (Table.find(Name, ArgumentCount))
    return true;
  StringRef Prefix = Name.take_until(isUpper);
  std::lock_guard<std::mutex> Lock(Guard);
  auto [Known, IsNew] = Declared.try_emplace(Prefix);
  if (IsNew)
    Known->second = toolkitFunctions(Prefix);
  return Known->second.contains(Name);
}

/// A library's headers are named by its prefix.
StringSet<> CudaNames::toolkitFunctions(StringRef Prefix) const {
  StringSet<> Names;
  for (const std::string &Folder : ToolkitIncludes) {
    std::error_code Failure;
    for (sys::fs::directory_iterator Next(Folder, Failure), End; !Failure && Next != End;
         Next.increment(Failure)) {
      StringRef File = sys::path::filename(Next->path());
      if (!File.ends_with(".h") || !File.starts_with(Prefix == "cu" ? "cuda" : Prefix))
        continue;
      if (auto Header = MemoryBuffer::getFile(Next->path(), /*IsText=*/false,
                                              /*RequiresNullTerminator=*/false))
        addDeclared((*Header)->getBuffer(), Prefix, Names);
    }
  }
  return Names;
}

} // namespace cudalint::frontend
