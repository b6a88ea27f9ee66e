// `cuda-lint explain [CHECK]`

#include "Markdown.h"
#include "Subcommand.h"
#include "checks/Catalogue.h"
#include "report/Suppression.h"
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
  for (const report::Rule &Check : rules())
    Width = std::max(Width, Check.Name.size());
  for (const report::Rule &Check : rules())
    outs() << left_justify(Check.Name, Width + 2) << Check.Summary
           << (Check.IsOnByDefault ? "\n" : " (off by default)\n");
}

Error explainCheck(StringRef Name) {
  // A name is often copied from a finding, with its brackets.
  Name = Name.trim("[]");
  for (const report::Rule &Check : rules()) {
    if (Check.Name != Name && Check.Name != ("cuda-" + Name).str())
      continue;
    writeAsText(outs(), Check.Page);
    return Error::success();
  }
  return workspace::unknownCheck(Name);
}

StringRef pageOf(StringRef Check) {
  static constexpr std::initializer_list<Page> Pages = {
#include "CheckPages.inc"
  };
  for (const Page &Entry : Pages)
    if (Entry.FileName == (Check + ".md").str())
      return Entry.Text;
  return "";
}

class Explain final : public Subcommand {
public:
  StringRef name() const override { return "explain"; }
  StringRef usage() const override { return "[CHECK]"; }
  StringRef help() const override {
    return "Prints a check's page, with a faulty and a fixed example, or lists the checks.\n";
  }
  std::vector<StringRef> operandChoices() const override {
    std::vector<StringRef> Names = checkNames();
    Names.push_back(report::SuppressionRule);
    return Names;
  }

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

std::vector<report::Rule> rules() {
  std::vector<report::Rule> All;
  for (const lint::CheckInfo &Check : checks::catalogue())
    All.push_back({Check.Name, Check.Summary, pageOf(Check.Name), Check.IsOnByDefault});
  All.push_back({report::SuppressionRule, "A NOLINT comment that has no effect",
                 pageOf(report::SuppressionRule)});
  return All;
}

std::vector<StringRef> checkNames() {
  std::vector<StringRef> Names;
  for (const lint::CheckInfo &Check : checks::catalogue())
    Names.push_back(Check.Name);
  return Names;
}

std::unique_ptr<Subcommand> makeExplain() { return std::make_unique<Explain>(); }

} // namespace cudalint::command
