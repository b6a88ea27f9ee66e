#include "frontend/clang/parse/Invocation.h"

#include "frontend/clang/parse/CompilerMacros.h"
#include "frontend/clang/parse/LoggedFiles.h"

#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace clang;
using clang::frontend::IncludeDirGroup;

namespace cudalint::frontend {
namespace {

using Folder = HeaderSearchOptions::Entry;

Folder folder(StringRef Path, IncludeDirGroup Group) {
  return {Path, Group, /*isFramework=*/false, /*ignoreSysRoot=*/true};
}

bool containsFolder(StringRef Path, ArrayRef<Folder> Folders) {
  llvm::sys::fs::UniqueID Identity;
  return !llvm::sys::fs::getUniqueID(Path, Identity) &&
         llvm::any_of(Folders, [&](const Folder &Other) {
           llvm::sys::fs::UniqueID OtherIdentity;
           return !llvm::sys::fs::getUniqueID(Other.Path, OtherIdentity) &&
                  OtherIdentity == Identity;
         });
}

/// Whether the macro is meant for the system's or the toolkit's headers, and so must precede them.
bool configuresLibraries(StringRef Macro) {
  static constexpr StringRef Prefixes[] = {
      "_",    "NDEBUG",  "CUDA_API_",  "CUDA_ENABLE_DEPRECATED", "CUDA_NO_", "CCCL_",
      "CUB_", "THRUST_", "LIBCUDACXX_"};
  return llvm::any_of(Prefixes, [&](StringRef Prefix) { return Macro.starts_with(Prefix); });
}

/// A request's flags, grouped by where they take effect.
struct PartitionedFlags {
  std::vector<std::string> Common;
  std::vector<Folder> Folders;
  std::string Macros;
  std::string Includes;
  std::vector<CompilerMacro> CompilerMacros;

  bool isCompilerMacro(StringRef Name) const {
    return llvm::any_of(CompilerMacros,
                        [&](const CompilerMacro &Macro) { return Macro.Name == Name; });
  }
  void define(StringRef Macro);
  void undefine(StringRef Name);
  llvm::Error add(ArrayRef<std::string> Flags);
};

void PartitionedFlags::define(StringRef Macro) {
  auto [Name, Value] = Macro.split('=');
  Value = Macro.contains('=') ? Value.take_until([](char C) { return C == '\n'; }) : "1";
  if (isCompilerMacro(Name))
    CompilerMacros.push_back({Name.str(), Value.str()});
  else if (configuresLibraries(Macro))
    Common.push_back(("-D" + Macro).str());
  else // The blank line ends a value that closes with a backslash.
    Macros += ("#define " + Name + " " + Value + "\n\n").str();
}

void PartitionedFlags::undefine(StringRef Name) {
  if (isCompilerMacro(Name))
    CompilerMacros.push_back({Name.str(), std::nullopt});
  else if (configuresLibraries(Name))
    Common.push_back(("-U" + Name).str());
  else
    Macros += ("#undef " + Name + "\n").str();
}

llvm::Error PartitionedFlags::add(ArrayRef<std::string> Flags) {
  static constexpr StringRef WithValue[] = {"-isystem", "-iquote", "-idirafter", "-include",
                                            "-I",       "-D",      "-U"};
  for (size_t Index = 0; Index < Flags.size(); ++Index) {
    StringRef Value = Flags[Index];
    const StringRef *Flag =
        llvm::find_if(WithValue, [&](StringRef F) { return Value.starts_with(F); });
    if (Flag == std::end(WithValue)) {
      Common.push_back(Value.str());
      continue;
    }
    Value.consume_front(*Flag);
    if (Value.empty() && ++Index == Flags.size())
      return llvm::createStringError("the flag '" + *Flag + "' needs a value");
    if (Value.empty())
      Value = Flags[Index];

    if (*Flag == "-D")
      define(Value);
    else if (*Flag == "-U")
      undefine(Value);
    else if (*Flag == "-include")
      Includes += ("#include \"" + Value + "\"\n").str();
    else
      Folders.push_back(folder(Value, *Flag == "-I"         ? IncludeDirGroup::Angled
                                      : *Flag == "-iquote"  ? IncludeDirGroup::Quoted
                                      : *Flag == "-isystem" ? IncludeDirGroup::System
                                                            : IncludeDirGroup::After));
  }
  return llvm::Error::success();
}

std::vector<std::string> languageFlags(Language Lang, const Environment &Env) {
  if (Lang == Language::C)
    return {"-xc"};
  if (Lang == Language::Cxx)
    return {"-xc++"};
  // The driver is kept from looking for a toolkit: it knows neither every layout nor every version.
  return {"-xcuda",
          "--cuda-host-only",
          "-nocudainc",
          "-nocudalib",
          "--cuda-path=" + Env.ResourceDir,
          "-fuse-cuid=none",
          "--offload-arch=sm_90",
          "-fgpu-rdc",
          "-Xclang",
          "-target-sdk-version=12.9",
          "-Xclang",
          "-fcuda-allow-variadic-functions"};
}

llvm::Expected<std::unique_ptr<CompilerInvocation>> runDriver(ArrayRef<std::string> Flags,
                                                              FileLog &Log) {
  // The driver looks for the C++ library beside itself.
  std::vector<const char *> Arguments = {"/usr/bin/clang", "-fsyntax-only"};
  for (const std::string &Flag : Flags)
    Arguments.push_back(Flag.c_str());
  Arguments.push_back("-");

  DiagnosticOptions Options;
  TextDiagnosticBuffer Messages;
  CreateInvocationOptions Driver;
  Driver.VFS = llvm::makeIntrusiveRefCnt<LoggedFiles>(Log);
  Driver.Diags = llvm::makeIntrusiveRefCnt<DiagnosticsEngine>(DiagnosticIDs::create(), Options,
                                                              &Messages, /*ShouldOwnClient=*/false);
  std::unique_ptr<CompilerInvocation> Parsed = createInvocation(Arguments, Driver);
  if (Messages.err_begin() != Messages.err_end())
    return llvm::createStringError("bad compiler flags: " + Messages.err_begin()->second);
  if (!Parsed)
    return llvm::createStringError("bad compiler flags: they ask for no compilation");
  // For SharedObjects.h. The flag for it is taken only in HIP.
  Parsed->getLangOpts().GPUAllowDeviceInit = Parsed->getLangOpts().CUDA;
  return Parsed;
}

/// Naming one of the compiler's own folders again would break its `#include_next`.
void addToolkitFolders(const Environment &Env, std::vector<Folder> &Folders, FileLog &Log) {
  std::vector<Folder> Added = {folder(Env.ResourceDir + "/dialect", IncludeDirGroup::System)};
  for (const std::string &Include : Env.ToolkitIncludes)
    for (const std::string &Path : {Include, Include + "/cccl"}) {
      Log.note(FileLog::Target, Path);
      if (llvm::sys::fs::is_directory(Path) && !containsFolder(Path, Folders))
        Added.push_back(folder(Path, IncludeDirGroup::System));
    }
  Folders.insert(Folders.begin(), Added.begin(), Added.end());
}

} // namespace

std::string Invocation::forcedInclude() const {
  return Common->getLangOpts().CUDA ? "#include <__cuda_lint_nvcc.h>\n"
                                    : "#include <__cuda_lint_removed.h>\n";
}

bool Invocation::isSystemPath(StringRef Path) const {
  return llvm::any_of(Common->getHeaderSearchOpts().UserEntries, [&](const Folder &System) {
    // The folders of CPATH are the user's, as if given with -I.
    return System.Group != IncludeDirGroup::Angled && Path.starts_with(System.Path) &&
           Path.drop_front(System.Path.size()).starts_with("/");
  });
}

std::shared_ptr<CompilerInvocation> Invocation::withFolders() const {
  auto Copy = std::make_shared<CompilerInvocation>(*Common);
  std::vector<Folder> &Entries = Copy->getHeaderSearchOpts().UserEntries;
  Entries.insert(Entries.begin(), Folders.begin(), Folders.end());
  return Copy;
}

llvm::Expected<Invocation> makeInvocation(const ParseRequest &Request, const Environment &Env,
                                          FileLog &SystemLog, FileLog &Log) {
  PartitionedFlags Flags;
  Flags.Common = languageFlags(Request.Lang, Env);
  // -Wno-everything also lifts the errors that other compilers only warn of.
  llvm::append_range(Flags.Common, ArrayRef<std::string>{"-resource-dir=" + Env.ResourceDir,
                                                         "-Wno-everything", "-fno-spell-checking"});
  Flags.CompilerMacros = compilerMacros(Request, Env, SystemLog);
  if (Request.HasPerThreadStream)
    Flags.define("CUDA_API_PER_THREAD_DEFAULT_STREAM");
  for (const std::string &Macro : Request.Macros)
    Flags.define(Macro);
  if (llvm::Error Failure = Flags.add(Request.Flags))
    return Failure;

  llvm::Expected<std::unique_ptr<CompilerInvocation>> Parsed = runDriver(Flags.Common, SystemLog);
  if (!Parsed)
    return Parsed.takeError();
  CompilerInvocation &Common = **Parsed;
  Common.getDiagnosticOpts().ErrorLimit = 0;
  Common.getDiagnosticOpts().IgnoreWarnings = true;
  Common.getDiagnosticOpts().Warnings = {"no-everything"};
  // Otherwise Clang prints how many errors there were.
  Common.getDiagnosticOpts().ShowCarets = false;
  Common.getDependencyOutputOpts() = {};
  Common.getFrontendOpts().DisableFree = false;
  Common.getFrontendOpts().SkipFunctionBodies = true;
  Common.getPreprocessorOpts().WriteCommentListToPCH = false;
  std::vector<Folder> &SystemFolders = Common.getHeaderSearchOpts().UserEntries;
  addToolkitFolders(Env, SystemFolders, SystemLog);

  Invocation Result;
  Result.CommonKey = llvm::join(Flags.Common, "\n");
  for (const Folder &System : SystemFolders)
    Result.CommonKey += "\n" + System.Path;
  for (const Folder &UserFolder : Flags.Folders)
    Log.note(FileLog::Target, UserFolder.Path);
  llvm::copy_if(Flags.Folders, std::back_inserter(Result.Folders), [&](const Folder &UserFolder) {
    return !containsFolder(UserFolder.Path, SystemFolders);
  });
  Result.Prologue = Flags.Macros + Flags.Includes;
  Result.CompilerMacros = std::move(Flags.CompilerMacros);
  Result.Common = std::move(*Parsed);
  return Result;
}

} // namespace cudalint::frontend
