// Two threads at one place. Each kernel has one fault.
// RUN: %verify %s --checks=-*,cuda-kernel-race

#include "Inputs/support.h"

#include <cooperative_groups.h>
#include <cuda_fp16.h>

__device__ int place() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void readsTooEarly(float *values) {
  __shared__ float tile[64];
  tile[threadIdx.x] = values[place()];
  values[place()] = tile[63 - threadIdx.x]; // error: cuda-kernel-race
}

__global__ void refillsTile(float *out, const float *in, int tiles) {
  __shared__ float tile[128];
  float sum = 0;
  for (int t = 0; t < tiles; ++t) {
    tile[threadIdx.x] = in[t * 128 + threadIdx.x]; // error: cuda-kernel-race
    cooperative_groups::this_thread_block().sync();
    for (int k = 0; k < 128; ++k)
      sum += tile[k];
  }
  out[place()] = sum;
}

__global__ void allAdd(float *total, const float *in, int n) {
  if (place() < n)
    *total += in[place()]; // error: cuda-kernel-race
}

__global__ void leadersAdd(float *total, const float *in) {
  if (threadIdx.x == 0)
    *total += in[blockIdx.x]; // error: cuda-kernel-race
}

__global__ void someCount(int *count, const float *in) {
  if (in[place()] > 0)
    *count += 1; // warning: cuda-kernel-race
}

__global__ void clearsLate(int *count) {
  if (place() == 0)
    *count = 0;
  __syncthreads();
  atomicAdd(count, 1); // error: cuda-kernel-race
}

__global__ void differentValues(int *out) {
  out[threadIdx.x] = blockIdx.x; // error: cuda-kernel-race
}

__global__ void warpSteps(float *out) {
  __shared__ float sums[64];
  sums[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 32) {
    volatile float *shared = sums;
    shared[threadIdx.x] += shared[threadIdx.x + 32];
    shared[threadIdx.x] += shared[threadIdx.x + 16]; // warning: cuda-kernel-race
  }
}

__global__ void warpBarrierForABlock(float *out) {
  __shared__ float sums[64];
  sums[threadIdx.x] = out[threadIdx.x];
  __syncwarp();
  out[threadIdx.x] = sums[threadIdx.x ^ 32]; // error: cuda-kernel-race
}

__global__ void twoDynamicArrays(float *out) {
  extern __shared__ float low[], high[];
  low[threadIdx.x] = out[threadIdx.x];
  high[63 - threadIdx.x] = out[64 + threadIdx.x]; // warning: cuda-kernel-race
}

__global__ void twoDynamicTiles(float *out) {
  extern __shared__ float left[], right[];
  left[threadIdx.x] = out[threadIdx.x];
  right[threadIdx.x] = out[64 + threadIdx.x]; // error: cuda-kernel-race
  __syncthreads();
  out[threadIdx.x] = left[0] * right[1];
}

__global__ void smooth(float *out, const float *in) {
  out[threadIdx.x] = in[threadIdx.x + 1]; // error: cuda-kernel-race
}

__global__ void halves(float *out) {
  extern __shared__ float sums[];
  sums[threadIdx.x] = out[place()];
  __syncthreads();
  for (int gap = blockDim.x / 2; gap > 0; gap /= 2)
    if (threadIdx.x < gap)
      sums[threadIdx.x] += sums[threadIdx.x + gap]; // warning: cuda-kernel-race
}

void run(float *a, float *b, int *count, int n, int threads) {
  readsTooEarly<<<4, 64>>>(a);
  refillsTile<<<4, 128>>>(a, b, n);
  allAdd<<<(n + 255) / 256, 256>>>(a, b, n);
  leadersAdd<<<4, 256>>>(a, b);
  someCount<<<1, 256>>>(count, a);
  clearsLate<<<4, 64>>>(count);
  differentValues<<<2, 64>>>(count);
  warpSteps<<<1, 64>>>(a);
  warpBarrierForABlock<<<1, 64>>>(a);
  twoDynamicArrays<<<1, 64, 512>>>(a);
  twoDynamicTiles<<<1, 64, 512>>>(a);
  float *both = onDevice(65);
  smooth<<<1, 64>>>(both, both);
  halves<<<n, threads, threads * sizeof(float)>>>(a);
}

__global__ void neverLaunched(float *out, const float *in) {
  __shared__ float tile[16][17];
  tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * 16 + threadIdx.x];
  out[threadIdx.y * 16 + threadIdx.x] = tile[threadIdx.x][threadIdx.y]; // warning: cuda-kernel-race
}

__global__ void halvesInSlabs(half *out, const half *in) {
  __shared__ half tile[32][32];
  for (int slab = 0; slab < 32; slab += 8)
    tile[threadIdx.y + slab][threadIdx.x] = in[(threadIdx.y + slab) * 32 + threadIdx.x];
  out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y]; // warning: cuda-kernel-race
}

// The second pass is made only if the total is larger than one matrix.
__global__ void transposesBatch(float *out, const float *in, long total, long rows, long columns) {
  __shared__ float tile[16][17];
  for (int pass = 0; pass < 4; ++pass) {
    long matrix = blockIdx.x * 4 + pass;
    if (matrix >= total / (rows * columns))
      break;
    long at = matrix * 256 + threadIdx.y * 16 + threadIdx.x;
    tile[threadIdx.y][threadIdx.x] = in[at]; // error: cuda-kernel-race
    __syncthreads();
    out[at] = tile[threadIdx.x][threadIdx.y];
  }
}

void runBatch(float *out, const float *in, long total, long rows, long columns) {
  long matrices = total / (rows * columns);
  transposesBatch<<<(matrices + 3) / 4, dim3(16, 16)>>>(out, in, total, rows, columns);
}

__global__ void sumsColumns(float *sums, const float *matrix, int rows) {
  float sum = 0;
  for (int row = blockIdx.y; row < rows; row += gridDim.y)
    sum += matrix[row * 4096 + place()];
  sums[place()] += sum; // error: cuda-kernel-race
}

void runInRows(float *sums, const float *matrix, int rows) {
  sumsColumns<<<dim3(4, 8), 64>>>(sums, matrix, rows);
}
