// Read before every CUDA file: Clang's view of the toolkit, and what nvcc has beyond it.
#pragma once

#include "old/begin_members.h"

#include <__clang_cuda_runtime_wrapper.h>

#include "old/end_members.h"

#undef __CUDACC__
#define __CUDACC__ 1
#ifndef __CUDACC_VER_MAJOR__
#define __CUDACC_VER_MAJOR__ (CUDART_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDART_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0
#endif

// Clang would ignore it, and the variable would look like the host's.
#undef __managed__
#define __managed__ __attribute__((device, annotate("managed")))

// nvcc's own forced header brings these in.
#include <assert.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>

// Clang has these intrinsics, but cooperative groups take only nvcc to have them.
#define _CG_CLUSTER_INTRINSICS_AVAILABLE

// Clang has no __block_size__, and refuses the clusters that are empty or not portable.
#undef __cluster_dims__
#define __cluster_dims__(...) __attribute__((annotate("cluster_dims" __VA_OPT__(, ) __VA_ARGS__)))
#undef __block_size__
#define __block_size__(...) __attribute__((annotate("block_size")))
// A kernel that declares its block is launched without one.
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3 = 1, size_t, void *);

// Clang has min and max for the device alone.
#define __CUDA_LINT_MIN_MAX(Result, A, B)                                                          \
  static inline __host__ Result min(A __a, B __b) {                                                \
    return (Result)__b < (Result)__a ? (Result)__b : (Result)__a;                                  \
  }                                                                                                \
  static inline __host__ Result max(A __a, B __b) {                                                \
    return (Result)__a < (Result)__b ? (Result)__b : (Result)__a;                                  \
  }
#define __CUDA_LINT_MIN_MAX_MIXED(Narrow, Wide)                                                    \
  __CUDA_LINT_MIN_MAX(Narrow, Narrow, Narrow)                                                      \
  __CUDA_LINT_MIN_MAX(Wide, Wide, Wide)                                                            \
  __CUDA_LINT_MIN_MAX(Wide, Narrow, Wide)                                                          \
  __CUDA_LINT_MIN_MAX(Wide, Wide, Narrow)
__CUDA_LINT_MIN_MAX_MIXED(int, unsigned)
__CUDA_LINT_MIN_MAX_MIXED(long, unsigned long)
__CUDA_LINT_MIN_MAX_MIXED(long long, unsigned long long)
__CUDA_LINT_MIN_MAX_MIXED(float, double)
#undef __CUDA_LINT_MIN_MAX_MIXED
#undef __CUDA_LINT_MIN_MAX

// Loads and stores with a hint for the cache. Clang's own overloads, where it has them, win.
template <class __T> __device__ __T __ldca(const __T *);
template <class __T> __device__ __T __ldcg(const __T *);
template <class __T> __device__ __T __ldcs(const __T *);
template <class __T> __device__ __T __ldcv(const __T *);
template <class __T> __device__ __T __ldlu(const __T *);
template <class __T, class __U> __device__ void __stcg(__T *, __U);
template <class __T, class __U> __device__ void __stcs(__T *, __U);
template <class __T, class __U> __device__ void __stwb(__T *, __U);
template <class __T, class __U> __device__ void __stwt(__T *, __U);

#include <__cuda_lint_removed.h>
