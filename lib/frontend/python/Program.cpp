// Runs a file as a script, then the functions that it left uncalled.
#include "frontend/python/Interpreter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace cudalint::frontend::python {

using ir::Operand;

Interpreter::Interpreter(ModuleWriter &Out)
    : Out(Out), Int(Out.integerType("Python int", 8)), Float(Out.floatType("Python float", 8)) {}

void Interpreter::lower(const SyntaxTree &Main) {
  Main.root().walk([&](Node Each) {
    IsPython2 |= Each.is("print_statement");
    return !IsPython2;
  });
  addWantedNames(Main.Text);
  lowerScript(Main);
  // One that nothing names comes first, as it may call the others with values that we know.
  for (bool TakesAll : {false, true})
    for (size_t Index = 0; Index < Definitions.size(); ++Index) {
      Node Code = Definitions[Index].Function.Code;
      if (!Called.contains(Code.id()) &&
          (TakesAll || StringRef(Main.Text).count(Code["name"].text()) == 1))
        lowerAlone(Definitions[Index]);
    }
  // CuPy looks a kernel up at its first launch, which may be in code that we do not follow.
  if (!StringRef(Main.Text).contains_insensitive("raises"))
    for (const auto &[Id, Each] : std::map(UnusedKernels))
      lowerFunction("<module>", {}, 0, [&] {
        Now = Each.After.value_or(State());
        lookUpKernel(Each.Function, {Each.Function.Code, Each.Function.Code["function"]});
      });
  Out.cover({}, std::move(SeenCalls), lostImport());
}

Operand Interpreter::lowerFunction(StringRef Name, Node Code, ScopeId Locals,
                                   function_ref<void()> Run) {
  Operand Made = Out.define(Name, (Code["name"] ? Code["name"] : Code).location(), Out.Void);
  Out.function(Made).HasErrors = Code.hasError();
  BodyWriter Writer(Out, Made);
  Frame Entered{Locals, Code};
  SaveAndRestore Writing(Body, &Writer);
  if (Frames.empty()) {
    Steps = 0;
    IsAlive = true;
  }
  Frames.push_back(&Entered);
  Run();
  Frames.pop_back();
  Writer.ret();
  Writer.finish();
  if (Frames.empty())
    for (Definition &Each : reverse(Definitions))
      if (!Each.After)
        Each.After = Now;
  return Made;
}

/// A module that only defines things is imported by a program, which may have made a context.
static bool isProgram(Node Root) {
  return any_of(Root.children(), [](Node Each) {
    return Each["condition"].text().contains("__main__") ||
           is_contained({"print", "exit", "sys.exit"}, Each.first()["function"].text());
  });
}

void Interpreter::lowerScript(const SyntaxTree &Main) {
  ScopeId Globals = newScope({.Names = {{"__name__", text("__main__")}}});
  Modules[Main.File.Path] = {.Kind = Value::Module, .Id = Globals};
  Operand Script = lowerFunction("<module>", Main.root(), Globals, [&] {
    if (!isProgram(Main.root()))
      Body->perform("builtin::may_wait");
    statement(Main.root());
  });
  Out.function(Script).Symbol = "main";
}

void Interpreter::lowerAlone(Definition Uncalled) {
  Now = std::move(Uncalled.After).value_or(State());
  Out.parse(Out.Request.Path)->root().walk([&](Node Each) {
    if (Each.is("global_statement"))
      for (Node Name : Each.children())
        if (Value &Global = Now.edit(Modules[Out.Request.Path].Id).Names[Name.text()];
            !isBindingImport(Global))
          Global = {};
    return Each.text().contains("global ");
  });
  Node Code = Uncalled.Function.Code;
  lowerFunction("<module>", {}, newScope({}), [&] {
    // Any other function may have run before this one.
    for (ScopeId Id = Uncalled.Function.Id; Id; Id = Now[Id].Outer.empty() ? 0 : Now[Id].Outer[0])
      for (const auto &[Name, Each] : std::map(Now[Id].Names))
        if (Each.is(Value::List, Value::Dict, Value::Object))
          escape(Each);
    Value Callee = Uncalled.Function;
    if (Uncalled.Class.is(Value::Class) && Callee.Name.empty())
      Callee.Self = std::make_shared<Value>(instanceFor(Uncalled.Class, Callee));
    IsAlive = true;
    Called.insert(Code.id());
    callFunction(Callee, {.IsOpen = true});
  });
}

/// An object as its constructor leaves it, without what any other method may change.
Value Interpreter::instanceFor(const Value &Class, const Value &Method) {
  if (Method.Code["name"].text() == "__init__")
    return {.Kind = Value::Object, .Id = newScope({.Outer = {Class.Id}})};
  Value Made = instantiate(Class, {.IsOpen = true});
  Out.parse(Out.Request.Path)->root().walk([&](Node Each) {
    for (Node Target : Each["left"].is("pattern_list") ? Each["left"].children()
                                                       : std::vector<Node>{Each["left"]})
      if (Each.is("assignment", "augmented_assignment") && Target.is("attribute"))
        Now.edit(Made.Id).Names[Target["attribute"].text()] = {};
    return Each["name"].text() != "__init__" && !Each.is("call", "string");
  });
  for (const auto &[Name, Each] : std::map(Now[Made.Id].Names))
    if (Each.is(Value::List, Value::Dict))
      escape(Each);
  return Made;
}

} // namespace cudalint::frontend::python
