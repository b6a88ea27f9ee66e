#include "Options.h"

#include "flags/CompileFlags.h"
#include "support/Suggest.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace cudalint::command {
namespace {

template <typename T> Action chooses(T &Target, std::vector<std::pair<StringRef, T>> Choices) {
  Action Result = [&Target, Choices](StringRef Value) -> Error {
    for (const auto &[Name, Choice] : Choices)
      if (Name == Value) {
        Target = Choice;
        return Error::success();
      }
    return createStringError("expects one of " + join(make_first_range(Choices), ", "));
  };
  append_range(Result.Choices, make_first_range(Choices));
  return Result;
}

Action setsArchitecture(unsigned &Target) {
  return [&Target](StringRef Value) -> Error {
    Target = flags::parseArchitecture(Value).value_or(0);
    return Target ? Error::success() : createStringError("expects a target such as sm_90");
  };
}

Action clears(std::string &Text) {
  return [&Text](StringRef) {
    Text.clear();
    return Error::success();
  };
}

/// The option that a word of the command line names.
struct OptionMatch {
  const Option *Spec = nullptr;
  StringRef Name;
  /// The value, if it is in the same word: `--format=json`, `-j4`.
  std::optional<StringRef> Value;
};

OptionMatch findOption(StringRef Word, ArrayRef<Option> Options) {
  for (const Option &Spec : Options)
    for (StringRef Name : split(Spec.Names, ", ")) {
      StringRef Rest = Word;
      if (!Rest.consume_front(Name))
        continue;
      if (Rest.empty())
        return {&Spec, Name};
      if (Rest.consume_front("=") || (!Name.starts_with("--") && !Spec.Value.empty()))
        return {&Spec, Name, Rest};
    }
  return {};
}

Error unknownOption(StringRef Word, ArrayRef<Option> Options) {
  if (Word.starts_with("-I") || Word.starts_with("-D") || Word.starts_with("-std"))
    return createStringError("unknown option '" + Word + "'; compiler flags go after '--'");
  SmallVector<StringRef> LongNames;
  for (const Option &Spec : Options)
    append_range(LongNames, split(Spec.Names, ", "));
  erase_if(LongNames, [](StringRef Name) { return !Name.starts_with("--"); });
  return createStringError("unknown option '" + Word + "'" +
                           suggestion(Word.split('=').first, LongNames, "; see --help"));
}

} // namespace

Action sets(bool &Switch, bool To) {
  return [&Switch, To](StringRef) {
    Switch = To;
    return Error::success();
  };
}

Action stores(std::string &Text) {
  return [&Text](StringRef Value) {
    Text = Value;
    return Error::success();
  };
}

Action needsText(std::string &Text) {
  return [&Text](StringRef Value) -> Error {
    Text = Value;
    return Text.empty() ? createStringError("expects a name") : Error::success();
  };
}

Action appends(std::vector<std::string> &List) {
  return [&List](StringRef Value) {
    List.push_back(Value.str());
    return Error::success();
  };
}

Action counts(unsigned &Number, unsigned Least) {
  return [&Number, Least](StringRef Value) -> Error {
    if (Value.getAsInteger(10, Number) || Number < Least)
      return createStringError("expects a whole number of at least " + Twine(Least));
    return Error::success();
  };
}

std::vector<Option> lintOptions(Arguments &Parsed) {
  workspace::LintRequest &Request = Parsed.Request;
  return {
      {"--checks", "GLOBS", "add checks to the defaults, or with -GLOB remove them",
       appends(Request.Checks)},
      {"--severity", "GLOB=LEVEL", "make these checks' findings 'error' or 'warning'",
       appends(Request.Severities)},
      {"--fail-on", "LEVEL", "exit with 1 for a warning (the default), an error, or never",
       chooses(Parsed.FailsOn, {{"warning", report::Severity::Warning},
                                {"error", report::Severity::Error},
                                {"never", std::nullopt}})},
      {"--format", "FORMAT", "text (the default), concise, json, sarif, github, gitlab or html",
       chooses(Parsed.Output, {{"text", Format::Text},
                               {"concise", Format::Concise},
                               {"json", Format::Json},
                               {"sarif", Format::Sarif},
                               {"github", Format::GitHub},
                               {"gitlab", Format::GitLab},
                               {"html", Format::Html}})},
      {"-o, --output", "FILE", "write the report to this file", needsText(Parsed.OutputFile)},
      {"--statistics", "", "count the findings of each check, and do not list them",
       sets(Parsed.CountsFindings)},
      {"--baseline", "FILE", "leave out the findings that this file lists",
       stores(Request.BaselineFile)},
      {"--no-baseline", "", "ignore the baseline that the settings name",
       sets(Request.UsesBaseline, false)},
      {"--report-unused-nolint", "", "warn of NOLINT(cuda-...) comments that suppress nothing",
       sets(Request.ReportsUnusedNolint)},
      {"--arch", "sm_NN", "hold launches to this GPU's limits",
       setsArchitecture(Request.Architecture)},
      {"--strict", "", "exit with 2 if a file was understood only in part, or no CUDA was checked",
       sets(Parsed.IsStrict)},
      {"--allow-no-cuda", "", "with --strict, pass a run that checked no CUDA, as a hook may make",
       sets(Parsed.AllowsNoCuda)},
      {"-p", "BUILD_DIR", "take flags from its compile_commands.json", stores(Request.BuildFolder)},
      {"--config", "FILE", "use these settings, not the nearest .cuda-lint.yaml",
       stores(Request.SettingsFile)},
      {"--exclude", "PATTERN", "leave out paths that match, as .gitignore would",
       appends(Request.Excludes)},
      {"--api", "FILE", "read descriptions of your own allocators and wrappers",
       appends(Request.ApiFiles)},
      {"-j, --jobs", "N", "work on N files at once (default: one a core)", counts(Request.Jobs, 0)},
      {"--no-cache", "", "start from nothing and keep nothing", clears(Request.CacheFolder)},
      {"--cache-size", "MB", "bound the cache's results (default: 1024)",
       counts(Request.CacheMegabytes)},
      {"--no-shared-headers", "", "parse every header anew for each file",
       sets(Request.SharesHeaders, false)},
      {"--max-file-size", "MB", "fail a larger file (default: 16)",
       counts(Request.PerFile.FileMegabytes)},
      {"--max-time", "SECONDS", "fail a file that takes more processor time (default: 120)",
       counts(Request.PerFile.Seconds)},
      {"--max-memory", "MB", "fail a file that needs more memory (default: 4096)",
       counts(Request.PerFile.MemoryMegabytes)},
      {"--no-workers", "", "do everything in one process, for a debugger or profiler",
       sets(Request.UsesWorkers, false)},
      {"--color", "WHEN", "auto (the default), always or never",
       chooses(Parsed.HasColour, {{"auto", std::nullopt}, {"always", true}, {"never", false}})},
      {"-v, --verbose", "", "show the toolkit, languages, flags and headers that were chosen",
       sets(Parsed.IsVerbose)},
      {"--compiler-errors", "", "show why files did not parse in full",
       sets(Parsed.ShowsCompilerErrors)},
      {"--stats", "", "show where the time went", sets(Parsed.ShowsStats)},
  };
}

Error parseArguments(ArrayRef<const char *> Words, ArrayRef<Option> Options, Arguments &Parsed) {
  while (!Words.empty()) {
    StringRef Word = Words.consume_front();
    if (Word == "--") {
      Parsed.Trailing.assign(Words.begin(), Words.end());
      break;
    }
    if (!Word.starts_with("-")) {
      Parsed.Operands.push_back(Word.str());
      continue;
    }
    auto [Spec, Name, Value] = findOption(Word, Options);
    if (!Spec)
      return unknownOption(Word, Options);
    if (Spec->Value.empty() && Value)
      return createStringError(Name + " takes no value");
    if (!Spec->Value.empty() && !Value) {
      if (Words.empty() || StringRef(Words.front()) == "--")
        return createStringError(Name + " lacks its value, " + Spec->Value);
      Value = Words.consume_front();
    }
    if (Error Failure = Spec->Apply(Value.value_or("")))
      return createStringError(Name + " " + toString(std::move(Failure)) + ", not '" +
                               Value.value_or("") + "'");
  }
  return Error::success();
}

void writeOptions(raw_ostream &Out, ArrayRef<Option> Options) {
  for (const Option &Spec : Options) {
    std::string Usage = Spec.Names.str();
    if (!Spec.Value.empty())
      Usage += (Spec.Names.contains("--") ? "=" : " ") + Spec.Value.str();
    Out << "  " << left_justify(Usage, 22) << ' ' << Spec.Help << '\n';
  }
}

} // namespace cudalint::command
