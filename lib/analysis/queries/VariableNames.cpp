#include "analysis/queries/VariableNames.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::analysis {

/// `argc` is in every size that is read from the command line, but says least about it.
static bool isArgumentOfMain(const Object &Variable) {
  const Routine *In = Variable.Code;
  return In && In->Home.Main == In && any_of(In->Code.Params, [&](const ir::Parameter &Each) {
           return Each.Name == Variable.Name;
         });
}

static void nameIntegersIn(const Facts &Variable, Path On, TermText &Names) {
  const Object &Of = *Variable.Of;
  for (const Cell &Part : Variable.Holds.cells()) {
    if (Part.Kind != Cell::Scalar || !Part.Ty || Part.Ty->Kind != ir::Type::Integer)
      continue;
    Term Held = On.resolve(Part.Held.Number);
    if (Of.Ty->isScalar())
      Names.name(Held, Of.Name);
    for (const ir::Field &Member : Of.Ty->Fields)
      if (static_cast<int64_t>(Member.Offset) == Part.Begin && Member.Ty->isScalar())
        Names.name(Held, (Of.Name + "." + Member.Name).str());
  }
}

TermText namesAt(const Operation &Call) {
  TermText Names;
  for (const Argument &Each : Call.Arguments)
    if (Each.Written)
      Names.name(Each.Given.Number, Each.Written->Text);

  SmallVector<const Facts *> Variables;
  Call.Before.Objects.forEach([&](uint32_t, const Facts &Known) {
    const Object &Of = *Known.Of;
    if (Of.Kind <= Object::Global && Of.Ty && !Of.Name.empty() && Of.Declared &&
        !isArgumentOfMain(Of))
      Variables.push_back(&Known);
  });
  // Of `n` and `last = n - 1`, the one that came first is the size.
  sort(Variables, [](const Facts *A, const Facts *B) { return A->Of->Id < B->Of->Id; });
  for (const Facts *Each : Variables)
    nameIntegersIn(*Each, Call.path(), Names);
  return Names;
}

const ir::Type *measuredType(const Operation &Call, Term Bytes) {
  SmallVector<Value> Sizes(map_range(Call.Arguments, std::mem_fn(&Argument::Given)));
  for (const Use &Used : Call.Uses)
    if (Used.At.Target)
      Sizes.push_back(Used.At.Target->Bytes);
  for (const Value &Size : Sizes)
    if (Size.Number == Bytes && Size.SizeOf && Size.SizeOf != mixedSizes())
      return Size.SizeOf;
  return nullptr;
}

} // namespace cudalint::analysis
