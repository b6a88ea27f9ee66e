#include "workspace/CompileCommand.h"

#include "workspace/Bindings.h"

#include "llvm/Support/Path.h"

using namespace llvm;
using cudalint::frontend::GuardMacro;
using cudalint::frontend::Language;

namespace cudalint::workspace {
namespace {

/// Such a macro tells what the compiler or the system is, and is no switch.
bool isPlatformMacro(StringRef Name) {
  return Name.starts_with("_") || is_contained({"WIN32", "WIN64", "WINNT", "linux", "unix"}, Name);
}

/// The macros without which the file has no CUDA at all.
SmallVector<StringRef> vitalMacros(const File &Guarded) {
  SmallVector<StringRef> Names;
  for (const GuardMacro &Guard : Guarded.Facts.Scan.Guards)
    if (Guard.Calls == Guarded.Facts.Calls && !isPlatformMacro(Guard.Name))
      Names.push_back(Guard.Name);
  return Names;
}

/// Each file whose calls are all guarded votes for the most widespread of its guards, so that an
/// optional library's macro inside the main one is left alone. A file with calls outside any guard
/// shows that its guards are options, and votes against them.
std::vector<std::string> chooseEnablingMacros(const LoadedProject &Project) {
  StringMap<unsigned> Spread;
  for (const File &Next : Project.Files.files())
    for (StringRef Name : vitalMacros(Next))
      ++Spread[Name];

  StringMap<bool> Libraries;
  auto IsInstalled = [&](StringRef Prefix) {
    auto [Entry, IsNew] = Libraries.try_emplace(Prefix);
    return IsNew ? Entry->second = Project.Toolkit.hasLibrary(Prefix) : Entry->second;
  };
  std::map<StringRef, int> Votes;
  for (const File &Next : Project.Files.files()) {
    SmallVector<StringRef> Vital = vitalMacros(Next);
    if (Vital.empty()) {
      for (const GuardMacro &Guard : Next.Facts.Scan.Guards)
        Votes[Guard.Name] -= Guard.Calls > 0;
    } else if (Next.Facts.Calls > 0 && all_of(Next.Facts.Libraries, IsInstalled)) {
      unsigned Widest = 0;
      for (StringRef Name : Vital)
        Widest = std::max(Widest, Spread[Name]);
      for (StringRef Name : Vital)
        Votes[Name] += Spread[Name] == Widest;
    }
  }
  std::vector<std::string> Chosen;
  for (auto [Name, Balance] : Votes)
    if (Balance > 0)
      Chosen.push_back(Name.str());
  return Chosen;
}

/// A header that is marked `__host__ __device__` still suits a C++ compiler; a launch does not.
Language inferLanguage(const File &Compiled, ArrayRef<const File *> Closure) {
  if (Compiled.Kind == FileKind::Cuda || Compiled.Kind == FileKind::CudaHeader ||
      Compiled.Facts.Scan.HasDeviceSyntax || any_of(Closure, [](const File *Read) {
        return Read->Facts.HasLaunch || Read->Kind == FileKind::Cuda;
      }))
    return Language::Cuda;
  if (Compiled.Kind == FileKind::C)
    return Compiled.Facts.Scan.HasCxxSyntax ? Language::Cxx : Language::C;
  // A header may count on its includer for CUDA's declarations, which a CUDA compiler gives
  // unasked.
  if (!Compiled.isSource())
    return Language::Cuda;
  bool ReadsDeviceCode = any_of(Closure, [](const File *Read) {
    return Read->Kind == FileKind::CudaHeader && Read->Facts.Scan.HasDeviceSyntax;
  });
  return ReadsDeviceCode ? Language::Cuda : Language::Cxx;
}

Language listedLanguage(const File &Compiled) {
  if (Compiled.Kind == FileKind::Cuda)
    return Language::Cuda;
  return Compiled.Kind == FileKind::C && !Compiled.Facts.Scan.HasCxxSyntax ? Language::C
                                                                           : Language::Cxx;
}

/// The flags of a file that lies elsewhere and has no CUDA are those of some other program.
bool mayLend(const File *Lender, const File &Borrower) {
  return Lender && (Lender->UsesCuda ||
                    sys::path::parent_path(Lender->Path) == sys::path::parent_path(Borrower.Path));
}

/// The first of the entries whose macros switch on the most of the CUDA that a file and its headers
/// have under plain `#ifdef`s.
size_t likelyEntry(const File &Compiled, ArrayRef<flags::CompileFlags> Entries) {
  if (Entries.size() < 2)
    return 0;
  StringMap<size_t> Guarded;
  for (const File *Read : Compiled.closure())
    for (const GuardMacro &Guard : Read->Facts.Scan.Guards)
      Guarded[Guard.Name] += Guard.Calls + Guard.Includes;
  std::vector<size_t> Scores;
  for (const flags::CompileFlags &Entry : Entries) {
    size_t &Score = Scores.emplace_back(0);
    for (const auto &[Name, Definition] : Entry.Macros)
      if (!Definition.empty() && !StringRef(Definition).ends_with("=0"))
        Score += Guarded.lookup(Name);
  }
  return max_element(Scores) - Scores.begin();
}

StringRef name(Language Lang) {
  return Lang == Language::C ? "C" : Lang == Language::Cxx ? "C++" : "CUDA";
}

void addIncludes(const flags::CompileFlags &Given, const flags::CudaToolkit &Toolkit,
                 std::vector<std::string> &Flags) {
  // The toolkit's and the system's headers must never count as the user's.
  for (const std::string &Folder : Given.Includes)
    if (!Toolkit.standsFor(Folder))
      append_values(Flags, Toolkit.owns(Folder) ? "-isystem" : "-I", Folder);
  for (const std::string &Folder : Given.SystemIncludes)
    if (!Toolkit.standsFor(Folder))
      append_values(Flags, "-isystem", Folder);
}

frontend::ParseRequest requestFor(StringRef Path, Language Lang, const flags::CompileFlags &Given,
                                  const flags::CudaToolkit &Toolkit) {
  frontend::ParseRequest Made{.Path = Path.str(), .Lang = Lang, .Macros = Given.definitions()};
  Made.Architecture = Given.Architecture;
  Made.HasPerThreadStream = Given.HasPerThreadStream;
  addIncludes(Given, Toolkit, Made.Flags);
  for (const std::string &Header : Given.ForcedIncludes)
    append_values(Made.Flags, "-include", Header);
  for (const std::string &Name : Given.undefinedNames())
    Made.Flags.push_back("-U" + Name);
  const std::string &Standard = Lang == Language::C ? Given.CStandard : Given.CxxStandard;
  if (!Standard.empty())
    Made.Flags.push_back("-std=" + Standard);
  append_range(Made.Flags, Given.Others);
  return Made;
}

} // namespace

CompileCommands::CompileCommands(const LoadedProject &Project)
    : Project(Project), EnablingMacros(chooseEnablingMacros(Project)) {}

CompileCommand CompileCommands::forFile(const File &Compiled) const {
  return forFile(Compiled,
                 likelyEntry(Compiled, Project.CompileDatabase.entriesFor(Compiled.Path)));
}

CompileCommand CompileCommands::forFile(const File &Compiled, size_t Entry) const {
  if (isBinding(Compiled.Kind)) {
    CompileCommand Made{{.Path = Compiled.Path}};
    Made.Description = Compiled.Kind == FileKind::Java ? "parsed as Java" : "parsed as Python";
    if (Compiled.Kind == FileKind::Java)
      Made.Request.Macros = throwingClasses(Project.Files);
    return Made;
  }
  flags::FileFlags Given = Project.givenFlags(Compiled, Entry);
  if (!Given.BorrowedFrom.empty() && !mayLend(Project.Files.find(Given.BorrowedFrom), Compiled))
    Given = {Project.Scopes.of(Compiled.Path).Flags};
  SmallVector<const File *, 0> Closure = Compiled.closure().takeVector();
  Language Lang = Given.Flags.Lang.value_or(Given.IsListed ? listedLanguage(Compiled)
                                                           : inferLanguage(Compiled, Closure));
  CompileCommand Made{requestFor(Compiled.Path, Lang, Given.Flags, Project.Toolkit)};

  Made.Description = ("parsed as " + name(Lang)).str();
  if (Given.IsListed)
    Made.Description += ", as the database says";
  else if (!Given.BorrowedFrom.empty())
    Made.Description += ", with the database's flags for " + Given.BorrowedFrom;

  for (const std::string &Name : EnablingMacros) {
    auto Tests = [&](const File *Read) { return binary_search(Read->Facts.Tested, Name); };
    auto Defines = [&](const File *Read) { return is_contained(Read->Facts.Scan.Macros, Name); };
    if (Given.IsListed || Given.Flags.settles(Name) || none_of(Closure, Tests) ||
        any_of(Closure, Defines))
      continue;
    Made.AssumedMacros.push_back(Name);
    Made.Request.Macros.push_back(Name);
  }

  std::vector<std::string> Shown = Made.Request.Flags;
  for (const std::string &Macro : Made.Request.Macros)
    Shown.push_back("-D" + Macro);
  if (Given.Flags.Architecture)
    Shown.push_back("-arch=sm_" + utostr(Given.Flags.Architecture));
  if (Given.Flags.HasPerThreadStream)
    Shown.push_back("--default-stream=per-thread");
  if (!Shown.empty())
    Made.Description += ": " + join(Shown, " ");
  return Made;
}

CompileCommand CompileCommands::forText(StringRef Text, StringRef Host) const {
  // NVRTC sees none of the host's macros.
  CompileCommand Made{{.Path = Host.str(), .Contents = Text.str(), .Lang = Language::Nvrtc}};
  addIncludes(Project.Scopes.of(Host).Flags, Project.Toolkit, Made.Request.Flags);
  return Made;
}

} // namespace cudalint::workspace
