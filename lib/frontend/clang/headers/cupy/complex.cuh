// Stands in for CuPy's header of this name, so that a kernel which includes it can be parsed.
#pragma once

namespace thrust {
#define __CUDA_LINT_COMPLEX_ALIGN(Part) alignas(2 * sizeof(Part))
#include <__cuda_lint_complex.h>
} // namespace thrust

using thrust::complex;
using thrust::polar;
