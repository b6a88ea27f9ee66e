#include "project/EntryChoice.h"

#include "project/CudaUse.h"

using namespace llvm;

namespace cudalint::project {

/// Each costs a parse, and a build may compile a file in hundreds of variants.
constexpr size_t MaxOtherRecipes = 32;

bool seesMoreCuda(const Unit &Tried, const Unit &Than) {
  return std::pair(callsSeen(Tried), Tried.Summary.HasCuda) >
         std::pair(callsSeen(Than), Than.Summary.HasCuda);
}

std::vector<Recipe> otherRecipes(const Unit &Parsed, const Project &Whole,
                                 const Recipes &Cookbook) {
  size_t EntryCount = Whole.Commands.entriesFor(Parsed.path()).size();
  const File &Compiled = *Whole.Files.find(Parsed.path());
  if (EntryCount < 2 || !Compiled.UsesCuda || !Parsed.Failure.empty())
    return {};
  size_t CallsWritten = 0;
  StringSet<> Tested;
  for (const File *Read : Compiled.closure()) {
    CallsWritten += Read->Facts.Calls;
    Tested.insert_range(Read->Facts.Tested);
  }
  if (Parsed.Summary.HasCuda && callsSeen(Parsed) >= CallsWritten)
    return {};

  std::vector<Recipe> Others;
  StringSet<> Met;
  auto AddDistinct = [&](function_ref<bool(StringRef)> MacroMatters) {
    auto KeyOf = [&](const frontend::ParseRequest &Asked) {
      return digestOf(Asked.Lang, Asked.Flags,
                      join(make_filter_range(Asked.Macros, MacroMatters), "\n"));
    };
    Met.insert(KeyOf(Parsed.How.Request));
    for (const Recipe &Chosen : Others)
      Met.insert(KeyOf(Chosen.Request));
    for (size_t Entry = 0; Entry < EntryCount && Others.size() < MaxOtherRecipes; ++Entry)
      if (Recipe Tried = Cookbook.forFile(Compiled, Entry); Met.insert(KeyOf(Tried.Request)).second)
        Others.push_back(std::move(Tried));
  };
  AddDistinct([&](StringRef Macro) { return Tested.contains(macroName(Macro)); });
  // A macro that no `#if` names may still act through another, or name a header.
  if (!callsSeen(Parsed)) {
    Met.clear();
    AddDistinct([](StringRef) { return true; });
  }
  return Others;
}

} // namespace cudalint::project
