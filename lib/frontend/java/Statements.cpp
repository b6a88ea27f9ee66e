// Java's statements.
#include "frontend/java/Lowering.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace cudalint::frontend::java {

using ir::Operand;
using ir::Operator;

/// A `try` block up to this long may be probing whether one call succeeds. A longer one is general
/// error handling.
constexpr size_t MaxProbeStatements = 2;

void MethodLowering::statement(Node Stmt) {
  if (!Stmt)
    return;
  Body.Where = Stmt.location();
  Destination = {};
  size_t Visible = Variables.size();
  if (Stmt.is("local_variable_declaration")) {
    for (Node Child : Stmt.all("declarator"))
      localVariable(Stmt, Child);
    return;
  }
  StringRef Label = Stmt.is("labeled_statement") ? Stmt.first().text() : "";
  Node Inner = Label.empty() ? Stmt : Stmt.children().back();
  if (Stmt.is("block", "constructor_body", "synchronized_statement")) {
    for (Node Child : Stmt.children())
      statement(Child);
  } else if (Stmt.is("expression_statement", "parenthesized_expression")) {
    expression(Stmt.first());
  } else if (Stmt.is("if_statement")) {
    Body.ifThen(
        condition(Stmt["condition"]), [&] { statement(Stmt["consequence"]); },
        [&] { statement(Stmt["alternative"]); });
  } else if (Inner.is("for_statement", "while_statement", "do_statement")) {
    loop(Inner, Label);
  } else if (Inner.is("enhanced_for_statement")) {
    forEach(Inner, Label);
  } else if (!Label.empty()) {
    Regions.push_back({Label, Body.newBlock()});
    statement(Inner == Stmt.first() ? Node() : Inner);
    Body.fallInto(Regions.back().Break);
    Regions.pop_back();
  } else if (Stmt.is("switch_expression")) {
    switchOn(Stmt);
  } else if (Stmt.is("try_statement", "try_with_resources_statement")) {
    tryStatement(Stmt);
  } else if (Stmt.is("return_statement", "break_statement", "continue_statement",
                     "yield_statement")) {
    jumpStatement(Stmt);
  } else if (Stmt.is("throw_statement")) {
    throwValue(Stmt);
  } else if (Stmt.is("assert_statement")) {
    assertion(Stmt);
  } else if (Stmt["body"] && Stmt["name"]) {
    Prog.lowerAll(Types.declareLocal(Stmt, *CurrentClass));
    escapeVariables(Stmt, /*MayRunNow=*/false);
  } else if (Stmt.is("ERROR")) {
    escapeVariables(Stmt, /*MayRunNow=*/true);
  }
  // The variable of a pattern outlives its `if`.
  if (!Stmt.is("if_statement"))
    Variables.resize(Visible);
}

void MethodLowering::localVariable(Node Declaration, Node Declarator) {
  Node Name = Declarator["name"];
  const Type *Ty =
      Declaration["type"].text() == "var"
          ? nullptr
          : Types.resolve(Declaration["type"], *CurrentClass, Declarator["dimensions"]);
  Destination = Name.text();
  Value Initial = expression(Declarator["value"], Ty);
  Ty = Ty ? Ty : Initial.Ty;
  Body.Where = Name.location();
  Variable &Var = declare(Name, Ty == Types.Void ? Types.Unknown : Ty, Initial);
  bool IsWorthKeeping = Initial.IsExact || !Initial.Image.empty() || Out.textOf(Initial.IRValue);
  if (IsWorthKeeping && !isAssigned(Name.text(), EnclosingSyntax))
    Var.Fixed = Initial;
}

void MethodLowering::loopBody(Node Stmt, StringRef Label, uint32_t Break, uint32_t Continue) {
  Regions.push_back({Label, Break, Continue, /*TakesPlainBreak=*/true});
  statement(Stmt["body"]);
  Regions.pop_back();
  Body.fallInto(Continue);
}

void MethodLowering::loop(Node Stmt, StringRef Label) {
  for (Node Child : Stmt.all("init"))
    if (Child.is("local_variable_declaration"))
      statement(Child);
    else
      expression(Child);
  uint32_t Header = Body.newBlock();
  uint32_t After = Body.newBlock();
  auto Test = [&] {
    uint32_t Next = Body.newBlock();
    Node Condition = Stmt["condition"];
    Body.branch(Condition ? condition(Condition) : integer(1, Out.Bool), Next, After);
    Body.moveTo(Next);
  };
  Body.fallInto(Header);
  if (!Stmt.is("do_statement"))
    Test();
  loopBody(Stmt, Label, After, Body.newBlock());
  for (Node Child : Stmt.all("update"))
    expression(Child);
  if (Stmt.is("do_statement"))
    Test();
  Body.jump(Header);
  Body.moveTo(After);
}

void MethodLowering::forEach(Node Stmt, StringRef Label) {
  Value Source = expression(Stmt["value"]);
  bool IsArray = Source.Ty->Kind == Type::Array;
  const Type *Element = Source.Ty->Element ? Source.Ty->Element : Types.Unknown;
  const Type *Ty = Stmt["type"].text() == "var"
                       ? Element
                       : Types.resolve(Stmt["type"], *CurrentClass, Stmt["dimensions"]);
  Operand Count = IsArray ? loadSlot(Source.IRValue, LengthSlot, Out.Int)
                          : callPlatform(Types.Int, {Source}, {}).IRValue;
  uint32_t After = Body.newBlock();
  Body.forEachIndex(Count, [&](Operand Index) {
    declare(Stmt["name"], Ty, IsArray ? load({Element, elementAt(Source, Index)}) : unknown(Ty));
    loopBody(Stmt, Label, After, Body.newBlock());
  });
  Body.fallInto(After);
}

/// The value of a switch expression is followed only if it is an object.
Value MethodLowering::switchOn(Node Stmt) {
  Value Selector = expression(Stmt["condition"]);
  Operand Result = Body.local(Out.VoidPointer);
  Body.store(Result, frontend::unknown(Out.VoidPointer));
  std::vector<Node> Arms = Stmt["body"].children();
  SmallVector<uint32_t> Entries;
  uint32_t After = Body.newBlock();
  uint32_t Default = After;
  for (Node Arm : Arms) {
    uint32_t Entry = Entries.emplace_back(Body.newBlock());
    for (Node Label : Arm.children()) {
      if (Label.is("switch_label") && Label.child("default"))
        Default = Entry;
      for (Node Case : Label.is("switch_label") ? Label.children() : std::vector<Node>()) {
        Field *Constant =
            Selector.Ty->Decl ? Types.field(*Selector.Ty->Decl, Case.text()) : nullptr;
        Value CaseValue = Constant ? constant(*Constant).value_or(unknown(Types.Unknown))
                          : Selector.Ty->isNumber() ? expression(Case)
                                                    : unknown(Types.Unknown);
        uint32_t Next = Body.newBlock();
        Body.branch(combine("==", Selector, CaseValue).IRValue, Entry, Next);
        Body.moveTo(Next);
      }
    }
  }
  Body.jump(Default);
  Regions.push_back({.Break = After, .TakesPlainBreak = true, .YieldAddress = Result});
  for (auto [Arm, Entry] : zip(Arms, Entries)) {
    Body.fallInto(Entry);
    for (Node Child : Arm.children())
      if (Arm.is("switch_rule") && Child.is("expression_statement"))
        Body.store(Result, convert(expression(Child.first()), Types.Unknown));
      else
        statement(Child);
    if (Arm.is("switch_rule"))
      Body.jump(After);
  }
  Regions.pop_back();
  Body.fallInto(After);
  return load({Types.Unknown, Result});
}

/// Emits `CleanUp` on both the normal and the exceptional exit from `Guarded`. A jump out of it
/// gets its own copy from `cleanUpTo`.
void MethodLowering::withCleanUp(const std::function<void()> &CleanUp,
                                 function_ref<void()> Guarded) {
  uint32_t Outer = Body.Unwind;
  uint32_t Unwinding = Body.Unwind = Body.newBlock();
  Regions.push_back({.CleanUp = CleanUp, .OuterUnwind = Outer});
  Guarded();
  Regions.pop_back();
  Body.Unwind = Outer;
  CleanUp();
  uint32_t After = Body.currentBlock();
  Body.moveTo(Unwinding);
  CleanUp();
  Body.append({.Code = ir::Opcode::Throw, .Unwind = Outer});
  Body.moveTo(After);
}

void MethodLowering::withResources(ArrayRef<Node> Resources, Node Block) {
  if (Resources.empty())
    return statement(Block);
  Node First = Resources.front();
  if (First["name"])
    localVariable(First, First);
  Node Name = First["name"] ? First["name"] : First.first();
  withCleanUp([this, Name] { callOn(expression(Name), "close", {}, {Name, Name}); },
              [&] { withResources(Resources.drop_front(), Block); });
}

void MethodLowering::tryStatement(Node Stmt) {
  std::vector<Node> Clauses = Stmt.children();
  llvm::erase_if(Clauses, [](Node N) { return !N.is("catch_clause"); });
  auto LowerTryCatch = [&] {
    if (Clauses.empty())
      return withResources(Stmt["resources"].children(), Stmt["body"]);
    uint32_t Handlers = Body.newBlock();
    uint32_t After = Body.newBlock();
    {
      SaveAndRestore SavedUnwind(Body.Unwind, Handlers);
      SaveAndRestore SavedInShortTry(IsInShortTry,
                                     Stmt["body"].children().size() <= MaxProbeStatements);
      withResources(Stmt["resources"].children(), Stmt["body"]);
    }
    Body.jump(After);
    Body.moveTo(Handlers);
    Regions.push_back({.Break = After});
    for (Node Clause : Clauses)
      catchClause(Clause);
    Regions.pop_back();
    Body.append({.Code = ir::Opcode::Throw, .Unwind = Body.Unwind});
    Body.moveTo(After);
  };
  if (Node Finally = Stmt.child("finally_clause").first())
    withCleanUp([this, Finally] { statement(Finally); }, LowerTryCatch);
  else
    LowerTryCatch();
}

/// The caller sets the innermost region's `Break` to the block after the `try` statement.
void MethodLowering::catchClause(Node Clause) {
  Node Caught = Clause.child("catch_formal_parameter");
  Operand Matches = integer(0, Out.Bool);
  for (Node TypeName : Caught.child("catch_type").children()) {
    bool CatchesAll = is_contained({"Throwable", "Exception", "RuntimeException"}, TypeName.text());
    Matches = CatchesAll ? integer(1, Out.Bool)
                         : Body.binary(Operator::Or, Matches,
                                       Body.compute(Operator::ExceptionIs, Out.Bool,
                                                    {Out.string(TypeName.text())}));
  }
  Body.ifThen(Matches, [&] {
    Body.compute(Operator::Catch, Out.Void, {});
    declare(Caught["name"], Types.platform("Exception"), unknown(Types.Unknown));
    statement(Clause["body"]);
    Variables.pop_back();
    Body.jump(Regions.back().Break);
  });
}

/// Emits the clean-ups of the regions that a jump leaves, innermost first.
void MethodLowering::cleanUpTo(size_t Depth) {
  std::vector<Region> SavedRegions = Regions;
  SaveAndRestore SavedUnwind(Body.Unwind);
  SaveAndRestore SavedLocation(Body.Where);
  while (Regions.size() > Depth) {
    Region Innermost = std::move(Regions.back());
    Regions.pop_back();
    if (Innermost.CleanUp) {
      Body.Unwind = Innermost.OuterUnwind;
      Innermost.CleanUp();
    }
  }
  Regions = std::move(SavedRegions);
}

void MethodLowering::jumpStatement(Node Stmt) {
  bool HasValue = Stmt.is("return_statement", "yield_statement") && Stmt.first();
  Value Result = HasValue ? expression(Stmt.first(), Returns) : unknown(Returns);
  Body.Where = Stmt.location();
  if (Stmt.is("return_statement")) {
    // A lambda hands a status to its caller, though the boxed value is not followed.
    if (Result.Ty->Kind == Type::Primitive && Returns->isReference())
      Body.perform("builtin::use", {Result.IRValue});
    Operand Returned = convert(Result, Returns);
    cleanUpTo(0);
    return Returns == Types.Void ? Body.ret() : Body.ret(Returned);
  }
  StringRef Label = HasValue ? "" : Stmt.first().text();
  bool Continues = Stmt.is("continue_statement");
  for (size_t Depth = Regions.size(); Depth-- > 0;) {
    Region Target = Regions[Depth];
    bool IsTarget = HasValue         ? Target.YieldAddress.has_value()
                    : !Label.empty() ? Target.Label == Label
                                     : Target.TakesPlainBreak;
    if (!IsTarget || (Continues && Target.Continue == ir::None))
      continue;
    if (HasValue && Target.YieldAddress)
      Body.store(*Target.YieldAddress, convert(Result, Types.Unknown));
    cleanUpTo(Depth + 1);
    return Body.jump(Continues ? Target.Continue : Target.Break);
  }
}

void MethodLowering::throwValue(Node Stmt) {
  Value Thrown = expression(Stmt.first());
  Body.perform("builtin::escape", {convert(Thrown, Types.Unknown)});
  ir::Instruction Inst{.Code = ir::Opcode::Throw, .Unwind = Body.Unwind};
  Inst.Operands.push_back(Out.string(Thrown.Ty->Name));
  if (Thrown.Ty->Decl)
    for (Class *Cls : Types.lineage(*Thrown.Ty->Decl))
      if (const Type *Base = Types.base(*Cls))
        Inst.Operands.push_back(Out.string(Base->Name));
  Body.Where = Stmt.location();
  Body.append(std::move(Inst));
}

void MethodLowering::assertion(Node Stmt) {
  size_t FirstCall = Prog.Calls.size();
  Operand Condition = condition(Stmt.first());
  for (const Program::BindingCall &Call : drop_begin(Prog.Calls, FirstCall))
    Call.Site->Macros.push_back(
        {.Name = "assert", .Where = Stmt.range(), .Argument = 0, .IsAssert = true});
  Body.ifThen(Condition, [] {}, [&] { Body.stop(); });
}

/// For code that we do not lower, lets the variables that it mentions escape. `MayRunNow` is false
/// for code that is only declared here, such as a local class.
void MethodLowering::escapeVariables(Node Root, bool MayRunNow) {
  Root.walk([&](Node N) {
    if (const Variable *Var = N.is("identifier") ? variable(N.text()) : nullptr)
      Body.perform("builtin::escape", {MayRunNow || !Var->Ty->isReference()
                                           ? Var->Address
                                           : Body.load(Out.VoidPointer, Var->Address)});
    return true;
  });
  Value Object = reference(CurrentClass->SelfType, thisFor(*CurrentClass));
  if (MayRunNow)
    callUnknown(Types.Void, {}, {}, &Object);
}

} // namespace cudalint::frontend::java
