#include "analysis/dataflow/ParameterFlow.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace cudalint::analysis {

/// Whether the instruction may change the local that its operand `Position` is the address of.
static bool mayWrite(const ir::Instruction &Inst, size_t Position) {
  if (Inst.Code == ir::Opcode::Store || Inst.Code == ir::Opcode::Copy)
    return Position == 0;
  return Inst.Code == ir::Opcode::Call;
}

SmallVector<uint32_t> parametersBehind(const Routine &Function, ArrayRef<ir::Operand> Values) {
  std::vector<SmallVector<const ir::Instruction *, 2>> Writers(Function.Code.Locals.size());
  Function.flow().forEach([&](Point, const ir::Instruction &Inst) {
    for (auto [Position, Value] : enumerate(Inst.Operands))
      if (Value.Kind == ir::Operand::Local && mayWrite(Inst, Position))
        Writers[Value.Index].push_back(&Inst);
  });

  SetVector<const ir::Instruction *> Slice;
  BitVector IsInSlice(Function.Code.Locals.size());
  auto Follow = [&](const ir::Operand &Value) {
    if (const ir::Instruction *Definition = Function.flow().definition(Value)) {
      Slice.insert(Definition);
    } else if (Value.Kind == ir::Operand::Local && !IsInSlice[Value.Index]) {
      IsInSlice.set(Value.Index);
      Slice.insert_range(Writers[Value.Index]);
    }
  };
  for_each(Values, Follow);
  for (size_t Index = 0; Index < Slice.size(); ++Index)
    for_each(Slice[Index]->Operands, Follow);

  IsInSlice.resize(Function.Code.Params.size());
  return SmallVector<uint32_t>(IsInSlice.set_bits());
}

bool isObjectParameter(const ir::Parameter &Declared) {
  const ir::Type *Object = Declared.Ty->pointee() ? Declared.Ty->pointee() : Declared.Ty;
  // A handle points to a record with no size, and `dim3` or `float4` holds nothing but numbers.
  auto IsNumber = [](const ir::Field &Member) {
    return Member.Ty->isScalar() && !Member.Ty->pointee();
  };
  bool HoldsOnlyNumbers = !Object->Fields.empty() && all_of(Object->Fields, IsNumber);
  return Declared.Role != ir::Parameter::Plain ||
         (Object->Kind == ir::Type::Record && Object->Size > 0 && !HoldsOnlyNumbers);
}

bool yieldsPointer(const ir::Function &Code) {
  auto IsOutPointer = [](const ir::Parameter &Param) {
    return Param.Role == ir::Parameter::Plain && Param.Ty->pointee() &&
           Param.Ty->pointee()->pointee();
  };
  return (Code.Returns && Code.Returns->pointee()) || any_of(Code.Params, IsOutPointer);
}

} // namespace cudalint::analysis
