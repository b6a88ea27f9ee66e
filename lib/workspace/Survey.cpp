#include "workspace/Survey.h"

#include "support/NameSet.h"
#include "support/Paths.h"
#include "workspace/Bindings.h"
#include "workspace/Project.h"
#include "workspace/UnreadCuda.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ThreadPool.h"

using namespace llvm;

namespace cudalint {

// The archive looks for these in its own namespace.
static void fields(auto &Visit, frontend::WrittenInclude &Include) {
  Visit(Include.Spelled, Include.IsAngled, Include.IsConditional);
}

static void fields(auto &Visit, frontend::GuardMacro &Guard) {
  Visit(Guard.Name, Guard.Calls, Guard.Includes);
}

} // namespace cudalint

namespace cudalint::workspace {

static void fields(auto &Visit, TextFacts &Facts) {
  frontend::TextScan &Scan = Facts.Scan;
  Visit(Scan.Includes, Scan.Guards, Scan.Macros, Scan.Defines, Scan.Uses, Scan.MentionsCuda,
        Scan.HasDeviceSyntax, Scan.HasCxxSyntax, Scan.DefinesMain, Facts.Calls, Facts.HasLaunch,
        Facts.Libraries, Facts.Tested, Facts.Scopes, Facts.UnreadReason);
}

namespace {

/// A file that changed this recently may change again and keep its stamp.
constexpr std::chrono::seconds SettlingTime(2);
/// Such a file is read again next time in any case, so the index is not rewritten for just a few.
constexpr size_t NewsWorthKeeping = 4;

/// What the cache keeps of a file.
struct IndexEntry {
  std::string Path;
  /// Zeros if the stamp cannot vouch for the content.
  FileStamp Stamp;
  Digest Content;
  /// It comes from the name of a link, if the file was met through one.
  FileKind Kind = FileKind::Other;
  /// Packed `TextFacts`.
  std::string Facts;
};

void fields(auto &Visit, IndexEntry &Entry) {
  Visit(Entry.Path, Entry.Stamp, Entry.Content, Entry.Kind, Entry.Facts);
}

bool isInName(char Next) { return isAlnum(Next) || Next == '_'; }

std::vector<std::string> testedNames(StringRef Text) {
  NameSet Names;
  bool IsContinued = false;
  for (StringRef Line : split(Text, '\n')) {
    Line = Line.trim();
    if (!IsContinued && !(Line.consume_front("#") &&
                          (Line.ltrim().starts_with("if") || Line.ltrim().starts_with("elif"))))
      continue;
    IsContinued = Line.ends_with("\\");
    while (!(Line = Line.drop_until(isInName)).empty()) {
      Names.insert(Line.take_while(isInName));
      Line = Line.drop_while(isInName);
    }
  }
  return Names.take();
}

/// `Pool` for both `Pool::` and `Pool<T>::`.
std::vector<std::string> scopeNames(StringRef Text) {
  constexpr size_t LongestScope = 200;
  NameSet Names;
  for (size_t At = Text.find("::"); At != StringRef::npos; At = Text.find("::", At + 2)) {
    StringRef Before = Text.take_front(At).take_back(LongestScope).rtrim();
    for (int Depth = 0; !Before.empty() && (Depth > 0 || Before.back() == '>');
         Before = Before.drop_back().rtrim())
      Depth += (Before.back() == '>') - (Before.back() == '<');
    Names.insert(Before.take_back(find_if_not(reverse(Before), isInName) - Before.rbegin()));
  }
  return Names.take();
}

TextFacts factsOf(StringRef Text, const frontend::CudaNames &Names) {
  TextFacts Facts{frontend::scanText(Text, Names)};
  std::vector<frontend::WrittenCall> Calls = std::exchange(Facts.Scan.Calls, {});
  NameSet Libraries;
  for (const frontend::WrittenCall &Call : Calls) {
    ++Facts.Calls;
    Facts.HasLaunch |= Call.Name.empty();
    Libraries.insert(Call.Name.empty() ? "cuda" : StringRef(Call.Name).take_while(isLower));
  }
  Facts.Libraries = Libraries.take();
  Facts.Tested = testedNames(Text);
  Facts.Scopes = scopeNames(Text);
  return Facts;
}

class Surveyor {
public:
  explicit Surveyor(LoadedProject &Project)
      : Project(Project), Key(digestOf("index", Project.FrontEndKey, Project.Files.roots().vec())) {
    if (auto Kept = Project.Store.getRecord<std::vector<IndexEntry>>(Key))
      for (IndexEntry &Entry : *Kept)
        Index[Entry.Path] = std::move(Entry);
  }

  void run() {
    std::vector<File *> Pending;
    for (File &Next : Project.Files.files())
      Pending.push_back(&Next);
    std::vector<Includer> Includers;
    while (!Pending.empty()) {
      readAll(Pending);
      for (File *Next : std::exchange(Pending, {}))
        if (!Next->Facts.Scan.Includes.empty() || Next->isSource())
          for (size_t Entry = 0; Entry < Project.CompileDatabase.countFor(Next->Path); ++Entry)
            Includers.push_back(searchFolders(*Next, Entry, Pending));
    }
    // Guesses wait until no more files join the tree.
    Project.Files.finishSurvey();
    for (const Includer &Next : Includers)
      link(Next);
    markCudaUsers();
    markBindingUsers(Project.Files);
    setAsideHipSources(Project.Files);
    if (News < NewsWorthKeeping)
      return;
    std::vector<IndexEntry> Entries;
    for (const File &Next : Project.Files.files())
      Entries.push_back(std::move(Index[Next.Path]));
    Project.Store.put(Key, pack(Entries));
  }

private:
  struct Includer {
    File *From;
    /// For each of its includes, the file that a folder holds, or null; then the same for the
    /// forced ones.
    std::vector<File *> Targets;
    std::vector<std::string> Forced;
  };

  bool isCurrent(const IndexEntry &Entry, const File &Target) const {
    return Entry.Stamp.Changed && Entry.Kind == Target.Kind &&
           Entry.Stamp.Size <= uint64_t{Project.Request.PerFile.FileMegabytes} << 20 &&
           Entry.Stamp == stampOf(Target.Path) && !Project.Request.Unsaved.contains(Target.Path);
  }

  void readAll(ArrayRef<File *> Files) {
    std::vector<std::pair<File *, IndexEntry *>> Tasks;
    for (File *Next : Files)
      if (IndexEntry &Entry = Index[Next->Path];
          Next->Failure.empty() && Next->Kind != FileKind::Ptx)
        Tasks.emplace_back(Next, &Entry);
    // An edited file takes as long as hundreds of others, and is most likely one that was named.
    partition(Tasks, [](auto Task) { return Task.first->IsRequested; });
    std::atomic<size_t> Taken = 0, Read = 0;
    auto Work = [&] {
      for (size_t Task; (Task = Taken++) < Tasks.size();) {
        auto [Next, Entry] = Tasks[Task];
        if (isCurrent(*Entry, *Next)) {
          adopt(*Next, *Entry);
        } else {
          read(*Next, *Entry);
          ++Read;
        }
      }
    };
    DefaultThreadPool Helpers(hardware_concurrency(Project.Jobs));
    for (size_t Count = 1; Count < std::min<size_t>(Project.Jobs, Tasks.size()); ++Count)
      Helpers.async(Work);
    Work();
    Helpers.wait();
    Project.Stats.FilesRead += Read;
  }

  void read(File &Target, IndexEntry &Entry) {
    FileStamp Stamp = stampOf(Target.Path);
    auto Settled = (std::chrono::system_clock::now() - SettlingTime).time_since_epoch();
    if (std::chrono::nanoseconds(Stamp.Changed) > Settled ||
        Project.Request.Unsaved.contains(Target.Path))
      Stamp = {};
    Expected<std::string> Text = Project.readSource(Target.Path);
    if (!Text) {
      Target.IsTooLarge = Target.Facts.Scan.MentionsCuda = Text.errorIsA<SizeError>();
      Target.Failure = toString(Text.takeError());
      return;
    }
    Digest Content = digest(*Text);
    bool HasChanged = Content != Entry.Content || Target.Kind != Entry.Kind;
    if (HasChanged || Stamp != Entry.Stamp)
      News += Stamp.Changed ? NewsWorthKeeping : 1;
    Entry.Stamp = Stamp;
    if (!HasChanged)
      return adopt(Target, Entry);
    Target.Stamp = Stamp;
    Target.Content = Content;
    Target.Facts = isBinding(Target.Kind) ? scanBinding(Target.Kind, *Text)
                                          : factsOf(*Text, Project.names(Target.Path));
    Entry = {Target.Path, Stamp, Content, Target.Kind, pack(Target.Facts)};
  }

  static void adopt(File &Target, const IndexEntry &Entry) {
    Target.Stamp = Entry.Stamp;
    Target.Content = Entry.Content;
    Target.Facts = unpack<TextFacts>(Entry.Facts).value_or(TextFacts());
  }

  File *fileIn(StringRef Folder, StringRef Spelled, std::vector<File *> &Added) {
    std::string Alias = absolutePath(Spelled, Folder);
    if (File *Known = Project.Files.find(Alias))
      return Known;
    if (!Absent.insert(Alias).second)
      return nullptr;
    if (!sys::fs::is_regular_file(Alias) || Project.Toolkit.owns(realPath(Alias)))
      return nullptr;
    Absent.erase(Alias);
    std::string Path = realPath(Alias);
    if (File *Known = Project.Files.find(Path))
      return Known;
    File &New = Project.Files.add(Path, Alias);
    New.IsExcluded = Project.Scopes.excludes(Path);
    return Added.emplace_back(&New);
  }

  /// Follows the compiler's order: beside the includer, then the flags' folders.
  File *resolve(const File &From, const frontend::WrittenInclude &Include,
                ArrayRef<std::string> Folders, std::vector<File *> &Added) {
    if (!Include.IsAngled)
      if (File *Beside = fileIn(sys::path::parent_path(From.Path), Include.Spelled, Added))
        return Beside;
    for (const std::string &Folder : Folders)
      if (File *Found = fileIn(Folder, Include.Spelled, Added))
        return Found;
    return nullptr;
  }

  Includer searchFolders(File &From, size_t Entry, std::vector<File *> &Added) {
    flags::CompileFlags Flags = Project.givenFlags(From, Entry).Flags;
    Includer Result{&From};
    if (From.isSource())
      Result.Forced = std::move(Flags.ForcedIncludes);
    for (const frontend::WrittenInclude &Include : From.Facts.Scan.Includes)
      Result.Targets.push_back(resolve(From, Include, Flags.Includes, Added));
    for (const std::string &Forced : Result.Forced)
      Result.Targets.push_back(resolve(From, {Forced}, Flags.Includes, Added));
    return Result;
  }

  /// For a header that none of the user's folders holds. The system's come before a guess.
  File *guess(const File &From, const frontend::WrittenInclude &Include) {
    std::vector<std::string> Guesses = Project.Files.endingIn(Include.Spelled, From.Path);
    if (Guesses.empty() || (Include.IsAngled && Project.Toolkit.hasHeader(Include.Spelled)))
      return nullptr;
    return Project.Files.find(Guesses.front());
  }

  void link(const Includer &Searched) {
    File &From = *Searched.From;
    ArrayRef<frontend::WrittenInclude> Written = From.Facts.Scan.Includes;
    for (auto [Number, Found] : enumerate(Searched.Targets)) {
      File *Target = Found;
      if (!Target)
        Target = Number < Written.size() ? guess(From, Written[Number])
                                         : guess(From, {Searched.Forced[Number - Written.size()]});
      if (!Target || Target == &From)
        continue;
      bool IsLinked = !Target->Includers.empty() && Target->Includers.back() == &From;
      if (!IsLinked) {
        From.Includes.push_back(Target);
        Target->Includers.push_back(&From);
      }
    }
  }

  void markCudaUsers() {
    SetVector<const File *> Users;
    for (const File &Next : Project.Files.files())
      if (Next.Facts.Scan.MentionsCuda || Next.Kind == FileKind::Cuda)
        Users.insert(&Next);
    for (size_t Index = 0; Index < Users.size(); ++Index)
      Users.insert_range(Users[Index]->Includers);
    for (File &Next : Project.Files.files())
      Next.UsesCuda = Users.contains(&Next);
  }

  LoadedProject &Project;
  Digest Key;
  StringMap<IndexEntry> Index;
  StringSet<> Absent;
  std::atomic<size_t> News = 0;
};

} // namespace

void surveyTree(LoadedProject &Project) { Surveyor(Project).run(); }

bool surveyEdit(LoadedProject &Project, StringRef Path) {
  File *Edited = Project.Files.find(Path);
  std::optional<std::string> Text = expectedToOptional(Project.readSource(Path));
  if (!Edited || !Text || !Edited->Failure.empty() || isBinding(Edited->Kind))
    return false;
  TextFacts Old = std::exchange(Edited->Facts, factsOf(*Text, Project.names(Path)));
  Edited->Content = digest(*Text);
  return Old.Scan.MentionsCuda == Edited->Facts.Scan.MentionsCuda &&
         Old.Scan.DefinesMain == Edited->Facts.Scan.DefinesMain &&
         pack(Old.Scan.Includes) == pack(Edited->Facts.Scan.Includes);
}

} // namespace cudalint::workspace
