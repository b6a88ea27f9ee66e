#include "flags/Database.h"

#include "flags/Relocation.h"
#include "flags/WindowsCommands.h"
#include "ir/Linkage.h"
#include "support/Encoding.h"
#include "support/FileKind.h"
#include "support/Json.h"
#include "support/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudalint::flags {
namespace {

constexpr StringLiteral FileName = "compile_commands.json";

struct DatabaseEntry {
  std::string Directory;
  std::string Filename;
  std::vector<std::string> CommandLine;
  bool IsFromWindows = false;
};

bool beginsWithWindowsProgram(StringRef Line) {
  StringRef Program = Line.consume_front("\"") ? Line.split('"').first : Line.split(' ').first;
  return Program.ends_with_insensitive(".exe") || Program == "cl";
}

bool fromJSON(const json::Value &Entry, DatabaseEntry &Command, json::Path Where) {
  json::ObjectMapper Keys(Entry, Where);
  if (!Keys || !Keys.map("directory", Command.Directory) || !Keys.map("file", Command.Filename))
    return false;
  bool IsSplit = Entry.getAsObject()->get("arguments");
  std::string Line;
  if (IsSplit ? !Keys.map("arguments", Command.CommandLine) : !Keys.map("command", Line))
    return false;
  Command.IsFromWindows =
      isWindowsPath(Command.Directory) || isWindowsPath(Command.Filename) ||
      beginsWithWindowsProgram(Command.CommandLine.empty() ? Line : Command.CommandLine.front());
  if (!IsSplit)
    Command.CommandLine = Command.IsFromWindows ? splitAsWindows(Line) : splitAsShell(Line);
  return true;
}

bool isBuildFolder(StringRef Folder) {
  StringRef Name = sys::path::filename(Folder);
  return Name.contains_insensitive("build") || Name == "out" ||
         sys::fs::exists(joinPath(Folder, "CMakeCache.txt")) ||
         sys::fs::exists(joinPath(Folder, "meson-info"));
}

/// Build folders may nest, as in `out/build/release`.
std::optional<std::string> databaseIn(StringRef Folder, unsigned Depth = 0) {
  if (std::string Path = joinPath(Folder, FileName); sys::fs::is_regular_file(Path))
    return realPath(Path);
  if (Depth == 3)
    return std::nullopt;
  for (const std::string &Below : listFolder(Folder))
    if (sys::fs::is_directory(Below) &&
        (isBuildFolder(Below) || (Depth > 0 && sys::fs::exists(joinPath(Below, FileName)))))
      if (std::optional<std::string> Found = databaseIn(Below, Depth + 1))
        return Found;
  return std::nullopt;
}

std::set<std::string> usualDatabases(ArrayRef<std::string> Paths, ArrayRef<std::string> Roots) {
  std::set<std::string> Found, Tried;
  for (StringRef Start : Paths) {
    for (StringRef Folder = Start;
         any_of(Roots, [&](StringRef Root) { return isWithin(Folder, Root); }) &&
         Tried.insert(Folder.str()).second;
         Folder = sys::path::parent_path(Folder))
      if (std::optional<std::string> Path = databaseIn(Folder)) {
        Found.insert(*Path);
        break;
      }
  }
  return Found;
}

/// A launcher such as ccache or env may come before the compiler.
bool isRunBy(ArrayRef<std::string> Words, ArrayRef<StringRef> Compilers) {
  auto IsArgument = [](StringRef Word) {
    return Word.starts_with("-") || kindOf(Word) != FileKind::Other;
  };
  return any_of(Words.take_until(IsArgument), [&](StringRef Word) {
    // As in `x86_64-linux-gnu-g++-12` and `NVCC.EXE`.
    std::string Name = sys::path::stem(Word, sys::path::Style::windows).lower();
    return any_of(split(Name, '-'), [&](StringRef Part) { return is_contained(Compilers, Part); });
  });
}

FlagSource compilerOf(ArrayRef<std::string> Words) {
  if (isRunBy(Words, {"cl"}) || is_contained(Words, "--driver-mode=cl"))
    return FlagSource::Msvc;
  return isRunBy(Words, {"nvcc"}) ? FlagSource::Nvcc : FlagSource::HostCompiler;
}

/// Takes the paths in a database to the files that they stand for on this machine.
class Locator {
public:
  /// `Home` is the database's folder.
  Locator(ArrayRef<DatabaseEntry> Commands, StringRef Home, const ProjectFiles &Files)
      : Home(Home) {
    std::vector<std::string> Sources;
    for (const DatabaseEntry &Command : Commands) {
      std::string Folder = absolute(Command.Directory, Home, Command);
      Sources.push_back(absolute(Command.Filename, Folder, Command));
      if (!Command.IsFromWindows && Files.Paths.contains(realPath(Sources.back())))
        return;
    }
    Moved = findRelocation(
        Sources, Home, Files,
        /*IgnoresCase=*/any_of(Commands, std::mem_fn(&DatabaseEntry::IsFromWindows)));
  }

  std::string folderOf(const DatabaseEntry &Command) {
    return locate(Command.Directory, Home, Command);
  }

  /// For a path that a command names, as seen from a folder on this machine.
  std::string locate(StringRef Written, StringRef Folder, const DatabaseEntry &Command) {
    std::string Path = absolute(Written, Folder, Command);
    // The tree's new folder may lie inside its old one.
    if (Moved && (isWithin(Moved->From, Moved->To) || !isWithin(Path, Moved->To)))
      Path = Moved->follow(Path);
    return Command.IsFromWindows ? Cases.correct(Path) : Path;
  }

private:
  static std::string absolute(StringRef Written, StringRef Folder, const DatabaseEntry &Command) {
    return absolutePath(Command.IsFromWindows ? fromWindowsPath(Written) : Written.str(), Folder);
  }

  StringRef Home;
  std::optional<Relocation> Moved;
  CaseCorrector Cases;
};

Expected<CompileFlags> translate(DatabaseEntry &Command, StringRef Folder, Locator &Paths,
                                 const Limits &Allowed) {
  FlagSource Compiler = compilerOf(Command.CommandLine);
  // To cl.exe's way of reading, `/Users/a.cpp` is a flag.
  erase(Command.CommandLine, Command.Filename);
  auto Locate = [&](StringRef Written) { return Paths.locate(Written, Folder, Command); };
  Expected<CompileFlags> Flags = translateFlags(
      Command.CommandLine, {Locate, Command.IsFromWindows || Compiler == FlagSource::Msvc, Allowed},
      Compiler);
  if (!Flags)
    return createStringError("has a faulty command for '" + Command.Filename +
                             "': " + toString(Flags.takeError()));
  // A C++ compiler takes a `.c` file for C++.
  if (!Flags->Lang && StringRef(Command.Filename).ends_with(".c") &&
      isRunBy(Command.CommandLine, {"c++", "g++", "clang++"}))
    Flags->Lang = frontend::Language::Cxx;
  Flags->IsForCudaCompiler =
      Compiler == FlagSource::Nvcc || Flags->Lang == frontend::Language::Cuda;
  return Flags;
}

} // namespace

Expected<Database> Database::find(const DatabaseQuery &Query, RunObserver &Observer) {
  std::set<std::string> Paths;
  if (Query.Named.empty()) {
    Paths = usualDatabases(Query.Paths, Query.Files.Roots);
  } else {
    const std::string &Given = Query.Named;
    Paths.insert(sys::fs::is_regular_file(Given) ? Given : joinPath(Given, FileName));
  }
  Database Result;
  for (const std::string &Path : Paths) {
    Error Failure = Result.load(Path, Query.Files, Query.Allowed, Observer);
    if (!Failure) {
      Observer.explain("", "compilation database: " + Path);
      continue;
    }
    std::string Fault = "the compilation database '" + Path + "' " + toString(std::move(Failure));
    if (!Query.Named.empty())
      return createStringError(Fault);
    Observer.warn(Fault);
  }
  for (std::vector<CompileFlags> &OfFile : make_second_range(Result.Entries))
    if (auto ForCuda = std::ranges::find_if(OfFile, &CompileFlags::IsForCudaCompiler);
        ForCuda != OfFile.end())
      std::rotate(OfFile.begin(), ForCuda, std::next(ForCuda));
  return Result;
}

Error Database::load(const std::string &Path, const ProjectFiles &Files, const Limits &Allowed,
                     RunObserver &Observer) {
  Expected<std::string> Text = readText(Path);
  if (!Text)
    return Text.takeError();
  // Clang's own reader refuses a key that it does not know, and prints its syntax errors.
  Expected<std::vector<DatabaseEntry>> Commands = parseJson<std::vector<DatabaseEntry>>(
      json::isUTF8(*Text) ? *Text : json::fixUTF8(*Text), "entries");
  if (!Commands)
    return createStringError("is malformed: " + toString(Commands.takeError()));

  Locator Paths(*Commands, sys::path::parent_path(Path), Files);
  std::string FirstFault;
  bool IsOfUse = false;
  for (DatabaseEntry &Command : *Commands) {
    std::string Folder = Paths.folderOf(Command);
    std::string Source = realPath(Paths.locate(Command.Filename, Folder, Command));
    IsOfUse |= Files.Paths.contains(Source);
    if (Expected<CompileFlags> Flags = translate(Command, Folder, Paths, Allowed))
      Entries[Source].push_back(std::move(*Flags));
    else if (std::string Fault = toString(Flags.takeError()); FirstFault.empty())
      FirstFault = std::move(Fault);
  }
  if (!IsOfUse)
    Observer.warn("the compilation database '" + Path +
                  "' is of no use, as it lists none of the project's files" +
                  (Commands->empty() ? "" : "; its first is '" + Commands->front().Filename + "'"));
  return FirstFault.empty() ? Error::success() : createStringError(FirstFault);
}

const Database::EntryMap::value_type &Database::nearest(StringRef Path) const {
  auto Nearest = Entries.lower_bound(std::string_view(Path));
  if (Nearest != Entries.end() && Nearest->first == Path)
    return *Nearest;
  // In order of path, one of its two neighbours shares the most folders with it.
  if (Nearest == Entries.end() ||
      (Nearest != Entries.begin() &&
       ir::pathDistance(Path, std::prev(Nearest)->first) < ir::pathDistance(Path, Nearest->first)))
    --Nearest;
  return *Nearest;
}

ArrayRef<CompileFlags> Database::entriesFor(StringRef Path) const {
  return Entries.empty() ? ArrayRef<CompileFlags>() : ArrayRef(nearest(Path).second);
}

FileFlags Database::flagsFor(StringRef Path, size_t Entry) const {
  if (Entries.empty())
    return {};
  const auto &[Source, OfSource] = nearest(Path);
  if (Source == Path)
    return {OfSource[Entry], /*IsListed=*/true};
  FileFlags Borrowed{OfSource[Entry], /*IsListed=*/false, Source};
  Borrowed.Flags.Lang.reset();
  Borrowed.Flags.Others.clear();
  return Borrowed;
}

} // namespace cudalint::flags
