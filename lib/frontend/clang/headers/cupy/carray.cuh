// Stands in for CuPy's header of this name, so that a kernel which includes it can be parsed.
#pragma once

class float16 {
  unsigned short __bits;

public:
  float16() = default;
  __device__ float16(float);
  __device__ operator float() const;
  __device__ float16 &operator+=(float);
  __device__ float16 &operator-=(float);
  __device__ float16 &operator*=(float);
  __device__ float16 &operator/=(float);
};

#define CUPY_FOR(Index, Count)                                                                     \
  for (ptrdiff_t Index = (ptrdiff_t)blockIdx.x * blockDim.x + threadIdx.x; Index < (Count);        \
       Index += (ptrdiff_t)blockDim.x * gridDim.x)
