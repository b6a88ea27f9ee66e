// The part of ATen/cuda, c10/cuda and THC that extensions use.
#pragma once

#include "torch.h"

#include <cuda.h>
#include <cuda_runtime.h>
#if __has_include(<cublas_v2.h>)
#include <cublasLt.h>
#include <cublas_v2.h>
#endif
#if __has_include(<cusparse.h>)
#include <cusparse.h>
#endif

#define __CUDA_LINT_CHECK_STATUS(Status, Success)                                                  \
  do {                                                                                             \
    if ((Status) != Success)                                                                       \
      ::__cuda_lint::raise();                                                                      \
  } while (false)
#define AT_CUDA_CHECK C10_CUDA_CHECK
#define THCudaCheck C10_CUDA_CHECK
#define C10_CUDA_CHECK_WARN(...)                                                                   \
  do {                                                                                             \
    if ((__VA_ARGS__) != cudaSuccess)                                                              \
      ::std::fputs("", stderr);                                                                    \
  } while (false)
#define C10_CUDA_IGNORE_ERROR(...) ((void)(__VA_ARGS__))
#define C10_CUDA_ERROR_HANDLED(...) (__VA_ARGS__)
#define C10_CUDA_CLEAR_ERROR() ((void)cudaGetLastError())
#define C10_CUDA_DRIVER_CHECK(...) __CUDA_LINT_CHECK_STATUS((__VA_ARGS__), CUDA_SUCCESS)
#define AT_CUDA_DRIVER_CHECK C10_CUDA_DRIVER_CHECK
#define AT_CUDNN_CHECK(Status, ...) __CUDA_LINT_CHECK_STATUS(Status, CUDNN_STATUS_SUCCESS)
#define TORCH_CUDABLAS_CHECK(...) __CUDA_LINT_CHECK_STATUS((__VA_ARGS__), CUBLAS_STATUS_SUCCESS)
#define TORCH_CUDASPARSE_CHECK(...) __CUDA_LINT_CHECK_STATUS((__VA_ARGS__), CUSPARSE_STATUS_SUCCESS)
#define TORCH_CUSOLVER_CHECK(...) __CUDA_LINT_CHECK_STATUS((__VA_ARGS__), CUSOLVER_STATUS_SUCCESS)

struct cublasContext;
struct cublasLtContext;
struct cudnnContext;
struct cusolverDnContext;
struct cusparseContext;

namespace c10::cuda {

DeviceIndex device_count();
inline DeviceIndex current_device() { return ::__cuda_lint::currentDevice(); }
inline void set_device(int __device) { ::__cuda_lint::setDevice(__device); }
inline cudaError_t SetDevice(int __device) { return set_device(__device), cudaSuccess; }
inline cudaError_t MaybeSetDevice(int __device) { return SetDevice(__device); }
void device_synchronize();

struct CUDAGuard : ::__cuda_lint::DeviceGuard {
  using ::__cuda_lint::DeviceGuard::DeviceGuard;
};
struct OptionalCUDAGuard : ::__cuda_lint::DeviceGuard {
  using ::__cuda_lint::DeviceGuard::DeviceGuard;
};

struct CUDAStream {
  cudaStream_t __handle;

  explicit CUDAStream(Stream __stream) : __handle(cudaStream_t(__stream.__handle)) {}
  explicit CUDAStream(void *__stream) : __handle(cudaStream_t(__stream)) {}
  cudaStream_t stream() const { return __handle; }
  operator cudaStream_t() const { return __handle; }
  operator Stream() const { return {__handle}; }
  Stream unwrap() const { return {__handle}; }
  void synchronize() const;
  bool query() const;
  StreamId id() const;
  Device device() const;
  DeviceIndex device_index() const;
};

inline CUDAStream getCurrentCUDAStream(int = -1) {
  return CUDAStream(::__cuda_lint::currentStream());
}
inline CUDAStream getDefaultCUDAStream(int = -1) {
  return CUDAStream(static_cast<void *>(nullptr));
}
inline CUDAStream getStreamFromPool(int = 0, int = -1) {
  return CUDAStream(::__cuda_lint::somePointer());
}
inline CUDAStream getStreamFromExternal(cudaStream_t __stream, int) { return CUDAStream(__stream); }
void setCurrentCUDAStream(CUDAStream);

/// It also makes the stream's device current.
struct CUDAStreamGuard : ::__cuda_lint::DeviceGuard {
  CUDAStreamGuard() = default;
  explicit CUDAStreamGuard(Stream __stream) { reset_stream(__stream); }
  void reset_stream(Stream __stream) { set_device(__stream.device_index()); }
};
using OptionalCUDAStreamGuard = CUDAStreamGuard;

enum class CaptureStatus { None, Active, Invalidated };
CaptureStatus currentStreamCaptureStatusMayInitCtx();
struct CUDAStreamCaptureModeGuard {
  CUDAStreamCaptureModeGuard(cudaStreamCaptureMode);
};

namespace CUDACachingAllocator {
struct CUDAAllocator : Allocator {
  void *raw_alloc(size_t);
  void raw_delete(void *);
};
CUDAAllocator *get();
void *raw_alloc(size_t);
void *raw_alloc_with_stream(size_t, cudaStream_t);
void raw_delete(void *);
void recordStream(const DataPtr &, CUDAStream);
void emptyCache();
} // namespace CUDACachingAllocator

namespace compat {
#define __CUDA_LINT_MATH(Name)                                                                     \
  template <class __T, class... __More> C10_HOST_DEVICE __T Name(__T, __More...);
__CUDA_LINT_MATH(abs)
__CUDA_LINT_MATH(ceil)
__CUDA_LINT_MATH(copysign)
__CUDA_LINT_MATH(exp)
__CUDA_LINT_MATH(floor)
__CUDA_LINT_MATH(log)
__CUDA_LINT_MATH(log1p)
__CUDA_LINT_MATH(max)
__CUDA_LINT_MATH(min)
__CUDA_LINT_MATH(pow)
__CUDA_LINT_MATH(rsqrt)
__CUDA_LINT_MATH(sqrt)
__CUDA_LINT_MATH(tan)
__CUDA_LINT_MATH(tanh)
} // namespace compat

} // namespace c10::cuda

namespace at {

struct PhiloxCudaState {
  union Payload {
    uint64_t val;
    int64_t *ptr;
  } seed_, offset_;
  uint64_t offset_intragraph_ = 0;
  bool captured_ = false;

  PhiloxCudaState() = default;
  PhiloxCudaState(uint64_t, uint64_t);
};
struct CUDAGeneratorImpl {
  std::mutex mutex_;
  PhiloxCudaState philox_cuda_state(uint64_t);
  std::pair<uint64_t, uint64_t> philox_engine_inputs(uint64_t);
  uint64_t current_seed() const;
};

namespace native {
cudnnContext *getCudnnHandle();
inline bool canUse32BitIndexMath(const Tensor &__tensor, int64_t __limit = INT32_MAX) {
  return __tensor.numel() < __limit;
}
} // namespace native

namespace cuda {
bool check_device(c10::ArrayRef<Tensor>);
using namespace c10::cuda;

bool is_available();
int64_t getNumGPUs();
inline int warp_size() { return 32; }
cudaDeviceProp *getCurrentDeviceProperties();
cudaDeviceProp *getDeviceProperties(int);
inline cublasContext *getCurrentCUDABlasHandle() {
  return static_cast<cublasContext *>(::__cuda_lint::currentBlasHandle());
}
cublasLtContext *getCurrentCUDABlasLtHandle();
cusolverDnContext *getCurrentCUDASolverDnHandle();
cusparseContext *getCurrentCUDASparseHandle();
Allocator *getCUDADeviceAllocator();
Allocator *getPinnedMemoryAllocator();
CaptureStatus currentStreamCaptureStatus();
template <class __T> C10_HOST_DEVICE __T ATenCeilDiv(__T __a, __T __b) {
  return ceil_div(__a, __b);
}

struct CUDAEvent {
  CUDAEvent(unsigned = 0);
  ~CUDAEvent();
  operator cudaEvent_t() const;
  void record();
  void record(const CUDAStream &);
  void block(const CUDAStream &);
  void synchronize() const;
  bool query() const;
  float elapsed_time(const CUDAEvent &) const;
};

namespace detail {
using native::canUse32BitIndexMath;
const Generator &getDefaultCUDAGenerator(int = -1);
constexpr int CUDA_NUM_THREADS = 1024;
inline int GET_BLOCKS(int64_t __count, int64_t __threads = CUDA_NUM_THREADS) {
  return (__count + __threads - 1) / __threads;
}

template <class __T, class __Index> struct TensorInfo {
  __T *data;
  __Index sizes[25], strides[25];
  int dims;

  int collapseDims(int = -1);
  void reduceDim(int);
};
template <class __T, class __Index> TensorInfo<__T, __Index> getTensorInfo(const Tensor &);
template <class __T, class __Index, int> struct IndexToOffset {
  static C10_HOST_DEVICE __Index get(__Index, TensorInfo<__T, __Index>);
};
} // namespace detail

namespace philox {
C10_HOST_DEVICE std::tuple<uint64_t, uint64_t> unpack(PhiloxCudaState);
}

} // namespace cuda
} // namespace at

namespace torch::native {
using at::native::getCudnnHandle;
}

#ifdef __CUDACC__

// Templates, so that a program's own functions of these names win.
#define __CUDA_LINT_ATOMIC(Name, Builtin)                                                          \
  template <class __T, class __U> __device__ __T Name(__T *__address, __U __value) {               \
    return ::Builtin<__T>(__address, __T(__value));                                                \
  }
namespace __cuda_lint {
template <class __T> struct Same {
  using Type = __T;
};
template <class __T> using NotDeduced = typename Same<__T>::Type;
} // namespace __cuda_lint
template <class __T> __device__ __T atomicAdd(__T *, ::__cuda_lint::NotDeduced<__T>);
template <class __T> __device__ __T atomicUpdate(__T *, __T);
__CUDA_LINT_ATOMIC(gpuAtomicAdd, atomicAdd)
__CUDA_LINT_ATOMIC(gpuAtomicAddNoReturn, atomicAdd)
__CUDA_LINT_ATOMIC(gpuAtomicMax, atomicUpdate)
__CUDA_LINT_ATOMIC(gpuAtomicMin, atomicUpdate)
__CUDA_LINT_ATOMIC(gpuAtomicMul, atomicUpdate)

__device__ inline c10::Half __ldg(const c10::Half *__address) { return *__address; }
__device__ inline c10::BFloat16 __ldg(const c10::BFloat16 *__address) { return *__address; }

namespace at::native {
template <class __T, class __Index>
__device__ void fastAtomicAdd(__T *__first, __Index __index, __Index, __T __value, bool) {
  gpuAtomicAdd(__first + __index, __value);
}
} // namespace at::native

#endif
