// `cuda-lint database [PATH...]`

#include "Console.h"
#include "Subcommand.h"
#include "workspace/ClangCommands.h"

#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace cudalint::command {
namespace {

class Database final : public Subcommand {
public:
  StringRef name() const override { return "database"; }
  StringRef usage() const override { return "[PATH...] [OPTIONS] [-- COMPILER_FLAGS]"; }
  StringRef help() const override {
    return R"(Prints a compile_commands.json that clang-tidy can read, for a project that is built with nvcc or
has none. It holds the flags that cuda-lint would use, in Clang's spelling.

Example:
  mkdir .tidy && cuda-lint database -p build > .tidy/compile_commands.json
  run-clang-tidy -load PREFIX/lib/libcuda-lint-tidy.so -checks='cuda-*' -p .tidy
)";
  }

  std::vector<Option> options(Arguments &Parsed) override {
    return lintOptionsNamed(Parsed, {"-p", "--config", "--exclude", "--no-cache"});
  }

  Expected<ExitStatus> run(const Arguments &Parsed) override {
    Expected<workspace::LintRequest> Request = requestOf(Parsed, Parsed.Trailing);
    if (!Request)
      return Request.takeError();
    Console Observer(Parsed);
    Expected<std::vector<workspace::ClangCommand>> Commands =
        workspace::clangCommands(*Request, Observer);
    if (!Commands)
      return Commands.takeError();

    json::Array Entries;
    for (const auto &[File, Words] : *Commands) {
      if (!all_of(Words, [](StringRef Word) { return json::isUTF8(Word); }))
        return createStringError("the command for '" + File + "' is not UTF-8, as JSON must be");
      Entries.push_back(json::Object{
          {"directory", sys::path::parent_path(File)}, {"file", File}, {"arguments", Words}});
    }
    json::OStream(outs(), /*IndentSize=*/2).value(std::move(Entries));
    outs() << '\n';
    return NothingFound;
  }
};

} // namespace

std::unique_ptr<Subcommand> makeDatabase() { return std::make_unique<Database>(); }

} // namespace cudalint::command
