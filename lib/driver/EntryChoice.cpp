#include "driver/EntryChoice.h"

#include "driver/CudaUse.h"

using namespace llvm;

namespace cudalint::driver {

/// Each costs a parse, and a build may compile a file in hundreds of variants.
constexpr size_t MaxOtherRecipes = 32;

bool seesMoreCuda(const Unit &Tried, const Unit &Than) {
  return std::pair(callsSeen(Tried), Tried.Summary.HasCuda) >
         std::pair(callsSeen(Than), Than.Summary.HasCuda);
}

std::vector<workspace::CompileCommand> otherRecipes(const Unit &Parsed,
                                                    const workspace::LoadedProject &Project,
                                                    const workspace::CompileCommands &Commands) {
  size_t EntryCount = Project.CompileDatabase.entriesFor(Parsed.path()).size();
  const workspace::File &Compiled = *Project.Files.find(Parsed.path());
  if (EntryCount < 2 || !Compiled.UsesCuda || !Parsed.Failure.empty())
    return {};
  size_t CallsWritten = 0;
  StringSet<> Tested;
  for (const workspace::File *Read : Compiled.closure()) {
    CallsWritten += Read->Facts.Calls;
    Tested.insert_range(Read->Facts.Tested);
  }
  if (Parsed.Summary.HasCuda && callsSeen(Parsed) >= CallsWritten)
    return {};

  std::vector<workspace::CompileCommand> Others;
  StringSet<> Met;
  auto AddDistinct = [&](function_ref<bool(StringRef)> MacroMatters) {
    auto KeyOf = [&](const frontend::ParseRequest &Request) {
      return digestOf(Request.Lang, Request.Flags,
                      join(make_filter_range(Request.Macros, MacroMatters), "\n"));
    };
    Met.insert(KeyOf(Parsed.Command.Request));
    for (const workspace::CompileCommand &Chosen : Others)
      Met.insert(KeyOf(Chosen.Request));
    for (size_t Entry = 0; Entry < EntryCount && Others.size() < MaxOtherRecipes; ++Entry)
      if (workspace::CompileCommand Tried = Commands.forFile(Compiled, Entry);
          Met.insert(KeyOf(Tried.Request)).second)
        Others.push_back(std::move(Tried));
  };
  AddDistinct([&](StringRef Macro) { return Tested.contains(flags::macroName(Macro)); });
  // A macro that no `#if` names may still act through another, or name a header.
  if (!callsSeen(Parsed)) {
    Met.clear();
    AddDistinct([](StringRef) { return true; });
  }
  return Others;
}

} // namespace cudalint::driver
