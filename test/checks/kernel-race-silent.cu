// Threads that share memory rightly.
// RUN: %verify %s --checks=-*,cuda-kernel-race,cuda-divergent-barrier
// RUN: cuda-lint %s --checks=-*,cuda-kernel-race 2>&1 | FileCheck %s
// CHECK: [[COUNT:[0-9]+]] of [[COUNT]] launches checked

#include "Inputs/support.h"

#include <cuda_fp16.h>

__device__ int place() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void doubleBuffered(float *out, const float *in, int tiles) {
  __shared__ float tile[2][64];
  float sum = 0;
  for (int t = 0; t < tiles; ++t) {
    tile[t % 2][threadIdx.x] = in[t * 64 + threadIdx.x];
    __syncthreads();
    sum += tile[t % 2][63 - threadIdx.x];
  }
  out[place()] = sum;
}

__global__ void oneValue(int *flag, float *out, const float *in) {
  __shared__ float scale;
  scale = in[blockIdx.x];
  if (*flag)
    return;
  if (in[place()] < 0)
    *flag = 1;
  out[place() / 4] = in[place() / 4] * scale;
}

__global__ void warpSteps(float *out) {
  __shared__ float sums[64];
  sums[threadIdx.x] = out[place()];
  __syncwarp();
  out[place()] = sums[threadIdx.x ^ 1];
}

__global__ void eitherMode(float *out, bool shifts) {
  if (shifts)
    out[place() + 1] = place();
  else
    out[place()] = place();
}

__global__ void byKey(int *found, const int *keys, int key) {
  if (keys[place()] == key)
    *found = place();
}

__global__ void underALock(int *lock, int *total) {
  if (threadIdx.x != 0)
    return;
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  *total += 1;
  atomicExch(lock, 0);
}

__global__ void lastBlockSums(unsigned *done, float *parts) {
  if (threadIdx.x != 0)
    return;
  parts[blockIdx.x] = blockIdx.x;
  __threadfence();
  if (atomicInc(done, gridDim.x) == gridDim.x - 1)
    parts[0] += parts[1];
}

__global__ void namedBarrier(float *out) {
  __shared__ float tile[64];
  tile[threadIdx.x] = out[place()];
  asm volatile("bar.sync 1, 64;");
  out[place()] = tile[63 - threadIdx.x];
}

__global__ void rowsApart(float *matrix, int from, int to) {
  matrix[to + threadIdx.x] = matrix[from + threadIdx.x + 1];
}

__global__ void spareThreadsLeave(float *out, int n) {
  if (place() >= n) {
    out[n] = 0;
    return;
  }
  __syncthreads();
  out[place()] = 1;
}

__global__ void blocksDecide(float *out, const int *active) {
  if (active[blockIdx.x] && place() / 64 != 1)
    __syncthreads();
  while (__syncthreads_or(out[place()] > 1))
    out[place()] /= 2;
}

__global__ void swapsHalves(half *out) { out[place()] = __shfl_xor_sync(~0u, out[place()], 1); }

void run(float *a, float *b, int *c, int *d, unsigned *done, int n, int m, bool mode) {
  swapsHalves<<<4, 64>>>(reinterpret_cast<half *>(a));
  doubleBuffered<<<4, 64>>>(a, b, n);
  oneValue<<<4, 64>>>(c, a, b);
  warpSteps<<<4, 64>>>(a);
  eitherMode<<<4, 64>>>(a, mode);
  byKey<<<4, 64>>>(c, d, n);
  underALock<<<4, 64>>>(c, d);
  lastBlockSums<<<4, 64>>>(done, a);
  namedBarrier<<<4, 64>>>(a);
  rowsApart<<<1, 64>>>(a, n, m);
  spareThreadsLeave<<<4, 64>>>(a, 200);
  blocksDecide<<<4, 64>>>(a, c);
}

// Right for the one row of blocks that the caller may well give it.
__global__ void sumsColumns(float *sums, const float *matrix, int rows) {
  float sum = 0;
  for (int row = blockIdx.y; row < rows; row += gridDim.y)
    sum += matrix[row * 4096 + place()];
  sums[place()] += sum;
}

void runInCallersGrid(dim3 grid, float *sums, const float *matrix, int rows) {
  sumsColumns<<<grid, 64>>>(sums, matrix, rows);
}

// In a block that is 32 wide, only its first row stores.
__global__ void firstRowStores(float *sums) {
  int rank = threadIdx.y * blockDim.x + threadIdx.x;
  if (rank < 32)
    sums[place()] += rank;
}

void runInCallersBlock(dim3 block, float *sums) { firstRowStores<<<4, block>>>(sums); }
