// The ways to bind a function, and what holds when a framework calls one.
// RUN: %verify %s
#include "Inputs/torch.h"

#include <torch/library.h>

template <int Tag> __global__ void large(float *x) {
  extern __shared__ float held[];
  held[threadIdx.x] = x[threadIdx.x];
  x[threadIdx.x] = held[threadIdx.x];
}
#define LAUNCH(Tag) large<Tag><<<1, 32, 65536, STREAM>>>(x.data_ptr<float>())

void bound(at::Tensor x) {
  LAUNCH(0); // error: cuda-launch-config
}
void registered(const at::Tensor &x) {
  LAUNCH(1); // error: cuda-launch-config
}
void overloaded(int) {}
void overloaded(at::Tensor x) {
  LAUNCH(2); // error: cuda-launch-config
}
struct Layer {
  void run(at::Tensor x) {
    LAUNCH(3); // error: cuda-launch-config
  }
};
// Its callers may have opted in.
void notBound(at::Tensor x) { LAUNCH(4); }
void prepare() { C10_CUDA_CHECK(cudaFuncSetAttribute(large<5>, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536)); }
void prepared(at::Tensor x) { LAUNCH(5); }

__global__ void perRow(float *x, int64_t width) { x[blockIdx.y * width] = 0; }
void rowsOnY(at::Tensor x) {
  perRow<<<dim3(1, x.size(0)), 1, 0, STREAM>>>(x.data_ptr<float>(), x.size(1)); // warning: cuda-launch-config
}
void rowsTested(at::Tensor x) {
  TORCH_CHECK(x.size(0) <= 4096, "too many rows: ", x.size(0));
  perRow<<<dim3(1, x.size(0)), 1, 0, STREAM>>>(x.data_ptr<float>(), x.size(1));
}

void statuses(at::Tensor x) {
  C10_CUDA_CHECK(cudaMemsetAsync(x.data_ptr(), 0, x.nbytes(), STREAM));
  cudaError_t status = cudaMemsetAsync(x.data_ptr(), 0, x.nbytes(), STREAM);
  TORCH_CHECK(status == cudaSuccess, cudaGetErrorString(status));
  cudaMemsetAsync(x.data_ptr(), 0, x.nbytes(), STREAM); // warning: cuda-unchecked-status
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("bound", &bound);
  m.def("overloaded", py::overload_cast<at::Tensor>(&overloaded));
  py::class_<Layer>(m, "Layer").def(py::init<>()).def("run", &Layer::run);
  m.def("prepare", &prepare);
  m.def("prepared", &prepared);
  m.def("rows_on_y", &rowsOnY);
  m.def("rows_tested", &rowsTested);
  m.def("lambda", [](at::Tensor x) {
    LAUNCH(6); // error: cuda-launch-config
  });
}
TORCH_LIBRARY(tests, m) { m.def("registered(Tensor x) -> ()"); }
TORCH_LIBRARY_IMPL(tests, CUDA, m) { m.impl("registered", TORCH_FN(registered)); }
