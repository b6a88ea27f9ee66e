// Scalars that suit the mode, and modes that cannot be known.
// RUN: %verify %s --checks=-cuda-leak

#include "Inputs/blas.h"

#include <cublasLt.h>
#include <cusparse.h>

void handleOfTheCaller(cublasHandle_t blas, const float *x) { CHECK(cublasSnrm2(blas, 8, x, 1, onDevice(1))); }

void scalarOfTheCaller(const float *x, float *result) { CHECK(cublasSnrm2(newBlas(), 8, x, 1, result)); }

void configure(cublasHandle_t blas);

void configuredElsewhere(const float *x) {
  cublasHandle_t blas = newBlas();
  configure(blas);
  CHECK(cublasSnrm2(blas, 8, x, 1, onDevice(1)));
}

void managedInEitherMode(const float *x) {
  cublasHandle_t blas = newBlas();
  float *result = managed(2);
  CHECK(cublasSnrm2(blas, 8, x, 1, result)); // fine: cuda-memory-space
  CHECK(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
  CHECK(cublasSnrm2(blas, 8, x, 1, result + 1)); // fine: cuda-memory-space
}

float pinnedResultIsWaitedFor(const float *x) {
  float *result = pinned(1);
  CHECK(cublasSnrm2(newBlas(), 8, x, 1, result)); // fine: cuda-memory-space
  return *result;
}

void oneFlagChoosesBoth(const float *x, bool stayOnDevice) {
  cublasHandle_t blas = newBlas();
  float local;
  float *result = stayOnDevice ? onDevice(1) : &local;
  if (stayOnDevice)
    CHECK(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
  CHECK(cublasSnrm2(blas, 8, x, 1, result)); // fine: cuda-memory-space
}

void asksForTheMode(cublasHandle_t blas, float *x) {
  cublasPointerMode_t mode;
  CHECK(cublasGetPointerMode(blas, &mode)); // fine: cuda-memory-space
  CHECK(cublasSscal(blas, 8, mode == CUBLAS_POINTER_MODE_HOST ? &one : onDevice(1), x, 1));
}

template <class Body> static void withDeviceScalars(cublasHandle_t blas, Body body) {
  cublasPointerMode_t saved;
  CHECK(cublasGetPointerMode(blas, &saved)); // fine: cuda-memory-space
  CHECK(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
  body();
  CHECK(cublasSetPointerMode(blas, saved));
}

void nestedAndRestored(float *x) {
  cublasHandle_t blas = newBlas();
  float *length = onDevice(1);
  for (int i = 0; i < 100; ++i) {
    withDeviceScalars(blas, [&] {
      withDeviceScalars(blas, [&] { CHECK(cublasSnrm2(blas, 8, x, 1, length)); }); // fine: cuda-memory-space
      CHECK(cublasSscal(blas, 8, length, x, 1)); // fine: cuda-memory-space
    });
    CHECK(cublasSscal(blas, 8, &one, x, 1)); // fine: cuda-memory-space
  }
}

void aHandleForEachMode(float *x) {
  cublasHandle_t handles[] = {newBlas(), newBlas()};
  CHECK(cublasSetPointerMode(handles[1], CUBLAS_POINTER_MODE_DEVICE));
  CHECK(cublasSscal(handles[0], 8, &one, x, 1)); // fine: cuda-memory-space
  CHECK(cublasSscal(handles[1], 8, onDevice(1), x, 1)); // fine: cuda-memory-space
}

__device__ float damping;

void addressOfASymbol(float *x) {
  cublasHandle_t blas = newBlas();
  float *factor;
  CHECK(cudaGetSymbolAddress((void **)&factor, damping)); // fine: cuda-memory-space
  CHECK(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
  CHECK(cublasSscal(blas, 8, factor, x, 1)); // fine: cuda-memory-space
}

void sparseInDeviceMode(cusparseSpMatDescr_t a, cusparseDnVecDescr_t x, cusparseDnVecDescr_t y, void *work) {
  cusparseHandle_t sparse;
  CHECK(cusparseCreate(&sparse));
  CHECK(cusparseSetPointerMode(sparse, CUSPARSE_POINTER_MODE_DEVICE));
  float *scalars = onDevice(2);
  CHECK(cusparseSpMV(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, scalars, a, x, scalars + 1, y, CUDA_R_32F,
                     CUSPARSE_SPMV_ALG_DEFAULT, work));
}

void deviceAlphaWithHostBeta(cublasLtHandle_t lt, cublasLtMatrixLayout_t layout, float *a, float *b, float *c) {
  cublasLtMatmulDesc_t product;
  CHECK(cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  const cublasLtPointerMode_t mode = CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST;
  CHECK(cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_POINTER_MODE, &mode, sizeof mode)); // fine: cuda-memory-space
  CHECK(cublasLtMatmul(lt, product, onDevice(64), a, layout, b, layout, &zero, c, layout, c, layout, nullptr, nullptr,
                       0, nullptr));
}
