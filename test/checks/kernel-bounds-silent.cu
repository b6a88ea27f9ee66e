// Kernels that stay inside their buffers, though they may not look it.
// RUN: %verify %s --checks=-*,cuda-kernel-bounds,cuda-grid-coverage,cuda-index-overflow
// RUN: cuda-lint %s --checks=-*,cuda-kernel-bounds 2>&1 | FileCheck %s
// CHECK: [[COUNT:[0-9]+]] of [[COUNT]] launches checked

#include "Inputs/support.h"

#include <assert.h>

__device__ int place() { return blockIdx.x * blockDim.x + threadIdx.x; }
int blocksFor(int count, int threads) { return (count + threads - 1) / threads; }

__global__ void noGuard(float *out) { out[place()] = 1; }

void padded(int n) { noGuard<<<blocksFor(n, 256), 256>>>(onDevice(blocksFor(n, 256) * 256)); }
void tested(int n) {
  if (n % 256 == 0)
    noGuard<<<blocksFor(n, 256), 256>>>(onDevice(n));
}
void asserted(float *out, int n) {
  assert(n % 256 == 0);
  noGuard<<<blocksFor(n, 256), 256>>>(out);
}

__global__ void guarded(float *out, int n) {
  if (place() < n)
    out[place()] = 1;
}
void unrelatedSizes(int n, int m) { guarded<<<blocksFor(m, 256), 256>>>(onDevice(n), m); }

__global__ void gather(float *out, const int *indices, int n) {
  if (place() < n)
    out[indices[place()]] = 1;
}
void loadedIndex(int n) { gather<<<blocksFor(n, 64), 64>>>(onDevice(4), onDevice<int>(n), n); }

__global__ void clamped(float *out, const float *in, int n) {
  int i = place();
  if (i < n)
    out[i] = in[max(i - 1, 0)] + in[min(i + 1, n - 1)] + in[(i + 7) % n];
}
void clamps(int n) { clamped<<<blocksFor(n, 64), 64>>>(onDevice(n), onDevice(n), n); }

__global__ void wrapsBelowZero(float *out, unsigned n) {
  unsigned before = threadIdx.x - 1;
  if (before < n)
    out[before] = 0;
}
void unsignedGuard() { wrapsBelowZero<<<1, 65>>>(onDevice(64), 64); }

__global__ void edges(int *starts, int cells) {
  if (place() <= cells)
    starts[place()] = 0;
}
void oneMoreEdge(int *starts, int cells) { edges<<<blocksFor(cells + 1, 64), 64>>>(starts, cells); }

__global__ void reduce(float *out, const float *in, int n) {
  __shared__ float sums[256];
  sums[threadIdx.x] = place() < n ? in[place()] : 0;
  for (int gap = blockDim.x / 2; gap > 0; gap >>= 1) {
    __syncthreads();
    if (threadIdx.x < gap)
      sums[threadIdx.x] += sums[threadIdx.x + gap];
  }
  if (threadIdx.x == 0)
    out[blockIdx.x] = sums[0];
}
void reduction(int n) {
  reduce<<<blocksFor(n, 256), 256>>>(onDevice(blocksFor(n, 256)), onDevice(n), n);
}

__global__ void transpose(float *out, const float *in, int rows, int columns) {
  int x = place(), y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < columns && y < rows)
    out[x * rows + y] = in[y * columns + x];
}
void plainProducts(int rows, int columns) {
  transpose<<<dim3(blocksFor(columns, 16), blocksFor(rows, 16)), dim3(16, 16)>>>(
      onDevice(rows * columns), onDevice(rows * columns), rows, columns);
}

__global__ void countsDown(float *out, unsigned rounds) {
  for (unsigned round = rounds - 1; round > 0; --round)
    out[4 * round + threadIdx.x] = 0;
}
void unsignedCounter() { countsDown<<<1, 4>>>(onDevice(40), 10); }

void constantGridOnOpenBuffer(int n) { noGuard<<<4096, 256>>>(onDevice(n)); }

// Only a negative count of headers would put the body before the buffer.
__global__ void fillBody(float *body, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    body[i] = 0;
}
void bodyAfterHeaders(int n, int headers) {
  if (n + headers < 1000)
    fillBody<<<blocksFor(n, 128), 128>>>(onDevice(n + headers + 1) + headers + 1, n);
}
