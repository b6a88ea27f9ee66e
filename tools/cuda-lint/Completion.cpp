// `cuda-lint completion SHELL`. The scripts ask the program for choices, so they never fall behind.

#include "Subcommand.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace cudalint::command {
namespace {

struct Script {
  /// As `cuda-lint.bash`.
  StringLiteral FileName;
  StringLiteral Text;

  StringRef shell() const { return FileName.rsplit('.').second; }
};

constexpr std::initializer_list<Script> Scripts = {
#include "CompletionScripts.inc"
};

/// Prints `Word` completed by each matching choice. `Prefix` is the part of `Word` being completed,
/// as `js` in `--format=js`.
void offer(ArrayRef<StringRef> Choices, StringRef Word, StringRef Prefix) {
  for (StringRef Choice : Choices)
    if (Choice.starts_with(Prefix))
      outs() << Word.drop_back(Prefix.size()) << Choice << '\n';
}

void offerValues(const Option &Spec, StringRef Word, StringRef Prefix) {
  if (Spec.Value.starts_with("GLOB"))
    offer(checkNames(), Word, Prefix.substr(Prefix.rfind(',') + 1).ltrim('-'));
  else
    offer(Spec.Apply.Choices, Word, Prefix);
}

const Option *optionWithValue(ArrayRef<Option> Options, StringRef Name) {
  for (const Option &Spec : Options)
    if (!Spec.Value.empty() && is_contained(split(Spec.Names, ", "), Name))
      return &Spec;
  return nullptr;
}

/// Prints nothing where the shell should offer paths.
void complete(ArrayRef<std::string> Before, StringRef Word) {
  if (is_contained(Before, "--"))
    return;
  Subcommands All = allSubcommands();
  Subcommand &Command = chooseSubcommand(All, Before.empty() ? "" : StringRef(Before.front()));
  Arguments Unused;
  std::vector<Option> Options = allOptions(Command, Unused);
  if (const Option *Previous = Before.empty() ? nullptr : optionWithValue(Options, Before.back()))
    return offerValues(*Previous, Word, Word);
  auto [Name, Value] = Word.split('=');
  if (const Option *Spec = Word.contains('=') ? optionWithValue(Options, Name) : nullptr)
    return offerValues(*Spec, Word, Value);

  std::vector<StringRef> Choices;
  if (Word.starts_with("-"))
    for (const Option &Entry : Options)
      append_range(Choices, split(Entry.Names, ", "));
  else if (Before.empty())
    for (const std::unique_ptr<Subcommand> &Entry : drop_begin(All))
      Choices.push_back(Entry->name());
  else
    Choices = Command.operandChoices();
  offer(Choices, Word, Word);
}

class Completion final : public Subcommand {
public:
  StringRef name() const override { return "completion"; }
  StringRef usage() const override { return "bash|fish|zsh"; }
  StringRef help() const override {
    return R"help(Prints the script that completes cuda-lint's command line in a shell. The script calls
`cuda-lint completion -- WORD...`, which prints the choices for the last word.

Examples, for the shell's start-up file:
  eval "$(cuda-lint completion bash)"
  eval "$(cuda-lint completion zsh)"
  cuda-lint completion fish | source
)help";
  }

  std::vector<StringRef> operandChoices() const override {
    std::vector<StringRef> Shells;
    for (const Script &Entry : Scripts)
      Shells.push_back(Entry.shell());
    return Shells;
  }

  Expected<ExitStatus> run(const Arguments &Parsed) override {
    if (Parsed.Operands.empty() && !Parsed.Trailing.empty()) {
      complete(ArrayRef(Parsed.Trailing).drop_back(), Parsed.Trailing.back());
      return NothingFound;
    }
    for (const Script &Entry : Scripts)
      if (Parsed.Operands.size() == 1 && Parsed.Operands.front() == Entry.shell()) {
        outs() << Entry.Text;
        return NothingFound;
      }
    return createStringError("completion takes one of " + join(operandChoices(), ", "));
  }
};

} // namespace

std::unique_ptr<Subcommand> makeCompletion() { return std::make_unique<Completion>(); }

} // namespace cudalint::command
