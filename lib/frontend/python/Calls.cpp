// Follows calls of the user's functions, and sends the others to their libraries.
#include "frontend/python/Interpreter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace cudalint::frontend::python {

using ir::Operand;

/// Beyond these, a call is unknown code, and its function is lowered alone afterwards.
constexpr size_t MaxCallDepth = 12;
constexpr size_t MaxSteps = 30'000;

Value Interpreter::call(Node Written) {
  Node Function = Written["function"];
  Value Callee = Function["object"]["function"].text() == "super"
                     ? superMethod(Frames.back()->Self, Function["attribute"].text())
                     : expression(Function);
  noteKernelBuilder(Function, Callee);
  Arguments Given{.At = {Written, Function}};
  Node List = Written["arguments"];
  for (Node Each : List.is("argument_list") ? List.children() : std::vector<Node>{List}) {
    if (Each.is("keyword_argument")) {
      Given.Keywords[Each["name"].text()] = expression(Each["value"]);
      continue;
    }
    bool IsSpread = Each.is("list_splat", "dictionary_splat");
    Value Item = expression(IsSpread ? Each.first() : Each);
    std::optional<std::vector<Value>> Items = IsSpread ? itemsOf(Item) : std::vector{Item};
    if (Items && !Given.IsOpen) {
      append_range(Given.Positional, *Items);
    } else if (Each.is("dictionary_splat") && Item.is(Value::Dict) && !Now[Item.Id].IsOpen) {
      Given.Keywords.insert(Now[Item.Id].Names.begin(), Now[Item.Id].Names.end());
    } else {
      escape(Item);
      Given.IsOpen = true;
    }
  }
  Body->Where = Written.location();
  return IsAlive ? call(Callee, Given) : Value();
}

/// The method that the one being run replaces.
Value Interpreter::superMethod(const Value &Self, StringRef Name) {
  ScopeId Class = Self.is(Value::Object) && !Now[Self.Id].Outer.empty() ? Now[Self.Id].Outer[0] : 0;
  for (bool IsPast = false; Class; Class = Now[Class].Outer.size() == 1 ? Now[Class].Outer[0] : 0) {
    const std::map<StringRef, Value> &Members = Now[Class].Names;
    if (auto Found = Members.find(Name); IsPast && Found != Members.end()) {
      Value Bound = Found->second;
      Bound.Self = std::make_shared<Value>(Self);
      return Bound;
    }
    IsPast |= any_of(make_second_range(Members),
                     [&](const Value &Each) { return Each.Code == Frames.back()->Code; });
  }
  return {.Kind = Value::Method, .Name = Name, .Self = std::make_shared<Value>(Self)};
}

Value Interpreter::call(const Value &Callee, const Arguments &Given) {
  switch (Callee.Kind) {
  case Value::Function:
    return callFunction(Callee, Given);
  case Value::Class:
    return instantiate(Callee, Given);
  case Value::Object:
    return call(attribute(Callee, "__call__", Given.At.Callee), Given);
  case Value::Path:
    return callLibrary(Callee.Name, Given);
  case Value::Method:
    return callMethod(*Callee.Self, Callee.Name, Given);
  case Value::Dtype:
    return scalarOf(Callee, Given.get(0));
  case Value::Kernel:
    Callee.Name == "cupy" ? launchCupy(Callee, Given) : launchPycuda(Callee, Given);
    return {};
  default:
    escape(Callee);
    return callUnknown(Given);
  }
}

Scope Interpreter::parameters(const Value &Callee, Arguments Given) {
  if (Callee.Self)
    Given.Positional.insert(Given.Positional.begin(), *Callee.Self);
  Scope Locals{.Outer = {Callee.Id}};
  size_t Next = 0;
  for (Node Each : Callee.Code["parameters"].children()) {
    Node Pattern = Each["name"] ? Each["name"] : Each.is("typed_parameter") ? Each.first() : Each;
    if (Pattern.is("identifier")) {
      std::optional<Value> Passed = Given.find(Next, Pattern.text());
      Next += Next != ByKeyword;
      Given.Keywords.erase(Pattern.text());
      SaveAndRestore Around(Frames.back()->Locals, Callee.Id);
      // A default that is no literal was worked out earlier, and may have changed since.
      const Value *Named = lookUp(Callee.Id, Each["value"].text());
      bool IsPlain = !Each["value"].is("call", "list", "dictionary", "identifier") ||
                     (Named && isBindingImport(*Named));
      Locals.Names[Pattern.text()] = Passed    ? *Passed
                                     : IsPlain ? expression(Each["value"])
                                               : Value();
    } else if (Pattern.is("dictionary_splat_pattern")) {
      Locals.Names[Pattern.first().text()] = {
          .Kind = Value::Dict, .Id = newScope({.Names = Given.Keywords, .IsOpen = Given.IsOpen})};
    } else if (!Pattern.is("positional_separator")) {
      Values Rest = Values(Given.Positional).drop_front(std::min(Next, Given.Positional.size()));
      Locals.Names[Pattern.first().text()] = sequence(Value::Tuple, Rest.vec(), Given.IsOpen);
      Next = ByKeyword;
    }
  }
  return Locals;
}

Value Interpreter::callFunction(const Value &Callee, const Arguments &Given, bool IsOnThread) {
  if (Frames.size() - ImportDepth > MaxCallDepth || (Steps > MaxSteps && Frames.size() > 1) ||
      any_of(Frames, [&](const Frame *Each) { return Each->Code == Callee.Code; })) {
    escape(Callee);
    return callUnknown(Given);
  }
  Called.insert(Callee.Code.id());
  ScopeId Locals = newScope(parameters(Callee, Given));
  Node Code = Callee.Code;
  Value Result;
  Operand Lowered = lowerFunction(Code["name"] ? Code["name"].text() : "lambda", Code, Locals, [&] {
    Frame &In = *Frames.back();
    In.Self = Callee.Self ? *Callee.Self : Given.get(0);
    if (Code.is("lambda"))
      In.Results.push_back(expression(Code["body"]));
    else
      statement(Code["body"]);
    if (IsAlive && !Code.is("lambda"))
      In.Results.push_back({Value::None});
    rejoin(std::move(In.Returns));
    for (auto [Index, Each] : enumerate(In.Results))
      Result = Index == 0 ? Each : join(Result, Each);
  });
  if (IsOnThread)
    Body->perform("builtin::thread", {Lowered, Out.null()}, Given.At);
  else
    Body->invoke(Lowered, Out.Void, {}, Given.At);
  IsAlive |= IsOnThread;
  return Result;
}

Value Interpreter::instantiate(const Value &Class, const Arguments &Given) {
  Value Made{.Kind = Value::Object, .Id = newScope({.Outer = {Class.Id}})};
  if (lookUp(Class.Id, "__init__")) {
    call(attribute(Made, "__init__", {}), Given);
  } else if (Class.Name == "dataclass" && Now[Class.Id].Outer.empty()) {
    fillFields(Made, Class, Given);
  } else if (Given.IsOpen || !Given.Positional.empty() || !Given.Keywords.empty()) {
    escape(Made);
    callUnknown(Given);
  }
  return Made;
}

/// Does what the constructor of a data class would.
void Interpreter::fillFields(const Value &Object, const Value &Class, const Arguments &Given) {
  size_t Position = 0;
  for (Node Each : Class.Code["body"].children())
    if (Node Field = Each.first(); Field["type"] && !Field["type"].text().contains("ClassVar"))
      if (std::optional<Value> Passed = Given.find(Position++, Field["left"].text()))
        Now.edit(Object.Id).Names[Field["left"].text()] = *Passed;
  if (lookUp(Class.Id, "__post_init__"))
    call(attribute(Object, "__post_init__", {}), {.At = Given.At});
}

/// It may change the containers that it is given, wait for the device and set the context.
Value Interpreter::callUnknown(const Arguments &Given) {
  for (const Value &Each :
       concat<const Value>(Given.Positional, make_second_range(Given.Keywords))) {
    if (Each.is(Value::Kernel))
      allowLargeShared();
    escape(Each);
  }
  for (StringRef Name : Unsteady)
    for (ScopeId Id = Frames.back()->Locals; Id; Id = Now[Id].Outer.empty() ? 0 : Now[Id].Outer[0])
      if (Now[Id].Names.contains(Name))
        Now.edit(Id).Names[Name] = {};
  Body->perform("builtin::may_wait");
  return {};
}

Value Interpreter::callLibrary(StringRef Path, const Arguments &Given) {
  if (Value Dtype = dtypeOf({.Kind = Value::Path, .Name = Path});
      Dtype.Ty && !Path.starts_with("builtins."))
    return scalarOf(Dtype, Given.get(0));
  if (std::optional<Value> Imported = importByCall(Path, Given))
    return *Imported;
  if (StringRef Name = Path; Name.consume_front("cupy."))
    return cupyFunction(Name, Given);
  if (StringRef Name = Path; Name.consume_front("pycuda."))
    return pycudaFunction(Name, Given);
  // Whatever reads an array on the device waits for it.
  if (any_of(Given.Positional, [](const Value &Each) {
        return Each.is(Value::Unknown) || (Each.Of && Each.Of->Space != Array::Host);
      }))
    Body->perform("builtin::wait");
  if (StringRef Name = Path; Name.consume_front("builtins."))
    return builtin(Name, Given);
  if (StringRef Name = Path; Name.consume_front("numpy."))
    return arrayFunction(Array::Host, Name, Given);
  if (std::optional<Value> Result = standardLibrary(Path, Given))
    return *Result;
  return isHarmless(Path) ? Value() : callUnknown(Given);
}

Value Interpreter::callMethod(const Value &Object, StringRef Name, const Arguments &Given) {
  if (Object.is(Value::Text))
    return stringMethod(Object.Name, Name, Given);
  if (Object.is(Value::NdArray))
    return arrayMethod(Object, Name, Given);
  if (Object.is(Value::Tuple, Value::List, Value::Dict))
    return containerMethod(Object, Name, Given);
  if (Object.is(Value::File))
    return Name == "read" || Name == "read_text" ? Object : Value();
  const Value *Base = Object.is(Value::Object) ? lookUp(Object.Id, "<base>") : nullptr;
  if (Object.is(Value::Thread, Value::Pool) || (Base && Base->Name == "threading.Thread"))
    return threadMethod(Object, Name, Given);
  if (Object.is(Value::DeviceModule) && Name == "get_function") {
    Value Kernel = kernelOf(Object, Given.get(0, "name"));
    lookUpKernel(Kernel, Given.At);
    return Kernel;
  }
  if (Object.is(Value::Kernel) && Object.Name == "pycuda")
    return pycudaKernelMethod(Object, Name, Given);
  if (Object.is(Value::Allocation) && Name == "free") {
    perform("cuMemFree", {addressOf(Object)}, Given.At);
    return {};
  }
  if (!Object.is(Value::Object) || Name != "__init__")
    escape(Object);
  return callUnknown(Given);
}

void Interpreter::startThread(const Value &Task, const Arguments &Given) {
  if (Task.is(Value::Function))
    callFunction(Task, Given, /*IsOnThread=*/true);
  else
    callUnknown(Given);
}

} // namespace cudalint::frontend::python
