// cuda-lint-api: checks files in the API table's format, and verifies the table against the
// toolkit.

#include "Commands.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace cudalint;

namespace {

constexpr StringRef Usage =
    R"(usage: cuda-lint-api COMMAND [FILE...] [--cuda-path=DIR] [--include=HEADER]...

Each FILE is added to the built-in table.
  check     read the files, and report their errors
  verify    hold every entry, constant and data type against the toolkit's headers and each HEADER
  coverage  count how many of each library's calls have an entry
  trial     print a program that tries the table's leading dimensions on a GPU

The toolkit is DIR, else $CUDA_HOME, else /usr/local/cuda.
)";

enum ExitStatus : uint8_t { Agrees = 0, Disagrees = 1, CouldNotRun = 2 };

struct Options {
  StringRef Command;
  std::vector<StringRef> Files;
  std::vector<std::string> Includes;
  std::string Toolkit = sys::Process::GetEnv("CUDA_HOME").value_or("/usr/local/cuda");
};

Expected<Options> parseOptions(ArrayRef<const char *> Arguments) {
  Options Opts{.Command = Arguments.front()};
  if (!is_contained<StringRef>({"check", "verify", "coverage", "trial"}, Opts.Command))
    return createStringError("unknown command '" + Opts.Command + "'");
  for (StringRef Argument : Arguments.drop_front()) {
    if (Argument.consume_front("--cuda-path="))
      Opts.Toolkit = Argument;
    else if (Argument.consume_front("--include="))
      Opts.Includes.emplace_back(Argument);
    else if (Argument.starts_with("--"))
      return createStringError("unknown option '" + Argument + "'");
    else
      Opts.Files.push_back(Argument);
  }
  return Opts;
}

Expected<ExitStatus> run(ArrayRef<const char *> Arguments) {
  Expected<Options> Opts = parseOptions(Arguments);
  if (!Opts)
    return Opts.takeError();
  api::Table Table;
  for (StringRef Path : Opts->Files) {
    auto Buffer = MemoryBuffer::getFileOrSTDIN(Path, /*IsText=*/true);
    if (!Buffer)
      return createFileError(Path, Buffer.getError());
    if (Error Problem = Table.add((*Buffer)->getBuffer(), Path)) {
      errs() << toString(std::move(Problem)) << "\n";
      return Disagrees;
    }
  }
  if (Opts->Command == "check") {
    outs() << Table.entries().size() << " entries\n";
    return Agrees;
  }

  Expected<api::Headers> HeaderDecls = api::readHeaders(Opts->Toolkit, Opts->Includes, Table);
  if (!HeaderDecls)
    return HeaderDecls.takeError();
  if (Opts->Command == "verify")
    return api::verify(Table, *HeaderDecls, outs()) ? Agrees : Disagrees;
  if (Opts->Command == "coverage")
    api::printCoverage(Table, *HeaderDecls, outs());
  else if (Error Problem = api::printTrial(Table, *HeaderDecls, outs()))
    return Problem;
  return Agrees;
}

} // namespace

int main(int Count, char **Arguments) {
  if (Count < 2 || StringRef(Arguments[1]) == "--help") {
    (Count < 2 ? errs() : outs()) << Usage;
    return Count < 2 ? CouldNotRun : Agrees;
  }
  Expected<ExitStatus> Status = run(ArrayRef<const char *>(Arguments + 1, Arguments + Count));
  if (Status)
    return *Status;
  errs() << "cuda-lint-api: error: " << toString(Status.takeError()) << "\n";
  return CouldNotRun;
}
