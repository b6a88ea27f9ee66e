#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>

__global__ void sumRows(const float *matrix, float *sums, int64_t width) {
  float sum = 0;
  for (int64_t column = 0; column < width; column++) sum += matrix[blockIdx.x * width + column];
  sums[blockIdx.x] = sum;
}

at::Tensor columnSums(const at::Tensor &table) {
  TORCH_CHECK(table.is_cuda() && table.is_contiguous() && table.dim() == 2);
  const c10::cuda::CUDAGuard guard(table.device());
  at::Tensor columns = table.t().contiguous();
  at::Tensor sums = at::empty({columns.size(0)}, table.options());
  sumRows<<<columns.size(0), 1, 0, c10::cuda::getCurrentCUDAStream()>>>(columns.data_ptr<float>(), sums.data_ptr<float>(), columns.size(1));
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return sums;
}

TORCH_LIBRARY(fixture, m) { m.def("column_sums", &columnSums); }
