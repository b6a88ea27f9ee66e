// Validates the fixes that the checks propose against the project's text, before any is offered.
#pragma once

#include "report/Sources.h"
#include "workspace/Project.h"

namespace cudalint::driver {

/// Removes the fixes that would change a file which is not the user's to change, or that do not
/// suit the text. Makes a fix unsafe if its premises do not hold in every configuration and file.
void vetFixes(llvm::MutableArrayRef<report::Finding> Findings,
              const workspace::LoadedProject &Project, report::Sources &Text);

} // namespace cudalint::driver
