// A profiler's marks change nothing that is known.
// REQUIRES: nvtx
// RUN: %verify %s --checks=-cuda-leak

#include "Inputs/blas.h"

#include <nvtx3/nvToolsExt.h>

float *device;

void clear(size_t bytes) {
  CHECK(cudaMalloc(&device, 64));
  nvtxRangePushA("clear");
  CHECK(cudaMemset(device, 0, 64));
  nvtxRangePop();
  CHECK(cudaMemset(device, 0, 128)); // error: cuda-buffer-size
}
