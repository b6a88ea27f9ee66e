#include "Console.h"

#include "report/Report.h"
#include "report/Terminal.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace cudalint::command {

/// A run that ends within this time shows no progress.
constexpr std::chrono::milliseconds QuietTime(500);
constexpr StringLiteral ClearLine = "\r\033[K";

void printError(StringRef Message) {
  errs() << "cuda-lint: error: " + report::printable(Message) + "\n";
}

void printNote(const Twine &Message) {
  errs() << "cuda-lint: " + report::printable(Message.str()) + "\n";
}

Console::Console(const Arguments &Parsed)
    : Parsed(Parsed),
      IsTerminal(errs().is_displayed() && sys::Process::GetEnv("TERM").value_or("") != "dumb") {}

void Console::progress(StringRef Stage, size_t Done, size_t Total) {
  if (Done == Total)
    return clearProgress();
  if (!IsTerminal || std::chrono::steady_clock::now() - Start < QuietTime)
    return;
  std::string Line = formatv("{0} {1}/{2}", Stage, Done, Total);
  if (Line != Progress)
    errs() << ClearLine + Line;
  Progress = std::move(Line);
}

void Console::clearProgress() {
  if (!std::exchange(Progress, "").empty())
    errs() << ClearLine;
}

void Console::explain(StringRef Path, const Twine &Choice) {
  if (!Parsed.IsVerbose)
    return;
  clearProgress();
  std::string Subject =
      Path.empty() ? "cuda-lint" : report::relativePath(Path, Parsed.Request.Folder);
  errs() << report::printable((Subject + ": " + Choice).str()) + "\n";
}

void Console::warn(const Twine &Message) {
  if (!Warnings.insert(Message.str()).second)
    return;
  clearProgress();
  printNote("warning: " + Message);
}

void Console::compilerErrors(StringRef Text) {
  if (!Parsed.ShowsCompilerErrors)
    return;
  clearProgress();
  for (StringRef Line : split(Text.rtrim('\n'), '\n'))
    errs() << report::printable(Line) + "\n";
}

void Console::writeStats(const workspace::RunStats &Stats) {
  clearProgress();
  raw_ostream &Out = errs();
  auto WriteTime = [&](StringRef Name, double Seconds) {
    Out << formatv("  {0,-18}{1,9:f3} s\n", Name, Seconds);
  };
  Out << "time by the clock\n";
  for (const workspace::RunStats::Stage &Stage : Stats.Stages)
    WriteTime(Stage.Name, Stage.Seconds);
  Out << "processor time in workers\n";
  WriteTime("shared headers", Stats.HeaderSeconds);
  WriteTime("parser", Stats.ParseSeconds);
  WriteTime("lowering", Stats.LowerSeconds);
  WriteTime("analysis", Stats.AnalysisSeconds);
  Out << formatv("files: {0} in the project, {1} read\n", Stats.FilesInTree, Stats.FilesRead)
      << formatv("units: {0} parsed ({1} with shared headers), {2} from the cache\n",
                 Stats.UnitsParsed, Stats.UnitsWithSharedHeader, Stats.UnitsCached)
      << formatv("groups: {0} analysed, {1} from the cache; {2} steps\n", Stats.GroupsAnalysed,
                 Stats.GroupsCached, Stats.Steps)
      << formatv("largest worker: {0} MB\n", Stats.PeakWorkerBytes >> 20);
}

} // namespace cudalint::command
