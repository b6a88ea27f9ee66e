// `cuda-lint confirm [PATH...] [-- PROGRAM ARGS...]`

#include "Console.h"
#include "Output.h"
#include "confirm/fixtures/Harness.h"
#include "confirm/run/Program.h"
#include "report/Terminal.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace cudalint::command {
namespace {

constexpr unsigned FixtureSeconds = 60;

class Confirm final : public Subcommand {
public:
  StringRef name() const override { return "confirm"; }
  StringRef usage() const override { return "[PATH...] [OPTIONS] [-- PROGRAM ARGS...]"; }
  StringRef help() const override {
    return R"(Lints PATH, runs PROGRAM on this machine's GPU, and gives each finding a verdict:

  confirmed     the fault occurred at that call, and harm followed
  tolerated     the fault occurred, but this GPU and driver let it pass
  refuted       the call ran, and was seen to be free of the fault every time
  not-reached   the call did not run
  unobservable  the run cannot tell; the evidence says why

PROGRAM needs no change, but must be built with -g. For findings inside kernels it is first run
under compute-sanitizer too, which needs -lineinfo. With no PROGRAM, PATH holds fixtures: each
NAME.bad.cu and its NAME.good.cu are linted, built with nvcc and run.

Exit status: 0 if nothing was found or every fixture passed, 1 otherwise, 2 if the job could not
be done.

Examples:
  cuda-lint confirm src -- build/solver input.mtx
  cuda-lint confirm kernels
)";
  }

  std::vector<Option> options(Arguments &Parsed) override {
    std::vector<Option> All = {
        {"--timeout", "SECONDS", "stop a run after so long (default: none; 60 for a fixture)",
         counts(Seconds)},
        {"--log", "PATH", "keep the probe's log in this file; for fixtures, in this folder",
         stores(LogPath)},
        {"--no-sanitizer", "", "run the program only once, and never under compute-sanitizer",
         sets(UsesSanitizer, false)},
        {"--flag", "FLAG", "lint with this compiler flag, as --flag=-DUSE_GPU", appends(Flags)}};
    append_range(All, lintOptions(Parsed));
    return All;
  }

  Expected<ExitStatus> run(const Arguments &Parsed) override {
    if (Error Failure = checkOutput(Parsed))
      return Failure;
    return Parsed.Trailing.empty() ? runFixtures(Parsed) : runProgram(Parsed);
  }

private:
  static Expected<confirm::GpuHost> detectHost(bool NeedsNvcc) {
    return confirm::detectHost(sys::fs::getMainExecutable("cuda-lint", nullptr), NeedsNvcc);
  }

  Expected<ExitStatus> runProgram(const Arguments &Parsed) const {
    api::Table Table;
    Expected<confirm::GpuHost> Host = detectHost(/*NeedsNvcc=*/false);
    if (Error Missing =
            joinErrors(Host.takeError(), confirm::checkProgram(Parsed.Trailing.front(), Table)))
      return createStringError(join(split(toString(std::move(Missing)), '\n'), "; "));
    Expected<report::Report> Result = lint(Parsed, Flags);
    if (!Result)
      return Result.takeError();
    confirm::Command Program{.Words = Parsed.Trailing,
                             .PrintsToStandardError = !Parsed.printsText()};
    Expected<std::string> Summary =
        confirm::confirmFindings(*Result, Program, Table, *Host, {Seconds, LogPath, UsesSanitizer});
    if (!Summary)
      return Summary.takeError();
    ExitStatus Status = print(*Result, Parsed);
    (Parsed.printsText() ? outs() : errs()) << report::printable(*Summary) << '\n';
    return Status;
  }

  Expected<ExitStatus> runFixtures(const Arguments &Parsed) const {
    if (Parsed.Output != Format::Text && Parsed.Output != Format::Json)
      return createStringError("the results of fixtures are printed as text or json");
    if (!Parsed.OutputFile.empty() || Parsed.CountsFindings)
      return createStringError(
          "--output and --statistics are for a program of your own, not for fixtures");
    if (!Flags.empty())
      return createStringError("--flag is for a program of your own; fixtures take no flags");
    Expected<std::vector<confirm::Fixture>> Fixtures = confirm::findFixtures(
        Parsed.Operands.empty() ? std::vector<std::string>{"."} : Parsed.Operands);
    if (!Fixtures)
      return Fixtures.takeError();
    Expected<confirm::GpuHost> Host = detectHost(/*NeedsNvcc=*/true);
    if (!Host)
      return Host.takeError();
    Expected<std::vector<confirm::FixtureResult>> Results = runHarness(*Fixtures, *Host, Parsed);
    if (!Results)
      return Results.takeError();
    if (Parsed.Output == Format::Json)
      confirm::writeJson(outs(), *Results, *Host, Parsed.Request.Folder);
    else
      confirm::writeTable(outs(), *Results, *Host);
    return none_of(*Results, std::mem_fn(&confirm::FixtureResult::hasFailed)) ? NothingFound
                                                                              : FindingsMade;
  }

  Expected<std::vector<confirm::FixtureResult>> runHarness(ArrayRef<confirm::Fixture> Fixtures,
                                                           const confirm::GpuHost &Host,
                                                           const Arguments &Parsed) const {
    Console Observer(Parsed);
    auto LintFixture = [&](StringRef Path, ArrayRef<std::string> Checks) {
      Arguments Narrowed = Parsed;
      Narrowed.Operands = {Path.str()};
      append_range(Narrowed.Request.Checks, Checks);
      return lint(Narrowed);
    };
    return confirm::runHarness(Fixtures, api::Table(), Host,
                               {LintFixture, std::bind_front(&Console::progress, &Observer),
                                Parsed.Request.Jobs, Seconds ? Seconds : FixtureSeconds, LogPath,
                                UsesSanitizer});
  }

  unsigned Seconds = 0;
  std::string LogPath;
  bool UsesSanitizer = true;
  std::vector<std::string> Flags;
};

} // namespace

std::unique_ptr<Subcommand> makeConfirm() { return std::make_unique<Confirm>(); }

} // namespace cudalint::command
