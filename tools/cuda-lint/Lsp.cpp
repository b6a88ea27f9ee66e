// `cuda-lint lsp`

#include "Subcommand.h"
#include "lsp/Server.h"

using namespace llvm;

namespace cudalint::command {
namespace {

/// The other options of a run shape a printed report, or change files.
constexpr StringRef SharedOptions[] = {"--checks",
                                       "--severity",
                                       "--arch",
                                       "-p",
                                       "--config",
                                       "--exclude",
                                       "--api",
                                       "--baseline",
                                       "--no-baseline",
                                       "--report-unused-nolint",
                                       "-j",
                                       "--cache-size",
                                       "--max-time",
                                       "--max-file-size",
                                       "--max-memory"};

class Lsp final : public Subcommand {
public:
  StringRef name() const override { return "lsp"; }
  StringRef usage() const override { return "[OPTIONS] [-- COMPILER_FLAGS]"; }
  StringRef help() const override {
    return R"(Serves an editor on standard input and output, by the Language Server Protocol: findings in
unsaved text, their notes, and quick fixes. Relative paths start from the editor's workspace.

Examples, as the editor's command for this server:
  cuda-lint lsp
  cuda-lint lsp -p build --checks=-cuda-leak -- -DUSE_GPU
)";
  }

  std::vector<Option> options(Arguments &Parsed) override {
    std::vector<Option> Options = lintOptionsNamed(Parsed, SharedOptions);
    Options.push_back({"--stdio", "", "does nothing; some editors always pass it",
                       [](StringRef) { return Error::success(); }});
    return Options;
  }

  Expected<ExitStatus> run(const Arguments &Parsed) override {
    if (!Parsed.Operands.empty())
      return createStringError("lsp takes no paths: the editor names the files");
    Expected<workspace::LintRequest> Request = requestOf(Parsed, Parsed.Trailing);
    if (!Request)
      return Request.takeError();
    // The protocol asks for 0 after an orderly end, and for 1 after any other.
    return lsp::serve(*Request) ? NothingFound : FindingsMade;
  }
};

} // namespace

std::unique_ptr<Subcommand> makeLsp() { return std::make_unique<Lsp>(); }

} // namespace cudalint::command
