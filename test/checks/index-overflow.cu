// Indices that outgrow 32 bits, and vectors at offsets that do not suit them.
// RUN: %verify %s --checks=-*,cuda-index-overflow,cuda-param-alignment

#include "Inputs/support.h"

__global__ void ownSizes(char *table, int width) {
  int row = blockIdx.x;
  table[row * width + threadIdx.x] = 0; // error: cuda-index-overflow
}
void largeTable() { ownSizes<<<8000, 256>>>(onDevice<char>(8000ULL * 650000), 650000); }

__global__ void widenedLate(float *table, int width) {
  int row = blockIdx.x;
  size_t at = row * width; // warning: cuda-index-overflow
  table[at] = 0;
}
__global__ void widenedInTime(float *table, int width) { table[size_t(blockIdx.x) * width] = 0; }
__global__ void plainInt(float *table, int width) {
  int row = blockIdx.x;
  table[row * width] = 0;
}
__global__ void narrowed(float *table, size_t stride) {
  int at = blockIdx.x * stride;
  table[at] = 0; // warning: cuda-index-overflow
}
void anySizes(float *table, int rows, int width, size_t stride) {
  widenedLate<<<rows, 1>>>(table, width);
  widenedInTime<<<rows, 1>>>(table, width);
  plainInt<<<rows, 1>>>(table, width);
  narrowed<<<rows, 1>>>(table, stride);
}

__global__ void bounded(float *table, int width) {
  int row = blockIdx.x;
  size_t at = row * width;
  table[at] = 0;
}
void testedSizes(float *table, int rows, int width) {
  if (rows <= 1000 && width <= 1000)
    bounded<<<rows, 1>>>(table, width);
}

template <int Width> __global__ void rowsOfQuads(float *rows) {
  *reinterpret_cast<float4 *>(rows + threadIdx.x * Width) = {}; // error: cuda-param-alignment
}
__global__ void anyRows(float *rows, int width) {
  *reinterpret_cast<float4 *>(rows + threadIdx.x * width) = {};
}
void vectors(float *rows, int width) {
  rowsOfQuads<10><<<1, 32>>>(rows);
  anyRows<<<1, 32>>>(rows, width);
}

// Sizes that are loaded as `size_t` are meant to be large. A `uint64_t` may be any bits.
__global__ void loadedSizes(float *table, const size_t *rows, int width) {
  int row = rows[threadIdx.x];
  table[row * width] = 0; // warning: cuda-index-overflow
}
__global__ void loadedKeys(float *table, const uint64_t *keys, int width) {
  int row = keys[threadIdx.x];
  table[row * width] = 0;
}
void anyData(float *table, const size_t *rows, const uint64_t *keys, int width) {
  loadedSizes<<<1, 32>>>(table, rows, width);
  loadedKeys<<<1, 32>>>(table, keys, width);
}

// Neither a loop's strides nor a wide divisor show that the index was meant to be 64 bits.
__global__ void stridesAreNoProduct(float *table, size_t row, size_t width) {
  for (auto column = threadIdx.x; column < width; column += blockDim.x)
    table[row * width + column] = 0;
}
__global__ void dividedByWide(float *table, size_t count, size_t width) {
  for (int cell = threadIdx.x; cell < count * width; cell += blockDim.x) {
    int row = cell / width;
    table[row * 3] = 0;
  }
}
void anyWidths(float *table, size_t count, size_t width) {
  stridesAreNoProduct<<<1, 32>>>(table, 0, width);
  dividedByWide<<<1024, 64>>>(table, count, width);
}

// The caller makes each block's share a whole number of vectors.
__global__ void copyShare(char *to, const char *from, size_t bytes) {
  size_t begin = blockIdx.x * ((bytes + gridDim.x - 1) / gridDim.x);
  *reinterpret_cast<uint4 *>(to + begin) = *reinterpret_cast<const uint4 *>(from + begin);
}
void shares(char *to, const char *from, size_t bytes) { copyShare<<<1024, 1>>>(to, from, bytes); }
