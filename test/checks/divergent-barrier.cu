// Barriers that only some threads reach, and masks that leave out a caller.
// RUN: %verify %s --checks=-*,cuda-divergent-barrier
// RUN: not cuda-lint %s --checks=-*,cuda-divergent-barrier | FileCheck %s
// CHECK: note: it fails, for example, when 'n' is 96

__device__ int place() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void insideTheHalf(float *out) {
  __shared__ float sums[64];
  sums[threadIdx.x] = out[place()];
  __syncthreads();
  for (int gap = 32; gap > 0; gap /= 2)
    if (threadIdx.x < gap) {
      sums[threadIdx.x] += sums[threadIdx.x + gap];
      __syncthreads(); // warning: cuda-divergent-barrier
    }
}

__global__ void onlyLoaders(float *out) {
  if (threadIdx.x < 32)
    __syncthreads(); // error: cuda-divergent-barrier
  __syncthreads();
}

__global__ void lastBlockIsRagged(float *out, int n) {
  if (place() < n)
    __syncthreads(); // warning: cuda-divergent-barrier
  __syncthreads();
}

__global__ void byOwnData(float *out) {
  if (out[place()] > 0)
    __syncthreads(); // warning: cuda-divergent-barrier
  out[place()] = 0;
}

__global__ void halfMask(int *out) {
  out[place()] = __shfl_down_sync(0xffff, out[place()], 1); // error: cuda-divergent-barrier
}

__global__ void ballotMask(int *out) {
  unsigned mask = __ballot_sync(~0u, threadIdx.x < 16);
  if (threadIdx.x < 16)
    __syncwarp(mask);
  if (threadIdx.x <= 16)
    __syncwarp(mask); // error: cuda-divergent-barrier
}

void run(float *values, int *counts, int n) {
  insideTheHalf<<<4, 64>>>(values);
  onlyLoaders<<<4, 64>>>(values);
  lastBlockIsRagged<<<(n + 63) / 64, 64>>>(values, n);
  byOwnData<<<4, 64>>>(values);
  halfMask<<<4, 32>>>(counts);
  ballotMask<<<4, 32>>>(counts);
}

// A loop's last pass splits the block, unless its bound is a whole number of blocks.
__global__ void anyBound(float *out, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    out[i] = 0;
    __syncthreads(); // warning: cuda-divergent-barrier
  }
  __syncthreads();
}
__global__ void wholeBound(float *out, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    out[i] = 0;
    __syncthreads();
  }
  __syncthreads();
}
__global__ void loadedAndRounded(float *out, const unsigned *count) {
  unsigned tiles = *count % blockDim.x ? *count / blockDim.x + 1 : *count / blockDim.x;
  for (unsigned i = threadIdx.x; i < tiles * blockDim.x; i += blockDim.x) {
    out[i] = 0;
    __syncthreads();
  }
  __syncthreads();
}
void bounds(float *values, const unsigned *count, int n) {
  anyBound<<<1, 64>>>(values, n);
  wholeBound<<<1, 64>>>(values, 64 * n);
  if (n % 64 == 0)
    wholeBound<<<1, 64>>>(values, n);
  loadedAndRounded<<<1, 64>>>(values, count);
}
