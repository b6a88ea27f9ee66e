// Joins paths, and gives up what may no longer hold.
#include "frontend/python/Interpreter.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::frontend::python {

constexpr unsigned MaxJoinDepth = 3;

/// A program does not use a library or a kernel on the path that left it unset, or None.
static bool isOptionalPart(const Value &Each) {
  return isBindingImport(Each) || Each.is(Value::Module, Value::Kernel, Value::DeviceModule);
}

ScopeId Interpreter::newScope(Scope Made) {
  Now.add(NextScope, std::move(Made));
  return NextScope++;
}

/// Sets the path aside. `Now` stays, for the functions that are lowered after a script has exited.
Interpreter::Exit Interpreter::leave() {
  Exit Left{Now, IsAlive ? Body->currentBlock() : ir::None};
  Body->moveTo(Body->newBlock());
  IsAlive = false;
  return Left;
}

void Interpreter::resume(Exit From) {
  Now = std::move(From.Known);
  Body->moveTo(From.Block);
  IsAlive = true;
}

void Interpreter::rejoin(Exits Paths) {
  Paths.push_back(leave());
  uint32_t After = Body->newBlock();
  for (Exit &Each : Paths) {
    if (Each.Block == ir::None)
      continue;
    if (std::exchange(IsAlive, true))
      joinInto(Each.Known);
    else
      Now = std::move(Each.Known);
    Body->moveTo(Each.Block);
    Body->jump(After);
  }
  Body->moveTo(After);
}

void Interpreter::joinInto(const State &Other) {
  SmallVector<ScopeId> Differing;
  Steps += Other.end() / 16;
  for (ScopeId Id = 0; Id < Other.end(); ++Id)
    if (Other.has(Id) && !Now.has(Id))
      Now.add(Id, Other[Id]);
    else if (Other.has(Id) && !Now.shares(Other, Id))
      Differing.push_back(Id);
  for (ScopeId Id : Differing) {
    Scope Joined = Now[Id];
    const Scope &Theirs = Other[Id];
    Joined.IsOpen |= Theirs.IsOpen || Joined.Items.size() != Theirs.Items.size();
    if (Joined.IsOpen)
      Joined.Items.clear();
    for (auto [Own, Each] : zip(Joined.Items, Theirs.Items))
      Own = join(Own, Each);
    auto JoinWithUnset = [](const Value &Each) {
      return Each.is(Value::Path) || isOptionalPart(Each) ? Each : Value();
    };
    for (auto &[Name, Own] : Joined.Names) {
      auto Found = Theirs.Names.find(Name);
      Own = Found == Theirs.Names.end() ? JoinWithUnset(Own) : join(Own, Found->second);
    }
    for (const auto &[Name, Each] : Theirs.Names)
      Joined.Names.try_emplace(Name, JoinWithUnset(Each));
    Now.add(Id, std::move(Joined));
  }
}

Value Interpreter::join(const Value &Left, const Value &Right, unsigned Depth) {
  if (Left.isSameAs(Right))
    return Left;
  // Of `cupy if gpu else numpy`, the path that has a GPU is the one to check.
  if (isBindingImport(Left) != isBindingImport(Right))
    return isBindingImport(Left) ? Left : Right;
  if (const Value &Set = Left.is(Value::None) ? Right : Left;
      (Left.is(Value::None) || Right.is(Value::None)) && isOptionalPart(Set))
    return Set;
  if (Left.Kind != Right.Kind)
    return {};
  if (Left.is(Value::Number) && Left.Ty == Right.Ty)
    return blur(Left);
  if (Left.is(Value::NdArray)) {
    const Array &Other = *Right.Of;
    Array Made = *blur(Left).Of;
    Made.Space = Made.Space == Other.Space ? Made.Space : Array::Anywhere;
    Made.Layout = Left.Of->Layout == Other.Layout && Other.Layout != Array::Strided ? Other.Layout
                                                                                    : Array::Unsure;
    if (!Made.Element.isSameAs(Other.Element))
      Made.Element = {Value::Dtype};
    return makeArray(Made, Made.Origin);
  }
  std::optional<std::vector<Value>> Items = itemsOf(Left);
  std::optional<std::vector<Value>> Others = itemsOf(Right);
  if (!Left.is(Value::Tuple) || !Items || !Others || Items->size() != Others->size() ||
      Depth == MaxJoinDepth)
    return {};
  for (auto [Own, Each] : zip(*Items, *Others))
    Own = join(Own, Each, Depth + 1);
  return sequence(Value::Tuple, *Items);
}

/// Another value of the same kind.
Value Interpreter::blur(const Value &Exact) {
  if (Exact.is(Value::Number)) {
    Value Made = fresh(Exact.Ty);
    Made.IsTyped = Exact.IsTyped;
    return Made;
  }
  if (Exact.is(Value::NdArray))
    return makeArray({.Space = Exact.Of->Space, .Element = Exact.Of->Element}, Exact.Of->Origin);
  return {};
}

void Interpreter::blurAssigned(Node Within, bool KeepsKinds) {
  auto Blur = [&](Node Target) {
    const Value *Owner = lookUp(Frames.back()->Locals,
                                (Target["object"] ? Target["object"] : Target["value"]).text());
    if (Target.is("subscript") && Owner)
      escape(Value(*Owner));
    if (!Target.is("identifier") && !(Target.is("attribute") && Owner && Owner->is(Value::Object)))
      return !Target.is("attribute", "subscript");
    const Value *Old = Owner ? lookUp(Owner->Id, Target["attribute"].text())
                             : lookUp(Frames.back()->Locals, Target.text());
    assign(Target, Old && KeepsKinds ? blur(Value(*Old)) : Value());
    return false;
  };
  Within.walk([&](Node Each) {
    if (Each.is("assignment", "augmented_assignment", "for_statement"))
      Each["left"].walk(Blur);
    else if (Each.is("named_expression", "as_pattern_target"))
      Each.first().walk(Blur);
    else if (Node Object = Each["function"]["object"]; Object.is("identifier"))
      if (const Value *Held = lookUp(Frames.back()->Locals, Object.text());
          Held && Held->is(Value::List))
        escape(Value(*Held));
    return !Each.is("function_definition", "string");
  });
}

/// A test that we cannot decide may be about what we think we know of the arrays that it names.
void Interpreter::blurTested(Node Condition) {
  Condition.walk([&](Node Each) {
    StringRef Member = Each["attribute"].text();
    if (is_contained({"size", "shape", "ndim", "nbytes"}, Member) ||
        Each["function"].text() == "len")
      return false;
    const Value *Held =
        lookUp(Frames.back()->Locals, (Member.empty() ? Each : Each["object"]).text());
    if (Held && !Member.empty())
      Held = Held->is(Value::Object) ? lookUp(Held->Id, Member) : nullptr;
    if (Held && Held->is(Value::NdArray))
      assign(Each, {});
    // A type may be that of any array.
    else if (Held && Held->is(Value::Dtype))
      for (Value &Local : make_second_range(Now.edit(Frames.back()->Locals).Names))
        Local = Local.is(Value::NdArray) ? Value() : Local;
    return true;
  });
}

void Interpreter::escape(const Value &Lost) {
  if (Lost.is(Value::Allocation))
    Body->perform("builtin::escape", {addressOf(Lost)});
  if (Lost.is(Value::Kernel) && Lost.Name == "pycuda")
    Now.edit(Lost.Id).Names.erase("format");
  if (Lost.is(Value::Function))
    Lost.Code.walk([&](Node Each) {
      if (Each.is("global_statement", "nonlocal_statement"))
        for (Node Name : Each.children())
          Unsteady.insert(Name.text());
      return Each.text().contains("global ") || Each.text().contains("nonlocal ");
    });
  if (Lost.Self)
    escape(*Lost.Self);
  if (!Lost.is(Value::Tuple, Value::List, Value::Dict, Value::Object, Value::Pool))
    return;
  Scope Held = Now[Lost.Id];
  if (!Lost.is(Value::Tuple)) {
    Scope &Emptied = Now.edit(Lost.Id);
    Emptied.IsOpen = true;
    Emptied.Items.clear();
    // Other code has no reason to replace an object's kernels or libraries.
    for (Value &Each : make_second_range(Emptied.Names))
      if (!Lost.is(Value::Object) || !isOptionalPart(Each))
        Each = {};
  }
  for (const Value &Each : concat<Value>(Held.Items, make_second_range(Held.Names)))
    escape(Each);
}

} // namespace cudalint::frontend::python
