// Kernel launches, however they are written.
#pragma once

#include "analysis/exec/Context.h"

namespace cudalint::analysis {

struct LaunchRequest {
  enum Forms : uint8_t {
    /// `<<<>>>`, with the arguments in `Direct`.
    Written,
    /// `List` is an array of the arguments' addresses.
    Addresses,
    /// `List` is the driver's `extra`, which names a buffer and its size.
    PackedInBuffer,
    /// `cuParamSet*` has put the arguments in the kernel's handle.
    PackedInHandle,
  };

  Site Where;
  /// The kernel's address or handle. This term and the next two may be empty.
  Term Kernel;
  Term Stream;
  Term List;
  Forms Form = Written;
  llvm::ArrayRef<Value> Direct;
  /// Its sizes and `List`.
  Launch Config;
};

void describeLaunch(Context &Run, State &In, const LaunchRequest &Request, Operation &Seen);
void applyLaunch(Context &Run, State &In, const LaunchRequest &Request);
/// Does both for a Launch instruction.
void launchDirectly(Context &Run, State &In, Site Where, llvm::ArrayRef<Value> Operands);

// KernelArguments.cpp

/// For each of the kernel's parameters, its value or an aggregate's address; no Number if unknown.
llvm::SmallVector<Value> gatherArguments(Memory &Mem, State &In, const LaunchRequest &Request,
                                         const Routine &Kernel,
                                         llvm::SmallVectorImpl<Disagreement> &Found);
/// `cuParamSet*`. `From` is 0 for a value that is not in memory.
void setParameter(Memory &Mem, State &In, const Object *Handle, Term Offset, Term From, Term Bytes,
                  Site Where);

} // namespace cudalint::analysis
