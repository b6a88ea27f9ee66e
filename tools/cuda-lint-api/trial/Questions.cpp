// Asks the libraries what their manuals leave open. docs/contributing/api-trial.md has the answers.

#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_runtime.h>
#include <cusolverDn.h>
#include <cusparse.h>

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>
#include <thread>
#include <vector>

namespace {

const float Zero = 0, One = 1, Two = 2;

/// Asks in a process of its own, since the answer may be a crash or a broken context.
void ask(const std::string &Question, const std::function<std::string()> &Try) {
  fflush(stdout);
  if (fork() == 0) {
    int Out = dup(STDOUT_FILENO);
    if (!freopen("/dev/null", "w", stdout) || !freopen("/dev/null", "w", stderr))
      _exit(EXIT_FAILURE);
    alarm(30);
    std::string Answer = Try();
    if (cudaError_t Later = cudaDeviceSynchronize())
      Answer += std::string(", then ") + cudaGetErrorName(Later);
    dprintf(Out, "%s: %s\n", Question.c_str(), Answer.c_str());
    _exit(EXIT_SUCCESS);
  }
  int Status = 0;
  if (wait(&Status) < 0 || Status != 0)
    printf("%s: crashes\n", Question.c_str());
}

std::string status(int Value) { return "status " + std::to_string(Value); }

template <class T> T *onDevice(const std::vector<T> &Values) {
  T *Memory = nullptr;
  cudaMalloc(&Memory, Values.size() * sizeof(T));
  cudaMemcpy(Memory, Values.data(), Values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return Memory;
}

float *ones(size_t Count = 1 << 16) { return onDevice(std::vector<float>(Count, 1)); }

cublasHandle_t blas() {
  cublasHandle_t Handle = nullptr;
  cublasCreate(&Handle);
  return Handle;
}

/// The status, and how many of C's elements are not `Expected`.
std::string outcome(int Status, const float *C, size_t Count, float Expected) {
  std::vector<float> Got(Count);
  cudaMemcpy(Got.data(), C, Count * sizeof(float), cudaMemcpyDeviceToHost);
  size_t Wrong = 0;
  for (float Each : Got)
    Wrong += Each != Expected ? 1 : 0;
  return status(Status) + ", " + std::to_string(Wrong) + " of " + std::to_string(Count) + " wrong";
}

void askOfGemm() {
  auto Scale = [](int K, const float *Alpha, const float *Operands, int Ld) {
    float *C = ones();
    return outcome(cublasSgemm(blas(), CUBLAS_OP_T, CUBLAS_OP_N, 4, 4, K, Alpha, Operands, Ld,
                               Operands, Ld, &Two, C, 4),
                   C, 16, 2);
  };
  ask("gemm, k 0, null A and B", [&] { return Scale(0, &One, nullptr, 1); });
  ask("gemm, k 0, lda and ldb 0", [&] { return Scale(0, &One, ones(), 0); });
  ask("gemm, alpha 0, null A and B", [&] { return Scale(4, &Zero, nullptr, 4); });
  ask("gemm, alpha 0, lda and ldb too small", [&] { return Scale(4, &Zero, ones(), 3); });

  auto Batch = [](int InputStride, int OutputStride) {
    float *C = ones();
    return outcome(cublasSgemmStridedBatched(blas(), CUBLAS_OP_N, CUBLAS_OP_N, 4, 4, 4, &One,
                                             ones(), 4, InputStride, ones(), 4, InputStride, &One,
                                             C, 4, OutputStride, 64),
                   C, 16, OutputStride == 0 ? 1 + (4 * 64) : 1 + 4);
  };
  ask("batched gemm, strideA and strideB 0", [&] { return Batch(0, 16); });
  ask("batched gemm that adds to C, strideC 0", [&] { return Batch(16, 0); });

  for (int N : {16, 4096})
    ask("gemm, C over A, n " + std::to_string(N), [&] {
      size_t Count = static_cast<size_t>(N) * N;
      float *A = ones(Count);
      return outcome(cublasSgemm(blas(), CUBLAS_OP_N, CUBLAS_OP_N, N, N, N, &One, A, N, ones(Count),
                                 N, &Zero, A, N),
                     A, Count, static_cast<float>(N));
    });

  for (int Ld : {7, 6})
    ask("cublasLtMatmul, 7 rows, ld " + std::to_string(Ld), [&] {
      cublasLtHandle_t Handle = nullptr;
      cublasLtMatmulDesc_t Product = nullptr;
      cublasLtMatrixLayout_t A = nullptr, B = nullptr, C = nullptr;
      cublasLtCreate(&Handle);
      cublasLtMatmulDescCreate(&Product, CUBLAS_COMPUTE_32F, CUDA_R_32F);
      int Made = cublasLtMatrixLayoutCreate(&A, CUDA_R_32F, 7, 3, Ld);
      cublasLtMatrixLayoutCreate(&B, CUDA_R_32F, 3, 5, 3);
      cublasLtMatrixLayoutCreate(&C, CUDA_R_32F, 7, 5, 7);
      float *Result = ones();
      return "layout " + status(Made) + ", product " +
             status(cublasLtMatmul(Handle, Product, &One, ones(), A, ones(), B, &Zero, Result, C,
                                   Result, C, nullptr, nullptr, 0, nullptr));
    });
}

/// These take a leading dimension below the rows. Each is given packed matrices of 4 x 4.
void askOfLenientRoutines() {
  auto Diagonal = [](float Value) {
    std::vector<float> Matrix(16);
    for (int Index = 0; Index < 4; ++Index)
      Matrix[5 * Index] = Value;
    return Matrix;
  };
  auto Compare = [](int Status, const float *Result, const std::vector<float> &Expected) {
    std::vector<float> Got(Expected.size());
    cudaMemcpy(Got.data(), Result, Got.size() * sizeof(float), cudaMemcpyDeviceToHost);
    std::string Answer = status(Status) + (Got == Expected ? ", right:" : ", wrong:");
    for (float Each : Got)
      Answer += " " + std::to_string(Each).substr(0, 4);
    return Answer;
  };
  for (int Ld : {4, 3}) {
    ask("sytri with lda " + std::to_string(Ld), [&] {
      cusolverDnHandle_t Solver = nullptr;
      cusolverDnCreate(&Solver);
      float *A = onDevice(Diagonal(2));
      return Compare(cusolverDnSsytri(Solver, CUBLAS_FILL_MODE_LOWER, 4, A, Ld,
                                      onDevice<int>({1, 2, 3, 4}), ones(), 1 << 16,
                                      onDevice<int>({0})),
                     A, Diagonal(0.5));
    });
    ask("Xlarft with ldv and ldt " + std::to_string(Ld), [&] {
      cusolverDnHandle_t Solver = nullptr;
      cusolverDnCreate(&Solver);
      float *T = onDevice(Diagonal(0));
      std::vector<char> Work(1 << 16);
      return Compare(cusolverDnXlarft(Solver, nullptr, CUBLAS_DIRECT_FORWARD,
                                      CUBLAS_STOREV_COLUMNWISE, 4, 4, CUDA_R_32F,
                                      onDevice(Diagonal(1)), Ld, CUDA_R_32F, ones(), CUDA_R_32F, T,
                                      Ld, CUDA_R_32F, ones(), 1 << 16, Work.data(), Work.size()),
                     T, Diagonal(1));
    });
  }
}

void askOfSizeLimits() {
  constexpr int N = 40;
  ask("matinvBatched, n 40", [] {
    return status(cublasSmatinvBatched(blas(), N, onDevice<float *>({ones()}), N,
                                       onDevice<float *>({ones()}), N, onDevice<int>({0}), 1));
  });
  ask("gesvdjBatched, m and n 40", [] {
    cusolverDnHandle_t Handle = nullptr;
    gesvdjInfo_t Params = nullptr;
    cusolverDnCreate(&Handle);
    cusolverDnCreateGesvdjInfo(&Params);
    return status(cusolverDnSgesvdjBatched(Handle, CUSOLVER_EIG_MODE_VECTOR, N, N, ones(), N,
                                           ones(), ones(), N, ones(), N, ones(1 << 22), 1 << 22,
                                           onDevice<int>({0}), Params, 1));
  });
}

/// A 2 x 2 identity matrix and vectors of ones, on a handle in the given pointer mode.
struct Sparse {
  explicit Sparse(cusparsePointerMode_t Mode) {
    cusparseCreate(&Handle);
    cusparseSetPointerMode(Handle, Mode);
    cusparseCreateMatDescr(&General);
    cusparseCreateCsr(&A, 2, 2, 2, Indices, Indices, ones(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                      CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
    cusparseCreateSpVec(&Scattered, 2, 2, Indices, ones(), CUSPARSE_INDEX_32I,
                        CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
    cusparseCreateDnVec(&X, 2, ones(), CUDA_R_32F);
    cusparseCreateDnVec(&Y, 2, ones(), CUDA_R_32F);
  }

  int *Indices = onDevice<int>({0, 1, 2});
  cusparseHandle_t Handle = nullptr;
  cusparseMatDescr_t General = nullptr;
  cusparseSpMatDescr_t A = nullptr;
  cusparseSpVecDescr_t Scattered = nullptr;
  cusparseDnVecDescr_t X = nullptr, Y = nullptr;
};

void askOfSparsePointerMode() {
  constexpr cusparseOperation_t Plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
  const std::pair<std::string, int (*)(Sparse &, void *)> Calls[] = {
      {"SpMV's alpha",
       [](Sparse &S, void *Scalar) -> int {
         return cusparseSpMV(S.Handle, Plain, Scalar, S.A, S.X, Scalar, S.Y, CUDA_R_32F,
                             CUSPARSE_SPMV_ALG_DEFAULT, ones());
       }},
      {"SpMV_bufferSize's alpha",
       [](Sparse &S, void *Scalar) -> int {
         size_t Bytes = 0;
         return cusparseSpMV_bufferSize(S.Handle, Plain, Scalar, S.A, S.X, Scalar, S.Y, CUDA_R_32F,
                                        CUSPARSE_SPMV_ALG_DEFAULT, &Bytes);
       }},
      {"SpVV's result",
       [](Sparse &S, void *Scalar) -> int {
         return cusparseSpVV(S.Handle, Plain, S.Scattered, S.Y, Scalar, CUDA_R_32F, ones());
       }},
      {"nnz's total",
       [](Sparse &S, void *Scalar) -> int {
         return cusparseSnnz(S.Handle, CUSPARSE_DIRECTION_ROW, 2, 2, S.General, ones(), 2,
                             S.Indices, static_cast<int *>(Scalar));
       }},
      {"csrgeam2Nnz's total", [](Sparse &S, void *Scalar) -> int {
         return cusparseXcsrgeam2Nnz(S.Handle, 2, 2, S.General, 2, S.Indices, S.Indices, S.General,
                                     2, S.Indices, S.Indices, S.General, onDevice<int>({0, 0, 0}),
                                     static_cast<int *>(Scalar), ones());
       }}};
  for (const auto &Call : Calls) {
    ask("cuSPARSE, " + Call.first + " on the device in HOST mode", [&] {
      Sparse With(CUSPARSE_POINTER_MODE_HOST);
      return status(Call.second(With, ones()));
    });
    ask("cuSPARSE, " + Call.first + " on the host in DEVICE mode", [&] {
      Sparse With(CUSPARSE_POINTER_MODE_DEVICE);
      float Scalar = 1;
      return status(Call.second(With, &Scalar));
    });
  }
}

/// Whether `Call` returns only after the default stream's earlier work.
std::string waits(const std::function<int()> &Call) {
  Call(); // The first call may load code, which waits.
  cudaDeviceSynchronize();
  cudaEvent_t Earlier = nullptr;
  cudaEventCreate(&Earlier);
  cudaLaunchHostFunc(nullptr, [](void *) { usleep(200000); }, nullptr);
  cudaEventRecord(Earlier);
  int Status = Call();
  return status(Status) + (cudaEventQuery(Earlier) == cudaSuccess ? ", waits" : ", does not wait");
}

void askOfMemory() {
  using Allocator = cudaError_t (*)(void **);
  const std::pair<std::string, Allocator> Kinds[] = {
      {"device", [](void **P) { return cudaMalloc(P, 64); }},
      {"pinned", [](void **P) { return cudaMallocHost(P, 64); }},
      {"managed", [](void **P) { return cudaMallocManaged(P, 64); }}};
  for (const auto &Kind : Kinds)
    ask(Kind.first + " memory", [&] {
      void *P = nullptr, *Q = nullptr;
      Kind.second(&P);
      Kind.second(&Q);
      std::string Answer = "cudaMemset " + waits([&] { return cudaMemset(P, 0, 64); });
      Answer += "; cudaMemcpy DeviceToDevice " +
                waits([&] { return cudaMemcpy(P, Q, 64, cudaMemcpyDeviceToDevice); });
      return Answer + "; cudaFreeAsync " + status(cudaFreeAsync(P, nullptr));
    });
  for (size_t Height : {1, 2})
    ask("cudaMemcpy2D, pitch below width, height " + std::to_string(Height), [&] {
      return status(cudaMemcpy2D(ones(), 8, ones(), 8, 16, Height, cudaMemcpyDeviceToDevice));
    });
  ask("cudaMemset2D, pitch below width, height 1",
      [] { return status(cudaMemset2D(ones(), 8, 0, 16, 1)); });
}

void askOfThreadWithNoContext() {
  ask("driver calls on a thread with no context", [] {
    auto Memory = reinterpret_cast<CUdeviceptr>(ones()),
         Spare = reinterpret_cast<CUdeviceptr>(ones());
    CUmodule Module = nullptr, Other = nullptr;
    CUfunction Kernel = nullptr, Found = nullptr;
    CUstream Stream = nullptr, NewStream = nullptr;
    CUevent Event = nullptr, NewEvent = nullptr;
    void *Pinned = nullptr, *NewPinned = nullptr;
    const char *Ptx = ".version 7.0\n.target sm_75\n.address_size 64\n.visible .global .u32 g;\n"
                      ".visible .entry k() { ret; }";
    cuModuleLoadData(&Module, Ptx);
    cuModuleGetFunction(&Kernel, Module, "k");
    cuStreamCreate(&Stream, 0);
    cuEventCreate(&Event, 0);
    cuMemAllocHost(&Pinned, 64);
    std::string Answer;
#define TRY(Call, ...) Answer += "\n  " #Call "(" #__VA_ARGS__ "): " + status(Call(__VA_ARGS__))
    std::thread([&] {
      CUdeviceptr Address = 0;
      CUlinkState Link = nullptr;
      size_t Size = 0;
      int Number = 0;
      TRY(cuMemAlloc, &Address, 64);
      TRY(cuMemAllocHost, &NewPinned, 64);
      TRY(cuMemHostAlloc, &NewPinned, 64, 0);
      TRY(cuMemAllocManaged, &Address, 64, CU_MEM_ATTACH_GLOBAL);
      TRY(cuMemGetInfo, &Size, &Size);
      TRY(cuMemGetAddressRange, &Address, &Size, Memory);
      TRY(cuMemHostGetDevicePointer, &Address, Pinned, 0);
      TRY(cuMemcpyHtoD, Memory, &Number, 4);
      TRY(cuMemcpyDtoH, &Number, Memory, 4);
      TRY(cuMemcpyDtoD, Memory, Spare, 4);
      TRY(cuMemcpy, Memory, Spare, 4);
      TRY(cuMemsetD32, Memory, 0, 1);
      TRY(cuMemcpyHtoDAsync, Memory, Pinned, 4, Stream);
      TRY(cuMemsetD32Async, Memory, 0, 1, Stream);
      TRY(cuMemAllocAsync, &Address, 64, Stream);
      TRY(cuStreamCreate, &NewStream, 0);
      TRY(cuStreamSynchronize, Stream);
      TRY(cuStreamSynchronize, nullptr);
      TRY(cuEventCreate, &NewEvent, 0);
      TRY(cuEventRecord, Event, Stream);
      TRY(cuEventSynchronize, Event);
      TRY(cuCtxSynchronize, );
      TRY(cuLinkCreate, 0, nullptr, nullptr, &Link);
      TRY(cuModuleLoadData, &Other, Ptx);
      TRY(cuModuleGetFunction, &Found, Module, "k");
      TRY(cuModuleGetGlobal, &Address, &Size, Module, "g");
      TRY(cuFuncGetAttribute, &Number, CU_FUNC_ATTRIBUTE_NUM_REGS, Kernel);
      TRY(cuOccupancyMaxActiveBlocksPerMultiprocessor, &Number, Kernel, 32, 0);
      TRY(cuLaunchKernel, Kernel, 1, 1, 1, 1, 1, 1, 0, Stream, nullptr, nullptr);
      TRY(cuLaunchKernel, Kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr);
      TRY(cuMemFree, Spare);
      TRY(cuMemFreeHost, Pinned);
      TRY(cuModuleUnload, Module);
      TRY(cuStreamDestroy, Stream);
      TRY(cuEventDestroy, Event);
    }).join();
#undef TRY
    return Answer;
  });
}

} // namespace

int main() {
  if (access("/dev/nvidiactl", F_OK) != 0)
    return fputs("there is no GPU to ask\n", stderr), 2;
  askOfGemm();
  askOfLenientRoutines();
  askOfSizeLimits();
  askOfSparsePointerMode();
  askOfMemory();
  askOfThreadWithNoContext();
}
