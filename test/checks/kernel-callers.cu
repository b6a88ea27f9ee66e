// Kernels that are right because of what their callers see to, each beside a twin that is not.
// RUN: %verify %s --checks=-*,cuda-kernel-*,cuda-grid-coverage,cuda-param-alignment,cuda-uninitialized-memory

#include "Inputs/support.h"

#include <unistd.h>

__device__ int place() { return blockIdx.x * blockDim.x + threadIdx.x; }

// A batch whose length we do not see may have one item.
int imagesInBatch();
bool hasMoreImages();
__global__ void clearImage(float *image) { image[place()] = 0; }
__global__ void clearEach(float *image) {
  image[place()] = 0; // error: cuda-kernel-bounds
}
void clearBatches() {
  float *batch;
  CHECK(cudaMalloc(&batch, 1024 * sizeof(float)));
  for (int i = 0, count = imagesInBatch(); i < count; ++i)
    clearImage<<<4, 256>>>(batch + 1024 * i);
  for (int i = 0; hasMoreImages(); ++i)
    clearImage<<<4, 256>>>(batch + 1024 * i);
  for (int i = 0; i < 2; ++i)
    clearEach<<<4, 256>>>(batch + 1024 * i);
}

// The caller's strides keep the rows apart, whichever they are.
__global__ void fillStrided(float *out, int columns, int rowStride, int planeStride) {
  for (int column = threadIdx.x; column < columns; column += blockDim.x)
    out[blockIdx.x * planeStride + threadIdx.y * rowStride + column] = column;
}
__global__ void fillOneRow(float *out, int columns, int planeStride) {
  for (int column = threadIdx.x; column < columns; column += blockDim.x)
    out[blockIdx.x * planeStride + column] += threadIdx.y; // warning: cuda-kernel-race
}
void fillPlanes(float *out, int planes, int columns, int rowStride, int planeStride) {
  fillStrided<<<planes, dim3(32, 8)>>>(out, columns, rowStride, planeStride);
  fillOneRow<<<planes, dim3(32, 8)>>>(out, columns, planeStride);
}

// The width of a group picks its last thread, and some width picks one in each block.
__global__ void sumGroups(const float *in, float *out, int width) {
  __shared__ float sums[64];
  if (threadIdx.x % width == width - 1)
    sums[threadIdx.x / width] = in[place()];
  __syncthreads();
  out[place()] = sums[0];
}
void launchGroups(const float *in, float *out, int width) { sumGroups<<<8, 64>>>(in, out, width); }

// The host asks for the warp's size, and the kernel knows it.
int warpSizeOfDevice();
__global__ void sumWarps(float *out) {
  extern __shared__ float ofWarps[];
  if (threadIdx.x % 32 == 0)
    ofWarps[threadIdx.x / 32] = out[place()];
}
void launchWarps(float *out) { sumWarps<<<8, 256, 256 / warpSizeOfDevice() * sizeof(float)>>>(out); }

// Other devices' grids have the indices between.
__global__ void shareOut(float *out, int n, int device, int devices) {
  int threads = gridDim.x * blockDim.x;
  for (int i = device * threads + place(); i < n; i += threads * devices)
    out[i] = 0;
}
void launchOnFirst(float *out, int n) { shareOut<<<8, 256>>>(out, n, 0, 2); }

// No thread gets to this `return`.
__global__ void guardedTwice(float *out, int rows, int columns) {
  for (int row = place(); row < rows; row += gridDim.x * blockDim.x)
    for (int column = threadIdx.y; column < columns; column += blockDim.y) {
      if (row >= rows || column >= columns)
        return;
      out[row * columns + column] = 0;
    }
}
void launchGuarded(float *out, int rows, int columns) { guardedTwice<<<8, dim3(16, 16)>>>(out, rows, columns); }

// The caller may pick either arm, unless it has ruled one out.
template <int Width> __global__ void loadBoxes(const float *in, float *out, int hasLabels) {
  __shared__ float boxes[64 * 5];
  if (hasLabels == 1)
    boxes[threadIdx.x * Width] = in[threadIdx.x]; // warning: cuda-kernel-bounds
  out[threadIdx.x] = 0;
}
__global__ void loadPlainBoxes(const float *in, int hasLabels) {
  __shared__ float boxes[64 * 5];
  if (hasLabels == 1)
    boxes[threadIdx.x * 6] = in[threadIdx.x];
}
void launchBoxes(const float *in, float *out, int hasLabels) {
  loadBoxes<6><<<1, 64>>>(in, out, hasLabels);
  if (hasLabels > 1)
    loadPlainBoxes<<<1, 64>>>(in, hasLabels);
}

// The input's index is tested, but not the output's, and a shift rounds the grid up.
__global__ void sample(const float *in, float *out, int length, int step) {
  float value = 0;
  if (place() * step < length)
    value = in[place() * step];
  out[place()] = value; // warning: cuda-kernel-bounds
}
void launchSample(const float *in, float *out, int count, int length, int step) {
  sample<<<(count + 63) >> 6, 64>>>(in, out, length, step);
}

// A macro puts its operands in parentheses.
#define PLACE(block, size, thread) ((block) * (size) + (thread))
__global__ void clearByMacro(float *out) {
  out[PLACE(blockIdx.x, blockDim.x, threadIdx.x)] = 0; // error: cuda-kernel-bounds
}
void launchByMacro() {
  float *out;
  CHECK(cudaMalloc(&out, 1000 * sizeof(float)));
  clearByMacro<<<4, 256>>>(out);
}

// A count stays a number, though a test of a pointer chose it.
__global__ void clearLines(float *out, int n) {
  if (place() <= n)
    out[place()] = 0; // warning: cuda-kernel-bounds
}
void launchForLines(FILE *file) {
  char line[80];
  int n = 0;
  while (fgets(line, sizeof line, file) != nullptr)
    ++n;
  float *out;
  CHECK(cudaMalloc(&out, n * sizeof(float)));
  clearLines<<<(n + 255) / 256, 256>>>(out, n);
}

// The block shrinks for a small count, which is no proof that the count is small.
int readCount();
__global__ void clearUpTo(float *out, int n) {
  if (place() < n)
    out[place()] = 0;
}
void launchShrunk(float *out) {
  int n = readCount() * 1.5f;
  int threads = n < 256 ? n : 256;
  clearUpTo<<<n / threads, threads>>>(out, n); // warning: cuda-grid-coverage
  threads = n < 64 ? n : 256;
  clearUpTo<<<n / threads, threads>>>(out, n); // warning: cuda-grid-coverage
}

// Code that is not read is not given the buffer, so it does not do the rest.
__device__ float sampleElsewhere();
__global__ void sampleUpTo(float *out, int n) {
  if (place() < n)
    out[place()] = sampleElsewhere();
}
void launchSampling(float *out, int n) {
  sampleUpTo<<<n / 256, 256>>>(out, n); // warning: cuda-grid-coverage
}

// The second pass of a tree reduction has a grid that matches its stride.
__global__ void gather(float *sums, int step) {
  if (threadIdx.x == 255)
    sums[blockIdx.x * step * 256] = 0;
}
void reduceAll(int n) {
  float *sums;
  CHECK(cudaMalloc(&sums, n * sizeof(float)));
  for (int blocks = n / 256, step = 1; blocks > 0; blocks /= 256, step *= 256)
    gather<<<blocks, 256>>>(sums, step);
}

// A block that was forgotten still only divides the work.
__global__ void clearAnyBlock(float *out, int n) {
  if (place() <= n)
    out[place()] = 0; // warning: cuda-kernel-bounds
}
void launchAnyBlock(int n) {
  int threads = readCount() * 1.5f;
  float *out;
  CHECK(cudaMalloc(&out, n * sizeof(float)));
  clearAnyBlock<<<(n + threads - 1) / threads, threads>>>(out, n);
}

// A block folds two tiles into the first, or else forgets the second.
__global__ void foldTiles(int *data, int n) {
  int i = 2 * blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x < n && i + blockDim.x < n)
    data[i] += data[i + blockDim.x];
}
__global__ void skipTiles(int *data, int n) {
  int i = 2 * blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    data[i] += 1;
}
void launchTiles(int *data) {
  foldTiles<<<8, 256>>>(data, 4096);
  skipTiles<<<8, 256>>>(data, 4096); // warning: cuda-grid-coverage
}

// A kernel that picks a warp is not meant for a block of less than two.
__global__ void finishInWarp(int *data) {
  int *mine = data + blockIdx.x * blockDim.x;
  if (threadIdx.x < 32)
    mine[threadIdx.x] += mine[threadIdx.x + 32];
}
void launchFinish(int *data, int threads) { finishInWarp<<<4, threads>>>(data); }

// A getter allocates on its first call, which is not this one. A function's own first call is real.
struct Blob {
  float *data = nullptr;
  float *onDevice() {
    if (!data)
      CHECK(cudaMalloc(&data, 256 * sizeof(float)));
    return data;
  }
};
__global__ void doubleAll(float *values) { values[threadIdx.x] *= 2; }
void doubleBlob(Blob &blob) { doubleAll<<<1, 256>>>(blob.onDevice()); }
void doubleNewBlob() {
  Blob blob;
  doubleAll<<<1, 256>>>(blob.onDevice()); // error: cuda-uninitialized-memory
}

// The test of a neighbour's offset says nothing of the grid's width.
__global__ void takeWest(float *out, const float *in, int rows, int columns) {
  int row = blockIdx.y * 16 + threadIdx.y, west = row * columns + blockIdx.x * 16 - 1;
  if (blockIdx.y == 0 || west >= rows * columns)
    return;
  out[west + 1 + threadIdx.x] = in[west];
}
void launchWest(float *out, const float *in) { takeWest<<<dim3(4, 4), dim3(16, 16)>>>(out, in, 64, 64); }

// A size that has a default, and that a loop over the options may set.
__global__ void clearWithOptions(float *out, int n) {
  if (place() <= n)
    out[place()] = 0; // warning: cuda-kernel-bounds
}
void launchWithOptions(int argc, char **argv) {
  int n = 1000, option;
  while ((option = getopt(argc, argv, "n:")) != -1)
    switch (option) {
    case 'n':
      n = atoi(optarg);
      break;
    default:
      exit(1);
    }
  size_t threads = n < 256 ? n : 256;
  clearWithOptions<<<(n + threads - 1) / threads, threads>>>(onDevice(n), n);
}
