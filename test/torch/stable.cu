// torch::stable has the meaning of ATen.
// RUN: %verify %s
#include <cuda_runtime.h>
#include <torch/csrc/inductor/aoti_torch/c/shim.h>
#include <torch/csrc/stable/accelerator.h>
#include <torch/csrc/stable/library.h>
#include <torch/csrc/stable/ops.h>
#include <torch/csrc/stable/tensor.h>

using torch::headeronly::ScalarType;
using torch::stable::Tensor;

__global__ void negate(const float *in, float *out) {
  int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
  out[i] = -in[i]; // warning: cuda-kernel-bounds
}

Tensor negated(const Tensor &x) {
  STD_TORCH_CHECK(x.is_cuda() && x.scalar_type() == ScalarType::Float, "x must hold floats on a GPU");
  const torch::stable::accelerator::DeviceGuard guard(x.get_device_index());
  void *stream = nullptr;
  TORCH_ERROR_CODE_CHECK(aoti_torch_get_current_cuda_stream(x.get_device_index(), &stream));
  Tensor out = torch::stable::new_empty(x, {x.numel()});
  negate<<<(x.numel() + 255) / 256, 256, 0, static_cast<cudaStream_t>(stream)>>>(x.const_data_ptr<float>(), out.mutable_data_ptr<float>());
  return out;
}

STABLE_TORCH_LIBRARY(tests, m) { m.def("negated(Tensor x) -> Tensor"); }
STABLE_TORCH_LIBRARY_IMPL(tests, CUDA, m) { m.impl("negated", TORCH_BOX(&negated)); }
