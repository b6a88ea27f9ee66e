#include "Subcommand.h"

using namespace llvm;

namespace cudalint::command {

Subcommands allSubcommands() {
  Subcommands All;
  for (auto Make :
       {makeLint, makeExplain, makeConfirm, makeLsp, makeDatabase, makeHeaders, makeCompletion})
    All.push_back(Make());
  return All;
}

Subcommand &chooseSubcommand(const Subcommands &All, StringRef FirstWord) {
  for (const std::unique_ptr<Subcommand> &Command : All)
    if (Command->name() == FirstWord)
      return *Command;
  return *All.front();
}

std::vector<Option> allOptions(Subcommand &Command, Arguments &Parsed) {
  std::vector<Option> Options = Command.options(Parsed);
  Options.push_back({"--version", "", "print the version", sets(Parsed.WantsVersion)});
  Options.push_back({"-h, --help", "", "print this", sets(Parsed.WantsHelp)});
  return Options;
}

std::vector<Option> lintOptionsNamed(Arguments &Parsed, ArrayRef<StringRef> Names) {
  std::vector<Option> Options = lintOptions(Parsed);
  erase_if(Options,
           [&](const Option &Spec) { return !is_contained(Names, Spec.Names.split(',').first); });
  return Options;
}

} // namespace cudalint::command
