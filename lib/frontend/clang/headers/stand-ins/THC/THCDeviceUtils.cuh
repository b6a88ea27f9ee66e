// PyTorch had this header until version 1.11.
#pragma once

#include "../ATen/cuda/DeviceUtils.cuh"

template <class __T> __host__ __device__ __T THCCeilDiv(__T __a, __T __b) { return at::ceil_div(__a, __b); }
template <class __T> __host__ __device__ __T THCRoundUp(__T __a, __T __b) { return at::round_up(__a, __b); }
