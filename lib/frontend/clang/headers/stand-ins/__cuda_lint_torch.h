// Stands in for any header of ATen, c10 or torch that needs neither CUDA nor Python.
#include <frameworks/torch.h>
