// The modules of a tree, linked: what each call runs, and what each function may do.
#pragma once

#include "analysis/program/Flow.h"
#include "api/Table.h"

#include "llvm/ADT/StringMap.h"

#include <mutex>

namespace cudalint::analysis {

struct Routine;
struct Unit;
class StoredValues;

struct Variable {
  const ir::Global *Code = nullptr;
  const Unit *Home = nullptr;

  bool operator==(const Variable &) const = default;
};

struct Reference {
  const Routine *From;
  Point Where;
  /// False where only the function's address is taken.
  bool IsCall;
};

/// What a function and all that it calls may do.
struct Effects {
  bool UsesCuda = false;
  /// It launches, or gives CUDA memory or handles. Asking for an error's name does not count.
  bool TouchesGpu = false;
  /// It reaches code of the user's that we do not have.
  bool IsOpen = false;
  /// It asks for the runtime's last error, and keeps the answer.
  bool QueriesError = false;
  bool Launches = false;
  /// It makes a device current, perhaps only for the scope of a guard; and by a call of CUDA's own,
  /// which nothing undoes.
  bool ChoosesDevice = false;
  bool SetsDevice = false;
  /// It may change more globals than `Changes` lists.
  bool ChangesAnyGlobal = false;
  /// The globals that it may change, or change something through.
  llvm::SmallVector<Variable, 0> Changes;
};

/// A function as one module declares it.
struct Routine {
  Routine(const ir::Function &Code, const Unit &Home) : Code(Code), Home(Home) {}

  const ir::Function &Code;
  const Unit &Home;
  /// The body that a call of it runs, or null.
  const Routine *Definition = nullptr;
  /// Its description, which takes the place of any body.
  const api::Entry *Entry = nullptr;
  /// The CUDA library that it belongs to, or null.
  const api::Library *Library = nullptr;
  /// The first of the copies that modules have of one header's function. It holds their References.
  const Routine *Original = this;
  std::vector<Reference> References;
  bool IsInTable = false;
  /// Of an Original: a framework calls it, and has set up nothing of the program's before.
  bool IsEntryPoint = false;
  /// For an entry point: another that chooses a device, if at least half of those that use the GPU
  /// do.
  const Routine *GuardedSibling = nullptr;
  Effects Summary;
  /// Of an Original: about how many steps a run of it takes, or 0 if no CUDA code leads to it.
  uint64_t Cost = 0;

  const Flow &flow() const;
  bool isUsers() const { return Code.Origin == ir::Function::User; }
  bool runsOnHost() const { return Code.Target <= ir::Function::HostAndDevice; }
  /// What a Function operand of its code names, else null.
  const Routine *named(const ir::Operand &Value) const;
  /// The function that a call or launch names directly, else null.
  const Routine *callee(const ir::Instruction &Step) const;
  /// Whether a call of its code stands for a statement that the compiler could not read.
  bool isLostCode(const ir::Instruction &Call) const {
    return Code.HasErrors && Call.Operands[0].Kind == ir::Operand::Unknown;
  }
  /// Whether an instruction of its code has the effect `Effects::TouchesGpu` by itself.
  bool touchesGpu(const ir::Instruction &Step) const {
    const Routine *Callee = callee(Step);
    const api::Entry *Called = Callee && Callee->Library ? Callee->Entry : nullptr;
    return Step.Code == ir::Opcode::Launch ||
           (Called && !(Called->Operands.empty() && Called->Lifetimes.empty() &&
                        Called->Requirements.empty()));
  }
  /// Whether an instruction of its code makes entry points of the functions that it passes.
  bool binds(const ir::Instruction &Step) const;
  /// The entry's action of this kind, or null.
  const api::Action *action(api::Verb What) const;

private:
  mutable std::once_flag HasFlow;
  mutable std::unique_ptr<Flow> Shape;
};

struct Unit {
  explicit Unit(const ir::Module &Code);
  Unit(const Unit &) = delete;

  const ir::Module &Code;
  std::deque<Routine> Routines;
  const Routine *Main = nullptr;

  llvm::StringRef path() const { return Code.Main ? Code.Main->Path : ""; }
};

/// Once made, it may be read from several threads at once.
class LinkedProgram {
public:
  LinkedProgram(llvm::ArrayRef<const ir::Module *> Modules, const api::Table &Api);
  ~LinkedProgram();

  const api::Table &api() const { return Api; }
  const std::deque<Unit> &units() const { return Units; }
  /// The definition that a global has in the program of `Main`, if there is just one.
  std::optional<Variable> definition(Variable Declared, const Unit &Main) const;
  /// What the program stores in its members and globals.
  const StoredValues &stored() const { return *Stored; }
  /// Whether a file with no `main` calls CUDA while its globals are constructed.
  bool hasEarlyCuda() const { return HasEarlyCuda; }
  /// The library whose status has this type, or null.
  const api::Library *libraryOfStatus(const ir::Type *Ty) const;
  /// A module that host code loads. It is linked to nothing.
  const Unit &deviceUnit(const ir::Module &Code) const;

private:
  void link();
  void describe(Routine &Declared) const;
  void summarize();
  void compareEntryPoints();
  void estimateCosts();

  const api::Table &Api;
  std::deque<Unit> Units;
  llvm::StringMap<llvm::SmallVector<Variable, 1>> Variables;
  std::unique_ptr<const StoredValues> Stored;
  bool HasEarlyCuda = false;
  mutable std::mutex Lock;
  mutable llvm::DenseMap<const ir::Module *, std::unique_ptr<Unit>> DeviceUnits;
};

} // namespace cudalint::analysis
