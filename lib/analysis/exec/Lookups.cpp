#include "analysis/exec/Lookups.h"

#include "analysis/dataflow/Statuses.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

static const ir::Module *imageAt(Context &Run, const State &In, Term Address) {
  const Object *Holder = Address ? Run.Mem.locate(In, Address).Target : nullptr;
  return Holder ? Run.Mem.facts(In, *Holder).Image.Code : nullptr;
}

static const ir::SourceFile *hostFile(Site Where) {
  Site Written = Where.inUserCode();
  return Written ? Written.At->Where.File : nullptr;
}

const ir::Module *loadImage(Context &Run, const State &In, Site Where, Term From, bool IsPath) {
  if (const ir::Module *Held = imageAt(Run, In, From))
    return Held;
  std::optional<StringRef> Text = Run.Mem.text(In, From);
  if (!Text || Text->empty() || !hostFile(Where))
    return nullptr;
  return IsPath ? Run.Shared.Images.fromImage(*Text, *hostFile(Where))
                : Run.Shared.Images.fromText(*Text, *hostFile(Where));
}

static bool isKernel(const ir::Function &Each) {
  return Each.Target == ir::Function::Kernel && Each.Origin == ir::Function::User;
}

/// Why a module that has a function of this plain name does not give it.
static std::optional<FailedLookup> byPlainName(const ir::Module &Module, StringRef Name) {
  StringRef Plain = Name.take_until([](char Each) { return Each == '<'; }).trim();
  std::optional<FailedLookup> Found;
  for (const ir::Function &Each : Module.Functions) {
    if (Each.Origin != ir::Function::User ||
        (Each.Name != Plain && Each.Name.rsplit("::").second != Plain))
      continue;
    if (isKernel(Each))
      return FailedLookup{Each.IsTemplate ? FailedLookup::Template : FailedLookup::Mangled, Name,
                          nullptr, &Each, &Module};
    Found = {FailedLookup::NotAKernel, Name, nullptr, &Each, &Module};
  }
  return Found;
}

static std::optional<FailedLookup> asMissing(const ir::Module &Module, StringRef Name) {
  FailedLookup Missing{FailedLookup::Missing, Name, nullptr, nullptr, &Module};
  unsigned Nearest = Name.size() / 2 + 1;
  for (const ir::Function &Each : make_filter_range(Module.Functions, isKernel)) {
    // The build may make instances that we have not.
    if (Each.IsTemplate && Name.starts_with("_Z"))
      return std::nullopt;
    if (unsigned Distance = Name.edit_distance_insensitive(Each.Name); Distance < Nearest) {
      Nearest = Distance;
      Missing.Meant = &Each;
    }
  }
  bool IsWhole =
      all_of(Module.Coverage, [](const ir::FileCoverage &Each) { return Each.Problem.empty(); });
  return IsWhole && !is_contained(Module.InactiveKernels, Name) ? std::optional(Missing)
                                                                : std::nullopt;
}

LookupResult lookUpKernel(Context &Run, const State &In, Site Where, Term Module, Term Name) {
  std::optional<StringRef> Wanted = Run.Mem.text(In, Name);
  if (!Wanted || !hostFile(Where))
    return {};
  const ir::Module *Loaded = imageAt(Run, In, Module);
  std::vector<const ir::Module *> Candidates =
      Loaded ? std::vector{Loaded} : Run.Shared.Images.near(*hostFile(Where));

  SmallVector<const Routine *, 1> Matches;
  for (const ir::Module *Each : Candidates)
    for (auto [Index, Function] : enumerate(Each->Functions))
      if (isKernel(Function) && Function.Symbol == *Wanted)
        Matches.push_back(&Run.Shared.Program.deviceUnit(*Each).Routines[Index]);
  if (!Matches.empty())
    return {Matches.size() == 1 ? Matches[0] : nullptr};
  if (isProbe(Run.Shared.Program, *Where.In->Running, *Where.At))
    return {};

  for (const ir::Module *Each : Candidates)
    if (std::optional<FailedLookup> Failure = byPlainName(*Each, *Wanted);
        Failure && (Loaded || Failure->Kind == FailedLookup::Mangled))
      return {nullptr, is_contained(Each->InactiveKernels, *Wanted) ? std::nullopt : Failure};
  return {nullptr, Loaded ? asMissing(*Loaded, *Wanted) : std::nullopt};
}

std::optional<StringRef> loweredName(Context &Run, const State &In, Term Handle, Term Name) {
  const ir::Module *Module = imageAt(Run, In, Handle);
  std::optional<StringRef> Plain = Run.Mem.text(In, Name);
  if (!Module || !Plain)
    return std::nullopt;
  auto Matches = make_filter_range(Module->Functions, [&](const ir::Function &Each) {
    return isKernel(Each) && !Each.IsTemplate && Each.Name == *Plain;
  });
  return hasSingleElement(Matches) ? std::optional(Matches.begin()->Symbol) : std::nullopt;
}

} // namespace cudalint::analysis
