// Where each status goes, as far as the code of one function shows.
#pragma once

#include "analysis/program/Program.h"

namespace cudalint::analysis {

/// What a function does with one status.
struct StatusFlow {
  /// A branch on whether it is a failure.
  struct Test {
    Point Where;
    uint32_t Failing, Succeeding;
  };
  /// A use of it as another library's.
  struct Misreading {
    enum Ways : uint8_t { Stored, Returned, Compared, Decoded };

    Ways Way;
    const api::Library *As;
    const ir::Instruction *At;
  };

  bool IsRead = false;
  bool IsStored = false;
  /// The store that replaces it in its variable on some path.
  const ir::Instruction *Overwriter = nullptr;
  bool IsReturned = false;
  /// It, or whether it is a failure, is given to a call.
  bool IsPassed = false;
  /// It is used in any other way than these and the tests: kept, or compared with one code.
  bool IsUsedOtherwise = false;
  llvm::SmallVector<Test, 1> Tests;
  std::optional<Misreading> Misread;
};

/// A call that returns a status: of a library, or of a function that passes one on.
struct StatusCall {
  Point Where;
  const ir::Instruction *Call;
  const Routine *Callee;
  const api::Library *Library;
  StatusFlow Flows;
  /// A release, an event call or a query.
  bool IsMinor = false;
  /// A checked query of the last error follows, which would report its failure.
  bool IsQueriedLater = false;
  /// The test after which a failure goes on as if nothing had happened, if nothing else uses it.
  const ir::Instruction *IgnoringTest = nullptr;
  /// The same call as written, made again by a macro where this one failed.
  const ir::Instruction *Repeat = nullptr;
  /// For a dropped status, the project's macro that would check it, if there is one.
  llvm::StringRef Wrapper;
  /// Whether a right run is the same with the macro, and the code that this was judged by.
  bool IsWrapperSafe = false;
  llvm::SmallVector<ir::Range, 0> WrapperPremises;
};

std::vector<StatusCall> findStatusCalls(const LinkedProgram &Program, const Routine &In);
/// Whether the function expects that this call may fail, and has another way to go on.
bool isProbe(const LinkedProgram &Program, const Routine &In, const ir::Instruction &Call);

// StatusFlow.cpp
StatusFlow followStatus(const LinkedProgram &Program, const Routine &In,
                        const ir::Instruction &Call);
/// The same for a status of `Own` that a function is given.
StatusFlow followParameter(const LinkedProgram &Program, const Routine &In, uint32_t Parameter,
                           const api::Library *Own);

} // namespace cudalint::analysis
