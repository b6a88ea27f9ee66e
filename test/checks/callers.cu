// RUN: %verify %s
// A fault that passes through a wrapper stands at each caller that brings it about.
#include "Inputs/support.h"

static void upload(float *to, const float *from, size_t bytes) {
  CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice));
}

static void uploadFloats(float *to, const float *from, size_t count) {
  upload(to, from, count * sizeof(float));
}

static void uploadPage(float *to, const float *from) { upload(to, from, 4096); }

void eachCaller(const float *host) {
  float *device;
  CHECK(cudaMalloc(&device, 256));
  upload(device, host, 256);
  upload(device, host, 512);  // error: cuda-buffer-size
  upload(device, host, 1024); // error: cuda-buffer-size
  uploadFloats(device, host, 64);
  uploadFloats(device, host, 65); // error: cuda-buffer-size
  uploadPage(device, host);       // error: cuda-buffer-size
  upload(device, host, 2048);     // NOLINT(cuda-buffer-size)
  CHECK(cudaFree(device));
}

// The same overrun of the same buffer is still each caller's own.
void sameAgain(const float *host) {
  float *device;
  CHECK(cudaMalloc(&device, 256));
  upload(device, host, 512);         // error: cuda-buffer-size
  upload(device, host, 512);         // error: cuda-buffer-size
  CHECK(cudaMemset(device, 0, 300)); // error: cuda-buffer-size
  CHECK(cudaFree(device));
}

// The function in the middle has all that it takes, whoever calls it.
static void middle(const float *host) {
  float *device;
  CHECK(cudaMalloc(&device, 16));
  upload(device, host, 32); // error: cuda-buffer-size
  CHECK(cudaFree(device));
}

void above(const float *host) {
  middle(host);
  middle(host + 8);
}

static void releaseTwice(float *device) {
  CHECK(cudaFree(device));
  CHECK(cudaFree(device)); // error: cuda-use-after-free
}

void ownFault() {
  float *first, *second;
  CHECK(cudaMalloc(&first, 16));
  CHECK(cudaMalloc(&second, 16));
  releaseTwice(first);
  releaseTwice(second);
}

static void release(void *device) { CHECK(cudaFree(device)); }

void wrongMemory() {
  void *pinned, *device;
  CHECK(cudaMallocHost(&pinned, 16));
  CHECK(cudaMalloc(&device, 16));
  release(pinned); // error: cuda-mismatched-free
  release(device);
  release(device); // error: cuda-use-after-free
}

__global__ void touch(float *values) { values[0] = 1; }
static void launch(float *values, int threads) { touch<<<1, threads>>>(values); }

void tooManyThreads(float *device) {
  launch(device, 1024);
  launch(device, 2048); // error: cuda-launch-config
}

// A leak belongs to whoever is handed the pointer and loses it.
static float *allocate(size_t bytes) {
  float *device;
  CHECK(cudaMalloc(&device, bytes));
  return device;
}

void losesOne() {
  float *kept = allocate(16);
  float *lost = allocate(16); // warning: cuda-leak
  CHECK(cudaMemcpy(kept, lost, 16, cudaMemcpyDeviceToDevice));
  release(kept);
}

// A method that misuses its own members is at fault itself, and so is one that misuses a global.
struct Image {
  float *pixels;
  Image() { CHECK(cudaMalloc(&pixels, 64)); }
  ~Image() { CHECK(cudaFree(pixels)); }
  void clear() { CHECK(cudaMemset(pixels, 0, 128)); } // error: cuda-buffer-size
  void clear(size_t bytes) { CHECK(cudaMemset(pixels, 0, bytes)); }
};

void members() {
  Image first, second;
  first.clear();
  second.clear();
  second.clear(256); // error: cuda-buffer-size
}

static float *table;
static void clearTable(cudaStream_t stream) {
  CHECK(cudaMemsetAsync(table, 0, 128, stream)); // error: cuda-buffer-size
}

void globals(cudaStream_t stream) {
  CHECK(cudaMalloc(&table, 64));
  clearTable(stream);
}

// What the caller puts in a struct is the caller's doing.
struct Job {
  float *device;
  size_t bytes;
};
static void submit(const Job &job) { CHECK(cudaMemset(job.device, 0, job.bytes)); }

void inStruct() {
  Job job{nullptr, 128};
  CHECK(cudaMalloc(&job.device, 64));
  submit(job); // error: cuda-buffer-size
  CHECK(cudaFree(job.device));
}
