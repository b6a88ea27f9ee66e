// The cuda-lint command: picks a subcommand, reads its options and runs it.

#include "Console.h"
#include "Subcommand.h"
#include "support/Cache.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <malloc.h>

using namespace llvm;
using namespace cudalint;
using namespace cudalint::command;

static void writeHelp(const Subcommands &All, const Subcommand &Command, ArrayRef<Option> Options) {
  StringRef Lead = "usage: ";
  for (const std::unique_ptr<Subcommand> &Entry : All)
    if (Entry.get() == &Command || Command.name().empty())
      outs() << std::exchange(Lead, "       ") << "cuda-lint " << Entry->name()
             << (Entry->name().empty() ? "" : " ") << Entry->usage() << '\n';
  outs() << '\n' << Command.help() << "\nOptions:\n";
  writeOptions(outs(), Options);
}

static Expected<ExitStatus> dispatch(ArrayRef<const char *> Words) {
  Subcommands All = allSubcommands();
  Subcommand &Command = chooseSubcommand(All, Words.empty() ? "" : Words.front());
  Words = Words.drop_front(!Command.name().empty());

  Arguments Parsed;
  Parsed.Request.CacheFolder = defaultCacheFolder();
  std::vector<Option> Options = allOptions(Command, Parsed);
  if (Error Failure = parseArguments(Words, Options, Parsed))
    return Failure;

  if (Parsed.WantsHelp) {
    writeHelp(All, Command, Options);
    return NothingFound;
  }
  if (Parsed.WantsVersion) {
    outs() << "cuda-lint " CUDA_LINT_VERSION " (Clang " LLVM_VERSION_STRING ")\n";
    return NothingFound;
  }
  SmallString<256> Folder;
  if (std::error_code Failure = sys::fs::real_path(".", Folder))
    return createStringError("cannot find the working folder: " + Failure.message());
  Parsed.Request.Folder = Folder.str();
  return Command.run(Parsed);
}

static Error flushOutput() {
  outs().flush();
  std::error_code Failure = outs().error();
  outs().clear_error();
  return Failure ? createStringError("cannot write the output: " + Failure.message())
                 : Error::success();
}

static void tuneAllocator() {
#ifdef __GLIBC__
  // By default a thread's heap grows one page at a time, with a system call for each.
  ::mallopt(M_TOP_PAD, 64 << 20);
  // Setting M_TOP_PAD stops glibc from raising this threshold by itself.
  ::mallopt(M_MMAP_THRESHOLD, 4 << 20);
  // Disable fast bins: consolidating them again and again costs more than they save.
  ::mallopt(M_MXFAST, 0);
#endif
}

int main(int Count, const char **Words) {
  // A caller may have left SIGCHLD ignored, which would hide the workers' exit statuses. SIGXFSZ
  // would end the run when the cache hits a limit on file size.
  std::signal(SIGCHLD, SIG_DFL);
  std::signal(SIGXFSZ, SIG_IGN);

  tuneAllocator();

  ExitStatus Status = JobNotDone;
  Error Failure = dispatch(ArrayRef(Words, Count).drop_front()).moveInto(Status);
  if (!Failure)
    Failure = flushOutput();
  if (!Failure)
    return Status;
  printError(toString(std::move(Failure)));
  return JobNotDone;
}
