// Library templates are instantiated when they are needed, and the user's code inside them always.
// RUN: %verify %s

#include "Inputs/blas.h"

#include <algorithm>
#include <map>
#include <regex>
#include <tuple>

void throughSmallHelpers() {
  float *device;
  std::tuple<size_t, size_t> sizes(64, 128);
  CHECK(cudaMalloc(&device, std::min(std::get<0>(sizes), std::get<1>(sizes))));
  CHECK(cudaMemset(device, 0, std::get<1>(sizes))); // error: cuda-buffer-size
  CHECK(cudaFree(device));
}

void onlyInstantiatedByTheLibrary(double *values, int count) {
  std::sort(values, values + count, [](auto left, auto right) {
    printf("%d\n", left); // error: cuda-printf-format
    return left < right;
  });
}

// Its instances have range-based loops, which Clang builds only within a scope.
bool matches(const char *name) { return std::regex_match(name, std::regex("[a-z]+")); }

void keptInAMap(std::map<int, float *> &buffers) {
  float *device;
  CHECK(cudaMalloc(&device, 64));
  buffers.insert({1, device});
  CHECK(cudaMalloc(&device, 64));
  buffers[2] = device;
  CHECK(cudaMalloc(&device, 64));
  buffers.emplace(3, device);
}
