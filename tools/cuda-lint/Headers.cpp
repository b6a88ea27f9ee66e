// `cuda-lint headers`. A script does the download, so that this program has no network code.

#include "Console.h"
#include "Subcommand.h"
#include "flags/Toolkit.h"
#include "frontend/clang/parse/Parse.h"
#include "support/Paths.h"

#include "llvm/Support/Program.h"

using namespace llvm;

namespace cudalint::command {
namespace {

class Headers final : public Subcommand {
public:
  StringRef name() const override { return "headers"; }
  StringRef usage() const override { return "[--force]"; }
  StringRef help() const override {
    return R"(Downloads NVIDIA's CUDA headers from conda-forge, unless this machine has a toolkit. It needs
Python and pip, and fetches 13 MB. The headers go to $XDG_DATA_HOME/cuda-lint/cuda, by default below
~/.local/share, where later runs find them. No other command uses the network.
)";
  }

  std::vector<Option> options(Arguments &) override {
    return {{"--force", "", "download them even if there is a toolkit", sets(IsForced)}};
  }

  Expected<ExitStatus> run(const Arguments &Parsed) override {
    if (!Parsed.Operands.empty() || !Parsed.Trailing.empty())
      return createStringError("headers takes no paths");
    Expected<std::string> ResourceDir = frontend::findResourceDir("cuda-lint");
    if (!ResourceDir)
      return ResourceDir.takeError();
    if (IsForced || errorToBool(flags::findToolkit(*ResourceDir).takeError()))
      if (Error Failure = download(*ResourceDir))
        return Failure;
    Expected<flags::CudaToolkit> Toolkit = flags::findToolkit(*ResourceDir);
    if (!Toolkit)
      return Toolkit.takeError();
    printNote("linting uses the headers in " + Toolkit->Includes.front() + " (" + Toolkit->Origin +
              ")");
    return NothingFound;
  }

private:
  static Error download(StringRef ResourceDir) {
    std::string Folder = flags::downloadedToolkitFolder();
    if (Folder.empty())
      return createStringError("there is no home folder to keep the headers in; set XDG_DATA_HOME");
    // The environment that a wheel was installed in need not be on PATH.
    std::string OwnFolder = absolutePath("../../bin", ResourceDir);
    ErrorOr<std::string> Python = sys::findProgramByName("python3", {OwnFolder});
    if (!Python)
      Python = sys::findProgramByName("python3");
    if (!Python)
      return createStringError("the download needs python3, which is not on PATH");
    std::string Script = joinPath(ResourceDir, "headers/fetch.py");
    if (sys::ExecuteAndWait(*Python, {*Python, Script, Folder}) != 0)
      return createStringError("the headers were not downloaded");
    return Error::success();
  }

  bool IsForced = false;
};

} // namespace

std::unique_ptr<Subcommand> makeHeaders() { return std::make_unique<Headers>(); }

} // namespace cudalint::command
