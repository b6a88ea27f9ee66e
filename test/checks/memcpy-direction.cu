// Copies whose kind disagrees with their pointers, and kinds that agree.
// RUN: %verify %s --checks=-cuda-leak

#include "Inputs/support.h"

#include <cuda.h>
#include <memory>
#include <utility>
#include <vector>

void uploadCalledADownload(size_t n) {
  std::vector<float> host(n);
  CHECK(cudaMemcpy(onDevice(n), &host[0], n * sizeof(float), cudaMemcpyDeviceToHost)); // error: cuda-memcpy-direction
}

float scalarResult() {
  float result;
  CHECK(cudaMemcpy(&result, onDevice(1), sizeof result, cudaMemcpyHostToDevice)); // error: cuda-memcpy-direction
  return result;
}

void onlyTheHostSideIsKnown(const float *device, size_t n) {
  std::unique_ptr<float[]> host(new float[n]);
  CHECK(cudaMemcpyAsync(host.get(), device, n * sizeof(float), cudaMemcpyHostToDevice)); // error: cuda-memcpy-direction
}

void onlyTheDeviceSideIsKnown(float *host) {
  CHECK(cudaMemcpy(onDevice(8), host, 32, cudaMemcpyDeviceToHost)); // error: cuda-memcpy-direction
}

void hostSourceWithinTheDevice() {
  float host[8] = {};
  CHECK(cudaMemcpy(onDevice(8), host, sizeof host, cudaMemcpyDeviceToDevice)); // error: cuda-memcpy-direction
}

void twoDimensions() {
  float host[4][8];
  float *device;
  size_t pitch;
  CHECK(cudaMallocPitch(&device, &pitch, 32, 4));
  CHECK(cudaMemcpy2D(host, 32, device, pitch, 32, 4, cudaMemcpyHostToDevice)); // error: cuda-memcpy-direction
}

void threeDimensions() {
  float host[64] = {};
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(host, 16, 4, 4);
  copy.dstPtr = make_cudaPitchedPtr(onDevice(64), 16, 4, 4);
  copy.extent = make_cudaExtent(16, 4, 4);
  copy.kind = cudaMemcpyDeviceToHost;
  CHECK(cudaMemcpy3D(&copy)); // error: cuda-memcpy-direction
}

__constant__ float weights[8];

void toASymbol() {
  float host[8] = {};
  CHECK(cudaMemcpyToSymbol(weights, host, sizeof host, 0, cudaMemcpyDeviceToHost)); // error: cuda-memcpy-direction
}

void symbolsDefaultKindIsFromTheHost() {
  CHECK(cudaMemcpyToSymbol(weights, onDevice(8), sizeof weights)); // error: cuda-memcpy-direction
}

struct Mirror {
  float *host = new float[8], *device = onDevice(8);

  void copy(float *to, const float *from, cudaMemcpyKind kind) {
    CHECK(cudaMemcpy(to, from, 32, kind));
  }

  void push() { copy(device, host, cudaMemcpyHostToDevice); }

  void pull() { copy(device, host, cudaMemcpyDeviceToHost); } // error: cuda-memcpy-direction
};

void throughMethods() {
  Mirror mirror;
  mirror.push();
  mirror.pull();
}

// Right.
void inferred() {
  float host[8] = {}, *device = onDevice(8);
  CHECK(cudaMemcpy(device, host, 32, cudaMemcpyDefault));
  CHECK(cudaMemcpy(host, device, 32, cudaMemcpyDefault));
}

void managedIsOnBothSides() {
  float host[8] = {}, *both = managed(8), *device = onDevice(8);
  CHECK(cudaMemcpy(both, host, 32, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(both, device, 32, cudaMemcpyDeviceToHost));
  CHECK(cudaMemcpy(device, both, 32, cudaMemcpyDeviceToDevice));
}

void swappedWithTheKind(bool upload) {
  float host[8] = {};
  float *to = host, *from = onDevice(8);
  if (upload)
    std::swap(to, from);
  CHECK(cudaMemcpy(to, from, 32, upload ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost));
}

void kindFromATable(int toDevice) {
  static const cudaMemcpyKind kinds[] = {cudaMemcpyHostToHost, cudaMemcpyHostToDevice};
  float host[8] = {}, other[8];
  CHECK(cudaMemcpy(toDevice ? onDevice(8) : other, host, 32, kinds[toDevice != 0]));
}

void aDevicePointerIsAHostValue() {
  float *row = onDevice(8), **table = onDevice<float *>(1);
  CHECK(cudaMemcpy(table, &row, sizeof row, cudaMemcpyHostToDevice));
}

void deviceToASymbol() { CHECK(cudaMemcpyToSymbol(weights, onDevice(8), sizeof weights, 0, cudaMemcpyDeviceToDevice)); }

void namesMeanNothing() {
  float d_values[8] = {}, *h_values = onDevice(8);
  CHECK(cudaMemcpy(h_values, d_values, 32, cudaMemcpyHostToDevice));
}
