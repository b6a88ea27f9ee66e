// What a run shows on standard error: its progress, its choices and its statistics.
#pragma once

#include "Options.h"
#include "workspace/RunStats.h"

#include "llvm/ADT/StringSet.h"

#include <chrono>

namespace cudalint::command {

void printError(llvm::StringRef Message);
void printNote(const llvm::Twine &Message);

class Console final : public RunObserver {
public:
  explicit Console(const Arguments &Parsed);
  ~Console() override { clearProgress(); }

  void progress(llvm::StringRef Stage, size_t Done, size_t Total) override;
  void explain(llvm::StringRef Path, const llvm::Twine &Choice) override;
  void warn(const llvm::Twine &Message) override;
  void compilerErrors(llvm::StringRef Text) override;
  void writeStats(const workspace::RunStats &Stats);

private:
  void clearProgress();

  const Arguments &Parsed;
  bool IsTerminal;
  std::chrono::steady_clock::time_point Start = std::chrono::steady_clock::now();
  std::string Progress;
  /// A command may make several runs, but warns of each thing once.
  llvm::StringSet<> Warnings;
};

} // namespace cudalint::command
