// Versions, attributes and assertions.
#pragma once

#define TORCH_VERSION_MAJOR 2
#define TORCH_VERSION_MINOR 11
#define TORCH_VERSION_PATCH 0
#define TORCH_VERSION "2.11.0"

#ifdef __CUDACC__
#define C10_HOST_DEVICE __host__ __device__
#define C10_DEVICE __device__
#define C10_HOST __host__
#else
#define C10_HOST_DEVICE
#define C10_DEVICE
#define C10_HOST
#endif

#define C10_API
#define C10_CUDA_API
#define C10_EXPORT
#define C10_IMPORT
#define TORCH_API
#define TORCH_CUDA_CPP_API
#define TORCH_CUDA_CU_API
#define C10_ALWAYS_INLINE inline
#define C10_NOINLINE
#define C10_NODISCARD
#define C10_UNUSED
#define C10_RESTRICT __restrict
#define C10_LIKELY(...) static_cast<bool>(__VA_ARGS__)
#define C10_UNLIKELY(...) static_cast<bool>(__VA_ARGS__)
#define C10_CONCATENATE_IMPL(A, B) A##B
#define C10_CONCATENATE(A, B) C10_CONCATENATE_IMPL(A, B)
#define C10_STRINGIZE_IMPL(Text) #Text
#define C10_STRINGIZE(Text) C10_STRINGIZE_IMPL(Text)
#define C10_ANONYMOUS_VARIABLE(Prefix) C10_CONCATENATE(Prefix, __COUNTER__)
#define C10_DIAGNOSTIC_PUSH_AND_IGNORED_IF_DEFINED(Warning)
#define C10_DIAGNOSTIC_POP()
#define C10_LOG_API_USAGE_ONCE(...)
#define RECORD_FUNCTION(...)

#define C10_WARP_SIZE 32
#define C10_COMPILE_TIME_MAX_GPUS 16
#define C10_LAUNCH_BOUNDS_0
#define C10_LAUNCH_BOUNDS_1(Threads) __launch_bounds__(Threads)
#define C10_LAUNCH_BOUNDS_2(Threads, Blocks) __launch_bounds__(Threads)
#define CUDA_KERNEL_ASSERT(...)                                                                    \
  if (!(__VA_ARGS__)) {                                                                            \
    __builtin_trap();                                                                              \
  }
#define CUDA_KERNEL_ASSERT_MSG(Condition, Message) CUDA_KERNEL_ASSERT(Condition)

namespace __cuda_lint {
// PyTorch throws. Python gets the exception, and what is left behind then is of no interest, so the
// path just ends.
template <class... __Parts> [[noreturn]] void raise(const __Parts &...);
template <class... __Parts> void warn(const __Parts &...) {}
} // namespace __cuda_lint

// Code leaves out the semicolon after these, so they are whole statements.
#define TORCH_CHECK(Condition, ...)                                                                \
  if (!(Condition)) {                                                                              \
    ::__cuda_lint::raise(__VA_ARGS__);                                                             \
  }
#define TORCH_CHECK_INDEX TORCH_CHECK
#define TORCH_CHECK_LINALG TORCH_CHECK
#define TORCH_CHECK_NOT_IMPLEMENTED TORCH_CHECK
#define TORCH_CHECK_TYPE TORCH_CHECK
#define TORCH_CHECK_VALUE TORCH_CHECK
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define TORCH_INTERNAL_ASSERT_DEBUG_ONLY TORCH_CHECK
#define STD_TORCH_CHECK TORCH_CHECK
#define CAFFE_ENFORCE TORCH_CHECK
#define TORCH_CHECK_ARG(Condition, Position, ...) TORCH_CHECK(Condition, __VA_ARGS__)
#define TORCH_CHECK_WITH(Exception, ...) TORCH_CHECK(__VA_ARGS__)
#define AT_ASSERT(...)                                                                             \
  do {                                                                                             \
    TORCH_CHECK(__VA_ARGS__)                                                                       \
  } while (false)
#define AT_ASSERTM AT_ASSERT
#define AT_CHECK TORCH_CHECK
#define AT_ERROR(...) ::__cuda_lint::raise(__VA_ARGS__)
#define C10_THROW_ERROR(Exception, ...) ::__cuda_lint::raise(__VA_ARGS__)
#define TORCH_WARN(...) ::__cuda_lint::warn(__VA_ARGS__);
#define TORCH_WARN_ONCE TORCH_WARN
#define TORCH_WARN_DEPRECATION TORCH_WARN

// A message may follow these, after `<<`.
#define __CUDA_LINT_TORCH_REQUIRE(...)                                                             \
  for (; !(__VA_ARGS__); ::__cuda_lint::raise())                                                   \
  ::std::cerr
#define TORCH_CHECK_EQ(A, B) __CUDA_LINT_TORCH_REQUIRE((A) == (B))
#define TORCH_CHECK_NE(A, B) __CUDA_LINT_TORCH_REQUIRE((A) != (B))
#define TORCH_CHECK_LT(A, B) __CUDA_LINT_TORCH_REQUIRE((A) < (B))
#define TORCH_CHECK_LE(A, B) __CUDA_LINT_TORCH_REQUIRE((A) <= (B))
#define TORCH_CHECK_GT(A, B) __CUDA_LINT_TORCH_REQUIRE((A) > (B))
#define TORCH_CHECK_GE(A, B) __CUDA_LINT_TORCH_REQUIRE((A) >= (B))
#ifndef CHECK
#define CHECK(...) __CUDA_LINT_TORCH_REQUIRE(__VA_ARGS__)
#endif
#ifndef LOG
#define LOG(Severity) ::std::cerr
#define LOG_IF(Severity, Condition) (static_cast<void>(Condition), ::std::cerr)
#define VLOG(Level) ::std::cerr
#endif
