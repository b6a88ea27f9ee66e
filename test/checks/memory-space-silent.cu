// Memory that both sides can reach, and pointers that are never followed on the wrong side.
// RUN: %verify %s --checks=-cuda-leak

#include "Inputs/blas.h"

#include <cublasXt.h>
#include <cuda.h>
#include <curand.h>
#include <cusolverSp.h>
#include <utility>
#include <vector>

__global__ void scale(float *values) { values[threadIdx.x] *= 2; }

void pinnedAndManaged() {
  scale<<<1, 32>>>(pinned(32)); // fine: cuda-memory-space
  scale<<<1, 32>>>(managed(32)); // fine: cuda-memory-space
}

void registered() {
  std::vector<float> values(32);
  CHECK(cudaHostRegister(values.data(), 128, cudaHostRegisterDefault));
  scale<<<1, 32>>>(values.data());
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaHostUnregister(values.data()));
}

float mapped() {
  float *host, *device;
  CHECK(cudaHostAlloc(&host, 128, cudaHostAllocMapped));
  CHECK(cudaHostGetDevicePointer(&device, host, 0)); // fine: cuda-memory-space
  host[0] = 1;
  scale<<<1, 32>>>(device); // fine: cuda-memory-space
  CHECK(cudaDeviceSynchronize());
  return host[0];
}

void asksForPageableAccess() {
  int shared = 0;
  CHECK(cudaDeviceGetAttribute(&shared, cudaDevAttrPageableMemoryAccess, 0)); // fine: cuda-memory-space
  if (!shared)
    return;
  scale<<<1, 32>>>(new float[32]);
}

float *fromAPool(size_t count);

float unknownAllocator() {
  float *values = fromAPool(32);
  scale<<<1, 32>>>(values);
  CHECK(cudaDeviceSynchronize());
  return values[0];
}

struct Mirror {
  float *host, *device;
  const char *name;
};

__global__ void usesTheDeviceSide(Mirror mirror) { mirror.device[threadIdx.x] = 0; }

void hostMemberIsNeverFollowed() { usesTheDeviceSide<<<1, 32>>>(Mirror{new float[32], onDevice(32), "mirror"}); } // fine: cuda-memory-space

__global__ void printsAnAddress(const float *address) { printf("%p\n", address); }

void addressIsOnlyPrinted() {
  float local;
  printsAnAddress<<<1, 1>>>(&local);
}

__global__ void addBias(float *values, const float *bias) {
  if (bias)
    values[0] += *bias;
}

void optionalOperand() { addBias<<<1, 1>>>(onDevice(1), nullptr); } // fine: cuda-memory-space

struct Taps {
  float weights[4];
};

__global__ void filter(Taps taps, float *out) {
  const float *weights = taps.weights;
  *out = weights[threadIdx.x];
}

void arrayInsideAValue() {
  Taps taps{};
  filter<<<1, 4>>>(taps, onDevice(1)); // fine: cuda-memory-space
}

struct Image {
  int width;
  float *pixels;
};

__global__ void darken(Image *image) { image->pixels[threadIdx.x] = 0; }

void memberSwappedForTheUpload() {
  Image host{32, new float[32]}, *device = onDevice<Image>(1);
  float *kept = std::exchange(host.pixels, onDevice(32));
  CHECK(cudaMemcpy(device, &host, sizeof host, cudaMemcpyHostToDevice)); // fine: cuda-memory-space
  host.pixels = kept;
  darken<<<1, 32>>>(device); // fine: cuda-memory-space
  host.pixels[0] = 1;
}

void memberPatchedAfterTheUpload() {
  Image host{32, new float[32]}, *device = onDevice<Image>(1);
  float *pixels = onDevice(32);
  CHECK(cudaMemcpy(device, &host, sizeof host, cudaMemcpyHostToDevice)); // fine: cuda-memory-space
  CHECK(cudaMemcpy(&device->pixels, &pixels, sizeof pixels, cudaMemcpyHostToDevice)); // fine: cuda-memory-space
  darken<<<1, 32>>>(device); // fine: cuda-memory-space
}

__global__ void attach(Image *image, float *pixels) { image->pixels = pixels; }

void memberPatchedByAKernel() {
  Image host{32, new float[32]}, *device = onDevice<Image>(1);
  CHECK(cudaMemcpy(device, &host, sizeof host, cudaMemcpyHostToDevice)); // fine: cuda-memory-space
  attach<<<1, 1>>>(device, onDevice(32)); // fine: cuda-memory-space
  darken<<<1, 32>>>(device); // fine: cuda-memory-space
}

void addressesWithoutAccess() {
  float *device = onDevice(64);
  Taps *taps = onDevice<Taps>(2);
  float &second = device[32];
  scale<<<1, 32>>>(&second); // fine: cuda-memory-space
  scale<<<1, 4>>>(taps[1].weights); // fine: cuda-memory-space
  printf("%p %zu\n", device, sizeof *device);
}

void rowsOfAnArrayType() {
  auto *grid = onDevice<float[32]>(4);
  scale<<<1, 32>>>(grid[2]); // fine: cuda-memory-space
}

void oneFlagChoosesTheSide(bool onGpu) {
  float *values = onGpu ? onDevice(32) : new float[32];
  if (onGpu)
    scale<<<1, 32>>>(values);
  else
    values[0] = 2;
}

void variableIsReused() {
  float *values = new float[32];
  values[0] = 1;
  delete[] values;
  CHECK(cudaMalloc(&values, 128));
  scale<<<1, 32>>>(values); // fine: cuda-memory-space
}

__device__ float table[32];
__constant__ int limit;
__managed__ float shared[32];

template <class T> static void upload(T &symbol, const T &value) {
  CHECK(cudaMemcpyToSymbol(symbol, &value, sizeof value)); // fine: cuda-memory-space
}

void symbols(const float *host) {
  CHECK(cudaMemcpyToSymbol(table, host, 64, 64)); // fine: cuda-memory-space
  upload(limit, 3);
  const void *address = &limit;
  CHECK(cudaMemcpyToSymbol(address, host, sizeof limit)); // fine: cuda-memory-space
  float *device;
  CHECK(cudaGetSymbolAddress((void **)&device, table)); // fine: cuda-memory-space
  scale<<<1, 32>>>(device); // fine: cuda-memory-space
}

void managedVariable() {
  shared[0] = 1;
  scale<<<1, 32>>>(shared); // fine: cuda-memory-space
}

void hostMatricesForXt(cublasXtHandle_t xt) {
  std::vector<float> a(64), b(64), c(64);
  CHECK(cublasXtSgemm(xt, Plain, Plain, 8, 8, 8, &one, a.data(), 8, b.data(), 8, &zero, c.data(), 8));
}

float hostGenerator() {
  curandGenerator_t source;
  float out[64];
  CHECK(curandCreateGeneratorHost(&source, CURAND_RNG_PSEUDO_DEFAULT));
  CHECK(curandGenerateUniform(source, out, 64)); // fine: cuda-memory-space
  return out[0];
}

int solveInfoIsOnTheHost(cublasHandle_t blas, float **a, int *pivots, float **b) {
  int info;
  CHECK(cublasSgetrsBatched(blas, Plain, 8, 1, a, 8, pivots, b, 8, &info, 4));
  return info;
}

int hostFormOfASolver(cusolverSpHandle_t solver, cusparseMatDescr_t layout) {
  const float values[] = {2}, b[] = {4};
  const int offsets[] = {0, 1}, columns[] = {0};
  float x[1];
  int singular;
  CHECK(cusolverSpScsrlsvqrHost(solver, 1, 1, layout, values, offsets, columns, b, 0, 0, x, &singular)); // fine: cuda-memory-space
  return singular;
}
