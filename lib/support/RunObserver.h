// Callbacks through which a run reports its progress and its decisions.
#pragma once

#include "llvm/ADT/Twine.h"

namespace cudalint {

/// Called on the thread that started the run.
class RunObserver {
public:
  virtual ~RunObserver() = default;

  /// `Done` of the `Total` tasks of a stage such as "parsing" have ended. The two are equal
  /// once the stage is over, for whatever reason.
  virtual void progress(llvm::StringRef /*Stage*/, size_t /*Done*/, size_t /*Total*/) {}
  /// A choice that was made for the user, about a file or, with an empty path, the whole run.
  virtual void explain(llvm::StringRef /*Path*/, const llvm::Twine & /*Choice*/) {}
  /// A problem that does not stop the run, but may cause findings to be missed.
  virtual void warn(const llvm::Twine & /*Message*/) {}
  /// The compiler's diagnostics for a file that it could not parse in full.
  virtual void compilerErrors(llvm::StringRef /*Text*/) {}
  /// Asked many times a second while workers run. Once it is true, the run ends with an error.
  virtual bool isCancelled() { return false; }
};

} // namespace cudalint
