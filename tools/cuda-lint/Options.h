// The command line, read by a table of options.
#pragma once

#include "report/Finding.h"
#include "workspace/Request.h"

#include <functional>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace cudalint::command {

enum class Format : uint8_t { Text, Concise, Json, Sarif, GitHub, GitLab, Html };

struct Arguments {
  /// Lacks its paths and flags, as each subcommand interprets `Operands` and `Trailing` itself.
  workspace::LintRequest Request;
  /// The positional arguments.
  std::vector<std::string> Operands;
  /// The words after `--`.
  std::vector<std::string> Trailing;

  Format Output = Format::Text;
  /// Empty for standard output.
  std::string OutputFile;
  /// The least severity of a finding that fails the run; unset if none does.
  std::optional<report::Severity> FailsOn = report::Severity::Warning;
  bool CountsFindings = false;
  /// Unset means automatic: colour only on a terminal.
  std::optional<bool> HasColour;
  bool IsStrict = false;
  bool AllowsNoCuda = false;
  bool IsVerbose = false;
  bool ShowsCompilerErrors = false;
  bool ShowsStats = false;
  bool WantsHelp = false;
  bool WantsVersion = false;

  bool printsText() const { return Output == Format::Text || Output == Format::Concise; }
};

/// Applies an option's value. An error says what the value should be: "expects a number".
struct Action : std::function<llvm::Error(llvm::StringRef Value)> {
  using function::function;
  /// The values that it takes, if they are few.
  std::vector<llvm::StringRef> Choices;
};

struct Option {
  /// Its spellings, separated by ", ".
  llvm::StringRef Names;
  /// What its value stands for, as `N`; empty if it takes none.
  llvm::StringRef Value;
  llvm::StringRef Help;
  Action Apply;
};

/// The options of every subcommand that lints. They fill in `Parsed`.
std::vector<Option> lintOptions(Arguments &Parsed);

llvm::Error parseArguments(llvm::ArrayRef<const char *> Words, llvm::ArrayRef<Option> Options,
                           Arguments &Parsed);
void writeOptions(llvm::raw_ostream &Out, llvm::ArrayRef<Option> Options);

/// Ways to apply an option.
Action sets(bool &Switch, bool To = true);
Action stores(std::string &Text);
/// Refuses an empty value, as an unset variable gives, which must not pass for a missing option.
Action needsText(std::string &Text);
Action appends(std::vector<std::string> &List);
Action counts(unsigned &Number, unsigned Least = 1);

} // namespace cudalint::command
