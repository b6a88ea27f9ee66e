// Sizes that fit, or that nothing relates.
// RUN: %verify %s --checks=-cuda-leak

#include "Inputs/blas.h"

#include <algorithm>
#include <cstdint>
#include <cuda.h>
#include <cufft.h>
#include <cusolverDn.h>
#include <string>
#include <vector>

void overAllocated(const float *host, size_t n) {
  CHECK(cudaMemcpy(onDevice(2 * n + 8), host, n * sizeof(float), cudaMemcpyHostToDevice)); // fine: cuda-buffer-size
}

void unrelatedSizes(const float *host, size_t capacity, size_t n) {
  CHECK(cudaMemcpy(onDevice(capacity), host, n * sizeof(float), cudaMemcpyHostToDevice));
}

void inputAgainstAFixedBuffer(const float *host, size_t n) {
  CHECK(cudaMemcpy(onDevice(4096), host, n * sizeof(float), cudaMemcpyHostToDevice));
}

void headOfAnyBuffer(float *host, size_t n) {
  CHECK(cudaMemcpy(host, onDevice(n), 4 * sizeof(float), cudaMemcpyDeviceToHost));
}

void aQuarterThatEqualsTheCount(float *host) {
  CHECK(cudaMemcpy(host, onDevice(1024), 256 * sizeof(float), cudaMemcpyDeviceToHost)); // fine: cuda-buffer-size
}

void oneOfFour(float *host) { CHECK(cudaMemcpy(host, onDevice(4), sizeof(float), cudaMemcpyDeviceToHost)); } // fine: cuda-buffer-size

void literalElementSize(const float *host, size_t n) {
  CHECK(cudaMemcpy(onDevice(n), host, n << 2, cudaMemcpyHostToDevice)); // fine: cuda-buffer-size
}

void secondHalf(size_t n) { CHECK(cudaMemset(onDevice(n) + n / 2, 0, (n - n / 2) * sizeof(float))); } // fine: cuda-buffer-size

void lastElement(float *host, int n) {
  CHECK(cudaMemcpy(host, onDevice(n) + n - 1, sizeof(float), cudaMemcpyDeviceToHost));
}

void roundedUpToABlock(size_t n) { CHECK(cudaMemset(onDevice((n + 255) & ~size_t(255)), 0, n * sizeof(float))); }

void clampedChunks(const float *host, size_t n) {
  float *device = onDevice(n);
  for (size_t at = 0; at < n; at += 256)
    CHECK(cudaMemcpy(device + at, host + at, std::min<size_t>(256, n - at) * sizeof(float), cudaMemcpyHostToDevice));
}

void constantChunks(const float *host) {
  float *device = onDevice(100000);
  for (int at = 0; at < 100000; at += 256) {
    int count = 256;
    if (at + count > 100000)
      count = 100000 - at;
    CHECK(cudaMemcpy(device + at, host + at, count * sizeof(float), cudaMemcpyHostToDevice));
  }
}

void evenShares(size_t n, int streams) {
  float *device = onDevice(n);
  for (int i = 0; i < streams; ++i)
    CHECK(cudaMemsetAsync(device + i * (n / streams), 0, n / streams * sizeof(float)));
}

void rowsFromOne(int rows) {
  float *device = onDevice(rows * 64);
  for (int row = 1; row <= rows; ++row)
    CHECK(cudaMemset(device + (row - 1) * 64, 0, 64 * sizeof(float)));
}

void rowsBackwards(int rows) {
  float *device = onDevice(rows * 64);
  for (int row = rows; row-- > 0;)
    CHECK(cudaMemset(device + row * 64, 0, 64 * sizeof(float)));
}

void lastPassIsSkipped() {
  float *device = onDevice(100);
  for (int i = 0; i < 100; ++i)
    if (i + 1 < 100)
      CHECK(cudaMemcpy(device + i, device + i + 1, sizeof(float), cudaMemcpyDeviceToDevice));
}

void loopLeftEarly() {
  float *device = onDevice(100);
  for (int i = 0; i < 1000; ++i) {
    if (i == 100)
      break;
    CHECK(cudaMemset(device + i, 0, sizeof(float)));
  }
}

void resized(const float *device, size_t n) {
  std::vector<float> host(1);
  host.resize(n);
  CHECK(cudaMemcpy(host.data(), device, n * sizeof(float), cudaMemcpyDeviceToHost));
}

void grownInALoop(float *device, int n) {
  std::vector<float> host;
  for (int i = 0; i < n; ++i)
    host.push_back(i);
  CHECK(cudaMemcpy(device, host.data(), n * sizeof(float), cudaMemcpyHostToDevice));
}

void fill(std::vector<float> &values);

void filledElsewhere(float *device) {
  std::vector<float> host(1);
  fill(host);
  CHECK(cudaMemcpy(device, host.data(), 64 * sizeof(float), cudaMemcpyHostToDevice));
}

void textWithItsTerminator(char *device) {
  const std::string text = "seven";
  CHECK(cudaMemcpy(device, text.c_str(), text.size() + 1, cudaMemcpyHostToDevice));
}

void wholeGridFromItsFirstElement(float *device) {
  float grid[4][8] = {};
  CHECK(cudaMemcpy(device, &grid[0][0], sizeof grid, cudaMemcpyHostToDevice)); // fine: cuda-buffer-size
}

struct Scratch {
  float *data = nullptr;
  size_t capacity = 0;

  void clear(size_t n) {
    if (n > capacity) {
      CHECK(cudaFree(data));
      data = onDevice(n);
      capacity = n;
    }
    CHECK(cudaMemset(data, 0, n * sizeof(float))); // fine: cuda-buffer-size
  }
};

void grownOnDemand(size_t n) {
  Scratch scratch;
  scratch.clear(n + 1);
  scratch.clear(4 * n + 4);
  scratch.clear(n + 1);
}

void pitchedRows(const float *host, size_t width, size_t height) {
  float *device;
  size_t pitch;
  CHECK(cudaMallocPitch(&device, &pitch, width * sizeof(float), height));
  CHECK(cudaMemset(device, 0, pitch * height)); // fine: cuda-buffer-size
  CHECK(
      cudaMemcpy2D(device, pitch, host, width * sizeof(float), width * sizeof(float), height, cudaMemcpyHostToDevice));
}

void volume(size_t side) {
  const cudaExtent extent = make_cudaExtent(side * sizeof(float), side, side);
  cudaPitchedPtr device;
  CHECK(cudaMalloc3D(&device, extent));
  CHECK(cudaMemset3D(device, 0, extent));
}

void wordsAndHalfWords(size_t n) {
  CUdeviceptr device;
  CHECK(cuMemAlloc(&device, n * 4));
  CHECK(cuMemsetD32(device, 0, n)); // fine: cuda-buffer-size
  CHECK(cuMemsetD16(device, 0, 2 * n)); // fine: cuda-buffer-size
}

void paddedInPlace(int rows, int columns) {
  cufftHandle plan;
  CHECK(cufftPlan2d(&plan, rows, columns, CUFFT_R2C));
  float *image = onDevice(rows * 2 * (columns / 2 + 1));
  CHECK(cufftExecR2C(plan, image, (cufftComplex *)image));
}

void workspaceInElements(cusolverDnHandle_t solver, int n, float *a, int *pivots, int *info) {
  int size;
  CHECK(cusolverDnSgetrf_bufferSize(solver, n, n, a, n, &size));
  CHECK(cusolverDnSgetrf(solver, n, n, a, n, onDevice(size), pivots, info)); // fine: cuda-buffer-size
}

void workspaceInBytes(cusolverDnHandle_t solver, cusolverDnParams_t options, int n, double *a, int *info) {
  size_t deviceBytes, hostBytes;
  CHECK(cusolverDnXpotrf_bufferSize(solver, options, Lower, n, CUDA_R_64F, a, n, CUDA_R_64F, &deviceBytes, &hostBytes));
  std::vector<char> host(hostBytes);
  CHECK(cusolverDnXpotrf(solver, options, Lower, n, CUDA_R_64F, a, n, CUDA_R_64F, onDevice<char>(deviceBytes),
                         deviceBytes, host.data(), hostBytes, info));
}

void *widenedFirst() {
  int side = 2048;
  void *volume;
  CHECK(cudaMalloc(&volume, sizeof(float) * side * side * side));
  return volume;
}

void *mayOrMayNotOverflow(int rows, int columns) {
  void *matrix;
  CHECK(cudaMalloc(&matrix, rows * columns * sizeof(float)));
  return matrix;
}

void aSweepOfByteCounts(const float *host) {
  const size_t kilobytes[] = {1, 2, 4};
  float *device = onDevice(1024);
  for (int i = 0; i < 3; ++i)
    CHECK(cudaMemcpy(device, host, kilobytes[i] * 1024, cudaMemcpyHostToDevice));
  CHECK(cudaFree(device));
}
