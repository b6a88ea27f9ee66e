// A tensor's sizes, against what calls and kernels do with its memory.
// RUN: %verify %s
#include "Inputs/torch.h"

void countForBytes(at::Tensor x) {
  auto out = torch::empty({x.size(0), 3}, x.options().dtype(at::kInt));
  AT_CUDA_CHECK(cudaMemsetAsync(out.data_ptr(), 0, out.numel(), STREAM)); // warning: cuda-buffer-size
  AT_CUDA_CHECK(cudaMemsetAsync(out.data_ptr(), 0, out.nbytes(), STREAM));
  AT_CUDA_CHECK(cudaMemsetAsync(out.data_ptr(), 0, out.numel() * c10::elementSize(out.scalar_type()), STREAM));
}

__global__ void fillGrid(float *out, int64_t rows, int64_t columns) {
  int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < rows * columns) out[i] = 0; // error: cuda-kernel-bounds
}
void outputTooSmall(at::Tensor x) {
  int64_t rows = x.size(0), columns = x.size(1);
  auto out = at::empty({rows, columns - 1}, x.options());
  fillGrid<<<(rows * columns + 255) / 256, 256, 0, STREAM>>>(out.data_ptr<float>(), rows, columns);
}

// The number of elements is the product of the sizes, whatever the rank.
void countAndSizes(at::Tensor x) {
  TORCH_CHECK(x.numel() % x.size(0) == 0 && x.numel() % x.size(1) == 0);
  auto out = at::empty_like(x);
  launchCopy(x.data_ptr<float>(), out.data_ptr<float>(), x.size(0) * x.size(1));
}
void sizesFromBothEnds(at::Tensor x) {
  TORCH_CHECK(x.size(-1) >= x.size(0));
  auto out = at::empty({x.size(0), x.size(1)}, x.options());
  launchCopy(x.data_ptr<float>(), out.data_ptr<float>(), x.size(0) * x.size(-1));
}
void relatedByTheCaller(at::Tensor x, at::Tensor y) {
  DENSE(x);
  auto out = at::empty_like(y);
  launchCopy(x.data_ptr<float>(), out.data_ptr<float>(), x.numel());
}
void reshaped(at::Tensor x, int64_t width) {
  DENSE(x);
  auto rows = x.view({-1, width});
  auto out = at::empty_like(rows);
  launchCopy(x.data_ptr<float>(), out.data_ptr<float>(), x.numel());
}

static void grow(at::Tensor copy, int64_t count) { copy.resize_({count}); }
void growElsewhere(const at::Tensor &, int64_t);
void resized(at::Tensor x) {
  auto first = at::zeros({1}, x.options()), second = at::zeros({1}, x.options()), third = at::zeros({1}, x.options());
  grow(first, 500);
  growElsewhere(second, 500);
  at::add_out(third, x, x);
  launchCopy(first.data_ptr<float>(), second.data_ptr<float>(), 500);
  launchCopy(first.data_ptr<float>(), third.data_ptr<float>(), 500);
}

void gemm(at::Tensor x, at::Tensor w) {
  const int rows = x.size(0), inner = x.size(1), columns = w.size(1);
  auto y = torch::empty({rows, columns}, x.options());
  const float one = 1, zero = 0;
  TORCH_CUDABLAS_CHECK(cublasSgemm(at::cuda::getCurrentCUDABlasHandle(), CUBLAS_OP_N, CUBLAS_OP_N, columns, rows, inner, &one,
                                   w.data_ptr<float>(), columns, x.data_ptr<float>(), inner, &zero,
                                   y.data_ptr<float>(), rows)); // warning: cuda-leading-dimension
}

void narrowedOffset(at::Tensor x, at::Tensor out) {
  int count = x.numel(); // warning: cuda-index-overflow
  launchCopy(x.data_ptr<float>(), out.data_ptr<float>() + count, x.numel());
}
void narrowedAndTested(at::Tensor x, at::Tensor out) {
  int count = x.numel();
  TORCH_CHECK(x.numel() <= INT_MAX);
  launchCopy(x.data_ptr<float>(), out.data_ptr<float>() + count, count);
}
__global__ void clearSmall(float *x, int count) {
  for (int i = threadIdx.x; i < count; i += blockDim.x) x[i] = 0;
}
void narrowedThroughout(at::Tensor x) {
  int count = x.numel();
  clearSmall<<<1, 256, 0, STREAM>>>(x.data_ptr<float>(), count);
}
__global__ void clearRows(float *x, int step) {
  x[blockIdx.x * step] = 0; // warning: cuda-index-overflow
}
void narrowedStride(at::Tensor x) { clearRows<<<x.size(0), 1, 0, STREAM>>>(x.data_ptr<float>(), x.stride(0)); }
__global__ void clearByAccessor(at::PackedTensorAccessor32<float, 2> x) { x[blockIdx.x][0] = 0; }
void testedByPyTorch(at::Tensor x) { clearByAccessor<<<x.size(0), 1, 0, STREAM>>>(x.packed_accessor32<float, 2>()); }
