// Finds the findings that a change introduced, by also linting the tree as it was before.
#pragma once

#include "actions/Revision.h"

namespace cudalint::actions {

/// The revision that `Ref` names, in each repository that holds one of the request's paths. A
/// repository inside another of those is part of it.
llvm::Expected<std::vector<Revision>> findRevisions(const workspace::LintRequest &Request,
                                                    llvm::StringRef Ref);

/// As `driver::run`, but without the findings that the revisions already had, even on other lines.
llvm::Expected<driver::Outcome> runSince(llvm::ArrayRef<Revision> Revisions,
                                         const workspace::LintRequest &Request,
                                         RunObserver &Observer);

} // namespace cudalint::actions
