// Code that no run from a caller reaches is checked on its own.
// RUN: %verify %s

#include "Inputs/support.h"

#include <string>

static char host[1024];

static void armThatNoCallerTakes(int mode) {
  if (mode == 2) {
    char *small = onDevice<char>(32);
    CHECK(cudaMemset(small, 0, 64)); // error: cuda-buffer-size
    CHECK(cudaFree(small));
  }
}

static void baseCase(int depth) {
  if (depth > 0)
    return baseCase(depth - 1);
  char *small = onDevice<char>(32);
  CHECK(cudaFreeHost(small)); // error: cuda-mismatched-free
}

static int handler(const char *text) {
  try {
    return std::stoi(text);
  } catch (const std::exception &) {
    char *small = onDevice<char>(32);
    CHECK(cudaMemcpy(small, host, 64, cudaMemcpyHostToDevice)); // error: cuda-buffer-size
    CHECK(cudaFree(small));
  }
  return 0;
}

static void calledOnlyAfterFailure() {
  char *small = onDevice<char>(32);
  CHECK(cudaMemset(small, 0, 48)); // error: cuda-buffer-size
  CHECK(cudaFree(small));
}

static void fallbacks(int rounds) {
  for (int round = 0; round < rounds; ++round) {
    void *all;
    if (cudaMalloc(&all, size_t(1) << 40) != cudaSuccess) {
      char *small = onDevice<char>(32);
      CHECK(cudaMemset(small, 0, 33)); // error: cuda-buffer-size
      CHECK(cudaFree(small));
      calledOnlyAfterFailure();
      continue;
    }
    CHECK(cudaFree(all));
  }
}

// Nothing is known of the variables where a handler or a fallback begins: not that they are unset.
static void variablesAreUnknown(const char *text) {
  cudaStream_t stream = newStream();
  char *buffer = onDevice<char>(32);
  size_t bytes = 32;
  try {
    bytes = std::stoi(text) % 32u;
  } catch (...) {
    CHECK(cudaMemsetAsync(buffer, 0, bytes, stream));
  }
  if (cudaMemset(buffer, 0, bytes) != cudaSuccess)
    CHECK(cudaMemsetAsync(buffer, 0, bytes, stream));
  CHECK(cudaStreamDestroy(stream));
  CHECK(cudaFree(buffer));
}

// A pointer from unknown code may be the address of one of our functions or globals.
struct Backend {
  void (*release)();
  char *scratch;
};

void recognised(const Backend &backend) {
  if (backend.release == calledOnlyAfterFailure)
    CHECK(cudaFreeHost(onDevice(8))); // error: cuda-mismatched-free
  if (host == backend.scratch)
    CHECK(cudaFreeHost(onDevice(8))); // error: cuda-mismatched-free
}

void oneOfTwoRecognised(const Backend &first, const Backend &second, bool isFirst) {
  if ((isFirst ? first : second).scratch == host)
    CHECK(cudaFreeHost(onDevice(8))); // error: cuda-mismatched-free
}

void recognisedTwice(const Backend &backend) {
  float *data = onDevice(8);
  if (backend.scratch == host)
    CHECK(cudaFree(data));
  if (host != backend.scratch)
    CHECK(cudaFree(data));
}

// Code that can never run stays unreported.
static void deadCode() {
  char *small = onDevice<char>(32);
  const bool isWide = sizeof(float) == 8;
  if (isWide)
    CHECK(cudaMemset(small, 0, 64));
  CHECK(cudaFree(small));
}

// What the callers have already run is not run again with arguments that none of them passes.
static void onlyTheUnreachedArm(bool releasesEarly, bool releasesLate, bool clears) {
  char *small = onDevice<char>(32);
  if (clears)
    CHECK(cudaMemset(small, 0, 32));
  if (releasesEarly)
    CHECK(cudaFree(small));
  if (releasesLate)
    CHECK(cudaFree(small));
}

int main(int count, char **words) {
  armThatNoCallerTakes(1);
  baseCase(3);
  handler(words[0]);
  fallbacks(count);
  variablesAreUnknown(words[0]);
  deadCode();
  onlyTheUnreachedArm(true, false, false);
  onlyTheUnreachedArm(false, true, false);
}
