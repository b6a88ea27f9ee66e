// What the file of each check includes.
#pragma once

#include "lint/Check.h"

namespace cudalint::checks {

using namespace lint;

#define CHECK(Class, Name, IsOn, Summary) std::unique_ptr<Check> make##Class();
#include "checks/Checks.def"
#undef CHECK

/// Ends the file of the check that Checks.def lists as `Class`.
#define DEFINE_CHECK(Class)                                                                        \
  std::unique_ptr<Check> make##Class() { return std::make_unique<Class>(); }

} // namespace cudalint::checks
