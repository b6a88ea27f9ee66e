// A module as text, for people and tests.
#pragma once

#include "ir/Module.h"

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace cudalint::ir {

void print(const Module &M, llvm::raw_ostream &Out);
void print(const Module &Owner, const Function &Fn, llvm::raw_ostream &Out);

} // namespace cudalint::ir
