#include "project/Selection.h"

#include "ir/Linkage.h"
#include "project/EntryChoice.h"
#include "project/Groups.h"

#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace cudalint::project {
namespace {

/// How many files deep calls are followed beyond the files that use CUDA, down and up. Further off
/// they are unknown code, or a whole library would be parsed for the sake of one logging call.
constexpr unsigned CalleeDepth = 3;
constexpr unsigned CallerDepth = 2;
/// Of the files that may define a symbol, how many are tried.
constexpr size_t MaxCandidates = 4;
/// Building a precompiled header that will not be kept pays off only over several files.
constexpr size_t MinFilesToShareHeaders = 6;

using Files = std::vector<const File *>;

void sortByDistance(Files &Sorted, StringRef From) {
  sort(Sorted, [&](const File *Left, const File *Right) {
    return std::pair(ir::pathDistance(From, Left->Path), StringRef(Left->Path)) <
           std::pair(ir::pathDistance(From, Right->Path), StringRef(Right->Path));
  });
}

/// Whether two files lie in one folder, or in neighbouring ones.
bool areClose(StringRef From, StringRef To) { return ir::pathDistance(From, To).first <= 1; }

/// A file with a `main` serves only the files right around it.
bool mayLink(const Unit &User, const File &Definer) {
  auto [Up, Down] = ir::pathDistance(User.path(), Definer.Path);
  return !Definer.Facts.Scan.DefinesMain || (!User.Summary.HasMain && Up + Down <= 1);
}

bool mayDefineMethodOf(const File &Definer, const std::string &Class) {
  auto NamesClass = [&](const File *Read) {
    return Read->isSource() && binary_search(Read->Facts.Scopes, Class);
  };
  return Class.empty() || NamesClass(&Definer) || any_of(Definer.Includes, NamesClass);
}

class Selector {
public:
  Selector(Project &Whole, const Recipes &Cookbook, UnitStore &Store, Workers &Pool)
      : Whole(Whole), Cookbook(Cookbook), Store(Store), Pool(Pool) {}

  Expected<Units> run() {
    Files Wanted;
    for (const File &Next : Whole.Files.files())
      if (Next.isLinted() && Next.UsesCuda && Next.Failure.empty())
        Wanted.push_back(&Next);
    if (Error Failure = cover(Wanted))
      return Failure;
    if (Error Failure = addCallers())
      return Failure;
    if (Error Failure = addCallees())
      return Failure;
    return std::move(Parsed);
  }

private:
  /// Whether a build would compile the file itself. One with a `main` is a program of its own even
  /// if a test includes it.
  bool isCompiled(const File &Tried) const {
    return Tried.isSource() && Tried.Failure.empty() &&
           (Tried.Includers.empty() || Tried.Facts.Scan.DefinesMain ||
            Whole.Commands.lists(Tried.Path));
  }

  bool isTried(const File *Wanted) const { return Parsed.contains(Wanted->Path); }

  /// The compiled file to read `Included` through: the fewest includes away, then the nearest.
  const File *includerOf(const File &Included) const {
    DenseSet<const File *> Met{&Included};
    for (Files Level{&Included}; !Level.empty();) {
      Files Above;
      for (const File *Next : Level)
        copy_if(Next->Includers, std::back_inserter(Above),
                [&](const File *Includer) { return Met.insert(Includer).second; });
      sortByDistance(Above, Included.Path);
      for (const File *Next : Above)
        if (isCompiled(*Next) && !isTried(Next))
          return Next;
      Level = std::move(Above);
    }
    return nullptr;
  }

  Error cover(Files Wanted) {
    auto DropCovered = [&] {
      erase_if(Wanted,
               [&](const File *Next) { return isTried(Next) || Covered.contains(Next->Path); });
    };
    if (Error Failure = parse(select(Wanted, [&](const File *Next) { return isCompiled(*Next); })))
      return Failure;
    DropCovered();

    // A file that an includer has already passed over stands under a false condition there.
    DenseSet<const File *> Reached;
    for (const std::string &Path : make_first_range(Parsed))
      Reached.insert_range(Whole.Files.find(Path)->closure());
    Files Includers;
    for (const File *Next : Wanted)
      if (const File *Includer = Reached.contains(Next) ? nullptr : includerOf(*Next)) {
        Includers.push_back(Includer);
        Reached.insert_range(Includer->closure());
      }
    if (Error Failure = parse(Includers))
      return Failure;

    // The rest are parsed alone, the outermost first.
    for (DropCovered(); !Wanted.empty(); DropCovered()) {
      DenseSet<const File *> Left(from_range, Wanted);
      Files Outermost = select(Wanted, [&](const File *Next) {
        return none_of(Next->Includers, [&](const File *Above) { return Left.contains(Above); });
      });
      if (Error Failure = parse(Outermost.empty() ? Files{Wanted.front()} : Outermost))
        return Failure;
    }
    return Error::success();
  }

  /// A file with no CUDA of its own may hand the wrong memory to one that has.
  Error addCallers() {
    StringMap<std::vector<const Unit *>> Exporters;
    DenseSet<const Unit *> Listed;
    for (unsigned Depth = 0; Depth < CallerDepth; ++Depth) {
      for (const Unit &Next : make_second_range(Parsed))
        if (Listed.insert(&Next).second)
          for (const std::string &Name : Next.Summary.Exports)
            Exporters[Name].push_back(&Next);
      Files Callers;
      for (const File &Next : Whole.Files.files())
        if (Next.isLinted() && isCompiled(Next) && !isTried(&Next) && calls(Next, Exporters))
          Callers.push_back(&Next);
      if (Error Failure = parse(Callers))
        return Failure;
    }
    return Error::success();
  }

  bool calls(const File &Caller, const StringMap<std::vector<const Unit *>> &Exporters) const {
    const frontend::TextScan &Scan = Caller.Facts.Scan;
    SetVector<const File *> Closure = Caller.closure();
    auto IsLinkable = [&](const Unit *Callee) {
      auto IsShared = [&](const File *Header) { return Closure.contains(Header); };
      return !(Callee->Summary.HasMain && Scan.DefinesMain) &&
             (areClose(Caller.Path, Callee->path()) ||
              any_of(Whole.Files.find(Callee->path())->Includes, IsShared));
    };
    return any_of(Scan.Uses, [&](const std::string &Name) {
      auto Found = Exporters.find(Name);
      return Found != Exporters.end() && any_of(Found->second, IsLinkable);
    });
  }

  Error addCallees() {
    for (unsigned Depth = 0; Depth < CalleeDepth; ++Depth) {
      Linker Known(Parsed);
      SetVector<const File *> Callees;
      for (const Unit &User : make_second_range(Parsed))
        for (const Need &Wanted : User.Summary.Needs)
          Callees.insert_range(candidates(User, Wanted, Known.definers(User, Wanted)));
      if (Callees.empty())
        break;
      if (Error Failure = parse(Callees.getArrayRef()))
        return Failure;
    }
    return Error::success();
  }

  /// The nearest files that seem to define a name and are not yet parsed, unless a parsed one that
  /// does define it is nearer.
  Files candidates(const Unit &User, const Need &Wanted, ArrayRef<const Unit *> Defining) {
    const File *Header = Whole.Files.find(Wanted.DeclaredIn);
    Files Found = select(definersOf(Wanted.Name), [&](const File *Next) {
      auto IsNearer = [&](const Unit *Other) {
        return !Other->Summary.HasMain && ir::pathDistance(User.path(), Other->path()) <
                                              ir::pathDistance(User.path(), Next->Path);
      };
      return !isTried(Next) && mayLink(User, *Next) && mayDefineMethodOf(*Next, Wanted.Class) &&
             none_of(Defining, IsNearer);
    });
    if (Found.empty())
      return Found;
    // The definition almost always sees the declaration. Without a header in common, only a
    // neighbour will do.
    auto SeesHeader = [&](const File *Next) { return Next->closure().contains(Header); };
    if (Header && Header->Path != User.path() && any_of(definersOf(Wanted.Name), SeesHeader))
      Found = select(Found, SeesHeader);
    else
      Found = select(Found, [&](const File *Next) { return areClose(User.path(), Next->Path); });
    sortByDistance(Found, User.path());
    Found = select(Found, [&](const File *Next) {
      return ir::pathDistance(User.path(), Next->Path) ==
             ir::pathDistance(User.path(), Found.front()->Path);
    });
    Found.resize(std::min(Found.size(), MaxCandidates));
    return Found;
  }

  /// The compiled files that seem to define a name, themselves or in a source that they include.
  ArrayRef<const File *> definersOf(StringRef Name) {
    auto Defines = [&](const File &Next) {
      return Next.isSource() && binary_search(Next.Facts.Scan.Defines, Name);
    };
    // The index is not worth making for a name that is defined nowhere.
    if (Definers.empty() && none_of(Whole.Files.files(), Defines))
      return {};
    if (Definers.empty())
      for (const File &Next : Whole.Files.files())
        if (isCompiled(Next))
          for (const File *Read : Next.closure())
            if (Read->isSource())
              for (const std::string &Defined : Read->Facts.Scan.Defines)
                Definers[Defined].push_back(&Next);
    return Definers[Name];
  }

  static Files select(ArrayRef<const File *> All, function_ref<bool(const File *)> IsKept) {
    Files Kept;
    copy_if(All, std::back_inserter(Kept), IsKept);
    return Kept;
  }

  Error parse(ArrayRef<const File *> Chosen) {
    std::vector<Unit *> Added;
    for (const File *Next : Chosen)
      Added.emplace_back(&Parsed[Next->Path])->How = Cookbook.forFile(*Next);
    if (Error Failure = parseUnits(Added))
      return Failure;
    if (Error Failure = tryOtherEntries(Added))
      return Failure;
    for (const Unit *New : Added)
      for (const Coverage &Read : New->Summary.Covered)
        Covered.insert(Read.Path);
    return Error::success();
  }

  /// A build may compile a file once for the CPU and once for the GPU.
  Error tryOtherEntries(ArrayRef<Unit *> Added) {
    std::vector<Unit> Trials;
    for (const Unit *Next : Added)
      for (Recipe &Other : otherRecipes(*Next, Whole, Cookbook))
        Trials.push_back({std::move(Other)});
    if (Error Failure = parseUnits(to_vector(make_pointer_range(Trials))))
      return Failure;
    for (Unit &Tried : Trials)
      if (Unit &Best = Parsed[Tried.path().str()]; seesMoreCuda(Tried, Best))
        Best = std::move(Tried);
    return Error::success();
  }

  Error parseUnits(ArrayRef<Unit *> Added) {
    std::vector<Unit *> Stale;
    for (Unit *New : Added) {
      unsigned Limit = Whole.Asked.PerFile.FileMegabytes;
      if (Whole.Files.find(New->path())->Size > uint64_t{Limit} << 20)
        New->Failure = "is larger than " + utostr(Limit) + " MB; --max-file-size raises the limit";
      else if (!Store.recall(*New))
        Stale.push_back(New);
    }
    if (!Stale.empty()) {
      Whole.Store.useScratchFolder();
      Store.SharesHeaders |= Whole.Asked.SharesHeaders && Stale.size() >= MinFilesToShareHeaders;
      // Made here, the API table is read once rather than in each worker.
      for (const Unit *Next : Stale)
        Whole.names(Next->path());
    }
    // A large header takes seconds to build. The other files that need it go to the back.
    for (bool Waits = Stale.size() <= Whole.Jobs; !Stale.empty(); Waits = true) {
      std::vector<Unit *> Batch = std::exchange(Stale, {});
      if (Error Failure = Pool.run(
              {"parsing", Batch.size(), Whole.Jobs, Whole.Asked.PerFile},
              [&](size_t Task) {
                return Store.parse(Batch[Task]->How, Waits,
                                   /*EndsProcess=*/Whole.Asked.UsesWorkers);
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

  Project &Whole;
  const Recipes &Cookbook;
  UnitStore &Store;
  Workers &Pool;
  Units Parsed;
  StringSet<> Covered;
  StringMap<Files> Definers;
};

} // namespace

Expected<Units> parseWhatMatters(Project &Whole, const Recipes &Cookbook, UnitStore &Store,
                                 Workers &Pool) {
  return Selector(Whole, Cookbook, Store, Pool).run();
}

} // namespace cudalint::project
