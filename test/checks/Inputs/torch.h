// What the tests of PyTorch extensions share.
#pragma once

#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/extension.h>

#define DENSE(x) TORCH_CHECK(x.is_cuda() && x.is_contiguous(), #x " must be a contiguous CUDA tensor")
#define STREAM at::cuda::getCurrentCUDAStream()

template <typename T> __global__ void copyAll(const T *in, T *out, int64_t count) {
  int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < count) out[i] = in[i];
}

template <typename T> void launchCopy(const T *in, T *out, int64_t count) {
  copyAll<<<(count + 255) / 256, 256, 0, STREAM>>>(in, out, count);
}
