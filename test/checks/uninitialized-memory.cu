// Device memory that is read before anything has written it.
// RUN: %verify %s --checks='-*,cuda-uninitialized-memory'

#include "Inputs/support.h"

#include <cublas_v2.h>
#include <cufft.h>
#include <cusparse.h>
#include <vector>

#define INDEX int i = blockIdx.x * blockDim.x + threadIdx.x
#define GRID(n) ((n) + 127) / 128, 128

__global__ void twice(float *out, const float *in, int n) {
  INDEX;
  if (i < n)
    out[i] = 2 * in[i];
}
__global__ void addTo(float *sum, const float *in, int n) {
  for (INDEX; i < n; i += gridDim.x * blockDim.x)
    sum[i] += in[i];
}
__global__ void tally(int *bins, const int *keys, int n) {
  INDEX;
  if (i < n)
    atomicAdd(&bins[keys[i]], 1);
}
__global__ void countLarge(int *count, const float *in, int n) {
  INDEX;
  if (i < n && in[i] > 1)
    atomicAdd(count, 1);
}
__global__ void reverse(float *out, const float *in, int n) {
  INDEX;
  if (i < n)
    out[i] = in[n - 1 - i];
}
__global__ void mix(float *y, const float *x, float beta, int n) {
  INDEX;
  if (i >= n)
    return;
  float value = x[i];
  if (beta != 0.0f)
    value += beta * y[i];
  y[i] = value;
}
__global__ void gather(float *sum, const float *in, int n, bool isFirst) {
  INDEX;
  if (i >= n)
    return;
  if (isFirst)
    sum[i] = 0;
  sum[i] += in[i];
}
__global__ void drift(float4 *bodies, int n, int steps) {
  INDEX;
  if (i >= n)
    return;
  float4 body = bodies[i];
  body.x += steps * body.w;
  bodies[i] = body;
}

void inputNeverUploaded(float *out, int n) {
  float *in = onDevice(n);
  twice<<<GRID(n)>>>(out, in, n); // error: cuda-uninitialized-memory
}

void accumulators(const float *in, const int *keys, int n) {
  addTo<<<8, 128>>>(onDevice(n), in, n);                // error: cuda-uninitialized-memory
  tally<<<GRID(n)>>>(onDevice<int>(256), keys, n);      // error: cuda-uninitialized-memory
  countLarge<<<GRID(n)>>>(onDevice<int>(1), in, n);     // warning: cuda-uninitialized-memory
  mix<<<GRID(n)>>>(onDevice(n), in, 0.5f, n);           // error: cuda-uninitialized-memory
  gather<<<GRID(n)>>>(onDevice(n), in, n, false);       // error: cuda-uninitialized-memory
  drift<<<GRID(n)>>>(onDevice<float4>(n), n, 3);        // error: cuda-uninitialized-memory
  tally<<<GRID(n)>>>(managed<int>(256), keys, n);       // warning: cuda-uninitialized-memory
}

void clearedTooLate(const float *in, int n, int steps) {
  float *sum = onDevice(n);
  for (int step = 0; step < steps; ++step) {
    addTo<<<8, 128>>>(sum, in, n); // error: cuda-uninitialized-memory
    CHECK(cudaMemset(sum, 0, n * sizeof(float)));
  }
}

void clearedOnOnePath(const float *in, int n, bool restarts) {
  float *sum = onDevice(n);
  if (restarts)
    CHECK(cudaMemset(sum, 0, n * sizeof(float)));
  addTo<<<8, 128>>>(sum, in, n); // warning: cuda-uninitialized-memory
}

void countedInElements(const float *in, int n) {
  float *sum = onDevice(n);
  CHECK(cudaMemset(sum, 0, n));
  addTo<<<8, 128>>>(sum, in, n); // error: cuda-uninitialized-memory
}

void halfUploaded(float *out, const float *host, int n) {
  float *in = onDevice(2 * n);
  CHECK(cudaMemcpy(in, host, n * sizeof(float), cudaMemcpyHostToDevice));
  twice<<<GRID(2 * n)>>>(out, in, 2 * n); // warning: cuda-uninitialized-memory
}

void firstElementLeftOut(float *out, const float *host) {
  float *in = onDevice(101);
  CHECK(cudaMemcpy(in + 1, host, 100 * sizeof(float), cudaMemcpyHostToDevice));
  twice<<<1, 128>>>(out, in, 101); // warning: cuda-uninitialized-memory
}

int downloadedAndUsed() {
  int *count = onDevice<int>(1), host = 0;
  CHECK(cudaMemcpy(&host, count, sizeof host, cudaMemcpyDeviceToHost)); // error: cuda-uninitialized-memory
  return host;
}

void movedAndThenUsed(float *out, int n) {
  float *in = onDevice(n), *reversed = onDevice(n);
  reverse<<<GRID(n)>>>(reversed, in, n); // error: cuda-uninitialized-memory
  twice<<<GRID(n)>>>(out, reversed, n);
}

void wrongBufferGoesToCaller(float *result, const float *in, int n) {
  float *front = onDevice(n), *back = onDevice(n);
  twice<<<GRID(n)>>>(back, in, n);
  CHECK(cudaMemcpy(result, front, n * sizeof(float), cudaMemcpyDeviceToHost)); // warning: cuda-uninitialized-memory
}

struct Fields {
  float *next, *sums;
  int n;
};
__global__ void prepare(Fields all) {
  INDEX;
  if (i < all.n)
    all.next[i] = i;
}
__global__ void collect(Fields all) {
  INDEX;
  if (i < all.n)
    all.sums[i] += all.next[i];
}

void throughAStructure(int n) {
  Fields all{onDevice(n), onDevice(n), n};
  prepare<<<GRID(n)>>>(all);
  collect<<<GRID(n)>>>(all); // error: cuda-uninitialized-memory
}

class Totals {
public:
  void add(const float *in, int n) {
    if (n > capacity) {
      CHECK(cudaFree(sums));
      CHECK(cudaMalloc(&sums, n * sizeof(float)));
      capacity = n;
    }
    addTo<<<8, 128>>>(sums, in, n); // error: cuda-uninitialized-memory
  }

private:
  float *sums = nullptr;
  int capacity = 0;
};
void addToTotals(Totals &totals, const float *in, int n) { totals.add(in, n); }

void throughTheLaunchCall(float *out, int n) {
  float *in = onDevice(n);
  void *arguments[] = {&out, &in, &n};
  CHECK(cudaLaunchKernel((void *)twice, 4, 128, arguments, 0, 0)); // error: cuda-uninitialized-memory
}

void inAGraph(const float *in) {
  float *sum = onDevice(128);
  cudaStream_t stream = newStream();
  cudaGraph_t graph;
  cudaGraphExec_t run;
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  addTo<<<1, 128, 0, stream>>>(sum, in, 128); // error: cuda-uninitialized-memory
  CHECK(cudaStreamEndCapture(stream, &graph));
  CHECK(cudaGraphInstantiate(&run, graph));
  CHECK(cudaGraphLaunch(run, stream));
}

void inAGraphBuiltByHand(float *out) {
  float *in = onDevice(128);
  cudaGraph_t graph;
  cudaGraphNode_t node;
  cudaGraphExec_t run;
  int n = 128;
  void *arguments[] = {&out, &in, &n};
  cudaKernelNodeParams launch = {(void *)twice, 1, 128, 0, arguments};
  CHECK(cudaGraphCreate(&graph, 0));
  CHECK(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch)); // error: cuda-uninitialized-memory
  CHECK(cudaGraphInstantiate(&run, graph));
  CHECK(cudaGraphLaunch(run, newStream()));
}

void libraries(cublasHandle_t blas, const float *a, float *c, int n) {
  const float one = 1, zero = 0;
  const cublasOperation_t N = CUBLAS_OP_N;
  CHECK(cublasSgemm(blas, N, N, n, n, n, &one, a, n, a, n, &one, onDevice(n * n), n)); // error: cuda-uninitialized-memory
  CHECK(cublasSgemm(blas, N, N, n, n, n, &one, a, n, onDevice(n * n), n, &zero, c, n)); // error: cuda-uninitialized-memory
  CHECK(cublasSaxpy(blas, n, &one, a, 1, onDevice(n), 1)); // error: cuda-uninitialized-memory

  float *partly = onDevice(64 * 64);
  CHECK(cudaMemset(partly, 0, 64 * sizeof(float)));
  CHECK(cublasSgemm(blas, N, N, 64, 64, 64, &one, a, 64, a, 64, &one, partly, 64)); // warning: cuda-uninitialized-memory
}

void throughADescriptor(cusparseHandle_t sparse, cusparseSpMatDescr_t a, cusparseDnVecDescr_t x,
                        int n) {
  const float one = 1;
  cusparseDnVecDescr_t y;
  size_t bytes;
  CHECK(cusparseCreateDnVec(&y, n, onDevice(n), CUDA_R_32F));
  CHECK(cusparseSpMV_bufferSize(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a, x, &one, y,
                                CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, &bytes));
  CHECK(cusparseSpMV(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a, x, &one, y, CUDA_R_32F,
                     CUSPARSE_SPMV_ALG_DEFAULT, onDevice<char>(bytes))); // error: cuda-uninitialized-memory
}

float destroyedSpectrum(cufftHandle plan, const cufftComplex *waves, float *image, int bins) {
  cufftComplex *spectrum = onDevice<cufftComplex>(bins);
  std::vector<cufftComplex> copy(bins);
  CHECK(cudaMemcpy(spectrum, waves, bins * sizeof *waves, cudaMemcpyHostToDevice));
  CHECK(cufftExecC2R(plan, spectrum, image));
  CHECK(cudaMemcpy(copy.data(), spectrum, bins * sizeof *waves, cudaMemcpyDeviceToHost)); // warning: cuda-uninitialized-memory
  return copy[0].x;
}

__global__ void notShared(float *out, const int *limits) {
  int limit;
  if (threadIdx.x == 0)
    limit = limits[blockIdx.x];
  __syncthreads();
  if (threadIdx.x < limit) // warning: cuda-uninitialized-memory
    out[threadIdx.x] = 1;
}

float timedAndFetched() {
  float *in = onDevice(128), *middle = onDevice(128), *out = onDevice(128), answer;
  CHECK(cudaEventRecord(newEvent()));
  twice<<<1, 128>>>(middle, in, 128); // error: cuda-uninitialized-memory
  twice<<<1, 128>>>(out, middle, 128);
  CHECK(cudaMemcpy(&answer, out, sizeof answer, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(in));
  CHECK(cudaFree(middle));
  CHECK(cudaFree(out));
  return answer;
}

static float fetchFirst(const float *values) {
  float first;
  CHECK(cudaMemcpy(&first, values, sizeof first, cudaMemcpyDeviceToHost));
  return first;
}
static float fetchTwice(const float *values) {
  float sum = 2 * fetchFirst(values);
  return sum + 3 * fetchFirst(values);
}

// Two chains of calls lead to one fault.
float fetchedByTwoChains(float *out, const float *in) {
  float *fresh = onDevice(1);
  twice<<<1, 128>>>(out, in, 128);
  return fetchTwice(fresh); // error: cuda-uninitialized-memory
}
