#include "frontend/clang/parse/Parse.h"

#include "frontend/clang/parse/Attempt.h"
#include "frontend/clang/parse/RequestFiles.h"
#include "frontend/clang/parse/Stopwatch.h"
#include "frontend/clang/pch/Plan.h"
#include "frontend/clang/pch/Store.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudalint::frontend {
namespace {

/// How many other candidates for its headers a file with errors is tried with.
constexpr size_t MaxHeaderRetries = 3;

size_t seenCalls(const Attempt &Parsed) {
  size_t Count = 0;
  for (const ir::FileCoverage &File : Parsed.Result.Module->Coverage)
    Count += File.SeenCalls.size();
  return Count;
}

/// The result depends on the files that a losing attempt read, too.
void addLoser(ParseResult &Winner, const ParseResult &Loser) {
  for (const std::string &File : Loser.UserFiles)
    if (!is_contained(Winner.UserFiles, File))
      Winner.UserFiles.push_back(File);
  Winner.LowerSeconds += Loser.LowerSeconds;
}

/// Parses a file in several ways while it has errors, and keeps the way that leaves the fewest.
class StrategySearch {
public:
  StrategySearch(const ParseJob &Job, Attempt First)
      : Job(Job), Strategy{.MaxLayers = First.LayersUsed}, Best(std::move(First)) {}
  Attempt run();

private:
  void tryStrategy(const ParseStrategy &Alternative, size_t MinSeenCalls = 0);
  void tryOtherHeaders();
  void tryOldDeclarations();
  void tryNvrtcRules();

  const ParseJob &Job;
  ParseStrategy Strategy;
  Attempt Best;
};

void StrategySearch::tryStrategy(const ParseStrategy &Alternative, size_t MinSeenCalls) {
  Expected<Attempt> Retry = attemptParse(Job, Alternative);
  if (!Retry) {
    consumeError(Retry.takeError());
    return;
  }
  if (Retry->ErrorCount < Best.ErrorCount && seenCalls(*Retry) >= MinSeenCalls) {
    std::swap(Best, *Retry);
    Strategy = Alternative;
  }
  addLoser(Best.Result, Retry->Result);
}

void StrategySearch::tryOtherHeaders() {
  // Second candidates come before third ones.
  std::vector<std::pair<size_t, std::string>> Alternatives;
  for (size_t Index = 1; Index <= MaxHeaderRetries; ++Index)
    for (const HeaderLookup &Lookup : Best.Result.Lookups)
      if (std::pair Choice(Index, Lookup.Spelled);
          Index < Lookup.Candidates.size() && !is_contained(Alternatives, Choice))
        Alternatives.push_back(Choice);
  for (const auto &[Index, Spelled] : ArrayRef(Alternatives).take_front(MaxHeaderRetries)) {
    if (!Best.ErrorCount)
      return;
    ParseStrategy Alternative = Strategy;
    Alternative.Choices[Spelled] = Index;
    tryStrategy(Alternative);
  }
}

void StrategySearch::tryOldDeclarations() {
  if (Best.Old.Directives.empty())
    return;
  ParseStrategy Alternative = Strategy;
  // The toolkit's headers are now read before the file has chosen its default stream.
  std::string Stream = Best.Result.Module->HasPerThreadStream
                           ? "#define CUDA_API_PER_THREAD_DEFAULT_STREAM 1\n"
                           : "";
  Alternative.AddedHeaders = Stream + Best.Old.Directives + Strategy.AddedHeaders;
  // Only a C or C++ file can lack a member, and its first layer has nothing of the toolkit's.
  if (Best.Old.ChangesToolkitHeader)
    Alternative.MaxLayers = std::min<size_t>(Alternative.MaxLayers, 1);
  tryStrategy(Alternative);
}

void StrategySearch::tryNvrtcRules() {
  if (!Best.ClashingTypedefs.empty()) {
    ParseStrategy Alternative = Strategy;
    Alternative.OwnTypedefs = Best.ClashingTypedefs;
    Alternative.MaxLayers = 0;
    tryStrategy(Alternative);
  }
  // As `-default-device`, which a binding or an option that we cannot see may give.
  if (Best.ErrorCount) {
    ParseStrategy Alternative = Strategy;
    Alternative.DefaultsToDevice = true;
    tryStrategy(Alternative);
  }
}

Attempt StrategySearch::run() {
  if (!Best.ForgottenHeaders.empty()) {
    ParseStrategy Alternative = Strategy;
    Alternative.AddedHeaders = Best.ForgottenHeaders;
    Alternative.MaxLayers = SIZE_MAX;
    tryStrategy(Alternative);
  }
  tryOldDeclarations();
  tryOtherHeaders();
  if (!Best.RefusedSharedObjects.empty()) {
    ParseStrategy Alternative = Strategy;
    Alternative.SharedObjects = Best.RefusedSharedObjects;
    tryStrategy(Alternative);
  }
  if (Job.Request.Lang == Language::Nvrtc) {
    tryNvrtcRules();
  } else if (Best.ErrorCount && Best.HeaderTestsCompiler) {
    // A library in the tree may use nvcc's built-ins. Leaving out CUDA code is no cure, though.
    ParseStrategy Alternative = Strategy;
    Alternative.ShowsHeadersTheCompiler = false;
    tryStrategy(Alternative, seenCalls(Best));
  }
  if (Best.HasCudaArchError) {
    ParseStrategy Alternative = Strategy;
    Alternative.DefinesCudaArch = false;
    tryStrategy(Alternative);
  }
  std::vector<std::string> &System = Best.Result.SystemFiles;
  sort(System);
  System.erase(unique(System), System.end());
  return std::move(Best);
}

/// The best attempt with the request's own flags. It has no module if its shared headers are busy.
Expected<Attempt> parseAsAsked(const ParseRequest &Request, const Environment &Env,
                               const CudaNames &Names) {
  Stopwatch Total;
  FileLog Log, DriverLog, ShadowLog;
  Expected<Invocation> Options = makeInvocation(Request, Env, DriverLog, Log);
  if (!Options)
    return Options.takeError();
  RequestFiles Files(Request, *Options, Log);
  if (auto Text = Files.getBufferForFile(Request.Path); !Text)
    return createStringError("cannot read '" + Request.Path + "': " + Text.getError().message());

  IncludedFiles Included = walkIncludes(Request, *Options, {}, Files);
  WrittenCalls Written(Included, Names);
  Stopwatch HeaderTime;
  std::optional<std::vector<Layer>> Layers =
      Env.SharedHeaderDir.empty()
          ? std::vector<Layer>()
          : obtainLayers(LayerPlanner(Included, Env), *Options, Env.SharedHeaderDir,
                         Env.WaitsForHeaders, ShadowLog);
  if (!Layers)
    return Attempt{.Result = {.HeaderSeconds = HeaderTime.seconds()}};
  double HeaderSeconds = HeaderTime.seconds();

  ParseJob Job{Request, Env, Names, *Options, Included, Files, Written, *Layers, Log};
  Expected<Attempt> First = attemptParse(Job, {});
  if (!First)
    return First.takeError();
  Attempt Best = StrategySearch(Job, std::move(*First)).run();
  ParseResult &Result = Best.Result;
  Result.Log = std::move(Log);
  Result.StoredLogs = {DriverLog.store(), ShadowLog.store()};
  for (const Layer &Used : *Layers)
    Result.StoredLogs.push_back(Used.Log.str());
  Result.HeaderSeconds = HeaderSeconds;
  Result.ParseSeconds = Total.seconds() - Result.HeaderSeconds - Result.LowerSeconds;
  return Best;
}

/// NVRTC's options are all in the program, so there the standard is never a guess.
bool leavesStandardOpen(const ParseRequest &Request) {
  return Request.Lang != Language::Nvrtc &&
         none_of(Request.Flags, [](StringRef Flag) { return Flag.starts_with("-std="); });
}

} // namespace

Expected<ParseResult> parse(const ParseRequest &Request, const Environment &Env,
                            const CudaNames &Names) {
  Expected<Attempt> Best = parseAsAsked(Request, Env, Names);
  if (!Best)
    return Best.takeError();
  if (!Best->MayNeedCxx20 || !leavesStandardOpen(Request))
    return std::move(Best->Result);

  // This is no strategy like the others, since another standard needs other shared headers.
  ParseRequest Newer = Request;
  Newer.Flags.emplace_back("-std=gnu++20");
  Expected<Attempt> Retry = parseAsAsked(Newer, Env, Names);
  if (!Retry)
    return Retry.takeError();
  if (!Retry->Result.Module)
    return std::move(Retry->Result);
  if (Retry->ErrorCount < Best->ErrorCount)
    std::swap(*Best, *Retry);
  ParseResult &Winner = Best->Result;
  addLoser(Winner, Retry->Result);
  Winner.Log.add(Retry->Result.Log);
  append_range(Winner.StoredLogs, Retry->Result.StoredLogs);
  Winner.HeaderSeconds += Retry->Result.HeaderSeconds;
  Winner.ParseSeconds += Retry->Result.ParseSeconds;
  return std::move(Winner);
}

Expected<std::string> findResourceDir(const char *Argv0) {
  std::string Executable =
      sys::fs::getMainExecutable(Argv0, reinterpret_cast<void *>(&findResourceDir));
  SmallString<256> Folder(sys::path::parent_path(sys::path::parent_path(Executable)));
  sys::path::append(Folder, "lib", "cuda-lint");
  for (StringRef Required : {"include/stddef.h", "dialect/__cuda_lint_nvcc.h"})
    if (!sys::fs::exists(Folder + "/" + Required))
      return createStringError("the installation is incomplete: '" + Folder + "/" + Required +
                               "' is missing");
  return Folder.str().str();
}

} // namespace cudalint::frontend
