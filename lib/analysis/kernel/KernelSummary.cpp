#include "analysis/kernel/KernelSummary.h"

#include "analysis/program/Layout.h"
#include "ir/PerThread.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

constexpr unsigned MaxSteps = 8000;
constexpr unsigned MaxDepth = 8;
constexpr size_t MaxTargets = 4;

bool Reach::reads() const {
  return any_of(Accesses, [](const Access &Each) { return !Each.Writes; });
}
bool Reach::writes() const {
  return any_of(Accesses, [](const Access &Each) { return Each.Writes; });
}

/// Follows pointers through a kernel and its callees, in one pass that ignores the branches.
class KernelReader {
public:
  explicit KernelReader(KernelSummary &Summary) : Summary(Summary) {}

  void read(const Routine &Kernel) {
    SmallVector<Abstract> Arguments;
    for (size_t Index = 0; Index < Kernel.Code.Params.size(); ++Index) {
      Reach *Root = Summary.Params.emplace_back(node());
      const ir::Type &Ty = *Kernel.Code.Params[Index].Ty;
      Arguments.push_back({{}, true});
      if (Ty.Kind == ir::Type::Pointer || Ty.isAggregate())
        Arguments.back().Targets.push_back({Root, 0, false});
    }
    Summary.IsComplete = Kernel.Code.isDefined();
    if (Summary.IsComplete)
      run(Kernel, Arguments, 0);
    if (!Summary.IsComplete)
      for (Reach &Each : Summary.Nodes)
        Each.IsLost = true;
    Summary.UsesDynamicShared = SharedAccesses > 0;
    for (const auto &[Named, How] : Summary.Globals)
      for (const Reach::Access &Each : How->Accesses)
        if (SharedAccesses && Named.Code->Space == ir::Global::DynamicShared && Each.IsIndexed &&
            (!Summary.SharedElementBytes || Each.Bytes < Summary.SharedElementBytes))
          Summary.SharedElementBytes = Each.Bytes;
  }

private:
  struct Target {
    Reach *In;
    int64_t Offset;
    bool IsIndexed;

    bool operator==(const Target &) const = default;
  };
  struct Abstract {
    SmallVector<Target, 1> Targets;
    /// It depends on the kernel's arguments, and on nothing that differs between threads.
    bool IsArgument = false;
    /// It may differ between threads or blocks.
    bool Varies = false;
  };
  struct Frame {
    const Routine &Running;
    std::vector<Abstract> Registers;
    std::vector<Reach *> Locals;
  };

  Reach *node() { return &Summary.Nodes.emplace_back(); }

  static void lose(const Abstract &Value) {
    for (const Target &Each : Value.Targets)
      Each.In->IsLost = true;
  }

  static void unite(Abstract &Into, const Abstract &Other) {
    Into.Varies |= Other.Varies;
    for (const Target &Each : Other.Targets) {
      auto *Same = std::ranges::find(Into.Targets, Each.In, &Target::In);
      if (Same != Into.Targets.end())
        Same->IsIndexed |= *Same != Each;
      else if (Into.Targets.size() < MaxTargets)
        Into.Targets.push_back(Each);
      else
        Each.In->IsLost = true;
    }
  }

  void touch(const Abstract &Address, uint64_t Bytes, bool Writes) {
    constexpr size_t MaxAccesses = 32;
    for (const Target &Each : Address.Targets) {
      SharedAccesses += DynamicShared.contains(Each.In);
      Reach::Access Made{Each.Offset, Bytes, Each.IsIndexed, Writes};
      if (Each.In->Accesses.size() >= MaxAccesses)
        Made = {0, 1, true, Writes};
      if (!is_contained(Each.In->Accesses, Made))
        Each.In->Accesses.push_back(Made);
    }
  }

  Abstract load(const Abstract &Address, int64_t Offset, const ir::Type &Ty) {
    Abstract Loaded;
    for (const Target &Each : Address.Targets) {
      auto Held = Stored.find({Each.In, Each.Offset + Offset});
      if (Held != Stored.end()) {
        unite(Loaded, Held->second);
        Loaded.IsArgument |= Held->second.IsArgument;
      } else if (!Private.contains(Each.In)) {
        Loaded.IsArgument |= !Each.IsIndexed && Address.IsArgument;
        Loaded.Varies |= Address.Varies;
        if (Ty.Kind != ir::Type::Pointer)
          continue;
        Reach *&Next = Each.In->Follows[Each.Offset + Offset];
        Next = Next ? Next : node();
        unite(Loaded, {{{Next, 0, false}}});
      }
    }
    return Loaded;
  }

  void store(const Abstract &Address, int64_t Offset, const Abstract &Value) {
    if (Address.Targets.empty() ||
        any_of(Address.Targets, [&](const Target &Each) { return !Private.contains(Each.In); }))
      for (const Target &Each : Value.Targets)
        Each.In->IsKept = true;
    if (Address.Targets.empty())
      lose(Value);
    for (const Target &Each : Address.Targets) {
      auto [Held, IsFirst] = Stored.try_emplace({Each.In, Each.Offset + Offset}, Value);
      unite(Held->second, Value);
      Held->second.IsArgument &= Value.IsArgument;
      if (!Private.contains(Each.In) || Each.IsIndexed)
        lose(Value);
    }
  }

  Abstract operand(Frame &In, const ir::Operand &Value) {
    if (Value.Kind == ir::Operand::Register)
      return In.Registers[Value.Index];
    if (Value.Kind == ir::Operand::Local) {
      if (!In.Locals[Value.Index])
        Private.insert(In.Locals[Value.Index] = node());
      return {{{In.Locals[Value.Index], Value.Value, false}}};
    }
    if (Value.Kind != ir::Operand::Global)
      return {.Varies = ir::isPerThread(Value)};
    Variable Named{&In.Running.Home.Code.Globals[Value.Index], &In.Running.Home};
    auto Known = find_if(Summary.Globals, [&](const auto &Each) { return Each.first == Named; });
    Reach *Root = Known != Summary.Globals.end()
                      ? Known->second
                      : Summary.Globals.emplace_back(Named, node()).second;
    if (Named.Code->Space == ir::Global::DynamicShared)
      DynamicShared.insert(Root);
    return {{{Root, Value.Value, false}},
            Named.Code->Space == ir::Global::Constant || Named.Code->Space == ir::Global::Device};
  }

  Abstract compute(Frame &In, const ir::Instruction &Step) {
    Abstract Result;
    bool Varies = false;
    for (const ir::Operand &Each : Step.Operands) {
      Abstract Value = operand(In, Each);
      unite(Result, Value);
      Result.IsArgument |= Value.IsArgument;
      Varies |=
          !Value.IsArgument && Each.Kind != ir::Operand::Integer && Each.Kind != ir::Operand::Float;
    }
    Result.IsArgument &= !Varies;
    if (Step.Op >= ir::Operator::Equal && Step.Op <= ir::Operator::LessEqual)
      Result.Targets.clear();
    for (Target &Each : Result.Targets) {
      if (Step.Op == ir::Operator::Add && Step.Operands[1].Kind == ir::Operand::Integer)
        Each.Offset += Step.Operands[1].Value;
      else
        Each.IsIndexed |= Step.Op != ir::Operator::Convert;
    }
    return Result;
  }

  Abstract call(Frame &In, const ir::Instruction &Step, unsigned Depth) {
    SmallVector<Abstract> Arguments;
    for (const ir::Operand &Each : drop_begin(Step.Operands))
      Arguments.push_back(operand(In, Each));
    const Routine *Callee = In.Running.callee(Step);
    if (Callee && Callee->Definition && Depth < MaxDepth)
      return run(*Callee->Definition, Arguments, Depth + 1);
    bool IsIntrinsic = Callee && !Callee->isUsers() && !Callee->Definition;
    Summary.IsComplete &= IsIntrinsic;
    if (!IsIntrinsic)
      return {};
    for (auto [Argument, Param] : zip(Arguments, Callee->Code.Params)) {
      lose(Argument);
      // An atomic operation, a cached load, a generator's state and the like.
      const ir::Type *Pointee = Param.Ty->pointee();
      bool IsCopy = Pointee && Pointee->Kind == ir::Type::Void && Step.Result == ir::None;
      if (Pointee && (Pointee->Size || IsCopy))
        touch(Argument, std::max<uint64_t>(Pointee->Size, 1), !Pointee->IsConst);
      for (const Target &Each : Argument.Targets)
        for (auto Held = Stored.lower_bound({Each.In, 0});
             Held != Stored.end() && Held->first.first == Each.In; ++Held)
          lose(Held->second);
    }
    return {};
  }

  Abstract step(Frame &In, const ir::Instruction &Step, unsigned Depth) {
    auto At = [&](size_t Position) { return operand(In, Step.Operands[Position]); };
    switch (Step.Code) {
    case ir::Opcode::Compute:
      return compute(In, Step);
    case ir::Opcode::Load:
      touch(At(0), Step.Ty->Size, false);
      return load(At(0), 0, *Step.Ty);
    case ir::Opcode::Store:
      store(At(0), 0, At(1));
      [[fallthrough]];
    case ir::Opcode::Zero:
      touch(At(0), Step.Ty->Size, true);
      return {};
    case ir::Opcode::Copy:
      touch(At(0), Step.Ty->Size, true);
      touch(At(1), Step.Ty->Size, false);
      forEachScalar(*Step.Ty, [&](uint64_t Offset, const ir::Type &Ty) {
        store(At(0), Offset, load(At(1), Offset, Ty));
      });
      return {};
    case ir::Opcode::Call:
    case ir::Opcode::Launch:
      Summary.IsComplete &= Step.Code == ir::Opcode::Call;
      return Step.Code == ir::Opcode::Call ? call(In, Step, Depth) : Abstract();
    case ir::Opcode::Branch:
      Summary.HasModes |= At(0).IsArgument;
      return {};
    case ir::Opcode::Return:
      return Step.Operands.empty() ? Abstract() : At(0);
    default:
      return {};
    }
  }

  /// Whether the branches that all threads take alike can lead past every block that `Touches` has.
  static bool canAvoid(const Flow &Shape, const BitVector &Touches, const BitVector &IsUniform) {
    BitVector Avoids(Touches.size(), true);
    for (uint32_t Block : reverse(Shape.order())) {
      auto LeadsPast = [&](uint32_t Next) { return Avoids.test(Next); };
      Avoids[Block] =
          !Touches[Block] && (IsUniform[Block] ? any_of(Shape.successors(Block), LeadsPast)
                                               : all_of(Shape.successors(Block), LeadsPast));
    }
    return Avoids[0];
  }

  Abstract run(const Routine &Running, ArrayRef<Abstract> Arguments, unsigned Depth) {
    const ir::Function &Code = Running.Code;
    Frame In{Running, std::vector<Abstract>(Code.RegisterCount),
             std::vector<Reach *>(Code.Locals.size())};
    for (uint32_t Index = 0; Index < std::min(Arguments.size(), Code.Params.size()); ++Index)
      store(operand(In, {ir::Operand::Local, Index}), 0, Arguments[Index]);
    Abstract Returned;
    BitVector Touches(Code.Blocks.size()), IsUniform(Code.Blocks.size());
    unsigned AccessesBefore = SharedAccesses;
    Running.flow().forEach([&](Point Where, const ir::Instruction &Step) {
      if (++Steps > MaxSteps)
        return;
      if (Step.Code == ir::Opcode::Load && Running.flow().loopAt(Where.Block))
        for (const Target &Each : operand(In, Step.Operands[0]).Targets)
          Each.In->IsPolled |= !Each.IsIndexed && Each.In->Follows.empty();
      unsigned Accesses = SharedAccesses;
      Abstract Result = step(In, Step, Depth);
      if (SharedAccesses != Accesses)
        Touches.set(Where.Block);
      if (Step.Code == ir::Opcode::Branch && !Running.flow().loopAt(Where.Block))
        IsUniform[Where.Block] = !operand(In, Step.Operands[0]).Varies;
      if (Step.Code == ir::Opcode::Return) {
        unite(Returned, Result);
        Returned.IsArgument |= Result.IsArgument;
      } else if (Step.Result != ir::None) {
        In.Registers[Step.Result] = std::move(Result);
      }
    });
    if (canAvoid(Running.flow(), Touches, IsUniform))
      SharedAccesses = AccessesBefore;
    Summary.IsComplete &= Steps <= MaxSteps && !Code.HasErrors;
    return Returned;
  }

  KernelSummary &Summary;
  std::map<std::pair<const Reach *, int64_t>, Abstract> Stored;
  /// The kernel's own variables.
  DenseSet<const Reach *> Private;
  DenseSet<const Reach *> DynamicShared;
  /// Those of dynamic shared memory that no choice of sizes and constants leaves out.
  unsigned SharedAccesses = 0;
  unsigned Steps = 0;
};

KernelSummary::KernelSummary(const Routine &Kernel) { KernelReader(*this).read(Kernel); }

const KernelSummary &KernelSummaries::of(const Routine &Kernel) {
  std::scoped_lock Held(Lock);
  std::unique_ptr<KernelSummary> &Summary = Known[&Kernel];
  if (!Summary)
    Summary = std::make_unique<KernelSummary>(Kernel);
  return *Summary;
}

} // namespace cudalint::analysis
