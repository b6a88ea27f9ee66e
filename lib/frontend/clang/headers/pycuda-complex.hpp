// Stands in for PyCUDA's header of this name, so that a kernel which includes it can be parsed.
#pragma once

// PyCUDA puts a whole source in extern "C".
extern "C++" {
namespace pycuda {
#define __CUDA_LINT_COMPLEX_ALIGN(Part)
#include <__cuda_lint_complex.h>
} // namespace pycuda
}
