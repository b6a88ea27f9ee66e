// The part of ATen, c10 and torch that extensions use. It is read in place of PyTorch's headers.
// The bodies here are followed by the analysis; lib/api/tables/torch.api describes what they call.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <cfloat>
#include <chrono>
#include <climits>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <iostream>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <queue>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <unistd.h>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>
#if __cplusplus >= 201703L
#include <optional>
#include <string_view>
#include <variant>
#endif

namespace c10 {}
namespace at {
using namespace c10;
}
namespace torch {
using namespace at;
}

// Each part needs those before it.
// clang-format off
#include "torch/macros.h"
#include "torch/numbers.h"
#include "torch/utilities.h"
#include "torch/options.h"
#include "torch/accessors.h"
#include "torch/tensor.h"
#include "torch/functions.h"
#include "torch/dispatch.h"
#include "torch/guards.h"
#include "torch/registration.h"
#include "torch/stable.h"
// clang-format on
