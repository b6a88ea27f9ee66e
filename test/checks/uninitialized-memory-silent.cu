// Right programs in which fresh memory seems to be read.
// RUN: %verify %s --checks='-*,cuda-uninitialized-memory,cuda-lost-result'

#include "Inputs/support.h"

#include <cublas_v2.h>
#include <cufft.h>
#include <thrust/device_ptr.h>
#include <thrust/fill.h>
#include <vector>

#define INDEX int i = blockIdx.x * blockDim.x + threadIdx.x
#define GRID(n) ((n) + 127) / 128, 128

__global__ void twice(float *out, const float *in, int n) {
  INDEX;
  if (i < n)
    out[i] = 2 * in[i];
}
__global__ void addTo(float *sum, const float *in, int n) {
  INDEX;
  if (i < n)
    sum[i] += in[i];
}
__global__ void move(float *out, const float *in, int n) {
  INDEX;
  if (i < n)
    out[i] = in[i];
}
__global__ void clear(float *out, int n) {
  INDEX;
  if (i < n)
    out[i] = 0;
}

__global__ void mix(float *y, const float *x, float beta, int n) {
  INDEX;
  if (i < n)
    y[i] = beta == 0 ? x[i] : x[i] + beta * y[i];
}
__global__ void gather(float *sum, const float *in, int n, int pass) {
  INDEX;
  if (i >= n)
    return;
  if (pass == 0)
    sum[i] = 0;
  sum[i] += in[i];
}
__global__ void loadsAndIgnores(float *sum, const float *in, int n, bool isFirst) {
  INDEX;
  if (i >= n)
    return;
  float old = sum[i];
  sum[i] = isFirst ? in[i] : old + in[i];
}
__global__ void setsEveryMember(float2 *points, int n) {
  INDEX;
  if (i >= n)
    return;
  float2 point = points[i];
  point.x = i;
  point.y = 2 * point.x;
  points[i] = point;
}
__global__ void runningSum(float *sums, const float *in, int n) {
  for (int k = 0; k < n; ++k)
    sums[k] = (k ? sums[k - 1] : 0) + in[k];
}
__global__ void optionalBias(float *out, const float *bias, int n, bool hasBias) {
  INDEX;
  if (i < n && hasBias)
    out[i] += bias[i];
}
__global__ void drainQueue(float *out, const float *queue, const int *length) {
  INDEX;
  if (i < *length)
    out[i] = 2 * queue[i];
}
__global__ void consumerComesFirst(float *out, float *box) {
  if (threadIdx.x != 0) {
    __syncthreads();
    out[threadIdx.x] = *box + 1;
  } else {
    *box = 1;
    __syncthreads();
  }
}
__global__ void setsAtomically(int *flag) { atomicExch(flag, 1); }
__global__ void padded(float *out, const float *in) {
  INDEX;
  out[i] = 2 * in[i];
}

void kernelsThatNeedNoData(float *out, const float *in, const int *length, int n, int pass) {
  mix<<<GRID(n)>>>(onDevice(n), in, 0.0f, n);
  gather<<<GRID(n)>>>(onDevice(n), in, n, 0);
  gather<<<GRID(n)>>>(onDevice(n), in, n, pass);
  loadsAndIgnores<<<GRID(n)>>>(onDevice(n), in, n, true);
  setsEveryMember<<<GRID(n)>>>(onDevice<float2>(n), n);
  runningSum<<<1, 1>>>(onDevice(n), in, n);
  optionalBias<<<GRID(n)>>>(out, onDevice(n), n, false);
  optionalBias<<<GRID(n)>>>(out, onDevice(n), n, unknown());
  drainQueue<<<GRID(n)>>>(out, onDevice(n), length);
  consumerComesFirst<<<1, 32>>>(out, onDevice(1));
  setsAtomically<<<1, 1>>>(onDevice<int>(1));
  twice<<<1, 128>>>(out, onDevice(8), 0);
}

void uploadedWhereItIsUsed(float *out, const float *host, int n, bool hasBias) {
  float *bias = onDevice(n);
  if (hasBias)
    CHECK(cudaMemcpy(bias, host, n * sizeof(float), cudaMemcpyHostToDevice));
  optionalBias<<<GRID(n)>>>(out, bias, n, hasBias);
}

void eachKindIsSet(float *out, const float *host, int n, int kind) {
  float *in = onDevice(n);
  if (kind == 0)
    CHECK(cudaMemset(in, 0, n * sizeof(float)));
  else if (kind == 1)
    CHECK(cudaMemcpy(in, host, n * sizeof(float), cudaMemcpyHostToDevice));
  twice<<<GRID(n)>>>(out, in, n);
}

void uploadedInPieces(float *out, const float *host, int pieces) {
  float *in = onDevice(pieces * 64);
  for (int piece = 0; piece < pieces; ++piece)
    CHECK(cudaMemcpy(in + piece * 64, host + piece * 64, 256, cudaMemcpyHostToDevice));
  twice<<<pieces, 64>>>(out, in, pieces * 64);
}

void partsThatAreNotRead(float *out, const float *host, int n, int used) {
  float *roomy = onDevice(2 * n), *other = onDevice(n), *rounded = onDevice(1024);
  CHECK(cudaMemcpy(roomy, host, n * sizeof(float), cudaMemcpyHostToDevice));
  twice<<<GRID(n)>>>(out, roomy, n);
  CHECK(cudaMemcpy(other, host, used * sizeof(float), cudaMemcpyHostToDevice));
  twice<<<GRID(n)>>>(out, other, n);
  CHECK(cudaMemcpy(rounded, host, 1000 * sizeof(float), cudaMemcpyHostToDevice));
  padded<<<8, 128>>>(out, rounded);
}

void onlyMovesBytes(size_t n) {
  float *from = onDevice(n), *to = onDevice(n), *host = pinned(n);
  for (int pass = 0; pass < 100; ++pass) {
    CHECK(cudaMemcpy(host, from, n * sizeof(float), cudaMemcpyDeviceToHost));
    CHECK(cudaMemcpy(to, from, n * sizeof(float), cudaMemcpyDeviceToDevice));
    move<<<GRID(n)>>>(to, from, n);
  }
  CHECK(cudaFreeHost(host));
}

float firstDownloadIsIgnored(const float *in, int n, int frames) {
  float *frame = onDevice(n), sum = 0;
  std::vector<float> host(n);
  for (int next = 0; next <= frames; ++next) {
    CHECK(cudaMemcpy(host.data(), frame, n * sizeof(float), cudaMemcpyDeviceToHost));
    if (next > 0)
      sum += host[0];
    twice<<<GRID(n)>>>(frame, in, n);
  }
  return sum;
}

__global__ void clearAll(float **buffers, int n) { buffers[blockIdx.x][threadIdx.x] = 0; }
__device__ float *current;
__global__ void clearCurrent() { current[threadIdx.x] = 0; }
__global__ void clearByNumber(size_t address) { ((float *)address)[threadIdx.x] = 0; }
__global__ void definedElsewhere(float *);

void writtenOutOfSight(const float *in) {
  float *listed = onDevice(32), **list = onDevice<float *>(1);
  CHECK(cudaMemcpy(list, &listed, sizeof listed, cudaMemcpyHostToDevice));
  clearAll<<<1, 32>>>(list, 32);
  addTo<<<1, 32>>>(listed, in, 32);

  float *shared = onDevice(32), **managedList = managed<float *>(1);
  *managedList = shared;
  clearAll<<<1, 32>>>(managedList, 32);
  addTo<<<1, 32>>>(shared, in, 32);

  float *named = onDevice(32);
  CHECK(cudaMemcpyToSymbol(current, &named, sizeof named));
  clearCurrent<<<1, 32>>>();
  addTo<<<1, 32>>>(named, in, 32);

  float *numbered = onDevice(32), *given = onDevice(32), *filled = onDevice(32);
  clearByNumber<<<1, 32>>>((size_t)numbered);
  addTo<<<1, 32>>>(numbered, in, 32);
  definedElsewhere<<<1, 32>>>(given);
  addTo<<<1, 32>>>(given, in, 32);
  thrust::fill(thrust::device_ptr<float>(filled), thrust::device_ptr<float>(filled + 32), 0.0f);
  addTo<<<1, 32>>>(filled, in, 32);

  float *escaped = onDevice(32), *onHost = managed(32);
  escape(escaped);
  addTo<<<1, 32>>>(escaped, in, 32);
  for (int i = 0; i < 32; ++i)
    onHost[i] = 0;
  addTo<<<1, 32>>>(onHost, in, 32);
}

void clearedAfterTheCapture(const float *in) {
  float *sum = onDevice(32);
  cudaStream_t stream = newStream();
  cudaGraph_t graph;
  cudaGraphExec_t run;
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  addTo<<<1, 32, 0, stream>>>(sum, in, 32);
  CHECK(cudaStreamEndCapture(stream, &graph));
  CHECK(cudaGraphInstantiate(&run, graph));
  clear<<<1, 32, 0, stream>>>(sum, 32);
  CHECK(cudaGraphLaunch(run, stream));
}

void libraries(cublasHandle_t blas, const float *a, int n, float beta) {
  const float one = 1, zero = 0;
  const cublasOperation_t N = CUBLAS_OP_N;
  CHECK(cublasSgemm(blas, N, N, n, n, n, &one, a, n, a, n, &zero, onDevice(n * n), n));
  CHECK(cublasSgemm(blas, N, N, n, n, n, &one, a, n, a, n, &beta, onDevice(n * n), n));
  float *turned = onDevice(n * n), *sum = onDevice(n * n);
  CHECK(cublasSgeam(blas, CUBLAS_OP_T, N, n, n, &one, a, n, &zero, turned, n, turned, n));
  for (int pass = 0; pass < n; ++pass)
    CHECK(cublasSgemm(blas, N, N, n, n, n, &one, a, n, a, n, pass ? &one : &zero, sum, n));
}

float transforms(cufftHandle forward, cufftHandle inverse, float *image, int bins) {
  cufftComplex *spectrum = onDevice<cufftComplex>(bins);
  for (int pass = 0; pass < bins; ++pass) {
    CHECK(cufftExecR2C(forward, image, spectrum));
    CHECK(cufftExecC2R(inverse, spectrum, image));
  }
  CHECK(cufftExecR2C(forward, image, spectrum));
  CHECK(cufftExecC2R(inverse, spectrum, (float *)spectrum));
  float first;
  CHECK(cudaMemcpy(&first, spectrum, sizeof first, cudaMemcpyDeviceToHost));
  return first;
}

__global__ void broadcasts(float *out, int *next) {
  int ticket, kept;
  if (threadIdx.x == 0)
    kept = ticket = atomicAdd(next, 1);
  ticket = __shfl_sync(~0u, ticket, 0);
  out[ticket] = 1;
  if (threadIdx.x < 1)
    out[kept + 1] = 2;
}

// What it fetches does not come of the timed work.
float timesOneAndFetchesAnother() {
  float *in = onDevice(128), *out = onDevice(128), *other = onDevice(1), answer;
  CHECK(cudaEventRecord(newEvent()));
  twice<<<1, 128>>>(out, in, 128);
  CHECK(cudaFree(in));
  CHECK(cudaFree(out));
  CHECK(cudaMemset(other, 0, sizeof answer));
  CHECK(cudaMemcpy(&answer, other, sizeof answer, cudaMemcpyDeviceToHost));
  return answer;
}

// It times its work, and takes nothing from the device.
int main() {
  float *in = onDevice(128), *out = onDevice(128);
  twice<<<1, 128>>>(out, in, 128);
  CHECK(cudaEventRecord(newEvent()));
  addTo<<<1, 128>>>(out, in, 128);
}
