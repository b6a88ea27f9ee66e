// Watches a run that is made on the side, of text that the user is not asking about.
#pragma once

#include "workspace/Request.h"

namespace cudalint::actions {

/// Passes on progress alone, unless it is told to pass on everything.
class SideRun final : public RunObserver {
public:
  explicit SideRun(RunObserver &Told, bool TellsAll = false) : Told(Told), TellsAll(TellsAll) {}

  void progress(llvm::StringRef Stage, size_t Done, size_t Total) override {
    Told.progress(Stage, Done, Total);
  }
  void explain(llvm::StringRef Path, const llvm::Twine &Choice) override {
    if (TellsAll)
      Told.explain(Path, Choice);
  }
  void warn(const llvm::Twine &Message) override {
    if (TellsAll)
      Told.warn(Message);
  }
  void compilerErrors(llvm::StringRef Text) override {
    CompilerErrors += Text.count("error: ");
    if (TellsAll)
      Told.compilerErrors(Text);
  }
  bool isCancelled() override { return Told.isCancelled(); }

  size_t CompilerErrors = 0;

private:
  RunObserver &Told;
  bool TellsAll;
};

} // namespace cudalint::actions
