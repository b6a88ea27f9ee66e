// Programs that do not include this header often have a macro of the same name.
#pragma once

#include "../../../__cuda_lint_torch_cuda.h"

#define CUDA_KERNEL_LOOP_TYPE(Index, Count, Type)                                                  \
  for (Type Index = blockIdx.x * blockDim.x + threadIdx.x; Index < (Count);                        \
       Index += blockDim.x * gridDim.x)
#define CUDA_KERNEL_LOOP(Index, Count) CUDA_KERNEL_LOOP_TYPE(Index, Count, int)
