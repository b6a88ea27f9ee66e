// Sizes and type enums that disagree with the buffer, and aliases that agree.
// RUN: %verify %s --checks=-cuda-leak

#include "Inputs/blas.h"

#include <complex>
#include <cstdint>
#include <cuda_fp16.h>
#include <cufft.h>
#include <cusolverDn.h>
#include <cublasLt.h>
#include <cusparse.h>
#include <vector>

double *sizeOfTheOldType(size_t n) {
  double *device;
  CHECK(cudaMalloc(&device, n * sizeof(float))); // warning: cuda-element-type
  return device;
}

void halfOfEachValue(double *device, const std::vector<double> &host) {
  CHECK(
      cudaMemcpy(device, host.data(), host.size() * sizeof(float), cudaMemcpyHostToDevice)); // warning: cuda-element-type
}

void sizeOfThePointer(float *device, size_t n) {
  CHECK(cudaMemset(device, 0, n * sizeof(device))); // warning: cuda-element-type
}

void sizeOfAnArrayParameter(short *device, const short table[256]) {
  CHECK(cudaMemcpy(device, table, sizeof table, cudaMemcpyHostToDevice)); // warning: cuda-element-type
}

void sizeOfTheVector(float *device, const std::vector<float> &host) {
  CHECK(cudaMemcpy(device, host.data(), sizeof(host), cudaMemcpyHostToDevice)); // warning: cuda-element-type
}

template <class T> static void download(T *host, const T *device, int n) {
  CHECK(cublasGetVector(n, sizeof(float), device, 1, host, 1)); // warning: cuda-element-type
}

void wrongForOneInstantiation(float *a, const float *b, double *c, const double *d) {
  download(a, b, 8);
  download(c, d, 8);
}

void literalElementSize(const double *host, double *device) {
  CHECK(cublasSetMatrix(8, 8, 4, host, 8, device, 8)); // warning: cuda-element-type
}

void halvesCalledFloats(cublasHandle_t blas, const __half *a, const __half *b, float *c) {
  CHECK(cublasGemmEx(blas, Plain, Plain, 8, 8, 8, &one, a, CUDA_R_32F, 8, b, CUDA_R_16F, 8, &zero, c, CUDA_R_32F, 8,
                     CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT)); // warning: cuda-element-type
}

void halfScalarForFloatCompute(cublasHandle_t blas, const __half *a, const __half *b, __half *c, __half scale) {
  CHECK(cublasGemmEx(blas, Plain, Plain, 8, 8, 8, &scale, a, CUDA_R_16F, 8, b, CUDA_R_16F, 8, &zero, c, CUDA_R_16F, 8,
                     CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT)); // warning: cuda-element-type
}

void wideIndices(cusparseSpMatDescr_t *matrix, int64_t *rows, int64_t *columns, float *values) {
  CHECK(cusparseCreateCoo(matrix, 8, 8, 20, rows, columns, values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                          CUDA_R_32F)); // warning: cuda-element-type
}

static void describe(cusparseDnVecDescr_t *vector, void *values, int n) {
  CHECK(cusparseCreateDnVec(vector, n, values, CUDA_R_32F));
}

void typeKnownFromTheAllocation(cusparseDnVecDescr_t *vector, int n) { describe(vector, onDevice<double>(n), n); } // warning: cuda-element-type

// Right.
void sameSizeAlias(int *device, const unsigned *host, size_t n) {
  CHECK(cudaMemcpy(device, host, n * sizeof(float), cudaMemcpyHostToDevice));
}

void vectorsAsScalars(float4 *device, const float *host, size_t n) {
  CHECK(cudaMemcpy(device, host, n * 4 * sizeof(float), cudaMemcpyHostToDevice));
}

void scalarsAsVectors(float *device, const float3 *host, size_t n) {
  CHECK(cudaMemcpy(device, host, n * sizeof(float3), cudaMemcpyHostToDevice));
}

void complexNumbers(cufftDoubleComplex *device, const std::complex<double> *host, size_t n) {
  CHECK(cudaMemcpy(device, host, 2 * n * sizeof(double), cudaMemcpyHostToDevice));
}

char *byteArena(size_t n) {
  char *arena;
  CHECK(cudaMalloc(&arena, n * sizeof(double) + n * sizeof(int)));
  return arena;
}

uint8_t *pixelsAsWords(size_t n) {
  uint8_t *pixels;
  CHECK(cudaMalloc(&pixels, n * sizeof(uint32_t)));
  return pixels;
}

float **tableOfPointers(size_t n) {
  float **table;
  CHECK(cudaMalloc(&table, n * sizeof(void *)));
  return table;
}

void wholeArray(float *device, const float (&host)[12]) {
  CHECK(cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice));
}

void lengthOfAnArray(double *device) {
  const int sizes[] = {1, 2, 3};
  CHECK(cudaMemset(device, 0, sizeof sizes / sizeof(int) * sizeof(double)));
}

struct Particle {
  float position[3];
  int kind;
  double mass;
};

void firstMember(Particle *device, const float *position) {
  CHECK(cudaMemcpy(device, position, 3 * sizeof(float), cudaMemcpyHostToDevice));
}

void oneMember(Particle *device, int kind) {
  CHECK(cudaMemcpy(&device->kind, &kind, sizeof(int), cudaMemcpyHostToDevice));
}

void halvesWithAFloatScalar(cublasHandle_t blas, const __half *a, const uint16_t *b, __half *c) {
  CHECK(cublasGemmEx(blas, Plain, Plain, 8, 8, 8, &one, a, CUDA_R_16F, 8, b, CUDA_R_16F, 8, &zero, c, CUDA_R_16F, 8,
                     CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}

template <class T> static void describeAny(cusparseDnVecDescr_t *vector, T *values) {
  CHECK(cusparseCreateDnVec(vector, 8, values, sizeof(T) == 8 ? CUDA_R_64F : CUDA_R_32F));
}

void enumFollowsTheType(cusparseDnVecDescr_t *vectors, float *a, double *b) {
  describeAny(vectors, a);
  describeAny(vectors + 1, b);
}

void groupedScalars(cublasLtHandle_t lt, const float *const *alphas, const void *a, void *c, cublasLtMatrixLayout_t layout) {
  cublasLtMatmulDesc_t product;
  CHECK(cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  CHECK(cublasLtMatmul(lt, product, alphas, a, layout, a, layout, alphas, c, layout, c, layout, nullptr, nullptr, 0, 0));
  CHECK(cublasLtMatmulDescDestroy(product));
}
