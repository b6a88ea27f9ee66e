// The ways in which the host comes to know that queued work is done.
// RUN: %verify %s --checks=-cuda-leak

#include "Inputs/blas.h"

#include <cuda.h>
#include <vector>

__global__ void produce(float *values) { values[threadIdx.x] = 1; }

__global__ void consume(const float *in, float *out) { out[threadIdx.x] = in[threadIdx.x]; }

static float *queued(cudaStream_t stream) {
  float *values = managed(32);
  produce<<<1, 32, 0, stream>>>(values);
  return values;
}

float wholeDevice() {
  float *values = queued(newStream(cudaStreamNonBlocking));
  CHECK(cudaDeviceSynchronize());
  return values[0];
}

float wholeContext() {
  float *values = queued(newStream());
  CHECK(cuCtxSynchronize());
  return values[0];
}

float streamOfTheCaller(cudaStream_t stream) {
  float *values = queued(stream);
  CHECK(cuStreamSynchronize(stream));
  return values[0];
}

float laterEvent() {
  cudaStream_t stream = newStream();
  cudaEvent_t done = newEvent();
  float *values = queued(stream);
  CHECK(cudaEventRecord(done, stream));
  queued(stream);
  CHECK(cudaEventSynchronize(done));
  return values[0];
}

float throughASecondStream() {
  cudaStream_t first = newStream(), second = newStream();
  cudaEvent_t done = newEvent();
  float *values = queued(first);
  CHECK(cudaEventRecord(done, first));
  CHECK(cudaStreamWaitEvent(second, done));
  CHECK(cudaStreamSynchronize(second));
  return values[0];
}

float eventOnTheDefaultStream() {
  cudaEvent_t done = newEvent();
  float *values = queued(newStream());
  CHECK(cudaEventRecord(done));
  CHECK(cudaEventSynchronize(done));
  return values[0];
}

float blockingStreamFollowsTheDefault(float *other) {
  cudaStream_t stream = newStream();
  float *values = queued(nullptr);
  produce<<<1, 32, 0, stream>>>(other);
  CHECK(cudaStreamSynchronize(stream));
  return values[0];
}

float blockingCopy(const float *device) {
  float *values = queued(newStream()), other;
  CHECK(cudaMemcpy(&other, device, sizeof other, cudaMemcpyDeviceToHost));
  return values[0];
}

float polled() {
  cudaStream_t stream = newStream();
  float *values = queued(stream);
  while (cudaStreamQuery(stream) == cudaErrorNotReady) {
  }
  return values[0];
}

float readOnlyIfDone() {
  cudaEvent_t done = newEvent();
  float *values = queued(nullptr);
  CHECK(cudaEventRecord(done));
  return cudaEventQuery(done) == cudaSuccess ? values[0] : 0;
}

float scalarResultWaits() {
  cublasHandle_t blas = newBlas();
  float *values = queued(nullptr), sum;
  CHECK(cublasSasum(blas, 32, values, 1, &sum));
  return values[0] / sum;
}

float releaseMayWait() {
  float *scratch = onDevice(8), *values = queued(nullptr);
  CHECK(cudaFree(scratch));
  return values[0];
}

void waitSomehow();

float unknownCodeMayWait() {
  float *values = queued(nullptr);
  waitSomehow();
  return values[0];
}

struct Wait {
  cudaStream_t stream;

  ~Wait() { cudaStreamSynchronize(stream) ? abort() : void(); }
};

float waitedInADestructor() {
  float *values;
  {
    Wait wait{newStream()};
    values = queued(wait.stream);
  }
  return values[0];
}

float everyStreamInALoop(int count) {
  std::vector<cudaStream_t> streams(count);
  float *values = managed(32 * count);
  for (cudaStream_t &stream : streams)
    stream = newStream();
  for (int i = 0; i < count; ++i)
    produce<<<1, 32, 0, streams[i]>>>(values + 32 * i);
  for (cudaStream_t stream : streams)
    CHECK(cudaStreamSynchronize(stream));
  return values[0];
}

float pageableDestination(const float *device) {
  float host[8];
  CHECK(cudaMemcpyAsync(host, device, sizeof host, cudaMemcpyDeviceToHost, newStream()));
  return host[0];
}

float bothSidesOnlyRead(float *device) {
  float *host = pinned(32);
  host[0] = 1;
  CHECK(cudaMemcpyAsync(device, host, 128, cudaMemcpyHostToDevice));
  consume<<<1, 32>>>(host, device);
  return host[0];
}

void otherHalfOfTheBuffer(float *device) {
  float *host = pinned(64);
  CHECK(cudaMemcpyAsync(device, host, 32 * sizeof(float), cudaMemcpyHostToDevice));
  host[32] = 1;
}

void eachPassHasItsOwnSlot(float *device, int n) {
  float *host = pinned(n);
  for (int i = 0; i < n; ++i) {
    host[i] = i;
    CHECK(cudaMemcpyAsync(device + i, host + i, sizeof(float), cudaMemcpyHostToDevice));
  }
}

void twoBuffersInTurn(float *device, int chunks) {
  cudaStream_t streams[] = {newStream(), newStream()};
  float *staging[] = {pinned(8), pinned(8)};
  for (int i = 0; i < chunks; ++i) {
    CHECK(cudaStreamSynchronize(streams[i % 2]));
    staging[i % 2][0] = i;
    CHECK(cudaMemcpyAsync(device + 8 * i, staging[i % 2], 32, cudaMemcpyHostToDevice, streams[i % 2]));
  }
}

void capturedWorkHasNotRun(float *device, cudaGraph_t *graph) {
  cudaStream_t stream = newStream();
  float *host = pinned(8);
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CHECK(cudaMemcpyAsync(device, host, 32, cudaMemcpyHostToDevice, stream));
  CHECK(cudaStreamEndCapture(stream, graph));
  host[0] = 1;
}

void readInACallback(const float *device) {
  cudaStream_t stream = newStream();
  float *host = pinned(8);
  CHECK(cudaMemcpyAsync(host, device, 32, cudaMemcpyDeviceToHost, stream));
  CHECK(cudaLaunchHostFunc(stream, [](void *values) { printf("%f\n", *static_cast<float *>(values)); }, host));
}

__global__ void signal(volatile int *flag) {
  *flag = 1;
  __threadfence_system();
}

void volatileFlagIsMeantToRace() {
  volatile int *flag = pinned<int>(1);
  *flag = 0;
  signal<<<1, 1>>>(flag);
  while (!*flag) {
  }
}

struct Latch {
  bool wasShut;
  volatile int isOpen;
};

__global__ void lookAtLatch(volatile int *isOpen, bool *wasShut) { *wasShut = *isOpen == 0; }

void volatileLatchSignalsToTheKernel() {
  Latch *latch = pinned<Latch>(1);
  latch->isOpen = 0;
  lookAtLatch<<<1, 1>>>(&latch->isOpen, &latch->wasShut);
  latch->isOpen = 1;
  CHECK(cudaDeviceSynchronize());
}

float timerAfterABlockingCopy(const float *device) {
  cudaEvent_t start = newEvent(), stop = newEvent();
  float value, milliseconds;
  CHECK(cudaEventRecord(start));
  CHECK(cudaEventRecord(stop));
  CHECK(cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost));
  CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  return milliseconds;
}
