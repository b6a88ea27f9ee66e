#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>

__global__ void doubleRows(float *rows, int64_t width) {
  float *row = rows + blockIdx.x * width;
  for (int64_t column = threadIdx.x; column < width; column += blockDim.x) row[column] *= 2;
}

void doubleInPlace(const at::Tensor &table) {
  TORCH_CHECK(table.is_cuda() && table.is_contiguous() && table.dim() == 2);
  const c10::cuda::CUDAGuard guard(table.device());
  const dim3 grid(table.size(0));
  doubleRows<<<grid, 32, 0, c10::cuda::getCurrentCUDAStream()>>>(table.data_ptr<float>(), table.size(1));
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

TORCH_LIBRARY(fixture, m) { m.def("double_in_place(Tensor(a!) table) -> ()", &doubleInPlace); }
