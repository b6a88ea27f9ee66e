// Unlike the other headers of ATen's for CUDA, it brings cuDNN's.
#include "../../__cuda_lint_torch_cuda.h"

#include <cudnn.h>
