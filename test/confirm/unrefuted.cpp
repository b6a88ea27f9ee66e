// A true finding is not refuted by a call whose arguments happen to look right.
// RUN: %make-stand-in && %cc -g -fno-exceptions %s -o %t
// RUN: not %on-stand-in cuda-lint confirm %s -- %t | FileCheck %s --implicit-check-not=refuted:
#include <cublas_v2.h>

struct Solver {
  cublasHandle_t blas;
};

int main() {
  float *values, result;
  // CHECK: unrefuted.cpp:[[@LINE+1]]:{{.*}} unobservable: the call succeeded
  cudaMalloc((void **)&values, 64);
  // Unoptimised, each pass has its variable in the same place, with what the last one left there.
  for (int pass = 0; pass < 2; ++pass) {
    Solver solver;
    if (pass == 0 && cublasCreate(&solver.blas)) // NOLINT(cuda-leak)
      return 1;
    // CHECK: unrefuted.cpp:[[@LINE+1]]:{{.*}} unobservable: {{.*}} may hold a valid value by chance
    if (cublasSdot(solver.blas, 4, values, 1, values, 1, &result))
      return 1;
  }
  return cudaFree(values);
}
