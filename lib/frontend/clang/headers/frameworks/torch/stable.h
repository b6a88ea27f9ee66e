// `torch::stable` and `torch::headeronly`, in terms of ATen.
#pragma once

using AOTITorchError = int32_t;
#define AOTI_TORCH_SUCCESS 0
#define TORCH_SUCCESS 0
#define TORCH_ERROR_CODE_CHECK(Call)                                                               \
  if ((Call) != AOTI_TORCH_SUCCESS) {                                                              \
    ::__cuda_lint::raise();                                                                        \
  }
#define STABLE_TORCH_ERROR_CODE_CHECK TORCH_ERROR_CODE_CHECK
#define STABLE_TORCH_LIBRARY TORCH_LIBRARY
#define STABLE_TORCH_LIBRARY_FRAGMENT TORCH_LIBRARY
#define STABLE_TORCH_LIBRARY_IMPL TORCH_LIBRARY_IMPL
#define TORCH_BOX(...) (__VA_ARGS__)

using StableIValue = uint64_t;

namespace __cuda_lint {
void *currentStream();
void *currentBlasHandle();
} // namespace __cuda_lint

inline AOTITorchError aoti_torch_get_current_cuda_stream(int32_t, void **__stream) {
  *__stream = ::__cuda_lint::currentStream();
  return AOTI_TORCH_SUCCESS;
}
inline AOTITorchError torch_get_current_cuda_blas_handle(void **__handle) {
  *__handle = ::__cuda_lint::currentBlasHandle();
  return AOTI_TORCH_SUCCESS;
}

namespace torch::headeronly {
using namespace c10;
using IntHeaderOnlyArrayRef = IntArrayRef;
template <class __T> using HeaderOnlyArrayRef = ArrayRef<__T>;
} // namespace torch::headeronly

namespace torch::stable {

using c10::Device;
using c10::DeviceType;
using c10::ScalarType;
using StableLibrary = Library;

/// A class of its own, as programs overload on it.
struct Tensor : at::Tensor {
  Tensor() = default;
  Tensor(at::Tensor &&__other) : at::Tensor(static_cast<at::Tensor &&>(__other)) {}
  int32_t get_device_index() const { return get_device(); }
};

namespace accelerator {
using DeviceIndex = int32_t;
using DeviceGuard = c10::DeviceGuard;
inline c10::Stream getCurrentStream(DeviceIndex) { return {::__cuda_lint::currentStream()}; }
inline DeviceIndex getCurrentDeviceIndex() { return ::__cuda_lint::currentDevice(); }
} // namespace accelerator

/// An optional argument, as a field of `TensorOptions`.
struct __Option {
  int __value = ::__cuda_lint::Unset, __index = -1;

  __Option() = default;
  __Option(c10::nullopt_t) {}
  __Option(ScalarType __type) : __value(int(__type)) {}
  __Option(DeviceType __type) : __value(int(__type)) {}
  __Option(Device __device) : __value(int(__device.__type)), __index(__device.__index) {}
  __Option(bool __is_on) : __value(-!__is_on) {}
  template <class __T> __Option(const c10::optional<__T> &) : __value(::__cuda_lint::Unknown) {}
};
inline TensorOptions __optionsOf(__Option __type, __Option __device, __Option __pinned) {
  TensorOptions __options(DeviceType(__device.__value), __device.__index);
  __options.__dtype = __type.__value;
  __options.__is_pinned = __pinned.__value != ::__cuda_lint::Unset;
  return __options;
}
#define __CUDA_LINT_STABLE_OPTIONS                                                                 \
  __Option __type = {}, __CUDA_LINT_ANY, __Option __device = {}, __Option __pinned = {},           \
           ::__cuda_lint::Order __order = {}

inline Tensor empty(IntArrayRef __sizes, __CUDA_LINT_STABLE_OPTIONS) {
  return at::empty(__sizes, __optionsOf(__type, __device, __pinned), __order);
}
inline Tensor full(IntArrayRef __sizes, double, __CUDA_LINT_STABLE_OPTIONS) {
  return at::full(__sizes, 0, __optionsOf(__type, __device, __pinned));
}
inline Tensor new_empty(const Tensor &__self, IntArrayRef __sizes, __CUDA_LINT_STABLE_OPTIONS) {
  return __self.new_empty(__sizes, __optionsOf(__type, __device, __pinned));
}
inline Tensor new_zeros(const Tensor &__self, IntArrayRef __sizes, __CUDA_LINT_STABLE_OPTIONS) {
  return __self.new_zeros(__sizes, __optionsOf(__type, __device, __pinned));
}
inline Tensor empty_like(const Tensor &__self) { return at::empty_like(__self); }
inline Tensor to(const Tensor &__self, __Option __type, __CUDA_LINT_ANY, __Option __device = {}) {
  return __self.to(__optionsOf(__type, __device, {}));
}
inline Tensor to(const Tensor &__self, Device __device, bool = false, bool __copies = false) {
  return __self.to(__device, false, __copies);
}
inline Tensor contiguous(const Tensor &__self) { return __self.contiguous(); }
inline Tensor clone(const Tensor &__self) { return __self.clone(); }
inline Tensor view(const Tensor &__self, IntArrayRef __sizes) { return __self.view(__sizes); }
inline Tensor reshape(const Tensor &__self, IntArrayRef __sizes) { return __self.view(__sizes); }
inline Tensor flatten(const Tensor &__self, int64_t = 0, int64_t = -1) { return __self.flatten(0); }
inline Tensor squeeze(const Tensor &__self, int64_t) { return __self.squeeze(); }
inline Tensor unsqueeze(const Tensor &__self, int64_t) { return __self.squeeze(); }
inline Tensor transpose(const Tensor &__self, int64_t __a, int64_t __b) {
  return __self.transpose(__a, __b);
}
inline Tensor narrow(const Tensor &__self, int64_t __axis, int64_t __start, int64_t __length) {
  return __self.narrow(__axis, __start, __length);
}
inline Tensor select(const Tensor &__self, int64_t __axis, int64_t __index) {
  return __self.select(__axis, __index);
}
inline Tensor zero_(const Tensor &__self) {
  __self.zero_();
  return __self;
}
inline Tensor fill_(const Tensor &__self, double) { return zero_(__self); }
inline Tensor copy_(const Tensor &__self, const Tensor &__source, __CUDA_LINT_ANY) {
  __self.copy_(__source);
  return __self;
}
Tensor amax(const Tensor &, __CUDA_LINT_ANYTHING);
Tensor matmul(const Tensor &, const Tensor &);
Tensor pad(const Tensor &, __CUDA_LINT_ANYTHING);
Tensor sum(const Tensor &, __CUDA_LINT_ANYTHING);
Tensor from_blob(void *, __CUDA_LINT_ANYTHING, __CUDA_LINT_ANY);

namespace detail {
template <class __T> StableIValue from(const __T &);
template <class __T> __T to(StableIValue);
} // namespace detail

} // namespace torch::stable

// These expand where CUDA's headers have been read.
#define C10_CUDA_CHECK(...)                                                                        \
  do {                                                                                             \
    if (const cudaError_t __status = (__VA_ARGS__); __status != cudaSuccess)                       \
      ::__cuda_lint::raise();                                                                      \
  } while (false)
#define C10_CUDA_KERNEL_LAUNCH_CHECK() C10_CUDA_CHECK(cudaGetLastError())
#define STD_CUDA_CHECK C10_CUDA_CHECK
#define STD_CUDA_KERNEL_LAUNCH_CHECK C10_CUDA_KERNEL_LAUNCH_CHECK
