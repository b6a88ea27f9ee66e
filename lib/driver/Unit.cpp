#include "driver/Unit.h"

#include "driver/CudaUse.h"
#include "ir/Stored.h"
#include "workspace/Bindings.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudalint {

// The archive looks for these in its own namespace.
static void fields(auto &Visit, frontend::HeaderLookup &Lookup) {
  Visit(Lookup.Spelled, Lookup.Chosen);
}

} // namespace cudalint

namespace cudalint::driver {

static void fields(auto &Visit, Need &Used) {
  Visit(Used.Symbol, Used.Name, Used.Class, Used.DeclaredIn);
}

static void fields(auto &Visit, Input &Read) { Visit(Read.Path, Read.Content); }

static void fields(auto &Visit, Coverage &File) {
  Visit(File.Path, File.Written, File.Inactive, File.Seen, File.Problem, File.InactiveReason);
}

static void fields(auto &Visit, TreeSearch &Search) {
  Visit(Search.Spelled, Search.From, Search.Answer);
}

static void fields(auto &Visit, UnitSummary &Summary) {
  Visit(Summary.Ir, Summary.IrSize, Summary.Covered, Summary.CompilerErrors, Summary.Symbols,
        Summary.Exports, Summary.Needs, Summary.HasMain, Summary.Inputs, Summary.Searches,
        Summary.Log, Summary.SharedLogs, Summary.Lookups, Summary.SharingFault, Summary.LackingBody,
        Summary.SizeProblem, Summary.HasCuda);
}

namespace {

/// What a worker hands back.
struct Parsed {
  UnitSummary Summary;
  std::string Ir;
  /// Those whose keys the summary has.
  std::vector<std::string> SharedLogs;
  bool UsedSharedHeader = false;
  double HeaderSeconds = 0;
  double ParseSeconds = 0;
  double LowerSeconds = 0;
};

void fields(auto &Visit, Parsed &Result) {
  // The IR is last, so that it is not copied again as the bytes grow.
  Visit(Result.Summary, Result.SharedLogs, Result.UsedSharedHeader, Result.HeaderSeconds,
        Result.ParseSeconds, Result.LowerSeconds, Result.Ir);
}

/// `Pool` for `gpu::Pool::~Pool`, as a text scan would name it.
std::string unqualified(StringRef Name) { return Name.substr(Name.find_last_of(":~") + 1).str(); }

std::string classOf(const ir::Function &Method) {
  bool HasObject = is_contained(map_range(Method.Params, std::mem_fn(&ir::Parameter::Role)),
                                ir::Parameter::This);
  return HasObject ? unqualified(Method.Name.rsplit("::").first) : "";
}

void summarizeLinkage(const ir::Module &Lowered, UnitSummary &Summary) {
  auto Add = [&](const auto &Entity, bool IsDefined, const std::string &Class) {
    if (Entity.Linkage == ir::Function::Internal || Entity.Symbol.empty())
      return;
    uint64_t Symbol = xxh3_64bits(Entity.Symbol);
    if (IsDefined)
      Summary.Symbols.push_back(Symbol);
    else
      Summary.Needs.push_back({Symbol, unqualified(Entity.Name), Class,
                               Entity.Where ? Entity.Where.File->Path.str() : ""});
  };
  for (const ir::Function &Next : Lowered.Functions) {
    if (Next.Origin != ir::Function::User)
      continue;
    if (Next.Symbol == "main") {
      Summary.HasMain |= Next.isDefined();
      continue;
    }
    Add(Next, Next.isDefined(), classOf(Next));
    if (Next.isDefined() && Next.Linkage != ir::Function::Internal &&
        (Next.Linkage == ir::Function::External || Next.Where.File == Lowered.Main))
      Summary.Exports.push_back(unqualified(Next.Name));
  }
  for (const ir::Global &Next : Lowered.Globals)
    if (Next.Where || Next.IsDefined)
      Add(Next, Next.IsDefined, /*Class=*/"");
  sort(Summary.Exports);
}

UnitSummary summarize(frontend::ParseResult &Result) {
  UnitSummary Summary;
  for (const ir::FileCoverage &File : Result.Module->Coverage)
    Summary.Covered.push_back({File.File->Path.str(), File.Written, File.Inactive, File.Seen,
                               File.Problem.str(), File.InactiveReason.str()});
  summarizeLinkage(*Result.Module, Summary);
  Summary.CompilerErrors = std::move(Result.CompilerErrors);
  Summary.Lookups = std::move(Result.Lookups);
  Summary.SharingFault = std::move(Result.SharingFault);
  Summary.LackingBody = std::move(Result.LackingBody);
  return Summary;
}

/// Stands in for a file that is too large. The syntax error breaks a declaration that includes it:
/// otherwise a table would seem to have fewer elements than it has.
constexpr StringLiteral UnreadFile = "#error the file is not read\n?;\n";

Digest contentDigest(Expected<std::string> &Text) {
  return Text ? digest(*Text) : toString(Text.takeError());
}

/// Answers what a parse asks of the project, and notes the answers. What is noted is the text that
/// the parse was given, even if the file changes meanwhile.
class InputRecorder {
public:
  InputRecorder(const workspace::LoadedProject &Project, bool IsBinding)
      : Project(Project), IsBinding(IsBinding) {}

  std::optional<std::string> read(StringRef Path) {
    // The files outside the tree may be a whole library's, too many to read on each run.
    bool IsInTree = Project.Files.find(Path);
    if (!IsInTree)
      Log.note(frontend::FileLog::Content, Path);
    if (!IsInTree && Project.Toolkit.owns(Path))
      return std::nullopt;
    Expected<std::string> Text = Project.readSource(Path);
    bool HasText = static_cast<bool>(Text), IsTooLarge = Text.errorIsA<SizeError>();
    Digest Content = contentDigest(Text);
    if (IsInTree)
      Inputs.try_emplace(Path.str(), Content);
    if (HasText)
      return std::move(*Text);
    if (IsTooLarge)
      TooLarge[Path] = Content;
    // Given no text, Clang would read the file itself.
    return IsTooLarge && !IsBinding ? std::optional(UnreadFile.str()) : std::nullopt;
  }

  std::vector<std::string> search(StringRef Spelled, StringRef From) {
    std::vector<std::string> Paths = Project.Files.endingIn(Spelled, From);
    Searches.try_emplace({Spelled.str(), From.str()}, digestOf(Paths));
    return Paths;
  }

  /// Files are read ahead, so one that is too large matters only if the parse came to it.
  std::string sizeProblem(const frontend::ParseResult &Result) const {
    if (TooLarge.empty())
      return "";
    for (const std::string &Path : concat<const std::string>(Result.UserFiles, Result.SystemFiles))
      if (auto Found = TooLarge.find(realPath(Path)); Found != TooLarge.end())
        return ("'" + sys::path::filename(Path) + "' " + Found->second).str();
    return "";
  }

  void finish(frontend::ParseResult &Result, Parsed &Output) {
    UnitSummary &Summary = Output.Summary;
    for (const auto &[Path, Content] : Inputs)
      Summary.Inputs.push_back({Path, Content});
    for (const auto &[Question, Answer] : Searches)
      Summary.Searches.push_back({Question.first, Question.second, Answer});

    Log.add(Result.Log);
    auto IsInProject = [&](StringRef Path) {
      return any_of(Project.Files.roots(), [&](StringRef Root) { return isWithin(Path, Root); });
    };
    Summary.Log = Log.store(IsInProject);
    Output.SharedLogs = std::move(Result.StoredLogs);
    Output.SharedLogs.push_back(Log.store(std::not_fn(IsInProject)));
    erase(Output.SharedLogs, "");
    for (const std::string &Shared : Output.SharedLogs)
      Summary.SharedLogs.push_back(digest(Shared));
  }

private:
  const workspace::LoadedProject &Project;
  bool IsBinding;
  frontend::FileLog Log;
  std::map<std::string, Digest> Inputs;
  std::map<std::pair<std::string, std::string>, Digest> Searches;
  /// The error's message, by path.
  StringMap<std::string> TooLarge;
};

} // namespace

void UnitSummary::addProblem(StringRef Path, StringRef Problem) {
  for (Coverage &Read : Covered)
    if (Read.Path == Path && !Problem.empty())
      Read.Problem = Problem.str() + (Read.Problem.empty() ? "" : "; ") + Read.Problem;
}

UnitStore::UnitStore(workspace::LoadedProject &Project) : Project(Project) {
  for (StringRef Path : Project.Request.Unsaved.keys())
    Disk.markChanged(Path);
}

Digest UnitStore::keyOf(const workspace::CompileCommand &Command) {
  const frontend::ParseRequest &Request = Command.Request;
  Digest Text = Request.Contents ? digest(*Request.Contents) : contentOf(Request.Path);
  return digestOf("unit", Project.FrontEndKey, Project.Request.SharesHeaders,
                  Project.Request.PerFile.FileMegabytes, Request.Path, Text, Request.Lang,
                  Request.Flags, Request.Macros, Request.GuessedIncludes, Request.Architecture,
                  Request.HasPerThreadStream);
}

const Digest &UnitStore::contentOf(StringRef Path) {
  auto [Entry, IsNew] = Contents.try_emplace(Path);
  if (!IsNew)
    return Entry->second;
  // In the language server the survey may be many edits old.
  const workspace::File *Known = Project.Files.find(Path);
  if (Known && Known->Stamp.Changed && Known->Stamp == stampOf(Known->Path))
    return Entry->second = Known->Content;
  Expected<std::string> Text = Project.readSource(Path);
  return Entry->second = contentDigest(Text);
}

bool UnitStore::logHolds(const Digest &Key) {
  auto [Checked, IsNew] = CheckedLogs.try_emplace(Key, false);
  if (IsNew)
    if (std::optional<std::string> Stored = Project.Store.get(Key))
      Checked->second = Disk.holds(*Stored);
  return Checked->second;
}

bool UnitStore::holds(const UnitSummary &Kept) {
  auto IsSame = [&](const Input &Read) { return contentOf(Read.Path) == Read.Content; };
  auto HasSameAnswer = [&](const TreeSearch &Search) {
    return digestOf(Project.Files.endingIn(Search.Spelled, Search.From)) == Search.Answer;
  };
  return all_of(Kept.Inputs, IsSame) && all_of(Kept.Searches, HasSameAnswer) &&
         Disk.holds(Kept.Log) &&
         all_of(Kept.SharedLogs, [&](const Digest &Key) { return logHolds(Key); });
}

bool UnitStore::recall(Unit &Wanted) {
  std::optional<UnitSummary> Kept = Project.Store.getRecord<UnitSummary>(keyOf(Wanted.Command));
  if (!Kept || !holds(*Kept))
    return false;
  Wanted.Summary = std::move(*Kept);
  ++Project.Stats.UnitsCached;
  return true;
}

Expected<std::string> UnitStore::parse(const workspace::CompileCommand &Command, bool Waits,
                                       bool EndsProcess) const {
  frontend::ParseRequest Request = Command.Request;
  const workspace::File *Known = Request.Contents ? nullptr : Project.Files.find(Request.Path);
  bool IsBinding = Known && workspace::isBinding(Known->Kind);
  InputRecorder Inputs(Project, IsBinding);
  Request.Overlay = std::bind_front(&InputRecorder::read, &Inputs);
  Request.FindHeader = std::bind_front(&InputRecorder::search, &Inputs);
  frontend::Environment Env{Project.Toolkit.Includes, Project.Request.ResourceDir,
                            SharesHeaders ? Project.Store.headerFolder() : "", Waits,
                            /*KeepsCompilerErrors=*/true};
  Env.EndsProcess = EndsProcess;
  const frontend::CudaNames &Names = Project.names(Request.Path);
  Expected<frontend::ParseResult> Result =
      IsBinding ? workspace::parseBinding(Known->Kind, Request, Names.table())
                : frontend::parse(Request, Env, Names);
  if (!Result)
    return Result.takeError();
  if (!Result->Module)
    return "";

  Parsed Made{summarize(*Result),       ir::store(*Result->Module), /*SharedLogs=*/{},
              Result->UsedSharedHeader, Result->HeaderSeconds,      Result->ParseSeconds,
              Result->LowerSeconds};
  Made.Summary.HasCuda = hasCuda(*Result->Module, Names.table(), Known);
  Made.Summary.Ir = digest(Made.Ir);
  Made.Summary.IrSize = Made.Ir.size();
  Made.Summary.SizeProblem = Inputs.sizeProblem(*Result);
  Made.Summary.addProblem(Request.Path, Made.Summary.SizeProblem);
  Inputs.finish(*Result, Made);
  if (EndsProcess)
    BuryPointer(std::move(Result->Module));
  return pack(Made);
}

void UnitStore::accept(Unit &Target, Expected<std::string> Bytes) {
  ++Project.Stats.UnitsParsed;
  if (!Bytes) {
    Target.Failure = "parsing " + toString(Bytes.takeError());
    return;
  }
  std::optional<Parsed> Result = unpack<Parsed>(*Bytes);
  if (!Result) {
    Target.Failure = "parsing ended without a result";
    return;
  }
  workspace::RunStats &Stats = Project.Stats;
  Stats.UnitsWithSharedHeader += Result->UsedSharedHeader;
  Stats.HeaderSeconds += Result->HeaderSeconds;
  Stats.ParseSeconds += Result->ParseSeconds;
  Stats.LowerSeconds += Result->LowerSeconds;

  Target.Summary = std::move(Result->Summary);
  if (!Project.Store.put(Target.Summary.Ir, Result->Ir))
    Target.UnkeptIr = std::move(Result->Ir);
  if (Project.Store.isLasting()) {
    for (auto [Key, Log] : zip_equal(Target.Summary.SharedLogs, Result->SharedLogs))
      if (!CheckedLogs.lookup(Key) && WrittenLogs.insert(Key).second) {
        Project.Store.put(Key, Log);
        CheckedLogs.erase(Key);
      }
    Project.Store.put(keyOf(Target.Command), pack(Target.Summary));
  }
}

Expected<std::unique_ptr<ir::Module>> UnitStore::load(const Unit &Target) {
  if (!Target.UnkeptIr.empty())
    return ir::load(Target.UnkeptIr);
  if (std::optional<std::string> Kept = Project.Store.get(Target.Summary.Ir))
    return ir::load(*Kept);
  Expected<std::string> Bytes = parse(Target.Command);
  if (!Bytes)
    return Bytes.takeError();
  Parsed Again = unpack<Parsed>(*Bytes).value_or(Parsed());
  Project.Store.put(Again.Summary.Ir, Again.Ir);
  return ir::load(Again.Ir);
}

} // namespace cudalint::driver
