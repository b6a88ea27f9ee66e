// Stands in for MATLAB's names of types, which the stand-in for mex.h declares.
#pragma once

#include "mex.h"
