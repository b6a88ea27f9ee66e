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
size_t findFast(StringRef Text, StringRef Needle, size_t From) {
  const void *Match =
      ::memmem(Text.data() + From, Text.size() - From, Needle.data(), Needle.size());
  return Match ? static_cast<const char *>(Match) - Text.data() : StringRef::npos;
}

/// Adds the functions with `Prefix` that a header declares, or renames with a macro as in `#define
/// cublasSgemm cublasSgemm_v2`.
void addDeclared(StringRef Header, StringRef Prefix, StringSet<> &Names) {
  for (size_t Offset = findFast(Header, Prefix, 0); Offset < Header.size();
       Offset = findFast(Header, Prefix, Offset + 1)) {
    StringRef Before = Header.take_front(Offset);
    StringRef Name = Header.drop_front(Offset).take_while(isNameCharacter);
    StringRef After = Header.drop_front(Offset + Name.size()).ltrim();
    bool StartsWord = !Before.empty() && !isNameCharacter(Before.back());
    auto IsRenamingMacro = [&] {
      return After.starts_with(Name) && Before.rtrim().ends_with("#define");
    };
    if (StartsWord && (After.starts_with("(") || IsRenamingMacro()))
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
  std::lock_guard<std::mutex> Lock(Mutex);
  auto [Cached, IsNew] = FunctionsByPrefix.try_emplace(Prefix);
  if (IsNew)
    Cached->second = toolkitFunctions(Prefix);
  return Cached->second.contains(Name);
}

/// Only the headers whose file names start with the library's prefix are searched.
StringSet<> CudaNames::toolkitFunctions(StringRef Prefix) const {
  StringSet<> Names;
  for (const std::string &Folder : ToolkitIncludes) {
    std::error_code Failure;
    for (sys::fs::directory_iterator It(Folder, Failure), End; !Failure && It != End;
         It.increment(Failure)) {
      StringRef File = sys::path::filename(It->path());
      if (!File.ends_with(".h") || !File.starts_with(Prefix == "cu" ? "cuda" : Prefix))
        continue;
      if (auto Header = MemoryBuffer::getFile(It->path(), /*IsText=*/false,
                                              /*RequiresNullTerminator=*/false))
        addDeclared((*Header)->getBuffer(), Prefix, Names);
    }
  }
  return Names;
}

} // namespace cudalint::frontend
