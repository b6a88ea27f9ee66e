#include "analysis/program/Program.h"

#include "ir/Linkage.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

const Flow &Routine::flow() const {
  std::call_once(HasFlow, [&] { Shape = std::make_unique<Flow>(Code); });
  return *Shape;
}

const Routine *Routine::named(const ir::Operand &Value) const {
  return Value.Kind == ir::Operand::Function ? &Home.Routines[Value.Index] : nullptr;
}

const Routine *Routine::callee(const ir::Instruction &Step) const {
  return Step.Site ? named(Step.Operands[0]) : nullptr;
}

const api::Action *Routine::action(api::Verb What) const {
  if (!Entry)
    return nullptr;
  auto Found = std::ranges::find(Entry->Actions, What, &api::Action::What);
  return Found == Entry->Actions.end() ? nullptr : &*Found;
}

Unit::Unit(const ir::Module &Code) : Code(Code) {
  for (const ir::Function &Function : Code.Functions) {
    Routine &Added = Routines.emplace_back(Function, *this);
    if (!Function.isDefined())
      continue;
    Added.Definition = &Added;
    if (Function.Symbol == "main")
      Main = &Added;
  }
}

LinkedProgram::LinkedProgram(ArrayRef<const ir::Module *> Modules, const api::Table &Api)
    : Api(Api) {
  for (const ir::Module *Module : Modules) {
    const Unit &Added = Units.emplace_back(*Module);
    for (const ir::Global &Global : Module->Globals)
      if (Global.IsDefined && Global.Linkage == ir::Function::External)
        Variables[Global.Symbol].push_back({&Global, &Added});
  }
  link();
  summarize();
  estimateCosts();
  findSoleAllocations();
  for (const Unit &Each : Units)
    for (const ir::Global &Global : Each.Code.Globals)
      HasEarlyCuda |= !Each.Main && Global.Constructor != ir::None &&
                      Each.Routines[Global.Constructor].May.UsesCuda;
}

/// The candidate nearest to `From` that can be in one program with it.
template <typename Candidate, typename Projection>
static const Candidate *nearest(const Unit &From, ArrayRef<Candidate> Candidates,
                                Projection HomeOf) {
  SmallVector<const Candidate *> Eligible;
  SmallVector<StringRef> Paths;
  for (const Candidate &Each : Candidates) {
    const Unit &Home = HomeOf(Each);
    if (&Home == &From)
      return &Each;
    if (From.Main && Home.Main)
      continue;
    Eligible.push_back(&Each);
    Paths.push_back(Home.path());
  }
  std::optional<size_t> Index = ir::nearestPath(From.path(), Paths);
  return Index ? Eligible[*Index] : nullptr;
}

void LinkedProgram::link() {
  StringMap<SmallVector<const Routine *, 1>> Definitions;
  DenseMap<std::tuple<StringRef, StringRef, uint32_t>, const Routine *> Originals;
  for (Unit &Each : Units)
    for (Routine &Defined : Each.Routines) {
      const ir::Function &Code = Defined.Code;
      if (!Code.isDefined() || !Defined.isUsers())
        continue;
      if (Code.Where)
        Defined.Original =
            Originals.try_emplace({Code.Symbol, Code.Where.File->Path, Code.Where.Line}, &Defined)
                .first->second;
      if (Code.Linkage == ir::Function::External ||
          (Code.Linkage == ir::Function::Shared && Defined.Original == &Defined))
        Definitions[Code.Symbol].push_back(&Defined);
    }

  for (Unit &Each : Units)
    for (Routine &Declared : Each.Routines) {
      auto Found = Definitions.find(Declared.Code.Symbol);
      if (!Declared.Definition && Declared.isUsers() && Found != Definitions.end())
        if (const auto *Nearest =
                nearest(Each, ArrayRef(Found->second),
                        [](const Routine *Of) -> const Unit & { return Of->Home; }))
          Declared.Definition = *Nearest;
      describe(Declared);
    }
}

void LinkedProgram::describe(Routine &Declared) const {
  const ir::Function &Code = Declared.Code;
  if (Code.Target == ir::Function::Kernel)
    return;
  size_t Count = count_if(
      Code.Params, [](const ir::Parameter &Each) { return Each.Role != ir::Parameter::Result; });
  const api::Entry *Entry = Api.find(Code.Name, Count);
  // A function of the user's may have any name, that of a library's too.
  bool IsLibrarys = !Declared.isUsers() || (!Declared.Definition && Code.HasCLinkage);
  if (Entry && (Entry->IsUsers || IsLibrarys)) {
    Declared.Entry = Entry;
    Declared.Definition = nullptr;
    Declared.Library = Entry->Owner->IsCuda ? Entry->Owner : nullptr;
  } else if (!Declared.isUsers() && !Declared.Definition) {
    const api::Library *ByStatus = libraryOfStatus(Code.Returns);
    Declared.Library = ByStatus ? ByStatus : Api.libraryOfName(Code.Name);
  }
}

std::optional<Variable> LinkedProgram::definition(Variable Declared, const Unit &Main) const {
  if (Declared.Code->IsDefined &&
      (Declared.Code->Linkage != ir::Function::External || Declared.Home == &Main))
    return Declared;
  auto Found = Variables.find(Declared.Code->Symbol);
  if (Found == Variables.end())
    return std::nullopt;
  const Variable *Nearest = nearest(Main, ArrayRef(Found->second),
                                    [](const Variable &Of) -> const Unit & { return *Of.Home; });
  return Nearest ? std::optional(*Nearest) : std::nullopt;
}

const api::Library *LinkedProgram::libraryOfStatus(const ir::Type *Ty) const {
  if (!Ty || Ty->Kind != ir::Type::Integer)
    return nullptr;
  const api::Library *Found = Api.libraryOfStatus(Ty->Canonical);
  return Found ? Found : Api.libraryOfStatus(Ty->Name);
}

const Unit &LinkedProgram::deviceUnit(const ir::Module &Code) const {
  std::scoped_lock Held(Lock);
  std::unique_ptr<Unit> &Known = DeviceUnits[&Code];
  if (!Known) {
    Known = std::make_unique<Unit>(Code);
    for (Routine &Each : Known->Routines)
      describe(Each);
  }
  return *Known;
}

} // namespace cudalint::analysis
