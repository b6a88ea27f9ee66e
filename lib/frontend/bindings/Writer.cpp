#include "frontend/bindings/Writer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudalint::frontend {

using ir::Operand;

/// Code in further files is unknown, so that one file does not cost a whole application.
constexpr size_t MaxFiles = 48;
constexpr size_t MaxNeededFiles = 512;
constexpr size_t MaxArgumentText = 200;

ModuleWriter::ModuleWriter(ir::Module &Written, const HostRequest &Request,
                           const TSLanguage *Grammar)
    : TypeTable(Written), Request(Request), Grammar(Grammar) {
  Void = named({.Kind = ir::Type::Void, .Name = "void"});
  Bool = named({.Kind = ir::Type::Bool, .Size = 1, .Name = "boolean"});
  Int = integerType("int", 4);
  Size = Difference = integerType("long", 8);
  VoidPointer = named({.Kind = ir::Type::Pointer, .Size = 8, .Name = "pointer", .Element = Void});
  CString = VoidPointer;
}

const SyntaxTree *ModuleWriter::parse(StringRef Path, bool IsNeeded) {
  if (!Trees.contains(Path) && Trees.size() >= (IsNeeded ? MaxNeededFiles : MaxFiles))
    return nullptr;
  auto [Known, IsNew] = Trees.try_emplace(Path);
  if (std::optional<std::string> Text = IsNew ? Request.Read(Path) : std::nullopt) {
    const ir::SourceFile &File = Module.Files.emplace_back(Module.save(Path));
    Module.Main = &Module.Files.front();
    Known->second = std::make_unique<SyntaxTree>(Grammar, std::move(*Text), File);
  }
  return Known->second.get();
}

void ModuleWriter::cover(std::vector<uint32_t> Written, std::vector<uint32_t> Seen,
                         StringRef Problem) {
  std::string SyntaxError = parse(Request.Path)->problem();
  append_range(Written, Seen);
  for (std::vector<uint32_t> *Offsets : {&Written, &Seen}) {
    sort(*Offsets);
    Offsets->erase(unique(*Offsets), Offsets->end());
  }
  Module.Coverage.push_back({.File = Module.Main,
                             .Written = std::move(Written),
                             .Seen = std::move(Seen),
                             .Problem = Module.save(SyntaxError.empty() ? Problem : SyntaxError)});
}

const ir::Type *ModuleWriter::named(ir::Type Made) {
  const ir::Type *&Known = Named[Made.Name];
  Made.Name = Made.Canonical = Module.save(Made.Name);
  Made.Align = Made.Fields.empty() ? Made.Size : Made.Fields.front().Ty->Align;
  return Known ? Known : Known = &Module.Types.emplace_back(std::move(Made));
}

const ir::Type *ModuleWriter::integerType(StringRef Name, uint64_t Bytes, bool IsSigned) {
  return named({.Kind = ir::Type::Integer, .IsSigned = IsSigned, .Size = Bytes, .Name = Name});
}

const ir::Type *ModuleWriter::floatType(StringRef Name, uint64_t Bytes) {
  return named({.Kind = ir::Type::Float, .Size = Bytes, .Name = Name});
}

const ir::Type *ModuleWriter::recordType(StringRef Name, const ir::Type *Part, uint64_t Count) {
  ir::Type Made{.Kind = ir::Type::Record, .Size = Part->Size * Count, .Name = Name};
  for (uint64_t Index = 0; Index < Count; ++Index)
    Made.Fields.push_back({"", Index * Part->Size, Part});
  return named(std::move(Made));
}

Operand ModuleWriter::string(StringRef Text, Node Written) {
  auto [Known, IsNew] = Strings.try_emplace(Text, Module.Strings.size());
  if (IsNew)
    Module.Strings.push_back({Module.save(Text), Written.range()});
  return {Operand::String, Known->second, 0, CString};
}

std::optional<StringRef> ModuleWriter::textOf(const Operand &Value) const {
  return Value.Kind == Operand::String ? std::optional(Module.Strings[Value.Index].Text)
                                       : std::nullopt;
}

Operand ModuleWriter::global(const ir::Type *Ty, StringRef Name, bool IsZeroed) {
  Module.Globals.push_back({.Name = Module.save(Name),
                            .Ty = Ty,
                            .Linkage = ir::Function::Internal,
                            .IsDefined = true,
                            .HasData = IsZeroed});
  return {Operand::Global, static_cast<uint32_t>(Module.Globals.size() - 1), 0, pointerTo(Ty)};
}

Operand ModuleWriter::define(StringRef Name, ir::Location Where, const ir::Type *Returns) {
  auto Index = static_cast<uint32_t>(Module.Functions.size());
  // Overloads, and the copies of a Python function, share a name.
  Module.Functions.push_back({.Symbol = Module.save((Name + "#" + Twine(Index)).str()),
                              .Name = Module.save(Name),
                              .Linkage = ir::Function::Internal,
                              .Where = Where,
                              .Begin = Where,
                              .Returns = Returns});
  return {Operand::Function, Index, 0, VoidPointer};
}

Operand ModuleWriter::library(StringRef Name, const ir::Type *Returns,
                              ArrayRef<const ir::Type *> Params) {
  std::string Signature = (Name + " " + Returns->Name).str();
  for (const ir::Type *Each : Params)
    Signature += "," + Each->Name.str();
  auto [Known, IsNew] = Declared.try_emplace(Signature, Module.Functions.size());
  if (IsNew) {
    ir::Function &Added = function(define(Name, {}, Returns));
    Added.Origin = ir::Function::Library;
    for (const ir::Type *Each : Params)
      Added.Params.push_back({"", Each});
  }
  return {Operand::Function, Known->second, 0, VoidPointer};
}

BodyWriter::BodyWriter(ModuleWriter &Out, const Operand &Function)
    : Builder(Out.function(Function), Out), Out(Out), Written(Out.function(Function)) {
  Where = Written.Where;
  for (const ir::Parameter &Each : Written.Params)
    local(Each.Ty, Each.Name, Where);
}

Operand BodyWriter::parameter(uint32_t Index) {
  return {Operand::Local, Index, 0, Out.pointerTo(Written.Params[Index].Ty)};
}

Operand BodyWriter::call(StringRef Name, const ir::Type *Returns, ArrayRef<Passed> Arguments,
                         Spelling At) {
  auto Params = to_vector(map_range(Arguments, [](const Passed &Each) { return Each.Value.Ty; }));
  return invoke(Out.library(Name, Returns, Params), Returns, Arguments, At);
}

Operand BodyWriter::allocate(StringRef Name, const ir::Type *Element, Operand Bytes, Node At) {
  Operand Made = call(Name, Out.VoidPointer, {Bytes}, {At});
  lastSite().ResultAs = Out.pointerTo(Element);
  return Made;
}

static std::string onOneLine(Node Written) {
  SmallVector<StringRef> Words;
  SplitString(Written.text().take_front(MaxArgumentText), Words);
  return join(Words, " ");
}

Operand BodyWriter::invoke(Operand Callee, const ir::Type *Returns, ArrayRef<Passed> Arguments,
                           Spelling At) {
  ir::Module &Module = Out.module();
  ir::CallSite &Site = Module.Sites.emplace_back();
  Site.Where = At.Call.range();
  Site.Callee = Module.save(onOneLine(At.Callee));
  Site.Arguments.push_back({At.Callee.range(), Site.Callee, Callee.Ty, Callee.Ty});
  ir::Instruction Step{.Code = ir::Opcode::Call,
                       .Ty = Returns,
                       .Operands = {Callee},
                       .Unwind = Unwind,
                       .Site = &Site};
  for (const Passed &Each : Arguments) {
    Step.Operands.push_back(Each.Value);
    Site.Arguments.push_back({Each.Written.range(), Module.save(onOneLine(Each.Written)),
                              Each.Value.Ty, Each.Value.Ty, Each.IsEditable});
  }
  if (At.Call)
    Where = At.Call.location();
  return append(std::move(Step));
}

void BodyWriter::name(Operand Memory, StringRef Name) {
  if (Name.empty())
    return;
  Operand Holder = local(Memory.Ty);
  store(Holder, Memory, Out.module().save(Name));
  declare(Holder);
}

} // namespace cudalint::frontend
