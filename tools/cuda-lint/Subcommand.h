// What the first word of the command line chooses. Subcommand.cpp has the list.
#pragma once

#include "Options.h"
#include "report/Ci.h"

#include <memory>

namespace cudalint::command {

enum ExitStatus : uint8_t { NothingFound = 0, FindingsMade = 1, JobNotDone = 2 };

class Subcommand {
public:
  virtual ~Subcommand() = default;

  /// Empty for the one that runs when no other is named.
  virtual llvm::StringRef name() const = 0;
  /// What follows the name on the command line.
  virtual llvm::StringRef usage() const = 0;
  /// What `--help` prints below the usage.
  virtual llvm::StringRef help() const = 0;
  /// The options may fill in `Parsed` or the subcommand's own members.
  virtual std::vector<Option> options(Arguments & /*Parsed*/) { return {}; }
  /// What an operand may be, for completion; empty for paths.
  virtual std::vector<llvm::StringRef> operandChoices() const { return {}; }
  /// An error is printed on one line, and the exit status is then `JobNotDone`.
  virtual llvm::Expected<ExitStatus> run(const Arguments &Parsed) = 0;
};

std::unique_ptr<Subcommand> makeLint();
std::unique_ptr<Subcommand> makeExplain();
std::unique_ptr<Subcommand> makeConfirm();
std::unique_ptr<Subcommand> makeLsp();
std::unique_ptr<Subcommand> makeDatabase();
std::unique_ptr<Subcommand> makeHeaders();
std::unique_ptr<Subcommand> makeCompletion();

using Subcommands = std::vector<std::unique_ptr<Subcommand>>;

/// The first is the one with no name.
Subcommands allSubcommands();
/// The subcommand that a command line's first word names, else the one with no name.
Subcommand &chooseSubcommand(const Subcommands &All, llvm::StringRef FirstWord);
/// Its own options, then those that every subcommand has.
std::vector<Option> allOptions(Subcommand &Command, Arguments &Parsed);
/// Those of `lintOptions` that have one of these as their first spelling.
std::vector<Option> lintOptionsNamed(Arguments &Parsed, llvm::ArrayRef<llvm::StringRef> Names);
std::vector<llvm::StringRef> checkNames();

/// Every name that a finding can carry, with its page.
std::vector<report::Rule> rules();

/// The request to lint the operands with these compiler flags.
llvm::Expected<workspace::LintRequest> requestOf(const Arguments &Parsed,
                                                 std::vector<std::string> Flags);
/// Lints the operands with these compiler flags, showing progress, choices and statistics on
/// standard error as the options ask.
llvm::Expected<report::Report> lint(const Arguments &Parsed, std::vector<std::string> Flags = {});

} // namespace cudalint::command
