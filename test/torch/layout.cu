// Tensors that a kernel takes for contiguous.
// RUN: %verify %s
#include "Inputs/torch.h"

#define COPY(in, out) copyAll<<<(out.numel() + 255) / 256, 256, 0, STREAM>>>(in.data_ptr<float>(), out.data_ptr<float>(), out.numel())

void permuted(at::Tensor x, at::Tensor out) {
  DENSE(x);
  auto view = x.permute({0, 2, 1});
  COPY(view, out); // warning: cuda-array-layout
}
void column(at::Tensor x, at::Tensor out) {
  auto view = x.select(1, 0);
  COPY(view, out); // warning: cuda-array-layout
}
void rows(at::Tensor x, at::Tensor out) {
  DENSE(x);
  auto view = x.narrow(0, 1, 2)[1].unsqueeze(0);
  COPY(view, out);
}
void compacted(at::Tensor x, at::Tensor out) {
  DENSE(x);
  auto view = x.t().contiguous();
  COPY(view, out);
}
void elementwise(at::Tensor x) {
  DENSE(x);
  auto view = x.t(), out = at::empty_like(view);
  COPY(view, out);
}
void perhapsTransposedBefore(at::Tensor x, at::Tensor out) {
  auto view = x.t();
  COPY(view, out);
}
void axisOfOne(at::Tensor x, at::Tensor out) {
  auto view = at::zeros({x.size(0), 1}, x.options()).t();
  COPY(view, out);
}
__global__ void gather(const float *in, int64_t step, float *out) { out[blockIdx.x] = in[blockIdx.x * step]; }
void toldThePitch(at::Tensor x, at::Tensor out) {
  auto view = x.select(1, 0);
  gather<<<x.size(0), 1, 0, STREAM>>>(view.data_ptr<float>(), x.size(1), out.data_ptr<float>());
}

__global__ void add(const float *a, const float *b, const float *scale, float *out, int64_t count) {
  for (int64_t i = threadIdx.x; i < count; i += blockDim.x) out[i] = (a[i] + b[i]) * *scale;
}
#define ADD(a, b) add<<<1, 256, 0, STREAM>>>(a.data_ptr<float>(), b.data_ptr<float>(), scale.data_ptr<float>(), out.data_ptr<float>(), a.numel())
#define OPERATOR(name) void name(at::Tensor a, at::Tensor b, at::Tensor scale, at::Tensor out)

OPERATOR(oneUntested) {
  DENSE(a);
  ADD(a, b); // warning: cuda-array-layout
}
OPERATOR(resultDropped) {
  a = a.contiguous();
  b.contiguous();
  ADD(a, b); // warning: cuda-array-layout
}
OPERATOR(bothSure) {
  DENSE(a);
  b = b.contiguous();
  ADD(a, b);
}
OPERATOR(noneTested) { ADD(a, b); }
OPERATOR(stridesTested) {
  DENSE(a);
  TORCH_CHECK(b.stride(-1) == 1);
  ADD(a, b);
}
// Its callers may have made the test.
OPERATOR(notBound) {
  DENSE(a);
  ADD(a, b);
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("one_untested", &oneUntested);
  m.def("result_dropped", resultDropped, "Adds", py::arg("a"), py::arg("b"), py::arg("scale"), py::arg("out"));
  m.def("both_sure", &bothSure);
  m.def("none_tested", &noneTested);
  m.def("strides_tested", &stridesTested);
}
