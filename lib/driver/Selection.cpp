#include "driver/Selection.h"

#include "driver/EntryChoice.h"
#include "driver/Groups.h"
#include "driver/GuessTrials.h"
#include "driver/MemberSearch.h"
#include "ir/Linkage.h"
#include "support/Nearest.h"

#include "llvm/ADT/DenseSet.h"

#include <unordered_set>

using namespace llvm;

namespace cudalint::driver {
namespace {

/// How many files deep calls are followed beyond the files that use CUDA, down and up. Further down
/// they are unknown code, or a whole library would be parsed for the sake of one logging call.
/// Further up, only the callers of functions that take a buffer are parsed, however far that leads.
constexpr unsigned CalleeDepth = 3;
constexpr unsigned CallerDepth = 2;
/// Of the files that may define a symbol, how many are tried.
constexpr size_t MaxCandidates = 4;
/// Searching all files for a name this many times costs about as much as indexing them.
constexpr unsigned SearchesPerIndex = 8;
/// Building a precompiled header that will not be kept pays off only over several files.
constexpr size_t MinFilesToShareHeaders = 6;

using Files = std::vector<const workspace::File *>;

void sortByDistance(Files &Sorted, StringRef From) {
  sort(Sorted, [&](const workspace::File *Left, const workspace::File *Right) {
    return std::pair(ir::pathDistance(From, Left->Path), StringRef(Left->Path)) <
           std::pair(ir::pathDistance(From, Right->Path), StringRef(Right->Path));
  });
}

/// Files are close if they lie in one folder or in neighbouring ones: no more folders up than this.
constexpr size_t MaxCloseUp = 1;

StringRef pathOf(const workspace::File *Listed) { return Listed->Path; }

/// Whether any of the files, which are in order of path, is close to `From`.
bool isAnyClose(ArrayRef<const workspace::File *> Sorted, StringRef From) {
  return !itemsBelow(Sorted, sys::path::parent_path(sys::path::parent_path(From)), pathOf).empty();
}

/// Adds `Start` and all that the edges lead to from it. Where `Reached` has a file, it must have
/// all that lies beyond.
void addReachable(DenseSet<const workspace::File *> &Reached, const workspace::File *Start,
                  Files workspace::File::*Edges) {
  for (Files Pending{Start}; !Pending.empty();) {
    const workspace::File *Next = Pending.back();
    Pending.pop_back();
    if (Reached.insert(Next).second)
      append_range(Pending, Next->*Edges);
  }
}

/// The parsed files that export one name.
struct Exporters {
  /// In order of path.
  Files Sources;
  /// What they include directly.
  DenseSet<const workspace::File *> Headers;

  void addHeaders() {
    if (Headers.empty())
      for (const workspace::File *Source : Sources)
        Headers.insert_range(Source->Includes);
  }
};

/// For each name, those without a `main` and those with one.
using ExportIndex = StringMap<std::array<Exporters, 2>>;

bool mayCall(const workspace::File &Caller, ExportIndex &Exports) {
  SetVector<const workspace::File *> Closure;
  auto IsLinkable = [&](Exporters &Callees) {
    if (Callees.Sources.empty())
      return false;
    if (isAnyClose(Callees.Sources, Caller.Path))
      return true;
    if (Closure.empty())
      Closure = Caller.closure();
    Callees.addHeaders();
    return any_of(Closure,
                  [&](const workspace::File *Header) { return Callees.Headers.contains(Header); });
  };
  return any_of(Caller.Facts.Scan.Uses, [&](const std::string &Name) {
    auto Found = Exports.find(Name);
    return Found != Exports.end() &&
           (IsLinkable(Found->second[0]) ||
            (!Caller.Facts.Scan.DefinesMain && IsLinkable(Found->second[1])));
  });
}

/// A file with a `main` serves only the files right around it.
bool mayLink(const Unit &User, const workspace::File &Definer) {
  auto [Up, Down] = ir::pathDistance(User.path(), Definer.Path);
  return !Definer.Facts.Scan.DefinesMain || (!User.Summary.HasMain && Up + Down <= 1);
}

bool mayDefineMethodOf(const workspace::File &Definer, const std::string &Class) {
  auto NamesClass = [&](const workspace::File *Read) {
    return Read->isSource() && binary_search(Read->Facts.Scopes, Class);
  };
  return Class.empty() || NamesClass(&Definer) || any_of(Definer.Includes, NamesClass);
}

class Selector {
public:
  Selector(workspace::LoadedProject &Project, const workspace::CompileCommands &Commands,
           UnitStore &Store, WorkerPool &Pool)
      : Project(Project), Commands(Commands), Store(Store), Pool(Pool) {}

  Expected<Units> run() {
    Files Wanted;
    for (const workspace::File &Next : Project.Files.files())
      if (Next.isLinted() && Next.UsesCuda && Next.Failure.empty())
        Wanted.push_back(&Next);
    if (Error Failure = cover(Wanted))
      return Failure;
    if (Error Failure = addCallers())
      return Failure;
    MemberSearch Members(Project, Parsed);
    Files Setters = select(Members.filesToParse(), [&](const workspace::File *Next) {
      return isCompiled(*Next) && !isTried(Next);
    });
    if (Error Failure = parse(Setters))
      return Failure;
    if (Error Failure = addCallees())
      return Failure;
    markSupporting(Setters);
    Members.markUnseenUses();
    noteUnreadCallees();
    return std::move(Parsed);
  }

private:
  /// Whether a build would compile the file itself. One with a `main` is a program of its own even
  /// if a test includes it.
  bool isCompiled(const workspace::File &Tried) const {
    return Tried.isSource() && Tried.Failure.empty() &&
           (Tried.Includers.empty() || Tried.Facts.Scan.DefinesMain ||
            Project.CompileDatabase.lists(Tried.Path));
  }

  bool isTried(const workspace::File *Wanted) const { return Parsed.contains(Wanted->Path); }

  /// The compiled file to read `Included` through: the fewest includes away, then the nearest.
  const workspace::File *includerOf(const workspace::File &Included) {
    SetVector<const workspace::File *> Met;
    Met.insert(&Included);
    for (Files Level{&Included}; !Level.empty();) {
      Files Above;
      for (const workspace::File *Next : Level)
        copy_if(Next->Includers, std::back_inserter(Above), [&](const workspace::File *Includer) {
          return !Orphans.contains(Includer) && Met.insert(Includer);
        });
      sortByDistance(Above, Included.Path);
      for (const workspace::File *Next : Above)
        if (isCompiled(*Next) && !isTried(Next))
          return Next;
      Level = std::move(Above);
    }
    Orphans.insert_range(drop_begin(Met));
    return nullptr;
  }

  Error cover(Files Wanted) {
    auto DropCovered = [&] {
      erase_if(Wanted, [&](const workspace::File *Next) {
        return isTried(Next) || Covered.contains(Next->Path);
      });
    };
    if (Error Failure =
            parse(select(Wanted, [&](const workspace::File *Next) { return isCompiled(*Next); })))
      return Failure;
    DropCovered();

    // A file that an includer has already passed over stands under a false condition there.
    DenseSet<const workspace::File *> Reached;
    for (const std::string &Path : make_first_range(Parsed))
      addReachable(Reached, Project.Files.find(Path), &workspace::File::Includes);
    Files Includers;
    for (const workspace::File *Next : Wanted)
      if (const workspace::File *Includer = Reached.contains(Next) ? nullptr : includerOf(*Next)) {
        Includers.push_back(Includer);
        addReachable(Reached, Includer, &workspace::File::Includes);
      }
    if (Error Failure = parse(Includers))
      return Failure;

    // The rest are parsed alone, the outermost first.
    for (DropCovered(); !Wanted.empty(); DropCovered()) {
      DenseSet<const workspace::File *> Left(from_range, Wanted);
      Files Outermost = select(Wanted, [&](const workspace::File *Next) {
        return none_of(Next->Includers,
                       [&](const workspace::File *Above) { return Left.contains(Above); });
      });
      if (Error Failure = parse(Outermost.empty() ? Files{Wanted.front()} : Outermost))
        return Failure;
    }
    return Error::success();
  }

  /// A file with no CUDA of its own may hand the wrong memory to one that has.
  Error addCallers() {
    for (unsigned Depth = 0;; ++Depth) {
      Files Callers;
      for (const workspace::File &Next : Project.Files.files())
        if (Next.isLinted() && isCompiled(Next) && !isTried(&Next))
          Callers.push_back(&Next);
      if (Callers.empty())
        break;
      ExportIndex Exports;
      for (const Unit &Next : make_second_range(Parsed)) {
        const workspace::File *Source = Project.Files.find(Next.path());
        for (const std::string &Name :
             Depth < CallerDepth ? Next.Summary.Exports : Next.Summary.BufferExports)
          Exports[Name][Next.Summary.HasMain].Sources.push_back(Source);
      }
      erase_if(Callers, [&](const workspace::File *Next) { return !mayCall(*Next, Exports); });
      if (Callers.empty())
        break;
      if (Error Failure = parse(Callers))
        return Failure;
    }
    return Error::success();
  }

  void markSupporting(ArrayRef<const workspace::File *> Added) {
    for (const workspace::File *Next : Added)
      Parsed[Next->Path].IsSupporting = !Next->isLinted();
  }

  /// What the units import. Of a supporting unit, only what is needed by the part of it that the
  /// others use: a library's central file names all the rest of it.
  std::vector<std::pair<const Unit *, const Import *>> neededImports() const {
    std::vector<std::pair<const Unit *, const Import *>> Needed, Open;
    for (const Unit &User : make_second_range(Parsed))
      for (const Import &Wanted : User.Summary.Imports)
        (!User.IsSupporting || Wanted.IsAlwaysNeeded ? Needed : Open).emplace_back(&User, &Wanted);
    std::unordered_set<uint64_t> Used;
    for (size_t Done = 0; Done < Needed.size() && !Open.empty();) {
      for (; Done < Needed.size(); ++Done)
        Used.insert(Needed[Done].second->Symbol);
      erase_if(Open, [&](auto Entry) {
        bool IsUsed =
            any_of(Entry.second->Users, [&](uint64_t Symbol) { return Used.contains(Symbol); });
        if (IsUsed)
          Needed.push_back(Entry);
        return IsUsed;
      });
    }
    return Needed;
  }

  Error addCallees() {
    for (unsigned Depth = 0; Depth < CalleeDepth; ++Depth) {
      SymbolIndex Known(Parsed);
      SetVector<const workspace::File *> Callees;
      for (auto [User, Wanted] : neededImports())
        Callees.insert_range(candidates(*User, *Wanted, Known.definers(*User, *Wanted)));
      if (Callees.empty())
        break;
      if (Error Failure = parse(Callees.getArrayRef()))
        return Failure;
      markSupporting(Callees.getArrayRef());
    }
    return Error::success();
  }

  /// A source that is too large to scan may define what no other file does.
  void noteUnreadCallees() {
    Files Unread;
    for (const workspace::File &Next : Project.Files.files())
      if (Next.IsTooLarge && Next.isSource() && Next.Includers.empty())
        Unread.push_back(&Next);
    if (Unread.empty())
      return;
    SymbolIndex Known(Parsed);
    for (Unit &User : make_second_range(Parsed)) {
      Files Close = nearestItems(ArrayRef(Unread), User.path(), MaxCloseUp, pathOf,
                                 [](const workspace::File *) { return true; });
      auto Missing = find_if(User.Summary.Imports, [&](const Import &Wanted) {
        return Known.definers(User, Wanted).empty() && definersOf(Wanted.Name).empty();
      });
      if (!Close.empty() && Missing != User.Summary.Imports.end())
        User.Summary.addProblem(User.path(), "'" + Missing->Name + "' may be defined in '" +
                                                 sys::path::filename(Close.front()->Path).str() +
                                                 "', which " + Close.front()->Failure);
    }
  }

  /// The nearest files that seem to define a name and are not yet parsed, unless a parsed one that
  /// does define it is nearer.
  Files candidates(const Unit &User, const Import &Wanted, ArrayRef<const Unit *> Defining) {
    std::pair<size_t, size_t> Furthest{SIZE_MAX, SIZE_MAX};
    if (!Defining.empty() && !Defining.front()->Summary.HasMain)
      Furthest = ir::pathDistance(User.path(), Defining.front()->path());

    // The definition almost always sees the declaration. Without a header in common, only a
    // neighbour will do.
    ArrayRef<const workspace::File *> Possible = definersOf(Wanted.Name);
    size_t MaxUp = std::min(Furthest.first, MaxCloseUp);
    if (const workspace::File *Header = Project.Files.find(Wanted.DeclaredIn);
        !Possible.empty() && Header && Header->Path != User.path())
      if (ArrayRef<const workspace::File *> Seeing = definersSeeing(Wanted.Name, *Header);
          !Seeing.empty()) {
        Possible = Seeing;
        MaxUp = Furthest.first;
      }
    Files Found =
        nearestItems(Possible, User.path(), MaxUp, pathOf, [&](const workspace::File *Next) {
          return ir::pathDistance(User.path(), Next->Path) <= Furthest && !isTried(Next) &&
                 mayLink(User, *Next) && mayDefineMethodOf(*Next, Wanted.Class);
        });
    Found.resize(std::min(Found.size(), MaxCandidates));
    return Found;
  }

  /// The compiled files that are or include `Included`, however indirectly, in order of path.
  ArrayRef<const workspace::File *> compiledWith(const workspace::File &Included) {
    auto [Entry, IsNew] = CompiledWith.try_emplace(&Included);
    if (IsNew) {
      DenseSet<const workspace::File *> Above;
      addReachable(Above, &Included, &workspace::File::Includers);
      copy_if(Above, std::back_inserter(Entry->second),
              [&](const workspace::File *Next) { return isCompiled(*Next); });
      std::ranges::sort(Entry->second, std::less<>(), pathOf);
    }
    return Entry->second;
  }

  /// Those of `definersOf` that include the header.
  ArrayRef<const workspace::File *> definersSeeing(const std::string &Name,
                                                   const workspace::File &Header) {
    auto [Entry, IsNew] = DefinersSeeing.try_emplace({Name, &Header});
    if (IsNew) {
      ArrayRef<const workspace::File *> Fewer = definersOf(Name), More = compiledWith(Header);
      if (Fewer.size() > More.size())
        std::swap(Fewer, More);
      Entry->second = select(Fewer, [&](const workspace::File *Next) {
        return std::ranges::binary_search(More, pathOf(Next), std::less<>(), pathOf);
      });
    }
    return Entry->second;
  }

  /// The compiled files that seem to define a name, themselves or in a source that they include.
  /// They are in order of path.
  ArrayRef<const workspace::File *> definersOf(StringRef Name) {
    auto Defines = [&](const workspace::File &Next) {
      return Next.isSource() && binary_search(Next.Facts.Scan.Defines, Name);
    };
    if (!Definers) {
      // The index is not worth making for a few names that are defined nowhere.
      if (Undefined.contains(Name))
        return {};
      if (Undefined.size() < SearchesPerIndex && none_of(Project.Files.files(), Defines)) {
        Undefined.insert(Name);
        return {};
      }
      Definers = indexDefiners();
    }
    auto Found = Definers->find(Name);
    return Found == Definers->end() ? ArrayRef<const workspace::File *>() : ArrayRef(Found->second);
  }

  StringMap<Files> indexDefiners() {
    DenseMap<const workspace::File *, Files> SourcesIn;
    for (const workspace::File &Next : Project.Files.files())
      if (Next.isSource() && !Next.Includers.empty())
        for (const workspace::File *Compiled : compiledWith(Next))
          SourcesIn[Compiled].push_back(&Next);
    StringMap<Files> Index;
    for (const workspace::File &Next : Project.Files.files()) {
      if (!isCompiled(Next))
        continue;
      Files Sources = SourcesIn.lookup(&Next);
      Sources.push_back(&Next);
      for (const workspace::File *Source : Sources)
        for (const std::string &Name : Source->Facts.Scan.Defines)
          if (Files &Listed = Index[Name]; Listed.empty() || Listed.back() != &Next)
            Listed.push_back(&Next);
    }
    return Index;
  }

  static Files select(ArrayRef<const workspace::File *> All,
                      function_ref<bool(const workspace::File *)> IsKept) {
    Files Kept;
    copy_if(All, std::back_inserter(Kept), IsKept);
    return Kept;
  }

  Error parse(ArrayRef<const workspace::File *> Chosen) {
    std::vector<Unit *> Added;
    for (const workspace::File *Next : Chosen)
      Added.emplace_back(&Parsed[Next->Path])->Command = Commands.forFile(*Next);
    if (Error Failure = parseUnits(Added))
      return Failure;
    if (Error Failure = tryOtherEntries(Added))
      return Failure;
    for (GuessTrial Trial : GuessTrials)
      if (Error Failure = tryFewerGuesses(Added, Trial))
        return Failure;
    for (const Unit *New : Added)
      for (const CoveredFile &Read : New->Summary.Covered)
        Covered.insert(Read.Path);
    return Error::success();
  }

  /// A build may compile a file once for the CPU and once for the GPU.
  Error tryOtherEntries(ArrayRef<Unit *> Added) {
    std::vector<Unit> Trials;
    for (const Unit *Next : Added)
      for (workspace::CompileCommand &Other : alternativeCommands(*Next, Project, Commands))
        Trials.push_back({std::move(Other)});
    if (Error Failure = parseUnits(to_vector(make_pointer_range(Trials))))
      return Failure;
    for (Unit &Tried : Trials)
      if (Unit &Best = Parsed[Tried.path().str()]; seesMoreCuda(Tried, Best))
        Best = std::move(Tried);
    return Error::success();
  }

  Error tryFewerGuesses(ArrayRef<Unit *> Added, GuessTrial Trial) {
    std::vector<Unit> Trials;
    for (const Unit *Next : Added)
      if (std::optional<workspace::CompileCommand> Other = withFewerGuesses(*Next, Trial, Project))
        Trials.push_back({std::move(*Other)});
    if (Error Failure = parseUnits(to_vector(make_pointer_range(Trials))))
      return Failure;
    for (Unit &Tried : Trials)
      if (Unit &Best = Parsed[Tried.path().str()]; isBetterWithoutGuesses(Tried, Best))
        Best = std::move(Tried);
    return Error::success();
  }

  Error parseUnits(ArrayRef<Unit *> Added) {
    std::vector<Unit *> Stale;
    for (Unit *New : Added)
      if (!Store.recall(*New))
        Stale.push_back(New);
    if (!Stale.empty()) {
      Project.Store.useScratchFolder();
      Store.SharesHeaders |=
          Project.Request.SharesHeaders && Stale.size() >= MinFilesToShareHeaders;
      // Made here, the API table is read once rather than in each worker.
      for (const Unit *Next : Stale)
        Project.names(Next->path());
      if (Store.SharesHeaders)
        Store.census();
    }
    // A large header takes seconds to build. The other files that need it go to the back.
    for (bool Waits = Stale.size() <= Project.Jobs; !Stale.empty(); Waits = true) {
      std::vector<Unit *> Batch = std::exchange(Stale, {});
      if (Error Failure = Pool.run(
              {"parsing", Batch.size(), Project.Jobs, Project.Request.PerFile},
              [&](size_t Task) {
                return Store.parse(Batch[Task]->Command, Waits,
                                   /*EndsProcess=*/Project.Request.UsesWorkers);
              },
              [&](size_t Task, Expected<std::string> Bytes) {
                if (!Waits && Bytes && Bytes->empty())
                  Stale.push_back(Batch[Task]);
                else
                  Store.accept(*Batch[Task], std::move(Bytes));
              }))
        return Failure;
    }
    return Error::success();
  }

  workspace::LoadedProject &Project;
  const workspace::CompileCommands &Commands;
  UnitStore &Store;
  WorkerPool &Pool;
  Units Parsed;
  StringSet<> Covered;
  /// The files that no compiled file is left to include.
  DenseSet<const workspace::File *> Orphans;
  std::optional<StringMap<Files>> Definers;
  StringSet<> Undefined;
  std::map<const workspace::File *, Files> CompiledWith;
  std::map<std::pair<std::string, const workspace::File *>, Files> DefinersSeeing;
};

} // namespace

Expected<Units> parseRelevantFiles(workspace::LoadedProject &Project,
                                   const workspace::CompileCommands &Commands, UnitStore &Store,
                                   WorkerPool &Pool) {
  return Selector(Project, Commands, Store, Pool).run();
}

} // namespace cudalint::driver
