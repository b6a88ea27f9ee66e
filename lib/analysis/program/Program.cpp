#include "analysis/program/Program.h"

#include "analysis/stores/StoredValues.h"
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

const api::Action *Routine::action(api::Verb Kind) const {
  if (!Entry)
    return nullptr;
  auto It = std::ranges::find(Entry->Actions, Kind, &api::Action::Kind);
  return It == Entry->Actions.end() ? nullptr : &*It;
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
  compareEntryPoints();
  estimateCosts();
  Stored = std::make_unique<StoredValues>(*this);
  for (const Unit &Home : Units)
    for (const ir::Global &Global : Home.Code.Globals)
      HasEarlyCuda |= !Home.Main && Global.Constructor != ir::None &&
                      Home.Routines[Global.Constructor].Summary.UsesCuda;
}

LinkedProgram::~LinkedProgram() = default;

/// The candidate nearest to `From` that can be in one program with it.
template <typename Candidate, typename Projection>
static const Candidate *nearest(const Unit &From, ArrayRef<Candidate> Candidates,
                                Projection HomeOf) {
  SmallVector<const Candidate *> Eligible;
  SmallVector<StringRef> Paths;
  for (const Candidate &Option : Candidates) {
    const Unit &Home = HomeOf(Option);
    if (&Home == &From)
      return &Option;
    if (From.Main && Home.Main)
      continue;
    Eligible.push_back(&Option);
    Paths.push_back(Home.path());
  }
  std::optional<size_t> Index = ir::nearestPath(From.path(), Paths);
  return Index ? Eligible[*Index] : nullptr;
}

/// Two files that were parsed with different macros may have a structure's fields in different
/// places. A call from one into the other would then read the wrong ones.
static bool agreeOnLayouts(const ir::Function &Declared, const ir::Function &Defined) {
  auto RecordOf = [](const ir::Parameter &Param) {
    return Param.Ty->pointee() ? Param.Ty->pointee() : Param.Ty;
  };
  for (auto [Passed, Taken] : zip(Declared.Params, Defined.Params))
    if (RecordOf(Passed)->Canonical == RecordOf(Taken)->Canonical)
      for (auto [Left, Right] : zip(RecordOf(Passed)->Fields, RecordOf(Taken)->Fields))
        if (Left.Offset != Right.Offset || Left.Name != Right.Name)
          return false;
  return true;
}

void LinkedProgram::link() {
  StringMap<SmallVector<const Routine *, 1>> Definitions;
  DenseMap<std::tuple<StringRef, StringRef, uint32_t>, const Routine *> Originals;
  for (Unit &Home : Units)
    for (Routine &Defined : Home.Routines) {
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

  for (Unit &Home : Units)
    for (Routine &Declared : Home.Routines) {
      auto It = Definitions.find(Declared.Code.Symbol);
      if (!Declared.Definition && Declared.isUsers() && It != Definitions.end())
        if (const auto *Nearest =
                nearest(Home, ArrayRef(It->second),
                        [](const Routine *Candidate) -> const Unit & { return Candidate->Home; });
            Nearest && agreeOnLayouts(Declared.Code, (*Nearest)->Code))
          Declared.Definition = *Nearest;
      describe(Declared);
    }
}

/// Whether the parameters' types are those that an entry's words presume.
static bool fitsDeclaration(const api::Entry &Entry, const ir::Function &Code) {
  SmallVector<const ir::Type *> Types;
  for (const ir::Parameter &Param : Code.Params)
    if (Param.Role != ir::Parameter::Result)
      Types.push_back(Param.Ty);
  auto FitsMemory = [&](const api::Operand &Memory) {
    if (Memory.Pointer.Kind != api::Expression::Parameter || Memory.Position >= Types.size())
      return true;
    const ir::Type &Ty = *Types[Memory.Position];
    bool IsOnDevice =
        Memory.Side.Kind == api::Expression::Constant && Memory.Side.Value == api::DeviceSide;
    if (!Ty.pointee())
      return !Ty.isScalar();
    return !(IsOnDevice && Ty.IsReference) && !(Memory.Writes && Ty.pointee()->IsConst);
  };
  for (auto [Param, Ty] : zip(Entry.Params, Types))
    if (Param.IsDimension && Ty->Kind != ir::Type::Integer)
      return false;
  return all_of(Entry.Operands, FitsMemory) &&
         all_of(Entry.Lifetimes, [&](const api::Lifetime &Life) {
           return Life.Position >= Types.size() || Types[Life.Position]->pointee();
         });
}

/// C++ overloads may take the same number of arguments. One that the entry for that number does not
/// fit gets the name's variadic entry.
static const api::Entry *findEntry(const api::Table &Api, const ir::Function &Code) {
  size_t Count = count_if(
      Code.Params, [](const ir::Parameter &Param) { return Param.Role != ir::Parameter::Result; });
  const api::Entry *Entry = Api.find(Code.Name, Count);
  if (!Entry || Entry->IsUserSupplied)
    return Entry;
  const api::Entry *General = Api.find(Code.Name, SIZE_MAX);
  return General && General->Params.size() <= Count && !fitsDeclaration(*Entry, Code) ? General
                                                                                      : Entry;
}

void LinkedProgram::describe(Routine &Declared) const {
  const ir::Function &Code = Declared.Code;
  if (Code.Target == ir::Function::Kernel)
    return;
  const api::Entry *Entry = findEntry(Api, Code);
  // A user's function may have the same name as a library's, so the name alone does not decide.
  bool IsLibraryFunction = !Declared.isUsers() || (!Declared.Definition && Code.HasCLinkage);
  if (Entry && (Entry->IsUserSupplied || IsLibraryFunction)) {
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
  auto It = Variables.find(Declared.Code->Symbol);
  if (It == Variables.end())
    return std::nullopt;
  const Variable *Nearest =
      nearest(Main, ArrayRef(It->second),
              [](const Variable &Candidate) -> const Unit & { return *Candidate.Home; });
  return Nearest ? std::optional(*Nearest) : std::nullopt;
}

const api::Library *LinkedProgram::libraryOfStatus(const ir::Type *Ty) const {
  if (!Ty || Ty->Kind != ir::Type::Integer)
    return nullptr;
  const api::Library *Library = Api.libraryOfStatus(Ty->Canonical);
  return Library ? Library : Api.libraryOfStatus(Ty->Name);
}

const Unit &LinkedProgram::deviceUnit(const ir::Module &Code) const {
  std::scoped_lock Guard(Lock);
  std::unique_ptr<Unit> &Cached = DeviceUnits[&Code];
  if (!Cached) {
    Cached = std::make_unique<Unit>(Code);
    for (Routine &Declared : Cached->Routines)
      describe(Declared);
  }
  return *Cached;
}

} // namespace cudalint::analysis
