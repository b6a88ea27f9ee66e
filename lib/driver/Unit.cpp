#include "driver/Unit.h"

#include "driver/CudaUse.h"
#include "driver/HeaderSearch.h"
#include "driver/Linkage.h"
#include "ir/Stored.h"
#include "workspace/Bindings.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudalint {

// The serialiser finds `fields` by argument-dependent lookup, so it must be in this namespace.
static void fields(auto &Visit, frontend::HeaderLookup &Lookup) {
  Visit(Lookup.Spelled, Lookup.Chosen);
}

} // namespace cudalint

namespace cudalint::driver {

static void fields(auto &Visit, Import &Needed) {
  Visit(Needed.Symbol, Needed.Name, Needed.Class, Needed.DeclaredIn, Needed.Users,
        Needed.IsAlwaysNeeded);
}

static void fields(auto &Visit, MemberUse &Use) {
  Visit(Use.Key, Use.Name, Use.IsPublic, Use.HoldsElements, Use.MayHoldGpuMemory, Use.IsUsedHere,
        Use.IsSetHere);
}

static void fields(auto &Visit, RecordUse &Record) {
  Visit(Record.Name, Record.DeclaredIn, Record.Members);
}

static void fields(auto &Visit, InputFile &Input) { Visit(Input.Path, Input.Content); }

static void fields(auto &Visit, CoveredFile &File) {
  Visit(File.Path, File.WrittenCalls, File.InactiveCalls, File.SeenCalls, File.Problem,
        File.InactiveReason, File.WrittenLaunches, File.EnablingMacros, File.ErrorCount,
        File.FirstError, File.FirstErrorFile, File.FirstErrorLine, File.MissingHeaders,
        File.LackedMacros);
}

static void fields(auto &Visit, TreeSearch &Search) {
  Visit(Search.Spelled, Search.From, Search.Answer);
}

static void fields(auto &Visit, UnitSummary &Summary) {
  Visit(Summary.Records);
  Visit(Summary.Ir, Summary.IrSize, Summary.Covered, Summary.CompilerErrors, Summary.Symbols,
        Summary.Exports, Summary.BufferExports, Summary.Imports, Summary.HasMain, Summary.Inputs,
        Summary.Searches, Summary.Log, Summary.SharedLogs, Summary.Lookups,
        Summary.PchFallbackReason, Summary.NeededSkippedBody, Summary.SizeProblem, Summary.HasCuda,
        Summary.UsesTemplate);
}

namespace {

/// What a worker sends back after parsing one file.
struct ParseOutput {
  UnitSummary Summary;
  std::string Ir;
  /// The logs whose digests are `Summary.SharedLogs`, in the same order.
  std::vector<std::string> SharedLogs;
  bool UsedSharedHeader = false;
  double HeaderSeconds = 0;
  double ParseSeconds = 0;
  double LowerSeconds = 0;
};

void fields(auto &Visit, ParseOutput &Result) {
  // The IR is last, so that it is not copied again as the bytes grow.
  Visit(Result.Summary, Result.SharedLogs, Result.UsedSharedHeader, Result.HeaderSeconds,
        Result.ParseSeconds, Result.LowerSeconds, Result.Ir);
}

CoveredFile copyCoverage(const ir::FileCoverage &File) {
  auto Copy = [](ArrayRef<StringRef> Texts) {
    return std::vector<std::string>(Texts.begin(), Texts.end());
  };
  const ir::Obstacles &Errors = File.Errors;
  return {.Path = File.File->Path.str(),
          .WrittenCalls = File.WrittenCalls,
          .InactiveCalls = File.InactiveCalls,
          .SeenCalls = File.SeenCalls,
          .Problem = File.Problem.str(),
          .InactiveReason = File.InactiveReason.str(),
          .WrittenLaunches = File.WrittenLaunches,
          .EnablingMacros = Copy(File.EnablingMacros),
          .ErrorCount = Errors.ErrorCount,
          .FirstError = Errors.FirstError.str(),
          .FirstErrorFile = Errors.FirstErrorAt ? Errors.FirstErrorAt.File->Path.str() : "",
          .FirstErrorLine = Errors.FirstErrorAt.Line,
          .MissingHeaders = Copy(Errors.MissingHeaders),
          .LackedMacros = Copy(Errors.LackedMacros)};
}

UnitSummary summarize(frontend::ParseResult &Result) {
  UnitSummary Summary;
  append_range(Summary.Covered, map_range(Result.Module->Coverage, copyCoverage));
  summarizeLinkage(*Result.Module, Summary);
  Summary.CompilerErrors = std::move(Result.CompilerErrors);
  Summary.Lookups = std::move(Result.Lookups);
  Summary.PchFallbackReason = std::move(Result.PchFallbackReason);
  Summary.NeededSkippedBody = std::move(Result.NeededSkippedBody);
  return Summary;
}

/// Stands in for a file that is too large. The syntax error breaks a declaration that includes it:
/// otherwise a table would seem to have fewer elements than it has.
constexpr StringLiteral UnreadFile = "#error the file is not read\n?;\n";

Digest contentDigest(Expected<std::string> &Text) {
  return Text ? digest(*Text) : toString(Text.takeError());
}

/// Serves a parse's file reads and header searches, and records them so that a later run can
/// validate the cached unit. It records the text that the parse was given, even if the file changes
/// meanwhile.
class InputRecorder {
public:
  InputRecorder(const workspace::LoadedProject &Project, const workspace::CompileCommand &Command,
                bool IsBinding)
      : Project(Project), Command(Command), IsBinding(IsBinding) {}

  std::optional<std::string> read(StringRef Path) {
    if (auto It = Generated.find(Path); It != Generated.end())
      return It->second;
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
    // Without a placeholder, Clang would read the oversized file itself.
    return IsTooLarge && !IsBinding ? std::optional(UnreadFile.str()) : std::nullopt;
  }

  std::vector<std::string> search(StringRef Spelled, StringRef From) {
    FoundFiles Found = searchTree(Project, Command, Spelled, From);
    Searches.try_emplace({Spelled.str(), From.str()}, Found.digest());
    if (!Found.Template.empty())
      Generated.try_emplace(Found.Template, std::move(Found.GeneratedText));
    return std::move(Found.Paths);
  }

  /// Files are read ahead, so one that is too large matters only if the parse included it.
  std::string sizeProblem(const frontend::ParseResult &Result) const {
    if (TooLarge.empty())
      return "";
    for (const std::string &Path : concat<const std::string>(Result.UserFiles, Result.SystemFiles))
      if (auto It = TooLarge.find(realPath(Path)); It != TooLarge.end())
        return ("'" + sys::path::filename(Path) + "' " + It->second).str();
    return "";
  }

  void finish(frontend::ParseResult &Result, ParseOutput &Output) {
    UnitSummary &Summary = Output.Summary;
    Summary.UsesTemplate = any_of(Summary.Lookups, [&](const frontend::HeaderLookup &Lookup) {
      return Generated.contains(Lookup.Chosen);
    });
    for (const auto &[Path, Content] : Inputs)
      Summary.Inputs.push_back({Path, Content});
    for (const auto &[Query, Answer] : Searches)
      Summary.Searches.push_back({Query.first, Query.second, Answer});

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
  const workspace::CompileCommand &Command;
  bool IsBinding;
  /// The text of each generated header, by the path of its template.
  StringMap<std::string> Generated;
  frontend::FileLog Log;
  std::map<std::string, Digest> Inputs;
  std::map<std::pair<std::string, std::string>, Digest> Searches;
  /// The error's message, by path.
  StringMap<std::string> TooLarge;
};

} // namespace

void UnitSummary::addProblem(StringRef Path, StringRef Problem) {
  for (CoveredFile &File : Covered)
    if (File.Path == Path && !Problem.empty())
      File.Problem = Problem.str() + (File.Problem.empty() ? "" : "; ") + File.Problem;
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
                  Request.Targets.All, Request.Targets.Virtual,
                  static_cast<uint32_t>(Request.Targets.Suffix), Request.IsForNvcc.has_value(),
                  Request.IsForNvcc.value_or(false), Request.CompilerMacros,
                  Request.HasPerThreadStream, Command.ReadsTemplates);
}

const Digest &UnitStore::contentOf(StringRef Path) {
  auto [Entry, IsNew] = Contents.try_emplace(Path);
  if (!IsNew)
    return Entry->second;
  // In the language server the survey may be many edits old, so check the file's stamp.
  const workspace::File *Source = Project.Files.find(Path);
  if (Source && Source->Stamp.Changed && Source->Stamp == stampOf(Source->Path))
    return Entry->second = Source->Content;
  Expected<std::string> Text = Project.readSource(Path);
  return Entry->second = contentDigest(Text);
}

bool UnitStore::isLogUpToDate(const Digest &Key) {
  auto [It, IsNew] = CheckedLogs.try_emplace(Key, false);
  if (IsNew)
    if (std::optional<std::string> Stored = Project.Store.get(Key))
      It->second = Disk.holds(*Stored);
  return It->second;
}

bool UnitStore::isUpToDate(const UnitSummary &Cached, const workspace::CompileCommand &Command) {
  auto IsSame = [&](const InputFile &Input) { return contentOf(Input.Path) == Input.Content; };
  auto HasSameAnswer = [&](const TreeSearch &Search) {
    return searchTree(Project, Command, Search.Spelled, Search.From).digest() == Search.Answer;
  };
  return all_of(Cached.Inputs, IsSame) && all_of(Cached.Searches, HasSameAnswer) &&
         Disk.holds(Cached.Log) &&
         all_of(Cached.SharedLogs, [&](const Digest &Key) { return isLogUpToDate(Key); });
}

bool UnitStore::recall(Unit &Target) {
  std::optional<UnitSummary> Cached = Project.Store.getRecord<UnitSummary>(keyOf(Target.Command));
  if (!Cached || !isUpToDate(*Cached, Target.Command))
    return false;
  Target.Summary = std::move(*Cached);
  ++Project.Stats.UnitsCached;
  return true;
}

const workspace::ProjectCensus &UnitStore::census() const {
  std::call_once(HasCensus, [&] { Census.emplace(Project.Files, Project.Toolkit); });
  return *Census;
}

Expected<std::string> UnitStore::parse(const workspace::CompileCommand &Command, bool Waits,
                                       bool EndsProcess) const {
  frontend::ParseRequest Request = Command.Request;
  const workspace::File *Source = Request.Contents ? nullptr : Project.Files.find(Request.Path);
  bool IsBinding = Source && workspace::isBinding(Source->Kind);
  InputRecorder Inputs(Project, Command, IsBinding);
  Request.Overlay = std::bind_front(&InputRecorder::read, &Inputs);
  Request.FindHeader = std::bind_front(&InputRecorder::search, &Inputs);
  frontend::Environment Env{Project.Toolkit.Includes, Project.Request.ResourceDir,
                            SharesHeaders ? Project.Store.headerFolder() : "", Waits,
                            /*KeepsCompilerErrors=*/true};
  Env.EndsProcess = EndsProcess;
  if (SharesHeaders)
    Env.Census = &census().of(Request.Lang);
  const frontend::CudaNames &Names = Project.names(Request.Path);
  Expected<frontend::ParseResult> Result =
      IsBinding ? workspace::parseBinding(Source->Kind, Request, Names.table())
                : frontend::parse(Request, Env, Names);
  if (!Result)
    return Result.takeError();
  if (!Result->Module)
    return "";

  ParseOutput Output{summarize(*Result),       ir::serialize(*Result->Module), /*SharedLogs=*/{},
                     Result->UsedSharedHeader, Result->HeaderSeconds,          Result->ParseSeconds,
                     Result->LowerSeconds};
  Output.Summary.HasCuda = hasCuda(*Result->Module, Names.table(), Source);
  Output.Summary.Records = summarizeMembers(*Result->Module, Names.table());
  Output.Summary.Ir = digest(Output.Ir);
  Output.Summary.IrSize = Output.Ir.size();
  Output.Summary.SizeProblem = Inputs.sizeProblem(*Result);
  Output.Summary.addProblem(Request.Path, Output.Summary.SizeProblem);
  Inputs.finish(*Result, Output);
  if (EndsProcess)
    BuryPointer(std::move(Result->Module));
  return pack(Output);
}

void UnitStore::accept(Unit &Target, Expected<std::string> Bytes) {
  ++Project.Stats.UnitsParsed;
  if (!Bytes) {
    Target.Failure = "parsing " + toString(Bytes.takeError());
    return;
  }
  std::optional<ParseOutput> Result = unpack<ParseOutput>(*Bytes);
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
    Target.UncachedIr = std::move(Result->Ir);
  if (Project.Store.isPersistent()) {
    for (auto [Key, Log] : zip_equal(Target.Summary.SharedLogs, Result->SharedLogs))
      if (!CheckedLogs.lookup(Key) && WrittenLogs.insert(Key).second) {
        Project.Store.put(Key, Log);
        CheckedLogs.erase(Key);
      }
    Project.Store.put(keyOf(Target.Command), pack(Target.Summary));
  }
}

Expected<std::unique_ptr<ir::Module>> UnitStore::load(const Unit &Target) {
  if (!Target.UncachedIr.empty())
    return ir::deserialize(Target.UncachedIr);
  if (std::optional<std::string> Cached = Project.Store.get(Target.Summary.Ir))
    return ir::deserialize(*Cached);
  Expected<std::string> Bytes = parse(Target.Command);
  if (!Bytes)
    return Bytes.takeError();
  ParseOutput Reparsed = unpack<ParseOutput>(*Bytes).value_or(ParseOutput());
  Project.Store.put(Reparsed.Summary.Ir, Reparsed.Ir);
  return ir::deserialize(Reparsed.Ir);
}

} // namespace cudalint::driver
