// Stands in for torch/extension.h, and PyTorch's other headers that bring pybind11.
#include <frameworks/torch.h>
#include <pybind11/pybind11.h>

namespace py = pybind11;
