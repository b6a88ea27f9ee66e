#include "TranslationUnit.h"

#include "driver/Run.h"
#include "support/Cache.h"
#include "support/Paths.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <dlfcn.h>

using namespace clang;
using namespace llvm;

namespace cudalint::tidy {
namespace {

constexpr StringLiteral ByteOrderMark = "\xEF\xBB\xBF";

class VerboseObserver final : public RunObserver {
public:
  void explain(StringRef Path, const Twine &Choice) override {
    errs() << (Path.empty() ? "cuda-lint" : Path) << ": " << Choice << '\n';
  }
};

std::string folderBesidePlugin(StringRef Name) {
  Dl_info Plugin{.dli_fname = ""};
  ::dladdr(reinterpret_cast<void *>(&folderBesidePlugin), &Plugin);
  SmallString<256> Path(Plugin.dli_fname);
  (void)sys::fs::make_absolute(Path);
  return joinPath(sys::path::parent_path(realPath(Path)), Name);
}

/// Found as the plugin is loaded, since its path may be relative and clang-tidy changes folder.
const std::string ResourceDir = folderBesidePlugin("cuda-lint");

std::string resolvedPath(FileEntryRef File, const FileManager &Manager) {
  SmallString<256> Path = File.getName();
  Manager.makeAbsolutePath(Path);
  return realPath(Path);
}

/// The front end has Clang's built-in headers and nvcc's dialect, and finds the C++ library by
/// itself.
bool isCompilerInclude(StringRef Folder, const HeaderSearchOptions &Search) {
  return isWithin(Folder, Search.ResourceDir) || Folder.ends_with("/cuda-lint/dialect") ||
         Folder.contains("/lib/gcc/") || Folder.contains("/include/c++/") || Folder == "/include";
}

/// The flags that decide how the file parses. Clang's driver has consumed the originals.
std::vector<std::string> flagsOf(const Preprocessor &PP) {
  std::vector<std::string> Flags;
  const HeaderSearchOptions &Search = PP.getHeaderSearchInfo().getHeaderSearchOpts();
  for (const HeaderSearchOptions::Entry &Folder : Search.UserEntries)
    if (Folder.Group == clang::frontend::Quoted)
      append_values(Flags, "-iquote", Folder.Path);
    else if (Folder.Group == clang::frontend::Angled)
      append_values(Flags, "-I", Folder.Path);
    else if (!isCompilerInclude(Folder.Path, Search))
      append_values(Flags, "-isystem", Folder.Path);

  const PreprocessorOptions &Options = PP.getPreprocessorOpts();
  for (const auto &[Macro, IsUndefined] : Options.Macros)
    if (!StringRef(Macro).starts_with("__GCC_HAVE_"))
      append_values(Flags, IsUndefined ? "-U" : "-D", Macro);
  for (const std::string &Header : Options.Includes)
    if (!StringRef(Header).starts_with("__clang_") &&
        !StringRef(Header).starts_with("__cuda_lint_"))
      append_values(Flags, "-include", Header);

  const LangOptions &Dialect = PP.getLangOpts();
  if (Dialect.LangStd != getDefaultLanguageStandard(Dialect.CPlusPlus ? Language::CXX : Language::C,
                                                    PP.getTargetInfo().getTriple()))
    Flags.push_back(std::string("-std=") +
                    LangStandard::getLangStandardForKind(Dialect.LangStd).getName());
  if (Dialect.GPUDefaultStream == LangOptions::GPUDefaultStreamKind::PerThread)
    Flags.emplace_back("--default-stream=per-thread");
  return Flags;
}

} // namespace

TranslationUnit::TranslationUnit(const Preprocessor &PP) : PP(PP) {
  const SourceManager &Sources = PP.getSourceManager();
  for (unsigned Index = 0; Index < Sources.local_sloc_entry_size(); ++Index) {
    const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(Index);
    if (!Entry.isFile() || SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
      continue;
    FileID File = Sources.getFileID(SourceLocation::getFromRawEncoding(Entry.getOffset()));
    OptionalFileEntryRef FileRef = Sources.getFileEntryRefForID(File);
    if (!FileRef)
      continue;
    std::string Path = resolvedPath(*FileRef, PP.getFileManager());
    Files.try_emplace(Path, File);
    if (File == Sources.getMainFileID())
      MainPath = Path;
  }
}

Expected<report::Report> TranslationUnit::lint(ArrayRef<std::string> Checks, bool IsVerbose) const {
  if (!sys::fs::is_directory(ResourceDir))
    return createStringError("the installation is incomplete: '" + ResourceDir + "' is missing");
  SmallString<256> Folder(".");
  PP.getFileManager().makeAbsolutePath(Folder);
  workspace::LintRequest Request{.Folder = realPath(Folder), .Paths = {MainPath}};
  Request.Checks = {"-*"};
  append_range(Request.Checks, Checks);
  Request.Flags = flagsOf(PP);
  Request.ResourceDir = ResourceDir;
  Request.CacheFolder = defaultCacheFolder();
  // run-clang-tidy keeps the other cores busy.
  Request.Jobs = 1;

  // An editor may have given clang-tidy unsaved text, with --vfsoverlay.
  for (const auto &[Path, File] : Files) {
    std::optional<std::string> Text =
        expectedToOptional(decodeText(PP.getSourceManager().getBufferData(File).str()));
    if (Text && Text != expectedToOptional(readText(Path)))
      Request.Unsaved[Path] = std::move(*Text);
  }

  VerboseObserver Verbose;
  RunObserver Silent;
  Expected<driver::Outcome> Result = driver::run(Request, IsVerbose ? Verbose : Silent);
  if (!Result)
    return Result.takeError();
  return std::move(Result->Report);
}

CharSourceRange TranslationUnit::rangeOf(const report::Span &Where) {
  FileID File = fileAt(Where.File);
  if (File.isInvalid() || Where.Line == 0)
    return {};
  SourceLocation Begin = locate(File, Where.Line, Where.Column);
  return CharSourceRange::getCharRange(
      Begin, Where.EndLine ? locate(File, Where.EndLine, Where.EndColumn) : Begin);
}

/// A note or a fix may lie in a file that this one calls or loads, and does not include.
FileID TranslationUnit::fileAt(StringRef Path) {
  auto [It, IsNew] = Files.try_emplace(Path);
  if (IsNew)
    if (OptionalFileEntryRef File = PP.getFileManager().getOptionalFileRef(Path))
      It->second = PP.getSourceManager().getOrCreateFileID(*File, SrcMgr::C_User);
  return It->second;
}

SourceLocation TranslationUnit::locate(FileID File, unsigned Line, unsigned Column) const {
  const SourceManager &Sources = PP.getSourceManager();
  // Clang counts the mark in its columns, and findings do not.
  if (Line == 1 && Sources.getBufferData(File).starts_with(ByteOrderMark))
    Column += ByteOrderMark.size();
  return Sources.translateLineCol(File, Line, std::max(Column, 1U));
}

} // namespace cudalint::tidy
