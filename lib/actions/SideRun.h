// The observer of an auxiliary run, such as the trial of a fix or the linting of an old revision.
#pragma once

#include "workspace/Request.h"

namespace cudalint::actions {

/// Counts compiler errors. It forwards only progress and cancellation, unless `ForwardsAll` is set.
class SideRun final : public RunObserver {
public:
  explicit SideRun(RunObserver &Target, bool ForwardsAll = false)
      : Target(Target), ForwardsAll(ForwardsAll) {}

  void progress(llvm::StringRef Stage, size_t Done, size_t Total) override {
    Target.progress(Stage, Done, Total);
  }
  void explain(llvm::StringRef Path, const llvm::Twine &Choice) override {
    if (ForwardsAll)
      Target.explain(Path, Choice);
  }
  void warn(const llvm::Twine &Message) override {
    if (ForwardsAll)
      Target.warn(Message);
  }
  void compilerErrors(llvm::StringRef Text) override {
    CompilerErrors += Text.count("error: ");
    if (ForwardsAll)
      Target.compilerErrors(Text);
  }
  bool isCancelled() override { return Target.isCancelled(); }

  size_t CompilerErrors = 0;

private:
  RunObserver &Target;
  bool ForwardsAll;
};

} // namespace cudalint::actions
