// An overrun that takes large sizes is no error if a test that is not followed may rule them out.
// RUN: %verify %s --checks=-*,cuda-kernel-bounds

#include <cmath>

bool isSmall(int count);

__global__ void unlimited(float *out, int count, int parts) {
  extern __shared__ float staged[];
  for (int i = 0; i < count; ++i)
    out[i] = staged[i]; // error: cuda-kernel-bounds
}

__global__ void byLogarithm(float *out, int count, int parts) {
  extern __shared__ float staged[];
  for (int i = 0; i < count; ++i)
    out[i] = staged[i]; // warning: cuda-kernel-bounds
}

__global__ void byUnknownCode(float *out, int count, int parts) {
  extern __shared__ float staged[];
  for (int i = 0; i < count; ++i)
    out[i] = staged[i]; // warning: cuda-kernel-bounds
}

__global__ void whateverTheSize(float *out, int count) {
  extern __shared__ float staged[];
  for (int i = 0; i <= count; ++i)
    out[i] = staged[i]; // error: cuda-kernel-bounds
}

static int partsFor(int count) { return count < 256 ? (240 + count - 1) / count : 4; }

void runUnlimited(float *out, int count) {
  unlimited<<<count, 1, partsFor(count) * 32>>>(out, count, partsFor(count));
}

void runByLogarithm(float *out, int count) {
  if (std::log2(count) <= 3)
    byLogarithm<<<count, 1, partsFor(count) * 32>>>(out, count, partsFor(count));
}

void runByUnknownCode(float *out, int count) {
  if (!isSmall(count))
    return;
  byUnknownCode<<<count, 1, partsFor(count) * 32>>>(out, count, partsFor(count));
  whateverTheSize<<<1, 1, count * sizeof(float)>>>(out, count);
}
