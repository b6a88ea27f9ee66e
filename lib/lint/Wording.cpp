#include "lint/Wording.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudalint::lint {

using namespace analysis;

constexpr size_t MaxQuotedText = 48;

std::string quoted(StringRef Text) { return ("'" + Text + "'").str(); }

bool isQuotable(StringRef Text) { return !Text.empty() && Text.size() <= MaxQuotedText; }

std::string nameOf(const Object &Of) {
  if (!Of.Name.empty())
    return quoted(Of.Name);
  if (Of.isHandle())
    return "the " + Of.Family->Title;
  if (Of.Kind == Object::String)
    return "the string";
  // An object with no name is known by the call or the variable that the user made it with.
  Site Maker = Of.Origin.inUserCode();
  if (!Maker || !Maker.At->Site)
    return Of.Kind == Object::Local ? "the temporary" : "the buffer";
  const Routine *Callee = Maker.In->Running->callee(*Maker.At);
  if (Callee && Callee->Code.IsConstructor && Maker.At->Operands[1].Kind == ir::Operand::Local)
    if (StringRef Owner = Maker.In->Running->Code.Locals[Maker.At->Operands[1].Index].Name;
        !Owner.empty())
      return "the buffer of " + quoted(Owner);
  StringRef Written = Maker.At->Site->Callee;
  return Written.empty() || Written.starts_with("builtin::") ? "the new buffer"
                                                             : "the buffer from " + quoted(Written);
}

std::string nameOf(const Argument &Given) {
  if (Given.Written && isQuotable(Given.Written->Text))
    return quoted(Given.Written->Text);
  return Given.Name.empty() || !Given.Written ? "the argument" : quoted(Given.Name);
}

std::string nameOf(const Use &Used) {
  if (Used.From && Used.From->Written && !Used.Via &&
      Used.From->Given.Number == Used.Address.Number)
    return nameOf(*Used.From);
  if (Used.At.Target)
    return nameOf(*Used.At.Target);
  if (const Atom *Symbol = Used.Address.Number.atom(); Symbol && !Symbol->Name.empty())
    return quoted(Symbol->Name);
  return Used.From && Used.From->Written && !Used.Parameter ? nameOf(*Used.From) : "the pointer";
}

std::string calleeAt(Site Call) {
  if (Call.At->Code == ir::Opcode::Launch)
    return "the launch";
  const Routine *Callee = Call.In->Running->callee(*Call.At);
  StringRef Name = Callee ? api::unversioned(Callee->Code.Name) : Call.At->Site->Callee;
  if (!Name.consume_front("builtin::"))
    return quoted(Name);
  return Name == "delete" ? "'delete'" : Name == "delete_array" ? "'delete[]'" : "its container";
}

StringRef nameOf(Side Of) { return Of == Side::Host ? "host" : "device"; }

std::string kindOf(const Object &Of) {
  if (Of.isHandle())
    return withArticle(Of.Family->Title);
  if (Of.Kind == Object::String)
    return "a string";
  if (Of.Kind == Object::Local)
    return "on the host's stack";
  if (Of.Kind == Object::Global)
    return Of.Where == api::Space::Host      ? "a host variable"
           : Of.Where == api::Space::Managed ? "a managed variable"
                                             : "a device variable";
  static constexpr StringLiteral Spaces[] = {"host ", "pinned ", "device ", "managed ", ""};
  return (Spaces[static_cast<int>(Of.Where)] + "memory").str();
}

std::string parameterName(const ir::Function &Kernel, unsigned Index) {
  bool HasName = Index < Kernel.Params.size() && !Kernel.Params[Index].Name.empty();
  return "parameter " + (HasName ? quoted(Kernel.Params[Index].Name) : std::to_string(Index + 1));
}

std::string signatureOf(const ir::Function &Kernel) {
  auto Types = map_range(Kernel.Params, [](const ir::Parameter &Each) { return Each.Ty->Name; });
  return (Kernel.Name + "(" + join(Types, ", ") + ")").str();
}

std::string sizeofText(const ir::Type &Measured, Language In) {
  if (In == Language::Python)
    return utostr(Measured.Size);
  return In == Language::Java ? "Sizeof." + Measured.Name.upper()
                              : ("sizeof(" + Measured.Name + ")").str();
}

std::string lineOf(Site Where, Site From) {
  const ir::Location &At = Where.At->Where;
  std::string Line = "line " + utostr(At.Line);
  return At.File->Path == From.At->Where.File->Path
             ? Line
             : Line + " of " + sys::path::filename(At.File->Path).str();
}

std::string withArticle(StringRef Noun) {
  return ((StringRef("aeiou").contains(Noun.front()) ? "an " : "a ") + Noun).str();
}

} // namespace cudalint::lint
