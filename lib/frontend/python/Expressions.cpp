// Names, attributes and containers.
#include "frontend/python/Interpreter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace cudalint::frontend::python {

/// The contents of a longer container are data, not structure.
constexpr size_t MaxItems = 64;

Value Interpreter::expression(Node Written) {
  ++Steps;
  Value Found = evaluate(Written);
  Found.Written = Written;
  return Found;
}

Value Interpreter::evaluate(Node Written) {
  if (Written.is("identifier")) {
    if (const Value *Found = lookUp(Frames.back()->Locals, Written.text()))
      return *Found;
    return isBuiltin(Written.text())
               ? Value{.Kind = Value::Path, .Name = text("builtins." + Written.text()).Name}
               : Value();
  }
  if (Written.is("integer", "float"))
    return numberLiteral(Written);
  if (Written.is("true", "false", "none"))
    return Written.is("none") ? Value{Value::None} : boolean(Written.is("true"));
  if (Written.is("string", "concatenated_string"))
    return stringLiteral(Written);
  if (Written.is("parenthesized_expression"))
    return expression(Written.first());
  if (Written.is("attribute"))
    return attribute(expression(Written["object"]), Written["attribute"].text(), Written);
  if (Written.is("subscript"))
    return subscript(Written);
  if (Written.is("call"))
    return call(Written);
  if (Written.is("tuple", "list", "expression_list", "dictionary"))
    return display(Written);
  if (Written.kind().ends_with("_comprehension") || Written.is("generator_expression"))
    return comprehension(Written);
  if (Written.is("unary_operator", "not_operator"))
    return unary(Written);
  if (Written.is("comparison_operator"))
    return compare(Written);
  if (Written.is("lambda"))
    return {.Kind = Value::Function, .Id = Frames.back()->Locals, .Code = Written};
  if (std::vector<Node> Parts = Written.children();
      Written.is("conditional_expression") && Parts.size() == 3)
    return choose(Parts[1], Parts[0], Parts[2]);
  if (Written.is("boolean_operator"))
    return Written.child("and") ? choose(Written["left"], Written["right"], {})
                                : choose(Written["left"], {}, Written["right"]);
  if (Written.is("binary_operator", "augmented_assignment")) {
    Value Left = expression(Written["left"]);
    Value Right = expression(Written["right"]);
    Body->Where = Written.location();
    Value Result = combine(Written["operator"].text().rtrim('='), Left, Right);
    if (Written.is("binary_operator"))
      return Result;
    // An array or a list is changed in place.
    escape(Left);
    assign(Written["left"], Left.is(Value::NdArray) ? Left : Result);
    return {};
  }
  if (Written.is("assignment", "named_expression")) {
    Node Source = Written["value"] ? Written["value"] : Written["right"];
    Node Target = Written["name"] ? Written["name"] : Written["left"];
    Value Result = expression(Source);
    if (Source)
      assign(Target, Result);
    return Result;
  }
  for (Node Each : Written.children())
    escape(expression(Each));
  return {};
}

/// An arm that is left out is the condition's own value, as in `and` and `or`.
Value Interpreter::choose(Node Condition, Node IfTrue, Node IfFalse) {
  Value Tested = expression(Condition);
  if (std::optional<bool> Holds = truthOf(Tested)) {
    Node Arm = *Holds ? IfTrue : IfFalse;
    return Arm ? expression(Arm) : Tested;
  }
  blurTested(Condition);
  Value Arms[] = {Tested, Tested};
  either(
      operandOf(Tested, Out.Bool), [&] { Arms[0] = IfTrue ? expression(IfTrue) : Tested; },
      [&] { Arms[1] = IfFalse ? expression(IfFalse) : Tested; });
  // `unknown and False` is false, whatever its value.
  if (!IfFalse && truthOf(Arms[0]) == false && Arms[0].Ty == Out.Bool)
    return Arms[0];
  if (!IfTrue && truthOf(Arms[1]) == true && Arms[1].Ty == Out.Bool)
    return Arms[1];
  return join(Arms[0], Arms[1]);
}

const Value *Interpreter::lookUp(ScopeId In, StringRef Name) const {
  const Scope &Searched = Now[In];
  if (auto Found = Searched.Names.find(Name); Found != Searched.Names.end())
    return &Found->second;
  for (ScopeId Next : Searched.Outer)
    if (const Value *Found = lookUp(Next, Name))
      return Found;
  return nullptr;
}

Value Interpreter::attribute(const Value &Object, StringRef Name, Node Written) {
  KnowsStrides |= Name == "strides";
  if (Object.is(Value::Path) && (Name == "pi" || Name == "inf") &&
      is_contained({"math", "numpy", "cupy"}, Object.Name))
    return fresh(Float);
  if (Object.is(Value::Path))
    return {.Kind = Value::Path, .Name = text(Object.Name + "." + Name).Name};
  if (Object.is(Value::Object, Value::Class, Value::Module)) {
    const Value *Found = lookUp(Object.Id, Name);
    if (Found && Found->is(Value::Function) && !Object.is(Value::Module) &&
        !(Object.is(Value::Object) && Now[Object.Id].Names.contains(Name))) {
      Value Bound = *Found;
      if (Bound.Name == "classmethod")
        Bound.Self = std::make_shared<Value>(Object.is(Value::Class) ? Object : Value());
      else if (Object.is(Value::Object) && Bound.Name != "staticmethod")
        Bound.Self = std::make_shared<Value>(Object);
      return Bound.Name == "property" ? callFunction(Bound, {.At = {Written, Written}}) : Bound;
    }
    // A method that we do not follow may change its object.
    if (Found && Found->is(Value::Unknown) && Object.is(Value::Object) &&
        !Now[Object.Id].Names.contains(Name))
      Found = nullptr;
    // Code that we did not follow may have hidden a class's value behind the object's own.
    if (Found)
      return Object.is(Value::Object) && Now[Object.Id].IsOpen &&
                     !Now[Object.Id].Names.contains(Name) &&
                     !Found->is(Value::Kernel, Value::DeviceModule)
                 ? Value()
                 : *Found;
  }
  if (std::optional<Value> Found = arrayAttribute(Object, Name, Written))
    return *Found;
  if (Object.is(Value::Unknown))
    return {};
  return {.Kind = Value::Method, .Name = Name, .Self = std::make_shared<Value>(Object)};
}

std::optional<StringRef> Interpreter::keyOf(const Value &Key) {
  if (Key.is(Value::Text))
    return Key.Name;
  if (std::optional<int64_t> Number = Key.constant())
    return text("#" + itostr(*Number)).Name;
  return std::nullopt;
}

Value Interpreter::subscript(Node Written) {
  Value Object = expression(Written["value"]);
  if (Object.is(Value::NdArray))
    return slice(Object, Written);
  Value Index = expression(Written["subscript"]);
  if (Object.is(Value::Path) && Object.Name == "sys.modules" && Index.is(Value::Text))
    return importModule(Index.Name, Written);
  if (std::optional<StringRef> Key = keyOf(Index); Key && Object.is(Value::Dict))
    return lookUp(Object.Id, *Key) ? *lookUp(Object.Id, *Key) : Value();
  std::optional<std::vector<Value>> Items = Object.is(Value::Dict) ? std::nullopt : itemsOf(Object);
  if (std::optional<int64_t> At = Index.constant(); At && Items)
    if (auto Position = static_cast<size_t>(*At + (*At < 0 ? std::ssize(*Items) : 0));
        Position < Items->size())
      return (*Items)[Position];
  if (Index.isInteger() && Object.is(Value::Tuple) && Now[Object.Id].HoldsIntegers)
    return freshCount(Written.text());
  // Any of the items may now be changed under another name.
  escape(Object);
  return {};
}

Value Interpreter::sequence(Value::Kinds Kind, std::vector<Value> Items, bool IsOpen) {
  if (IsOpen || Items.size() > MaxItems) {
    for (const Value &Each : Items)
      escape(Each);
    return {.Kind = Kind, .Id = newScope({.IsOpen = true})};
  }
  return {.Kind = Kind, .Id = newScope({.Items = std::move(Items)})};
}

Value Interpreter::display(Node Written) {
  Scope Made;
  for (Node Each : Written.children()) {
    if (Each.is("pair")) {
      std::optional<StringRef> Key = keyOf(expression(Each["key"]));
      Made.IsOpen |= !Key;
      Made.Names[Key.value_or("#")] = expression(Each["value"]);
    } else if (!Each.kind().ends_with("_splat")) {
      Made.Items.push_back(expression(Each));
    } else if (std::optional<std::vector<Value>> Items = itemsOf(expression(Each.first()));
               Items && Each.is("list_splat")) {
      append_range(Made.Items, *Items);
    } else {
      Made.IsOpen = true;
      Made.Names.clear();
    }
  }
  if (Written.is("dictionary"))
    return {.Kind = Value::Dict, .Id = newScope(std::move(Made))};
  return sequence(Written.is("list") ? Value::List : Value::Tuple, std::move(Made.Items),
                  Made.IsOpen);
}

Value Interpreter::comprehension(Node Written) {
  std::vector<Node> Clauses = Written.children();
  SaveAndRestore Own(Frames.back()->Locals, newScope({.Outer = {Frames.back()->Locals}}));
  std::vector<Value> Items;
  bool IsWhole = Written.is("list_comprehension", "generator_expression");
  std::function<void(size_t)> From = [&](size_t Index) {
    if (Index >= Clauses.size()) {
      Items.push_back(expression(Written["body"]));
      return;
    }
    Node Clause = Clauses[Index];
    uint32_t Block = Body->currentBlock();
    auto Inner = [&] {
      // Only an unrolled loop, and a test that is decided, leave the code in its block.
      IsWhole &= Body->currentBlock() == Block;
      From(Index + 1);
      Block = Body->currentBlock();
    };
    if (Clause.is("for_in_clause"))
      repeat(Clause["left"], Clause["right"], {}, Inner);
    else
      branch(Clause.first(), Inner, [] {});
  };
  From(1);
  return sequence(Value::List, std::move(Items), !IsWhole);
}

std::optional<std::vector<Value>> Interpreter::itemsOf(const Value &Container) {
  if (!Container.is(Value::Tuple, Value::List) || Now[Container.Id].IsOpen)
    return std::nullopt;
  return Now[Container.Id].Items;
}

Value Interpreter::anyItemOf(const Value &Container) {
  if (Container.is(Value::Tuple) && Now[Container.Id].HoldsIntegers)
    return freshCount({});
  escape(Container);
  return {};
}

} // namespace cudalint::frontend::python
