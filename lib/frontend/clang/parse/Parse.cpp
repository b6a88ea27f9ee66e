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

/// Parses a file in several ways while it has errors, and keeps the way that leaves the fewest.
class Search {
public:
  Search(const Job &Work, Attempt First)
      : Work(Work), How{.MaxLayers = First.LayersUsed}, Best(std::move(First)) {}
  ParseResult run();

private:
  void consider(const Approach &Other);
  void tryOtherHeaders();

  const Job &Work;
  Approach How;
  Attempt Best;
};

void Search::consider(const Approach &Other) {
  Expected<Attempt> Tried = attemptParse(Work, Other);
  if (!Tried) {
    consumeError(Tried.takeError());
    return;
  }
  if (Tried->ErrorCount < Best.ErrorCount) {
    std::swap(Best, *Tried);
    How = Other;
  }
  // The choice depends on what the loser read, too.
  ParseResult &Kept = Best.Result;
  const ParseResult &Lost = Tried->Result;
  for (const std::string &File : Lost.UserFiles)
    if (!is_contained(Kept.UserFiles, File))
      Kept.UserFiles.push_back(File);
  Kept.LowerSeconds += Lost.LowerSeconds;
}

void Search::tryOtherHeaders() {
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
    Approach Other = How;
    Other.Choices[Spelled] = Index;
    consider(Other);
  }
}

ParseResult Search::run() {
  if (!Best.ForgottenHeaders.empty()) {
    Approach Other = How;
    Other.AddedHeaders = Best.ForgottenHeaders;
    Other.MaxLayers = SIZE_MAX;
    consider(Other);
  }
  tryOtherHeaders();
  if (Best.BlamesCudaArch) {
    Approach Other = How;
    Other.DefinesCudaArch = false;
    consider(Other);
  }
  std::vector<std::string> &System = Best.Result.SystemFiles;
  sort(System);
  System.erase(unique(System), System.end());
  return std::move(Best.Result);
}

} // namespace

Expected<ParseResult> parse(const ParseRequest &Request, const Environment &Env,
                            const CudaNames &Names) {
  Stopwatch Whole;
  FileLog Log, DriverLog, ShadowLog;
  Expected<Invocation> Options = makeInvocation(Request, Env, DriverLog, Log);
  if (!Options)
    return Options.takeError();
  RequestFiles Files(Request, *Options, Log);
  if (auto Text = Files.getBufferForFile(Request.Path); !Text)
    return createStringError("cannot read '" + Request.Path + "': " + Text.getError().message());

  NamedFiles Named = walkIncludes(Request, *Options, {}, Files);
  WrittenCalls Written(Named, Names);
  Stopwatch Sharing;
  std::optional<std::vector<Layer>> Layers =
      Env.SharedHeaderDir.empty()
          ? std::vector<Layer>()
          : obtainLayers(planLayers(Request, *Options, Named.System), *Options, Env.SharedHeaderDir,
                         Env.WaitsForHeaders, ShadowLog);
  if (!Layers)
    return ParseResult{.HeaderSeconds = Sharing.seconds()};
  double HeaderSeconds = Sharing.seconds();

  Job Work{Request, Env, Names, *Options, Named, Files, Written, *Layers, Log};
  Expected<Attempt> First = attemptParse(Work, {});
  if (!First)
    return First.takeError();
  ParseResult Result = Search(Work, std::move(*First)).run();
  Result.Log = std::move(Log);
  Result.StoredLogs = {DriverLog.store(), ShadowLog.store()};
  for (const Layer &Used : *Layers)
    Result.StoredLogs.push_back(Used.Log.str());
  Result.HeaderSeconds = HeaderSeconds;
  Result.ParseSeconds = Whole.seconds() - Result.HeaderSeconds - Result.LowerSeconds;
  return Result;
}

Expected<std::string> findResourceDir(const char *Argv0) {
  std::string Program =
      sys::fs::getMainExecutable(Argv0, reinterpret_cast<void *>(&findResourceDir));
  SmallString<256> Folder(sys::path::parent_path(sys::path::parent_path(Program)));
  sys::path::append(Folder, "lib", "cuda-lint");
  for (StringRef Needed : {"include/stddef.h", "dialect/__cuda_lint_nvcc.h"})
    if (!sys::fs::exists(Folder + "/" + Needed))
      return createStringError("the installation is incomplete: '" + Folder + "/" + Needed +
                               "' is missing");
  return Folder.str().str();
}

} // namespace cudalint::frontend
