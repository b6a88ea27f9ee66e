#include "lint/Wording.h"

#include "analysis/tensors/Tensor.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudalint::lint {

using namespace analysis;

constexpr size_t MaxQuotedText = 48;

std::string quoted(StringRef Text) { return ("'" + Text + "'").str(); }

bool isQuotable(StringRef Text) { return !Text.empty() && Text.size() <= MaxQuotedText; }

std::string nameOf(const Object &Obj) {
  if (!Obj.Name.empty())
    return quoted(Obj.Name);
  if (Obj.isHandle())
    return "the " + Obj.Family->Title;
  if (Obj.Kind == Object::String)
    return "the string";
  // An object with no name is known by the call or the variable that the user made it with.
  Site Creation = Obj.Origin.inUserCode();
  if (!Creation || !Creation.Step->Site)
    return Obj.Kind == Object::Local ? "the temporary" : "the buffer";
  const Routine *Callee = Creation.Frame->Running->callee(*Creation.Step);
  if (Callee && Callee->Code.IsConstructor && Creation.Step->Operands[1].Kind == ir::Operand::Local)
    if (StringRef Owner =
            Creation.Frame->Running->Code.Locals[Creation.Step->Operands[1].Index].Name;
        !Owner.empty())
      return "the buffer of " + quoted(Owner);
  StringRef Written = Creation.Step->Site->Callee;
  return Written.empty() ? "the new buffer" : "the buffer from " + quoted(Written);
}

std::string nameOf(const Tensor &Subject) {
  return Subject.Name.empty() ? "the tensor" : quoted(Subject.Name);
}

std::string nameOf(const Argument &Arg) {
  if (Arg.Syntax && isQuotable(Arg.Syntax->Text))
    return quoted(Arg.Syntax->Text);
  return Arg.Name.empty() || !Arg.Syntax ? "the argument" : quoted(Arg.Name);
}

std::string nameOf(const Use &Operand) {
  if (Operand.Source && Operand.Source->Syntax && !Operand.Via &&
      Operand.Source->Actual.Number == Operand.Address.Number)
    return nameOf(*Operand.Source);
  if (Operand.Location.Target)
    return nameOf(*Operand.Location.Target);
  if (const Atom *Symbol = Operand.Address.Number.atom(); Symbol && !Symbol->Name.empty())
    return quoted(Symbol->Name);
  return Operand.Source && Operand.Source->Syntax && !Operand.Parameter ? nameOf(*Operand.Source)
                                                                        : "the pointer";
}

std::string calleeAt(Site Call) {
  if (Call.Step->Code == ir::Opcode::Launch)
    return "the launch";
  const Routine *Callee = Call.Frame->Running->callee(*Call.Step);
  StringRef Name = Callee ? api::unversioned(Callee->Code.Name) : Call.Step->Site->Callee;
  if (Callee && Callee->action(api::Verb::ChangeTensor))
    return "the last tensor that refers to it";
  if (!Name.consume_front("builtin::"))
    return quoted(Name);
  return Name == "delete" ? "'delete'" : Name == "delete_array" ? "'delete[]'" : "its container";
}

StringRef nameOf(Side Which) { return Which == Side::Host ? "host" : "device"; }

std::string kindOf(const Object &Obj) {
  if (Obj.isHandle())
    return withArticle(Obj.Family->Title);
  if (Obj.Kind == Object::String)
    return "a string";
  if (Obj.Kind == Object::Local)
    return "on the host's stack";
  if (Obj.Kind == Object::Global)
    return Obj.MemorySpace == api::Space::Host      ? "a host variable"
           : Obj.MemorySpace == api::Space::Managed ? "a managed variable"
                                                    : "a device variable";
  static constexpr StringLiteral Spaces[] = {"host ", "pinned ", "device ", "managed ", ""};
  return (Spaces[static_cast<int>(Obj.MemorySpace)] + "memory").str();
}

std::string parameterName(const ir::Function &Kernel, unsigned Index) {
  bool HasName = Index < Kernel.Params.size() && !Kernel.Params[Index].Name.empty();
  return "parameter " + (HasName ? quoted(Kernel.Params[Index].Name) : std::to_string(Index + 1));
}

std::string signatureOf(const ir::Function &Kernel) {
  auto Types = map_range(Kernel.Params, [](const ir::Parameter &Param) { return Param.Ty->Name; });
  return (Kernel.Name + "(" + join(Types, ", ") + ")").str();
}

std::string sizeofText(const ir::Type &Measured, Language Lang) {
  if (Lang == Language::Python)
    return utostr(Measured.Size);
  return Lang == Language::Java ? "Sizeof." + Measured.Name.upper()
                                : ("sizeof(" + Measured.Name + ")").str();
}

std::string lineOf(Site Where, Site From) {
  const ir::Location &Location = Where.Step->Where;
  std::string Line = "line " + utostr(Location.Line);
  return Location.File->Path == From.Step->Where.File->Path
             ? Line
             : Line + " of " + sys::path::filename(Location.File->Path).str();
}

std::string withArticle(StringRef Noun) {
  return ((StringRef("aeiou").contains(Noun.front()) ? "an " : "a ") + Noun).str();
}

} // namespace cudalint::lint
