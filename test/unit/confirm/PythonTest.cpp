// Findings in Python, whose calls a library makes.

#include "confirm/inspect/Python.h"
#include "Replay.h"

using namespace cudalint;
using namespace cudalint::confirm;

namespace {

/// Line 5 launches a block of 2048 threads, and line 6 only allocates.
constexpr const char *Log = R"(start 1 1 0
    place 1 1 5 site/library.py,80, a.py,5,
    call 1 1 5 cuLaunchKernel 9 1 1 1 2048 1 1 0 0 0 0
    done 1 1 status=1,CUDA_ERROR_INVALID_VALUE
    place 1 1 6 a.py,6,
    call 1 1 6 cudaMalloc 0x10,8 256
    done 1 1
    exit 0 0 returned,1)";

report::Finding findingAtLine(uint32_t Line, llvm::StringRef Check) {
  return findingAt(Check, "cuLaunchKernel", "a.py", Line);
}

TEST(Python, JudgesTheDriverCallUnderItsLine) {
  EXPECT_BEGINS(verdictOn(Log, findingAtLine(5, "cuda-launch-config")),
                "confirmed: the grid is (1, 1, 1) and the block (2048, 1, 1)");
  EXPECT_BEGINS(verdictOn(Log, findingAtLine(6, "cuda-launch-config")),
                "unobservable: its line ran");
  EXPECT_BEGINS(verdictOn(Log, findingAtLine(7, "cuda-launch-config")), "not-reached");
}

/// The faulty twin's finding is at line 6.
Grade gradeOutput(llvm::StringRef Output) {
  TwinRun Faulty = replay("start 1 1 0\nplace 1 1 6 a.py,6,\ncall 1 1 6 cudaMalloc 0x10,8 256\n"
                          "done 1 1\nexit 0 0 returned,1",
                          {findingAtLine(6, "cuda-kernel-arguments")});
  applyTraceback(Output, Faulty.LintReport, Faulty.Outcome);
  return grade(Faulty, replay("start 1 1 0\nexit 0 0 returned,0", {}), "");
}

std::string raisedAt(int Line, bool IsInLibrary) {
  return llvm::formatv("Traceback (most recent call last):\n  File \"a.py\", line {0}, in main\n"
                       "    run()\n{1}TypeError: no\n",
                       Line, IsInLibrary ? "  File \"site/raw.pyx\", line 9, in call\n" : "");
}

TEST(Python, TakesAnExceptionFromTheCallForItsConsequence) {
  Grade Result = gradeOutput(raisedAt(6, /*IsInLibrary=*/true));
  EXPECT_EQ(Result.Finding->Verdict, "confirmed");
  EXPECT_BEGINS(Result.Finding->Evidence, "the call raised TypeError: no; by the twins");
}

TEST(Python, TakesNoOtherExceptionForAWrongResult) {
  EXPECT_EQ(gradeOutput("").Finding->Verdict, "confirmed");
  for (const std::string &Output :
       {raisedAt(7, /*IsInLibrary=*/true), raisedAt(6, /*IsInLibrary=*/false)}) {
    Grade Result = gradeOutput(Output);
    EXPECT_EQ(Result.Finding->Verdict, "unobservable");
    EXPECT_TRUE(llvm::StringRef(Result.Finding->Evidence).ends_with("it raised TypeError: no"));
  }
}

} // namespace
