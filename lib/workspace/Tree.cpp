#include "workspace/Tree.h"

#include "support/Paths.h"
#include "workspace/UnreadCuda.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;
using sys::path::parent_path;

namespace cudalint::workspace {
namespace {

/// How many folders in a row may lack a build file and still lie inside a project.
constexpr unsigned MaxUnmarkedFolders = 3;

bool holdsAny(StringRef Folder, ArrayRef<StringRef> Names) {
  return any_of(Names, [&](StringRef Name) { return sys::fs::exists(joinPath(Folder, Name)); });
}

/// Whether the folder holds many unrelated things, as the home folder and /tmp do.
bool isCommonGround(StringRef Folder) {
  SmallString<128> Home;
  ErrorOr<sys::fs::perms> Mode = sys::fs::getPermissions(Folder);
  return Folder.size() <= 1 || (sys::path::home_directory(Home) && Folder == realPath(Home)) ||
         (Mode && (*Mode & sys::fs::sticky_bit));
}

/// The repository that holds the folder, else the highest folder above it with a build file, else
/// the working folder if that holds it.
StringRef projectAround(StringRef Start, StringRef Working) {
  StringRef Marked;
  unsigned Unmarked = 0;
  for (StringRef Folder = Start; !isCommonGround(Folder); Folder = parent_path(Folder)) {
    if (holdsAny(Folder, {".git", ".hg", ".svn"}))
      return Folder;
    if ((Unmarked++ <= MaxUnmarkedFolders || Folder == Working) &&
        holdsAny(Folder, {".cuda-lint.yaml", "compile_commands.json", "CMakeLists.txt", "Makefile",
                          "meson.build", "pyproject.toml", "setup.py", "pom.xml", "build.gradle",
                          "LICENSE"})) {
      Marked = Folder;
      Unmarked = 0;
    }
  }
  if (!Marked.empty())
    return Marked;
  return isWithin(Start, Working) && !isCommonGround(Working) ? Working : Start;
}

/// Tools fill some folders with files that are nobody's own code. They have such a name or entry.
constexpr StringRef ToolFolders[] = {"CMakeFiles", "meson-private", "node_modules",
                                     "site-packages"};
constexpr StringRef ToolMarks[] = {"pyvenv.cfg", "conda-meta"};

/// The path one step down from `Above` on the way to `Path`.
StringRef stepTowards(StringRef Path, StringRef Above) {
  return Path.take_front(Path.find('/', Above.size() + 1));
}

} // namespace

SetVector<const File *> File::closure() const {
  SetVector<const File *> Reached;
  Reached.insert(this);
  for (size_t Index = 0; Index < Reached.size(); ++Index)
    Reached.insert_range(Reached[Index]->Includes);
  return Reached;
}

class Tree::Walker {
public:
  Walker(Tree &Filled, const LintRequest &Request, const flags::CudaToolkit &Toolkit)
      : Filled(Filled), Request(Request), Toolkit(Toolkit), Working(realPath(Request.Folder)) {
    Filled.MaxFileMegabytes = Ignored.MaxFileMegabytes = Request.PerFile.FileMegabytes;
  }

  Error addRequested(StringRef Given) {
    std::string Alias = sys::path::is_absolute(Given) ? Given.str() : joinPath(Working, Given);
    std::string Path = realPath(Alias);
    sys::fs::file_status Status;
    std::error_code Failure = sys::fs::status(Alias, Status);
    if (Given.empty())
      return createStringError("a path is empty");
    if (Failure && !Request.Unsaved.contains(Path))
      return createStringError("cannot read '" + Given + "': " + Failure.message());

    bool IsFolder = sys::fs::is_directory(Status);
    if (!IsFolder && is_contained({FileKind::Other, FileKind::Ptx}, kindOf(Alias)))
      return createStringError("'" + Given +
                               "' is not a C, C++, CUDA, Java or Python file, by its extension");
    enterProject(IsFolder ? StringRef(Path) : parent_path(Path));
    if (IsFolder)
      walkFrom(Path, /*IsRequested=*/true);
    else
      Filled.add(Path, Alias).IsRequested = true;
    return Error::success();
  }

  void addRestOfProjects() {
    for (const std::string &Root : Filled.Roots) {
      Ignored.resetTo(Root);
      walkFrom(Root, /*IsRequested=*/false);
    }
    append_range(Filled.Warnings, Ignored.Warnings);
  }

private:
  /// How the walk came to a folder.
  struct Visit {
    bool IsRequested = false;
    bool IsStart = false;
    /// The walk began in an ignored folder, so each file needs a look of its own.
    bool MayBeIgnored = false;
    /// A rule matches this folder or one above, and it is entered for its tracked files.
    bool TakesOnlyTracked = false;
  };

  /// Notes the project around a folder, and leaves in `Ignored` the rules from above that folder.
  /// What a project ignores and does not track is no part of it, so such a folder has a project of
  /// its own.
  void enterProject(StringRef Folder) {
    StringRef Root = projectAround(Folder, Working), Top = Root;
    Ignored.resetTo(Root);
    bool IsMatched = false;
    for (StringRef Above = Root; Above != Folder;) {
      Ignored.addGitignore(Above);
      Above = stepTowards(Folder, Above);
      IsMatched = IsMatched || Ignored.matches(Above, /*IsFolder=*/true);
      if (!IsMatched || Filled.Tracked.of(Above) != Tracking::Untracked)
        continue;
      bool IsWorkedIn = isWithin(Folder, Working) && isWithin(Working, Above);
      Above = Root = IsWorkedIn ? Working : Folder;
      Top = IsWorkedIn ? Root : Top;
      IsMatched = false;
      Ignored.resetTo(Root);
    }
    // A folder that is named is linted in full, even if git ignores it.
    if (IsMatched)
      Ignored.truncate(0);
    if (!is_contained(Filled.Roots, Root))
      Filled.Roots.push_back(Root.str());
    if (!is_contained(Filled.Tops, Top))
      Filled.Tops.push_back(Top.str());
  }

  void walkFrom(const std::string &Folder, bool IsRequested) {
    visit(Folder, Folder,
          {IsRequested, /*IsStart=*/true, Filled.isIgnored(Folder, /*IsFolder=*/true)});
  }

  /// `Alias` is the way by which the walk came to `Folder`, through any links.
  void visit(const std::string &Folder, const std::string &Alias, Visit Command) {
    if (Visited.contains(Folder) ||
        (Command.TakesOnlyTracked && VisitedForTracked.contains(Folder)))
      return;
    std::vector<std::pair<std::string, sys::fs::file_type>> Entries;
    std::error_code Failure;
    for (sys::fs::directory_iterator Entry(Folder, Failure, /*follow_symlinks=*/false), End;
         !Failure && Entry != End; Entry.increment(Failure))
      Entries.emplace_back(sys::path::filename(Entry->path()), Entry->type());
    auto Holds = [&](StringRef Name) { return is_contained(make_first_range(Entries), Name); };
    if (!Command.IsStart && any_of(ToolMarks, Holds))
      return;
    Command.IsStart = false;
    (Command.TakesOnlyTracked ? VisitedForTracked : Visited).insert(Folder);
    if (Failure && Command.IsRequested) {
      File &Unread = Filled.add(Folder, Alias);
      Unread.IsRequested = true;
      Unread.Failure = "cannot be read: " + Failure.message();
    }

    // Links come last, so that a folder is met by its own name first.
    sort(Entries, [](const auto &Left, const auto &Right) {
      return std::pair(Left.second == sys::fs::file_type::symlink_file, StringRef(Left.first)) <
             std::pair(Right.second == sys::fs::file_type::symlink_file, StringRef(Right.first));
    });
    size_t Inherited = Ignored.size();
    if (Holds(".gitignore"))
      Ignored.addGitignore(Alias);
    for (const auto &[Name, Type] : Entries)
      if (Name.front() != '.')
        visitEntry(joinPath(Folder, Name), joinPath(Alias, Name), Type, Command);
    Ignored.truncate(Inherited);
  }

  void visitEntry(const std::string &Entry, const std::string &Alias, sys::fs::file_type Type,
                  Visit Command) {
    std::string Path = Entry;
    if (Type == sys::fs::file_type::symlink_file) {
      Path = realPath(Entry);
      if (isWithin(Entry, Path) || Toolkit.owns(Path))
        return;
      Type = sys::fs::get_file_type(Path);
    }
    bool IsFolder = Type == sys::fs::file_type::directory_file;
    FileKind Kind = kindOf(Alias);
    bool IsOfInterest = Kind != FileKind::Other || (Command.IsRequested && mayHoldCuda(Path));
    bool IsWanted = IsFolder ? isWorthEntering(Path, Alias, Command)
                             : Type == sys::fs::file_type::regular_file && IsOfInterest;
    if (!IsWanted)
      return;
    if (Command.TakesOnlyTracked || Ignored.matches(Alias, IsFolder)) {
      Tracking State = Filled.Tracked.of(Entry);
      if (State == Tracking::Untracked)
        return;
      Command.TakesOnlyTracked = State == Tracking::HoldsTracked;
    }
    if (IsFolder)
      return visit(Path, Alias, Command);
    if (Kind == FileKind::Other) {
      Filled.OtherFiles.insert(Path);
      return;
    }
    // A link may lead into an ignored folder.
    File &Met = Command.MayBeIgnored || Path != Alias ? Filled.add(Path, Alias)
                                                      : Filled.insert(Path, Alias);
    Met.IsRequested |= Command.IsRequested && Kind != FileKind::Ptx;
  }

  bool isWorthEntering(StringRef Folder, StringRef Alias, Visit Command) const {
    // The files that lie loose in a folder such as /tmp may belong together; its folders do not.
    bool IsUnrelated = !Command.IsRequested && is_contained(Filled.Roots, parent_path(Alias)) &&
                       isCommonGround(parent_path(Alias));
    return !IsUnrelated && !is_contained(ToolFolders, sys::path::filename(Folder)) &&
           !is_contained(Toolkit.Includes, Folder);
  }

  Tree &Filled;
  const LintRequest &Request;
  const flags::CudaToolkit &Toolkit;
  std::string Working;
  IgnoreRules Ignored;
  StringSet<> Visited;
  StringSet<> VisitedForTracked;
};

Expected<Tree> Tree::walk(const LintRequest &Request, const flags::CudaToolkit &Toolkit) {
  Tree Result;
  Walker Walk(Result, Request, Toolkit);
  for (const std::string &Given : Request.Paths)
    if (Error Failure = Walk.addRequested(Given))
      return Failure;
  Walk.addRestOfProjects();
  append_range(Result.Warnings, Result.Tracked.Warnings);
  for (StringRef Path : Request.Unsaved.keys())
    Result.add(Path, Path);
  for (const auto &[Path, Alias] : Request.Aliases)
    Result.add(Path, Alias);
  return Result;
}

bool Tree::isIgnored(StringRef Path, bool IsFolder) {
  StringRef Top;
  for (StringRef Tried : Tops)
    if (isWithin(Path, Tried) && Tried.size() > Top.size())
      Top = Tried;
  if (Top.empty())
    Top = projectAround(parent_path(Path), parent_path(Path));
  IgnoreRules Rules;
  Rules.MaxFileMegabytes = MaxFileMegabytes;
  Rules.resetTo(Top);
  bool IsMatched = false;
  for (StringRef Above = Top; Above != Path;) {
    Rules.addGitignore(Above);
    Above = stepTowards(Path, Above);
    bool IsAtFolder = IsFolder || Above != Path;
    if (IsAtFolder &&
        (is_contained(ToolFolders, sys::path::filename(Above)) || holdsAny(Above, ToolMarks)))
      return true;
    if (!IsMatched && !Rules.matches(Above, IsAtFolder))
      continue;
    Tracking State = Tracked.of(Above);
    if (State == Tracking::Untracked)
      return true;
    IsMatched = State == Tracking::HoldsTracked;
  }
  return IsMatched;
}

std::vector<const File *> Tree::below(StringRef Folder) const {
  std::vector<const File *> Found;
  for (auto Next = Files.lower_bound(joinPath(Folder, ""));
       Next != Files.end() && isWithin(Next->first, Folder); ++Next)
    Found.push_back(&Next->second);
  return Found;
}

File *Tree::find(StringRef Path) {
  auto Found = Files.find(std::string_view(Path));
  return Found == Files.end() ? nullptr : &Found->second;
}

const File *Tree::find(StringRef Path) const { return const_cast<Tree *>(this)->find(Path); }

File &Tree::add(StringRef Path, StringRef Alias) {
  bool IsNew = !find(Path);
  File &Added = insert(Path, Alias);
  if (IsNew)
    Added.IsIgnored = isIgnored(Path, /*IsFolder=*/false);
  return Added;
}

File &Tree::insert(StringRef Path, StringRef Alias) {
  auto [Entry, IsNew] = Files.try_emplace(Path.str(), File{Path.str(), kindOf(Alias)});
  if (IsNew && Alias != Path)
    ByName[sys::path::filename(Path).lower()].emplace_back(Path, &Entry->second);
  if (IsNew || Alias != Path)
    ByName[sys::path::filename(Alias).lower()].emplace_back(Alias, &Entry->second);
  return Entry->second;
}

} // namespace cudalint::workspace
