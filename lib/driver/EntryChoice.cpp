#include "driver/EntryChoice.h"

#include "driver/CudaUse.h"

using namespace llvm;

namespace cudalint::driver {

/// Each costs a parse, and a build may compile a file in hundreds of variants.
constexpr size_t MaxOtherCommands = 32;

bool seesMoreCuda(const Unit &Candidate, const Unit &Current) {
  return std::pair(callsSeen(Candidate), Candidate.Summary.HasCuda) >
         std::pair(callsSeen(Current), Current.Summary.HasCuda);
}

std::vector<workspace::CompileCommand>
alternativeCommands(const Unit &Parsed, const workspace::LoadedProject &Project,
                    const workspace::CompileCommands &Commands) {
  size_t EntryCount = Project.CompileDatabase.entriesFor(Parsed.path()).size();
  const workspace::File &Source = *Project.Files.find(Parsed.path());
  if (EntryCount < 2 || !Source.UsesCuda || !Parsed.Failure.empty())
    return {};
  size_t CallsWritten = 0;
  StringSet<> TestedMacros;
  for (const workspace::File *File : Source.closure()) {
    CallsWritten += File->Facts.Calls;
    TestedMacros.insert_range(File->Facts.Tested);
  }
  if (Parsed.Summary.HasCuda && callsSeen(Parsed) >= CallsWritten)
    return {};

  std::vector<workspace::CompileCommand> Others;
  StringSet<> SeenKeys;
  auto AddDistinct = [&](function_ref<bool(StringRef)> MacroMatters) {
    auto KeyOf = [&](const frontend::ParseRequest &Request) {
      return digestOf(Request.Lang, Request.Flags,
                      join(make_filter_range(Request.Macros, MacroMatters), "\n"));
    };
    SeenKeys.insert(KeyOf(Parsed.Command.Request));
    for (const workspace::CompileCommand &Other : Others)
      SeenKeys.insert(KeyOf(Other.Request));
    for (size_t Entry = 0; Entry < EntryCount && Others.size() < MaxOtherCommands; ++Entry)
      if (workspace::CompileCommand Candidate = Commands.forFile(Source, Entry);
          SeenKeys.insert(KeyOf(Candidate.Request)).second)
        Others.push_back(std::move(Candidate));
  };
  AddDistinct([&](StringRef Macro) { return TestedMacros.contains(flags::macroName(Macro)); });
  // A macro that no `#if` names may still act through another, or name a header.
  if (!callsSeen(Parsed)) {
    SeenKeys.clear();
    AddDistinct([](StringRef) { return true; });
  }
  return Others;
}

} // namespace cudalint::driver
