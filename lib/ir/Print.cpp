#include "ir/Print.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace cudalint::ir {
namespace {

constexpr StringLiteral OpcodeNames[] = {"compute", "load",   "store",  "copy", "zero",
                                         "declare", "call",   "launch", "jump", "branch",
                                         "throw",   "return", "stop"};
constexpr StringLiteral OperatorNames[] = {
    "add", "sub", "mul", "div", "rem", "and", "or",      "xor",          "shl",   "shr",
    "min", "max", "eq",  "ne",  "lt",  "le",  "convert", "exception_is", "catch", "variadic"};
constexpr StringLiteral TargetNames[] = {"", " host_and_device", " device", " kernel"};
constexpr StringLiteral LinkageNames[] = {"", " shared", " internal"};
constexpr StringLiteral RoleNames[] = {"", "result ", "this "};
constexpr StringLiteral SpaceNames[] = {"",         " device",        " constant_memory",
                                        " managed", " shared_memory", " dynamic_shared_memory"};
constexpr StringLiteral ConversionNames[] = {"integer", "float", "string", "pointer", "invalid"};

class Printer {
public:
  Printer(const Module &Owner, raw_ostream &Out) : Owner(Owner), Out(Out) {}

  void print(const Global &Variable) {
    Out << "global @" << Variable.Name << ": ";
    print(Variable.Ty);
    Out << SpaceNames[Variable.Space] << LinkageNames[Variable.Linkage];
    flag(!Variable.IsDefined, "extern");
    flag(Variable.IsThreadLocal, "thread_local");
    if (Variable.HasData) {
      Out << " = {";
      interleaveComma(Variable.Data, Out, [&](const Global::Datum &Datum) {
        Out << Datum.Offset << ": ";
        print(Datum.Value);
      });
      Out << '}';
    }
    flag(Variable.Constructor != None, "constructed");
    flag(Variable.Destructor != None, "destroyed");
    Out << '\n';
  }

  void print(const String &Format) {
    Out << "format ";
    quote(Format.Text);
    for (const Conversion &Asked : Format.Conversions)
      Out << ' ' << Asked.Position << ':' << ConversionNames[Asked.Kind] << unsigned{Asked.Size};
    Out << '\n';
  }

  void print(const Function &Printed) {
    Current = &Printed;
    printSignature(Printed);
    for (auto [Number, Body] : enumerate(Printed.Blocks)) {
      Out << 'b' << Number << ":\n";
      for (const Instruction &Step : Body.Instructions)
        print(Step);
    }
    if (Printed.isDefined())
      Out << '\n';
  }

private:
  void flag(bool IsSet, StringRef Name) {
    if (IsSet)
      Out << ' ' << Name;
  }

  void quote(StringRef Text) {
    Out << '"';
    Out.write_escaped(Text) << '"';
  }

  void print(const Type *Ty) {
    if (!Ty) {
      Out << '?';
      return;
    }
    Out << (Ty->IsConst && Ty->Kind != Type::Pointer ? "const " : "") << Ty->Name;
  }

  void printSignature(const Function &Printed) {
    Out << (Printed.isDefined() ? "define " : "declare ") << Printed.Name << '(';
    interleaveComma(Printed.Params, Out, [&](const Parameter &Param) {
      Out << RoleNames[Param.Role];
      print(Param.Ty);
    });
    if (Printed.IsVariadic)
      Out << (Printed.Params.empty() ? "..." : ", ...");
    Out << ") -> ";
    print(Printed.Returns);
    Out << TargetNames[Printed.Target] << LinkageNames[Printed.Linkage];
    flag(Printed.Origin == Function::Library, "library");
    flag(Printed.HasCLinkage, "c");
    flag(Printed.IsTemplate, "template");
    flag(Printed.HasErrors, "has_errors");
    flag(Printed.IsRemoved, "removed");
    if (Printed.FormatParam != None)
      Out << " format=" << Printed.FormatParam;
    if (Printed.MaxThreads)
      Out << " max_threads=" << Printed.MaxThreads;
    if (!Printed.Symbol.empty() && Printed.Symbol != Printed.Name)
      Out << " symbol=" << Printed.Symbol;
    Out << '\n';
  }

  void printInteger(const Operand &Value) {
    if (Value.Ty && Value.Ty->Kind == Type::Integer && !Value.Ty->IsSigned)
      Out << static_cast<uint64_t>(Value.Value);
    else
      Out << Value.Value;
    if (Value.SizeOf)
      Out << ":sizeof(" << Value.SizeOf->Name << ')';
    else if (Value.Ty && Value.Ty->IsEnum)
      Out << ':' << Value.Ty->Canonical;
  }

  void printLocal(uint32_t Index) {
    if (Current && Index < Current->Locals.size() && !Current->Locals[Index].Name.empty())
      Out << '$' << Current->Locals[Index].Name;
    else
      Out << '$' << Index;
  }

  void print(const Operand &Value) {
    switch (Value.Kind) {
    case Operand::Unknown:
      Out << '?';
      return;
    case Operand::Register:
      Out << '%' << Value.Index;
      return;
    case Operand::Integer:
      return printInteger(Value);
    case Operand::Float:
      Out << format("%#g", bit_cast<double>(Value.Value));
      return;
    case Operand::Function:
      Out << Owner.Functions[Value.Index].Name;
      return;
    case Operand::Local:
      printLocal(Value.Index);
      break;
    case Operand::Global:
      Out << '@' << Owner.Globals[Value.Index].Name;
      break;
    case Operand::String:
      quote(Owner.Strings[Value.Index].Text);
      break;
    }
    if (Value.Value)
      Out << '+' << Value.Value;
  }

  void print(const CallSite &Site) {
    Out << ' ' << Site.Callee << '(';
    ListSeparator Comma;
    for (const Argument &Written : drop_begin(Site.Arguments))
      Out << Comma << (Written.Text.empty() ? "_" : Written.Text);
    Out << ')';
    for (const MacroUse &Macro : Site.Macros) {
      Out << " in " << Macro.Name;
      if (Macro.Argument >= 0)
        Out << '#' << Macro.Argument;
    }
    if (Site.ResultAs)
      Out << " as " << Site.ResultAs->Name;
    flag(Site.IsCastToVoid, "cast_to_void");
    flag(!Site.IsEditable, "not_editable");
  }

  void print(const Instruction &Step) {
    Out << "  ";
    if (Step.Result != None)
      Out << '%' << Step.Result << " = ";
    Out << (Step.Code == Opcode::Compute ? OperatorNames[to_underlying(Step.Op)]
                                         : OpcodeNames[to_underlying(Step.Code)]);
    if (Step.Ty && Step.Ty->Kind != Type::Void)
      Out << " <" << Step.Ty->Name << '>';
    ListSeparator Comma(",");
    for (const Operand &Value : Step.Operands) {
      Out << Comma << ' ';
      print(Value);
    }
    for (uint32_t Target : Step.Targets)
      if (Target != None)
        Out << Comma << " b" << Target;
    if (Step.Unwind != None)
      Out << " unwind b" << Step.Unwind;
    printSource(Step);
    Out << '\n';
  }

  void printSource(const Instruction &Step) {
    if (!Step.Where)
      return;
    Out << "  ; " << Step.Where.Line << ':' << Step.Where.Column;
    if (Step.IsVolatile)
      Out << " volatile";
    if (StringRef Text = *Step.Text; !Text.empty())
      Out << ' ' << Text;
    // A call that nobody wrote has no extent.
    const Range *Written = Step.Site ? &Step.Site->Where : nullptr;
    if (Written && *Written &&
        (Written->EndLine != Written->Begin.Line || Written->EndColumn != Written->Begin.Column))
      print(*Step.Site);
  }

  const Module &Owner;
  raw_ostream &Out;
  const Function *Current = nullptr;
};

} // namespace

void print(const Module &Printed, raw_ostream &Out) {
  Printer Print(Printed, Out);
  for (const Global &Variable : Printed.Globals)
    Print.print(Variable);
  for (const String &Text : Printed.Strings)
    if (!Text.Conversions.empty())
      Print.print(Text);
  for (const Function &Declared : Printed.Functions)
    if (!Declared.isDefined())
      Print.print(Declared);
  Out << '\n';
  for (const Function &Defined : Printed.Functions)
    if (Defined.isDefined())
      Print.print(Defined);
}

void print(const Module &Owner, const Function &Printed, raw_ostream &Out) {
  Printer(Owner, Out).print(Printed);
}

} // namespace cudalint::ir
