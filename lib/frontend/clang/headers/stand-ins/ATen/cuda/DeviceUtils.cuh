// Programs that do not include this header often have functions of the same names.
#pragma once

#include "../../__cuda_lint_torch_cuda.h"

__device__ inline unsigned ACTIVE_MASK() { return __activemask(); }
__device__ inline void WARP_SYNC(unsigned __mask = ~0U) { __syncwarp(__mask); }
__device__ inline unsigned WARP_BALLOT(int __vote, unsigned __mask = ~0U) { return __ballot_sync(__mask, __vote); }

#define __CUDA_LINT_SHUFFLE(Name, Builtin) \
  template <class __T> __device__ __T Name(__T __value, int __lane, int __width = 32, unsigned __mask = ~0U) { \
    return Builtin(__mask, static_cast<::at::opmath_type<__T>>(__value), __lane, __width); \
  }
__CUDA_LINT_SHUFFLE(WARP_SHFL, __shfl_sync)
__CUDA_LINT_SHUFFLE(WARP_SHFL_UP, __shfl_up_sync)
__CUDA_LINT_SHUFFLE(WARP_SHFL_DOWN, __shfl_down_sync)
__CUDA_LINT_SHUFFLE(WARP_SHFL_XOR, __shfl_xor_sync)
