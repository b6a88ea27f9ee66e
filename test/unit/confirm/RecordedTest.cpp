// Verdicts by logs that the fixtures left on a real GPU. The lines are those of the recording.

#include "Replay.h"

#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace cudalint;
using namespace cudalint::confirm;

namespace {

std::string recorded(const Twine &Name) {
  auto Log = MemoryBuffer::getFile(RECORDED_LOGS "/" + Name + ".log");
  EXPECT_TRUE(Log) << Name.str();
  return Log ? (*Log)->getBuffer().str() : "";
}

struct Case {
  const char *Check, *Log, *Api, *File;
  uint32_t Line;
  /// How the verdict and its evidence begin.
  const char *Expected;

  report::Finding finding() const { return findingAt(Check, Api, File, Line); }
};

void PrintTo(const Case &TestCase, std::ostream *Out) {
  *Out << TestCase.Log << ' ' << TestCase.Check;
}

constexpr Case Cases[] = {
    {"cuda-argument-value", "odd-count-of-normals.bad", "curandGenerateNormal",
     "odd-count-of-normals.bad.cpp", 20, "confirmed: 'n' is 147"},
    {"cuda-argument-value", "memset-with-float-value.bad", "cudaMemset",
     "memset-with-float-value.bad.cu", 25,
     "tolerated: 'value' is -10000, but only its lowest byte"},
    {"cuda-buffer-size", "byte-count-kept-in-int.bad", "cudaMemset",
     "byte-count-kept-in-int.bad.cpp", 23,
     "confirmed: 'devPtr' needs 18446744071562067968 bytes, has 2147483648; then cudaMemcpy"},
    {"cuda-buffer-size", "cufft-batch-length.bad", "cufftExecR2C", "cufft-batch-length.bad.cpp", 28,
     "tolerated: 'idata' needs 4096 bytes, has 1024; returned success"},
    {"cuda-buffer-size", "lwork-as-bytes.bad", "cusolverDnDsyevd", "lwork-as-bytes.bad.cu", 26,
     "confirmed: 'work' needs 34858520 bytes, has 4357315"},
    {"cuda-check-macro", "check-macro-evaluates-twice.bad", "cudaGetLastError",
     "check-macro-evaluates-twice.bad.cu", 18,
     "confirmed: one use of the macro made the call twice"},
    {"cuda-check-macro", "call-inside-assert.bad", "cudaMemcpy", "call-inside-assert.bad.c", 20,
     "unobservable: no call of cudaMemcpy"},
    {"cuda-element-type", "legacy-doubles-into-floats.bad", "cublasSetVector",
     "legacy-doubles-into-floats.bad.c", 15, "confirmed: 'y' needs 1600000 bytes, has 800000"},
    {"cuda-kernel-arguments", "buffer-tail-padding.bad", "cuLaunchKernel",
     "buffer-tail-padding.bad/main.cpp", 36,
     "confirmed: the buffer has 24 bytes, but the kernel reads 20"},
    {"cuda-kernel-arguments", "device-pointer-in-argument-array.bad", "cudaLaunchKernel",
     "device-pointer-in-argument-array.bad.cu", 24, "confirmed: argument 1 of the kernel's 2"},
    {"cuda-kernel-arguments", "int-for-size-t.bad", "cudaLaunchKernel", "int-for-size-t.bad.cu", 20,
     "unobservable: the probe sees the 24 bytes"},
    {"cuda-kernel-arguments", "cupy-argument-left-out.bad", "cuLaunchKernel",
     "cupy-argument-left-out.bad.py", 23, "confirmed: argument 5 of the kernel's 5"},
    {"cuda-kernel-lookup", "lookup-of-host-device-function.bad", "cuModuleGetFunction",
     "lookup-of-host-device-function.bad/main.cpp", 22,
     "confirmed: the module has no kernel 'doubled'"},
    {"cuda-launch-config", "grid-y-beyond-limit.bad", "cudaLaunchKernel",
     "grid-y-beyond-limit.bad.cu", 24, "confirmed: the grid is (1, 131072, 1)"},
    {"cuda-leading-dimension", "batched-ldb-too-large.bad", "cublasSgemmStridedBatched",
     "batched-ldb-too-large.bad.cpp", 24, "tolerated: 'B' needs 44560 bytes, has 25600"},
    {"cuda-leading-dimension", "gemv-lda-follows-trans.bad", "cublasDgemv",
     "gemv-lda-follows-trans.bad.cpp", 19, "confirmed: 'lda' is 20, but 'A' needs at least 301"},
    {"cuda-leading-dimension", "row-vector-ld.bad", "cublasSetMatrix", "row-vector-ld.bad.c", 21,
     "confirmed: 'B' needs 4190212 bytes, has 4096; returned CUBLAS_STATUS_MAPPING_ERROR"},
    {"cuda-leak", "throw-skips-workspace-release.bad", "cudaMalloc",
     "throw-skips-workspace-release.bad.cu", 18,
     "confirmed: 16 of the 33 that it made were never released"},
    {"cuda-memcpy-direction", "readback-operands-swapped.bad", "cudaMemcpy",
     "readback-operands-swapped.bad.cu", 27, "confirmed: 'dst' is device memory"},
    {"cuda-memory-space", "host-vector-operand.bad", "cublasDdgmm", "host-vector-operand.bad.cpp",
     16, "confirmed: 'x' is pageable host memory"},
    {"cuda-memory-space", "symbol-passed-by-address.bad", "cudaMemcpyToSymbol",
     "symbol-passed-by-address.bad.cu", 20, "confirmed: 'symbol' is"},
    {"cuda-mismatched-free", "host-snapshot-freed-as-device.bad", "cudaFree",
     "host-snapshot-freed-as-device.bad.cpp", 27, "confirmed: 'devPtr' is pageable host memory"},
    {"cuda-mismatched-free", "pinned-member-deleted.bad", "", "pinned-member-deleted.bad/wells.cpp",
     6, "confirmed: the host released pinned memory"},
    {"cuda-missing-context", "no-cuinit.bad", "cuDeviceGetCount", "no-cuinit.bad.c", 10,
     "confirmed: the driver was not initialised"},
    {"cuda-missing-context", "global-buffer-from-second-thread.bad", "cuMemcpyHtoD",
     "global-buffer-from-second-thread.bad.cpp", 19,
     "confirmed: the thread had no current context"},
    {"cuda-missing-extern-c", "mangled-kernel.bad", "cuModuleGetFunction",
     "mangled-kernel.bad/main.cpp", 22, "confirmed: the module has '_Z5twiceiPKfPf', not 'twice'"},
    {"cuda-param-alignment", "float4-after-scratch.bad", "cudaLaunchKernel",
     "float4-after-scratch.bad.cu", 22,
     "confirmed: the kernel's parameter 1 is 588 bytes into its allocation"},
    {"cuda-param-alignment", "offset-aligned-to-array-size.bad", "cuParamSetv",
     "offset-aligned-to-array-size.bad/main.cpp", 37, "confirmed: 8 bytes are set at offset 256"},
    {"cuda-param-alignment", "offset-aligned-to-array-size.bad", "cuLaunchGrid",
     "offset-aligned-to-array-size.bad/main.cpp", 43, "confirmed: 8 bytes are set at offset 256"},
    {"cuda-pointer-mode", "dot-result-on-device.bad", "cublasSdot", "dot-result-on-device.bad.c",
     24, "tolerated: 'result' is device memory"},
    {"cuda-pointer-mode", "isamax-member.bad", "cublasIsamax", "isamax-member.bad.cu", 30,
     "confirmed: 'result' is device memory, but the pointer mode is HOST; crashed"},
    {"cuda-pointer-mode", "not-restored.bad", "cublasSaxpy", "not-restored.bad.cu", 18,
     "confirmed: 'alpha' is pageable host memory, but the pointer mode is DEVICE; then"},
    {"cuda-process-lifetime", "child-inherits-context.bad", "cudaMalloc",
     "child-inherits-context.bad.cpp", 18, "confirmed: it ran in a fork"},
    {"cuda-status-type", "cublas-as-cudaerror.bad", "cublasSetSmCountTarget",
     "cublas-as-cudaerror.bad.c", 13, "confirmed: status 7 was taken for another library's"},
    {"cuda-unchecked-launch", "only-the-sync-is-checked.bad", "cudaLaunchKernel",
     "only-the-sync-is-checked.bad.cu", 19, "confirmed: a failure went unreported"},
    {"cuda-uninitialized-handle", "handle-by-value.bad", "cublasDasum", "handle-by-value.bad.cu",
     29, "confirmed: 'handle' is null"},
    {"cuda-use-after-free", "freed-inside-sweep-loop.bad", "cudaLaunchKernel",
     "freed-inside-sweep-loop.bad.cu", 27,
     "confirmed: the kernel's parameter 1 is device memory, which cudaFree"},
    {"cuda-use-after-free", "reset-before-member-destructor.bad", "cudaFree",
     "reset-before-member-destructor.bad.cpp", 20,
     "confirmed: 'devPtr' is device memory, which cudaDeviceReset"},

    // The same findings on the fixed twins.
    {"cuda-param-alignment", "offset-aligned-to-array-size.good", "cuLaunchGrid",
     "offset-aligned-to-array-size.good/main.cpp", 43, "refuted"},
    {"cuda-leading-dimension", "gemv-lda-follows-trans.good", "cublasDgemv",
     "gemv-lda-follows-trans.good.cpp", 19, "refuted: ran once: 'lda' is 301"},
    {"cuda-leading-dimension", "batched-ldb-too-large.good", "cublasSgemmStridedBatched",
     "batched-ldb-too-large.good.cpp", 24, "refuted"},
    {"cuda-pointer-mode", "dot-result-on-device.good", "cublasSdot", "dot-result-on-device.good.c",
     24, "refuted"},
    {"cuda-missing-extern-c", "mangled-kernel.good", "cuModuleGetFunction",
     "mangled-kernel.good/main.cpp", 22, "refuted: ran once: 'twice' was found"},
    {"cuda-memcpy-direction", "readback-operands-swapped.good", "cudaMemcpy",
     "readback-operands-swapped.good.cu", 27, "refuted"},
    {"cuda-leak", "throw-skips-workspace-release.good", "cudaMalloc",
     "throw-skips-workspace-release.good.cu", 18, "refuted: ran 33 times"},
    {"cuda-launch-config", "grid-y-beyond-limit.good", "cudaLaunchKernel",
     "grid-y-beyond-limit.good.cu", 24, "refuted"},

    // A call that fails does not confirm a fault of another kind.
    {"cuda-pointer-mode", "gemv-lda-follows-trans.bad", "cublasDgemv",
     "gemv-lda-follows-trans.bad.cpp", 19, "refuted"},
    {"cuda-memory-space", "gemv-lda-follows-trans.bad", "cublasDgemv",
     "gemv-lda-follows-trans.bad.cpp", 19, "refuted"},
    {"cuda-buffer-size", "isamax-member.bad", "cublasIsamax", "isamax-member.bad.cu", 30,
     "refuted"},
    {"cuda-missing-extern-c", "lookup-of-host-device-function.bad", "cuModuleGetFunction",
     "lookup-of-host-device-function.bad/main.cpp", 22, "unobservable: the lookup failed"},
};

class Recorded : public testing::TestWithParam<Case> {};
INSTANTIATE_TEST_SUITE_P(, Recorded, testing::ValuesIn(Cases));

TEST_P(Recorded, HasItsVerdict) {
  EXPECT_BEGINS(verdictOn(recorded(GetParam().Log), GetParam().finding()), GetParam().Expected);
}

TEST_P(Recorded, ConfirmsNothingAtAnotherLineOrInAnotherFile) {
  Case Elsewhere = GetParam(), Other = GetParam();
  Elsewhere.Line += 100;
  Other.File = "other.cu";
  for (const Evaluation &Eval :
       replay(recorded(GetParam().Log), {Elsewhere.finding(), Other.finding()}).Outcome.Evaluations)
    EXPECT_GE(Eval.Result, Verdict::Unobservable) << Eval.Evidence;
}

Grade gradeRecorded(StringRef Faulty, StringRef Fixed, report::Finding Finding) {
  return grade(replay(recorded(Faulty), {std::move(Finding)}), replay(recorded(Fixed), {}), "");
}

TEST(Twins, ConfirmAFaultWhoseOnlyHarmIsAWrongResult) {
  Grade Result = gradeRecorded("batched-ldb-too-large.bad", "batched-ldb-too-large.good",
                               findingAt("cuda-leading-dimension", "cublasSgemmStridedBatched",
                                         "batched-ldb-too-large.bad.cpp", 24));
  EXPECT_EQ(Result.Problems, std::vector<std::string>());
  EXPECT_EQ(Result.Finding->Verdict, "confirmed");
  EXPECT_TRUE(Result.RestsOnTwins);
}

TEST(Twins, ConfirmNothingIfBothFail) {
  Grade Result = gradeRecorded("batched-ldb-too-large.bad", "batched-ldb-too-large.bad",
                               findingAt("cuda-leading-dimension", "cublasSgemmStridedBatched",
                                         "batched-ldb-too-large.bad.cpp", 24));
  EXPECT_EQ(Result.Finding->Verdict, "tolerated");
  EXPECT_EQ(Result.Problems.size(), 2U);
}

TEST(Twins, DoNotConfirmAHiddenFaultByAnotherFailure) {
  Grade Result = gradeRecorded(
      "gemv-lda-follows-trans.bad", "gemv-lda-follows-trans.good",
      findingAt("cuda-element-type", "cublasDgemv", "gemv-lda-follows-trans.bad.cpp", 19));
  EXPECT_EQ(Result.Finding->Verdict, "unobservable");
  EXPECT_FALSE(Result.Problems.empty());
}

} // namespace
