// nvcc takes a __shared__ object with a constructor, so the kernel around it is checked.
// RUN: %verify %s --strict --checks=-*,cuda-kernel-bounds

#include <cuda/barrier>

using BlockBarrier = cuda::barrier<cuda::thread_scope_block>;
struct Point {
  __device__ Point() : x(0) {}
  float x;
};

template <int Size> __global__ void stage(float *out) {
  __shared__ BlockBarrier ready;
  __shared__ Point points[Size];
  points[threadIdx.x].x = 1; // error: cuda-kernel-bounds
  if (threadIdx.x == 0)
    init(&ready, blockDim.x);
  out[threadIdx.x] = points[0].x;
}

// The constructor's 0 is not what the others read.
struct Count {
  __device__ Count() : value(0) {}
  int value;
};
__global__ void share(float *out) {
  static __shared__ Count count;
  __shared__ float slots[32];
  if (threadIdx.x == 0)
    count.value = 1;
  __syncthreads();
  out[threadIdx.x] = slots[count.value - 1];
}

void launch(float *out) {
  stage<32><<<1, 64>>>(out);
  share<<<1, 64>>>(out);
}
