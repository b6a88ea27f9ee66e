// Stands in for any header of ATen/cuda, c10/cuda or THC.
#include <frameworks/torch.h>
#include <frameworks/torch_cuda.h>
