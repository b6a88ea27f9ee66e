// Where a tensor's memory is, what it holds, and how long it lives.
// RUN: %verify %s --checks=cuda-uninitialized-memory
#include "Inputs/torch.h"

#define COPY(in, out, count) copyAll<<<(count + 255) / 256, 256, 0, STREAM>>>(in, out, count)

void madeOnCpu(at::Tensor x) {
  auto out = torch::empty({x.numel()}, torch::kFloat);
  COPY(x.data_ptr<float>(), out.data_ptr<float>(), x.numel()); // error: cuda-memory-space
}
void movedToCpu(at::Tensor x, at::Tensor y) {
  DENSE(x);
  auto host = x.cpu();
  COPY(host.data_ptr<float>(), y.data_ptr<float>(), x.numel()); // error: cuda-memory-space
}
void movedToGpu(at::Tensor x) {
  auto out = torch::zeros({x.numel()}).to(x.device());
  auto other = torch::zeros({x.numel()}, torch::device("cuda"));
  COPY(other.data_ptr<float>(), out.data_ptr<float>(), x.numel());
}
void pinned(at::Tensor x, bool pins) {
  auto out = torch::empty({x.numel()}, torch::TensorOptions().pinned_memory(pins));
  COPY(x.data_ptr<float>(), out.data_ptr<float>(), x.numel());
  auto staged = torch::zeros({x.numel()}).pin_memory();
  COPY(staged.data_ptr<float>(), x.data_ptr<float>(), x.numel());
}
void leftOut(at::Tensor x) {
  auto none = torch::empty({0});
  COPY(none.data_ptr<float>(), x.data_ptr<float>(), none.numel() + x.numel());
}

float hostRead(at::Tensor x) {
  DENSE(x);
  return x.data_ptr<float>()[0]; // error: cuda-memory-space
}
float hostReadByAccessor(at::Tensor x, at::Tensor y) {
  TORCH_CHECK(x.is_cuda() && y.device() == x.device());
  return y.accessor<float, 2>()[0][1]; // error: cuda-memory-space
}
float eitherSide(at::Tensor x) {
  if (x.is_cuda()) return x.cpu().data_ptr<float>()[0] + x[0].item<float>();
  return x.data_ptr<float>()[0];
}
float untested(at::Tensor x) { return x.data_ptr<float>()[0]; }

int *indices(at::Tensor x, at::Tensor &order) {
  order = std::get<1>(x.sort());
  return order.data_ptr<int>(); // error: cuda-element-type
}
void sumsAreWide(at::Tensor x, int *&first) {
  auto ends = x.to(at::kInt).cumsum(0);
  first = ends.data_ptr<int>(); // error: cuda-element-type
}
void sumsKeptNarrow(at::Tensor x, int *&first) {
  auto ends = x.cumsum(0, at::kInt);
  first = ends.data_ptr<int>();
}
void defaultType(at::Tensor x, bool wantsIntegers) {
  auto made = torch::zeros({4}, x.device());
  if (wantsIntegers)
    made.data_ptr<int>(); // error: cuda-element-type
  else
    made.data_ptr<double>();
}
void oneTypeOfSeveral(at::Tensor x) {
  auto out = torch::zeros_like(x);
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "one", [&] {
    out.data_ptr<float>(); // warning: cuda-element-type
  });
}
void eachType(at::Tensor x, at::Tensor counts) {
  auto out = torch::empty_like(x);
  AT_DISPATCH_ALL_TYPES_AND2(at::kHalf, at::kBFloat16, x.scalar_type(), "each", [&] {
    COPY(x.data_ptr<scalar_t>(), out.data_ptr<scalar_t>(), x.numel());
    counts.data_ptr<int>();
  });
}

void deadConversion(at::Tensor x, at::Tensor out) {
  TORCH_CHECK(x.scalar_type() == at::kHalf);
  const float *wide = x.to(at::kFloat).contiguous().view({-1}).data_ptr<float>();
  COPY(wide, out.data_ptr<float>(), x.numel()); // error: cuda-use-after-free
}
void deadScope(at::Tensor x, bool needsScratch) {
  float *scratch = x.data_ptr<float>();
  if (needsScratch) {
    auto made = torch::zeros_like(x);
    scratch = made.data_ptr<float>();
  }
  COPY(scratch, x.data_ptr<float>(), x.numel()); // error: cuda-use-after-free
}
void perhapsNoCopy(at::Tensor x, at::Tensor out) {
  const float *same = x.to(at::kFloat).contiguous().data_ptr<float>();
  COPY(same, out.data_ptr<float>(), x.numel());
}
void keep(const at::Tensor &);
struct Cache {
  at::Tensor held;
  void keptElsewhere(at::Tensor x, int copies);
};
void Cache::keptElsewhere(at::Tensor x, int copies) {
  float *pointers[6];
  std::vector<at::Tensor> list;
  c10::optional<at::Tensor> perhaps;
  std::tuple<at::Tensor, int> pair;
  at::Tensor view;
  for (int i = 0; i < copies; i++) list.push_back(torch::zeros_like(x));
  {
    at::Tensor a = x.clone(), b = x.clone(), c = x.clone(), d = x.clone(), e = x.clone(), f = x.clone();
    pointers[0] = a.data_ptr<float>(), pointers[1] = b.data_ptr<float>(), pointers[2] = c.data_ptr<float>();
    pointers[3] = d.data_ptr<float>(), pointers[4] = e.data_ptr<float>(), pointers[5] = f.data_ptr<float>();
    list.push_back(a);
    perhaps = b;
    pair = std::make_tuple(c, 1);
    view = d.unsqueeze(0);
    held = std::move(e);
    keep(f);
  }
  COPY(pointers[0], pointers[1], x.numel());
  COPY(pointers[2], pointers[3], x.numel());
  COPY(pointers[4], pointers[5], x.numel());
}

void notOurs(at::Tensor x) {
  DENSE(x);
  C10_CUDA_CHECK(cudaFree(x.data_ptr())); // error: cuda-mismatched-free
}

__global__ void addAll(float *sums, const float *in) { atomicAdd(sums, in[threadIdx.x]); }
at::Tensor sumIntoEmpty(at::Tensor x) {
  DENSE(x);
  auto stale = torch::empty({1}, x.options()), cleared = torch::empty({1}, x.options());
  cleared.zero_();
  addAll<<<1, 32, 0, STREAM>>>(cleared.data_ptr<float>(), x.data_ptr<float>());
  addAll<<<1, 32, 0, STREAM>>>(stale.data_ptr<float>(), x.data_ptr<float>()); // error: cuda-uninitialized-memory
  return stale + cleared;
}

at::Tensor indicesFromElsewhere();
void dispatchOnUnseenType() {
  auto indices = indicesFromElsewhere();
  AT_DISPATCH_ALL_TYPES(indices.scalar_type(), "unseen", [&] { indices.data_ptr<int>(); });
}
