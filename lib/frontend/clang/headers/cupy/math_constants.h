// Stands in for CuPy's header of this name, whose constants are the toolkit's.
#pragma once

#include <math_constants.h>
