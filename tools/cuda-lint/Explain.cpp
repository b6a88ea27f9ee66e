// `cuda-lint explain [CHECK]`

#include "Subcommand.h"
#include "checks/Catalogue.h"
#include "workspace/CheckList.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace cudalint::command {
namespace {

struct Page {
  StringLiteral FileName;
  StringLiteral Text;
};

void listChecks() {
  size_t Width = 0;
  for (const lint::CheckInfo &Check : checks::catalogue())
    Width = std::max(Width, Check.Name.size());
  for (const lint::CheckInfo &Check : checks::catalogue())
    outs() << left_justify(Check.Name, Width + 2) << Check.Summary
           << (Check.IsOnByDefault ? "\n" : " (off by default)\n");
}

Error explainCheck(StringRef Name) {
  for (const lint::CheckInfo &Check : checks::catalogue()) {
    if (Check.Name != Name && Check.Name != ("cuda-" + Name).str())
      continue;
    if (pageOf(Check.Name).empty())
      return createStringError("this build has no page for " + Check.Name);
    outs() << pageOf(Check.Name);
    return Error::success();
  }
  return workspace::unknownCheck(Name);
}

class Explain final : public Subcommand {
public:
  StringRef name() const override { return "explain"; }
  StringRef usage() const override { return "[CHECK]"; }
  StringRef help() const override {
    return "Prints a check's page, with a faulty and a fixed example, or lists the checks.\n";
  }
  std::vector<StringRef> operandChoices() const override { return checkNames(); }

  Expected<ExitStatus> run(const Arguments &Parsed) override {
    if (Parsed.Operands.size() > 1 || !Parsed.Trailing.empty())
      return createStringError("explain takes one check");
    if (Parsed.Operands.empty())
      listChecks();
    else if (Error Failure = explainCheck(Parsed.Operands.front()))
      return Failure;
    return NothingFound;
  }
};

} // namespace

StringRef pageOf(StringRef Check) {
  static constexpr std::initializer_list<Page> Pages = {
#include "CheckPages.inc"
  };
  for (const Page &Entry : Pages)
    if (Entry.FileName == (Check + ".md").str())
      return Entry.Text;
  return "";
}

std::vector<StringRef> checkNames() {
  std::vector<StringRef> Names;
  for (const lint::CheckInfo &Check : checks::catalogue())
    Names.push_back(Check.Name);
  return Names;
}

std::unique_ptr<Subcommand> makeExplain() { return std::make_unique<Explain>(); }

} // namespace cudalint::command
