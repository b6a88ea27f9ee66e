// Validates the fixes that the checks propose against the project's text, before any is offered.
#pragma once

#include "report/Sources.h"
#include "workspace/Project.h"

namespace cudalint::driver {

/// An include or a link can lead to a dependency outside the project, and to a build's copy of one
/// in an ignored or hidden folder. Such a file is changed only if it is itself named.
bool isEditable(const workspace::File *Edited, const workspace::Tree &Files);

/// Removes the fixes that would change a file which is not the user's to change, or that do not
/// suit the text. Makes a fix unsafe if its premises do not hold in every configuration and file.
void vetFixes(llvm::MutableArrayRef<report::Finding> Findings,
              const workspace::LoadedProject &Project, report::Sources &Text);

} // namespace cudalint::driver
