// Argument arrays that disagree with the kernel, and those that agree.
// RUN: %verify %s --checks=-cuda-leak

#include "Inputs/support.h"

#include <array>
#include <cstdint>
#include <cuda.h>
#include <vector>

__global__ void fill(float *out, int n, float value) {
  if (threadIdx.x < n)
    out[threadIdx.x] = value;
}

__global__ void doubled(const float *in, float *out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }

void oneShort(float *out, int n) {
  void *arguments[] = {&out, &n};
  CHECK(cudaLaunchKernel((void *)fill, 1, 32, arguments)); // error: cuda-kernel-arguments
}

void doubleForAFloat(float *out, int n, double value) {
  void *arguments[] = {&out, &n, &value};
  CHECK(cudaLaunchKernel((void *)fill, 1, 32, arguments)); // error: cuda-kernel-arguments
}

void scalarsSwapped(float *out, int n, float value) {
  std::array<void *, 3> arguments = {&out, &value, &n};
  CHECK(cudaLaunchCooperativeKernel((void *)fill, 1, 32, arguments.data())); // error: cuda-kernel-arguments
}

void pointerForItsAddress(int n, float value) {
  std::vector<void *> arguments;
  arguments.push_back(onDevice(32));
  arguments.push_back(&n);
  arguments.push_back(&value);
  CHECK(cudaLaunchKernel((void *)fill, 1, 32, arguments.data())); // error: cuda-kernel-arguments
}

void numberForItsAddress(float *out, float value) {
  void *arguments[] = {&out, (void *)32, &value};
  CHECK(cudaLaunchKernel((void *)fill, 1, 32, arguments)); // error: cuda-kernel-arguments
}

__global__ void toggle(int *out, int enabled) { *out = enabled; }

template <class... Arguments> static void launch(const void *kernel, Arguments... values) {
  void *arguments[] = {&values...};
  CHECK(cudaLaunchKernel(kernel, 1, 32, arguments, 0, nullptr));
}

void boolThroughAVariadicLauncher(int *out) { launch((void *)toggle, out, true); } // error: cuda-kernel-arguments

void inputAndOutputSwapped(float *host) {
  float *in = onDevice(32), *out = onDevice(32);
  CHECK(cudaMemcpy(in, host, 128, cudaMemcpyHostToDevice));
  doubled<<<1, 32>>>(out, in); // warning: cuda-kernel-arguments
  CHECK(cudaMemcpy(host, out, 128, cudaMemcpyDeviceToHost));
}

struct Settings {
  float gain;
};

__global__ void amplify(const Settings &settings, float *values) { values[0] *= settings.gain; }

void referenceToAHostObject(float *values) {
  Settings settings{2};
  amplify<<<1, 1>>>(settings, values); // error: cuda-kernel-arguments
}

// Right.
void sameSizesAndKinds(CUdeviceptr out, unsigned n, const float value) {
  void *arguments[] = {&out, &n, (void *)&value};
  CHECK(cudaLaunchKernel((void *)fill, 1, 32, arguments));
}

void endsWithANull(float *out, int n, float value) {
  void *arguments[] = {&out, &n, &value, nullptr};
  CHECK(cudaLaunchKernel((void *)fill, 1, 32, arguments));
}

struct Job {
  float *buffers[2];
  int n;
  float value;
};

void membersAndElements(Job &job) {
  void *arguments[] = {job.buffers + 1, &job.n, &job.value};
  CHECK(cudaLaunchKernel((void *)fill, 1, 32, arguments));
}

void addressOfAStructIsItsFirstMembers(Job job) {
  void *arguments[] = {&job, &job.n, &job.value};
  CHECK(cudaLaunchKernel((void *)fill, 1, 32, arguments));
}

__global__ void move(float3 offset, float3 *out) { *out = offset; }

void arrayForAVectorType(float3 *out) {
  float offset[3] = {};
  void *arguments[] = {offset, &out};
  CHECK(cudaLaunchKernel((void *)move, 1, 1, arguments));
}

__global__ void idle() {}

void noParameters() { CHECK(cudaLaunchKernel((void *)idle, 1, 1, nullptr)); }

void kernelAndArgumentsChosenTogether(bool twice, float *in, float *out, int n, float value) {
  void *forFill[] = {&out, &n, &value}, *forDoubled[] = {&in, &out};
  CHECK(cudaLaunchKernel(twice ? (void *)doubled : (void *)fill, 1, 32, twice ? forDoubled : forFill));
}

void thereAndBack(float *host) {
  float *a = onDevice(32), *b = onDevice(32);
  CHECK(cudaMemcpy(a, host, 128, cudaMemcpyHostToDevice));
  doubled<<<1, 32>>>(a, b);
  doubled<<<1, 32>>>(b, a);
  CHECK(cudaMemcpy(host, a, 128, cudaMemcpyDeviceToHost));
}

void referenceToManagedMemory(float *values) {
  Settings *settings = managed<Settings>(1);
  settings->gain = 2;
  amplify<<<1, 1>>>(*settings, values);
}

void referenceToDeviceMemory(float *values) { amplify<<<1, 1>>>(*onDevice<Settings>(1), values); }
