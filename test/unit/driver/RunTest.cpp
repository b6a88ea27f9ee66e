// The pipeline as a library.

#include "driver/Run.h"
#include "support/Paths.h"

#include "llvm/Support/FileSystem.h"

#include <fstream>
#include <gtest/gtest.h>

using namespace cudalint;
using namespace cudalint::driver;
using namespace cudalint::workspace;

namespace {

class Pipeline : public testing::Test {
protected:
  void SetUp() override {
    llvm::SmallString<128> TempFolder;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("cuda-lint-test", TempFolder));
    Request = {.Folder = realPath(TempFolder), .Paths = {"a.c"}};
    Request.ResourceDir = CUDA_LINT_RESOURCE_DIR;
    Request.CacheFolder = path("cache");
    Request.SharesHeaders = false;
    std::ofstream(path("a.c")) << "#include <cuda_runtime.h>\n#include \"a.h\"\n"
                                  "int clear(void *p) { RESULT cudaMemset(p, 0, 4); return 0; }\n";
    std::ofstream(path("a.h")) << "#define RESULT return\n";
  }

  void TearDown() override { EXPECT_FALSE(llvm::sys::fs::remove_directories(Request.Folder)); }

  std::string path(const char *Name) const { return joinPath(Request.Folder, Name); }

  report::Report lint() {
    RunObserver SilentObserver;
    return llvm::cantFail(run(Request, SilentObserver)).Report;
  }

  LintRequest Request;
};

} // namespace

TEST_F(Pipeline, UnsavedTextCountsWhileItIsGiven) {
  EXPECT_EQ(lint().Findings.size(), 0U);
  Request.Unsaved[path("a.h")] = "#define RESULT\n";
  EXPECT_EQ(lint().Findings.size(), 1U);
  Request.Unsaved.clear();
  EXPECT_EQ(lint().Findings.size(), 0U);
}

TEST_F(Pipeline, UnsavedTextNeedsNoFile) {
  Request.Paths = {"new.c"};
  Request.Unsaved[path("new.c")] =
      "#include <cuda_runtime.h>\nvoid f(void *p) { cudaMemset(p, 0, 4); }";
  report::Report Result = lint();
  ASSERT_EQ(Result.Findings.size(), 1U);
  EXPECT_EQ(Result.Findings.front().Where.File, path("new.c"));
}

TEST_F(Pipeline, ARunCanBeCancelled) {
  struct : RunObserver {
    bool isCancelled() override { return true; }
  } CancellingObserver;
  EXPECT_EQ(llvm::toString(run(Request, CancellingObserver).takeError()), "interrupted");
}
