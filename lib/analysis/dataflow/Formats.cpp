#include "analysis/dataflow/Formats.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

constexpr unsigned MaxWrapperDepth = 4;

namespace {

/// How a function prints, in terms of its own parameters.
struct Printer {
  struct Fixed {
    const ir::Type *Ty;
    /// The parameter that it comes from, or None.
    uint32_t Parameter;
  };

  uint32_t Format = ir::None;
  /// What it prints is its variadic arguments, the `va_list` that it is given, or `Arguments`.
  enum Sources : uint8_t { Variadic, List, Own } Source = Variadic;
  SmallVector<Fixed> Arguments;
};

} // namespace

static std::optional<Printer> printerOf(const Routine &Callee, unsigned Depth);

/// The parameter that an operand is, or that it is loaded through as a reference.
static uint32_t parameterBehind(const Routine &In, const ir::Operand &Value) {
  const ir::Operand *At = &Value;
  for (int Hop = 0; Hop < 3; ++Hop) {
    if (uint32_t Found = In.flow().parameterOf(*At); Found != ir::None)
      return Hop == 0 || In.Code.Params[Found].Ty->IsReference ? Found : ir::None;
    const ir::Instruction *Step = In.flow().definition(In.flow().source(*At));
    bool IsForward = Step && Step->Site && Step->Operands.size() == 2 && In.callee(*Step) &&
                     !In.callee(*Step)->isUsers();
    if (!Step || (Step->Code != ir::Opcode::Load && !IsForward))
      break;
    At = &Step->Operands[IsForward];
  }
  return ir::None;
}

static std::optional<Printer> inferPrinter(const Routine &Wrapper, unsigned Depth) {
  std::optional<Printer> Found;
  Wrapper.flow().forEach([&](Point, const ir::Instruction &Step) {
    const Routine *Callee =
        Step.Code == ir::Opcode::Call && !Found ? Wrapper.callee(Step) : nullptr;
    auto IsParameter = [&](const ir::Operand &Each) {
      return Each.Ty->pointee() && Each.Ty->pointee()->Size == 1 &&
             Wrapper.flow().parameterOf(Each) != ir::None;
    };
    std::optional<Printer> Inner =
        Callee && any_of(Step.Operands, IsParameter) ? printerOf(*Callee, Depth + 1) : std::nullopt;
    if (!Inner || Inner->Format + 1 >= Step.Operands.size())
      return;
    Printer Made{Wrapper.flow().parameterOf(Step.Operands[Inner->Format + 1]), Printer::Own};
    if (Made.Format == ir::None)
      return;
    if (Inner->Source == Printer::List) {
      // The variadic arguments are the format's only if nothing else comes between them.
      if (Wrapper.Code.IsVariadic && Made.Format + 1 != Wrapper.Code.Params.size())
        return;
      Made.Source = Wrapper.Code.IsVariadic ? Printer::Variadic : Printer::List;
    } else if (Inner->Source == Printer::Variadic) {
      for (const ir::Operand &Each : drop_begin(
               Step.Operands, std::min(Callee->Code.Params.size() + 1, Step.Operands.size())))
        Made.Arguments.push_back({Each.Ty, parameterBehind(Wrapper, Each)});
    } else {
      for (auto [Ty, Parameter] : Inner->Arguments)
        Made.Arguments.push_back(
            {Ty, Parameter == ir::None ? Parameter
                                       : parameterBehind(Wrapper, Step.Operands[Parameter + 1])});
    }
    // A wrapper that is no template may print by the format on only some of its paths.
    if (Made.Source != Printer::Own || Wrapper.Code.IsTemplate)
      Found = std::move(Made);
  });
  return Found;
}

static std::optional<Printer> printerOf(const Routine &Callee, unsigned Depth) {
  for (api::Verb What : {api::Verb::Print, api::Verb::PrintList})
    if (const api::Action *Prints = Callee.action(What))
      return Printer{static_cast<uint32_t>(Prints->Arguments[0].Value),
                     What == api::Verb::Print ? Printer::Variadic : Printer::List};
  if (Callee.Code.FormatParam != ir::None)
    return Printer{Callee.Code.FormatParam,
                   Callee.Code.IsVariadic ? Printer::Variadic : Printer::List};
  const Routine *Body = Callee.Definition;
  bool MayWrap = Body && Body->isUsers() && !Body->Code.HasErrors &&
                 (Depth > 0 || Body->Code.IsVariadic || Body->Code.IsTemplate);
  return MayWrap && Depth < MaxWrapperDepth ? inferPrinter(*Body, Depth) : std::nullopt;
}

static const ir::String *literalOf(const Routine &In, const ir::Operand &Value) {
  const ir::Operand *Found = &In.flow().source(Value);
  if (const ir::Instruction *Load = In.flow().definition(*Found);
      Load && Load->Code == ir::Opcode::Load && Load->Operands[0].Kind == ir::Operand::Global) {
    const ir::Global &Held = In.Home.Code.Globals[Load->Operands[0].Index];
    if (Held.IsConstant && Held.Ty->isScalar() && Held.Data.size() == 1)
      Found = &Held.Data[0].Value;
  }
  return Found->Kind == ir::Operand::String && Found->Value == 0
             ? &In.Home.Code.Strings[Found->Index]
             : nullptr;
}

std::vector<FormatCall> findFormatCalls(const Routine &In) {
  std::vector<FormatCall> Found;
  // Most device code prints nothing, and its flow would cost more memory than all else.
  auto MayNameText = [](const ir::Instruction &Step) {
    return any_of(Step.Operands, [](const ir::Operand &Each) {
      return Each.Kind == ir::Operand::String || Each.Kind == ir::Operand::Global;
    });
  };
  if (none_of(In.Code.Blocks,
              [&](const ir::Block &Each) { return any_of(Each.Instructions, MayNameText); }))
    return Found;
  In.flow().forEach([&](Point, const ir::Instruction &Step) {
    const Routine *Callee = Step.Code == ir::Opcode::Call ? In.callee(Step) : nullptr;
    auto IsFormat = [&](const ir::Operand &Each) {
      return literalOf(In, Each) && !literalOf(In, Each)->Conversions.empty();
    };
    std::optional<Printer> How =
        Callee && any_of(Step.Operands, IsFormat) ? printerOf(*Callee, 0) : std::nullopt;
    if (!How || How->Source == Printer::List || How->Format + 1 >= Step.Operands.size() ||
        !IsFormat(Step.Operands[How->Format + 1]))
      return;
    ArrayRef<ir::Argument> Written = Step.Site->Arguments;
    FormatCall Made{&Step,
                    literalOf(In, Step.Operands[How->Format + 1]),
                    &Written[How->Format + 1],
                    {},
                    !In.runsOnHost()};
    size_t First = std::max<size_t>(Callee->Code.Params.size(), How->Format + 1) + 1;
    for (size_t Index = First; How->Source == Printer::Variadic && Index < Step.Operands.size();
         ++Index) {
      const ir::Type *AsWritten = Written[Index].Written;
      Made.Arguments.push_back({AsWritten && AsWritten->Kind == ir::Type::Record &&
                                        Step.Operands[Index].Ty->Kind == ir::Type::Pointer
                                    ? AsWritten
                                    : Step.Operands[Index].Ty,
                                &Written[Index]});
    }
    for (auto [Ty, Parameter] : How->Arguments)
      Made.Arguments.push_back({Ty, Parameter == ir::None ? nullptr : &Written[Parameter + 1]});
    Found.push_back(std::move(Made));
  });
  return Found;
}

} // namespace cudalint::analysis
