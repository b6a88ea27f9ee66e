// The parts that the findings about a kernel and its launch have in common.
#pragma once

#include "analysis/launch/KernelFault.h"
#include "lint/Check.h"

namespace cudalint::lint {

/// The faults of a launch that `IsWanted` accepts; none for another operation.
llvm::SmallVector<const KernelFault *> kernelFaults(const Operation &Call,
                                                    bool (KernelFault::*IsWanted)() const);

/// Where the fault stands in device code.
Place placeOf(const KernelFault &Fault);
/// "reads 'in[i]'", or only the verb if the access has no short text.
std::string accessOf(const KernelFault &Fault);
std::string accessOf(const ir::Instruction &Step, bool Writes);
/// In quotes, by the name that the launching function or else the kernel has for it.
std::string bufferOf(const KernelFault &Fault, const Operation &Call);
/// "element 3 of 'tile'".
std::string elementOf(const KernelFault &Fault);
/// "thread 232 of block 3", or "thread (1, 0) of block (3, 7)".
std::string threadOf(const KernelFault &Fault, const KernelFault::Position &Where);
/// "4 blocks of 256 threads"; empty if the shape is not known.
std::string shapeOf(const KernelFault &Fault);
/// ", when 'n' is 1031"; empty if the fault depends on no size.
std::string sizesOf(const KernelFault &Fault, const Operation &Call);

/// Ties a finding in device code to its launch, with notes on the way from there.
Draft &inKernel(Draft &Finding, const KernelFault &Fault, const Operation &Call);
/// The same, and a note that names the thread and the sizes.
Draft &inThread(Draft &Finding, const KernelFault &Fault, const Operation &Call);

/// A check whose faults a replay finds, with a launch or without one.
class ReplayCheck : public Check {
public:
  KernelScrutiny needs() const override { return KernelScrutiny::Blocks; }
  void onOperation(const Operation &Call, Reporter &Report) const override;
  void onKernelFault(const KernelFault &Fault, Reporter &Report) const override;

protected:
  virtual bool concerns(const KernelFault &Fault) const = 0;
  virtual Draft &report(const KernelFault &Fault, Reporter &Report) const = 0;
};

} // namespace cudalint::lint
