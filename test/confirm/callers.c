// Each faulty caller of a wrapper gets the verdict of its own calls.
// RUN: %make-stand-in && %cc -g %s -o %t
// RUN: not %on-stand-in cuda-lint confirm %s -- %t | FileCheck %s
#include <cublas_v2.h>
#include <stdlib.h>

static int square(cublasHandle_t blas, float *a, int lda, float *c) {
  float one = 1;
  return cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, 8, 8, 8, &one, a, lda, a, 8, &one, c, 8);
}

int main(int argc, char **argv) {
  cublasHandle_t blas;
  float *a, *c;
  if (cublasCreate(&blas) || cudaMalloc((void **)&a, 256) || cudaMalloc((void **)&c, 256))
    return 2;
  // CHECK: callers.c:[[@LINE+1]]:{{.*}} confirmed: 'lda' is 2
  int failures = square(blas, a,
                        2, c);
  // CHECK: callers.c:[[@LINE+1]]:{{.*}} refuted: ran once: 'lda' is 8
  failures += square(blas, a, argc > 5 ? 3 : 8, c);
  // CHECK: callers.c:[[@LINE+2]]:{{.*}} not-reached
  if (getenv("NEVER_SET"))
    failures += square(blas, a, 4, c);
  return failures;
}
