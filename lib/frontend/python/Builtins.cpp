// Python's built-in functions and its standard library, as far as they bear on a launch.
#include "frontend/python/Interpreter.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::frontend::python {

bool isHarmless(StringRef Path) {
  static constexpr StringLiteral Packages[] = {
      "__future__", "argparse",  "builtins", "collections", "concurrent", "dataclasses",
      "json",       "logging",   "math",     "numpy",       "os",         "pathlib",
      "queue",      "random",    "re",       "string",      "struct",     "sys",
      "textwrap",   "threading", "time",     "typing",      "warnings"};
  return is_contained(Packages, Path.split('.').first);
}

bool isBuiltin(StringRef Name) {
  static constexpr StringLiteral Names[] = {
      "abs",   "all",        "any", "bool", "complex", "dict", "enumerate", "exit",      "float",
      "int",   "isinstance", "len", "list", "max",     "min",  "open",      "print",     "range",
      "round", "sorted",     "str", "sum",  "tuple",   "zip",  "getattr",   "__import__"};
  return is_contained(Names, Name);
}

std::optional<bool> Interpreter::isInstance(const Value &Tested, const Value &Class) {
  if (!Class.is(Value::Path))
    return std::nullopt;
  if (Tested.is(Value::Number) && !Tested.IsTyped && Tested.Ty != Out.Bool) {
    if (Class.Name == "builtins.int" || Class.Name == "builtins.float")
      return Tested.isFloat() == (Class.Name == "builtins.float");
    return Class.Name.starts_with("numpy.") || Class.Name.starts_with("cupy.")
               ? std::optional(false)
               : std::nullopt;
  }
  if (Class.Name == "builtins.tuple" && Tested.is(Value::Number, Value::Tuple))
    return Tested.is(Value::Tuple);
  if (Tested.is(Value::NdArray) && Tested.Of->Space != Array::Anywhere &&
      Class.Name == "numpy.ndarray")
    return Tested.Of->Space == Array::Host;
  return std::nullopt;
}

Value Interpreter::builtin(StringRef Name, const Arguments &Given) {
  Value First = Given.get(0);
  std::optional<std::vector<Value>> Items = itemsOf(First);
  if (Name == "len") {
    if (First.is(Value::NdArray) && First.Of->Shape && !First.Of->Shape->empty())
      return First.Of->Shape->front();
    return Items ? integerValue(std::ssize(*Items)) : freshCount(Given.At.Call.text());
  }
  if (Name == "int" ||
      (Name == "round" && Given.Positional.size() == 1 && First.is(Value::Number))) {
    escape(First);
    return First.isInteger() ? kept(operandOf(First, Int)) : fresh(Int, Given.At.Call.text());
  }
  if (Name == "float")
    return fresh(Float);
  if (Name == "str")
    return First.is(Value::File) ? First
           : printed(First)      ? text(printed(First).value_or(""))
                                 : Value();
  if ((Name == "min" || Name == "max") && Given.Positional.size() == 2)
    return combine(Name, First, Given.get(1));
  if (Name == "tuple" || Name == "list")
    return sequence(Name == "list" ? Value::List : Value::Tuple,
                    Items.value_or(std::vector<Value>()), !Items && Given.find(0));
  if (Name == "dict" && !Given.find(0))
    return {.Kind = Value::Dict, .Id = newScope({.Names = Given.Keywords})};
  if (Items && (Name == "zip" ? Given.Positional.size() == 2
                              : Name == "enumerate" && !Given.find(1, "start")))
    if (std::optional<std::vector<Value>> Last = itemsOf(Given.Positional.back())) {
      std::vector<Value> Pairs;
      for (auto [Own, Other] : zip(*Items, *Last))
        Pairs.push_back(
            sequence(Value::Tuple, {Name == "zip" ? Own : integerValue(std::ssize(Pairs)), Other}));
      return sequence(Value::List, std::move(Pairs));
    }
  if (Name == "range")
    return {.Kind = Value::Tuple, .Id = newScope({.IsOpen = true, .HoldsIntegers = true})};
  if (Name == "open" && First.is(Value::Text, Value::File))
    return {.Kind = Value::File, .Name = First.Name};
  if (Name == "getattr") {
    Value Member = Given.get(1);
    bool IsImported =
        First.is(Value::Path) || (First.is(Value::Module) && lookUp(First.Id, Member.Name));
    return IsImported && Member.is(Value::Text) ? attribute(First, Member.Name, {})
                                                : callUnknown(Given);
  }
  if (Name == "__import__")
    return callUnknown(Given);
  if (Name == "exit")
    stop();
  if (Name == "isinstance") {
    std::optional<bool> Holds = isInstance(First, Given.get(1));
    // The code goes by a type that we know in a way that we do not.
    if (!Holds && First.Written.is("identifier"))
      bind(First.Written.text(), {});
    return boolean(Holds);
  }
  return {};
}

std::optional<Value> Interpreter::standardLibrary(StringRef Path, const Arguments &Given) {
  if (Path == "sys.exit" || Path == "os._exit")
    return builtin("exit", Given);
  if (Path == "math.ceil" || Path == "math.floor")
    return IsPython2 ? Value() : fresh(Int, Given.At.Call.text());
  if (is_contained({"math.sqrt", "math.exp", "math.log", "math.sin", "math.cos", "random.random"},
                   Path))
    return fresh(Float);
  if (is_contained({"time.time", "time.perf_counter", "time.monotonic"}, Path)) {
    Body->call("builtin::clock", Float, {}, Given.At);
    return fresh(Float);
  }
  if (Path == "textwrap.dedent")
    return Given.get(0);
  if ((Path == "os.path.join" || Path == "pathlib.Path") && !Given.Positional.empty() &&
      Given.Positional.back().is(Value::Text))
    return Value{.Kind = Value::File, .Name = Given.Positional.back().Name};
  if (Path == "threading.Thread")
    return Value{.Kind = Value::Thread,
                 .Id = newScope({.Names = Given.Keywords, .IsOpen = Given.IsOpen})};
  // An initialiser may give each thread a context.
  if (Path.starts_with("concurrent.futures.") && Path.ends_with("ThreadPoolExecutor"))
    return Value{.Kind = Value::Pool,
                 .Id = newScope({.IsOpen = Given.find(2, "initializer").has_value()})};
  return std::nullopt;
}

Value Interpreter::containerMethod(const Value &Object, StringRef Name, const Arguments &Given) {
  std::optional<std::vector<Value>> Added =
      Name == "append" ? std::vector{Given.get(0)} : itemsOf(Given.get(0));
  if (Object.is(Value::List) && !Now[Object.Id].IsOpen && Added &&
      (Name == "append" || Name == "extend")) {
    append_range(Now.edit(Object.Id).Items, *Added);
    return {Value::None};
  }
  if (std::optional<StringRef> Key = keyOf(Given.get(0));
      Key && Name == "get" && lookUp(Object.Id, *Key))
    return *lookUp(Object.Id, *Key);
  if (!is_contained({"keys", "values", "items", "index", "count"}, Name))
    escape(Object);
  for (const Value &Each : Given.Positional)
    escape(Each);
  return {};
}

Value Interpreter::threadMethod(const Value &Object, StringRef Name, const Arguments &Given) {
  Arguments Passing{.IsOpen = true, .At = Given.At};
  if (Object.is(Value::Pool) && (Name == "submit" || Name == "map") && !Given.Positional.empty()) {
    // Only a pool's first task surely has a new thread: an earlier one may have left a context.
    if (std::exchange(Now.edit(Object.Id).IsOpen, true))
      return callUnknown(Given);
    if (Name == "submit") {
      Passing = Given;
      Passing.Positional.erase(Passing.Positional.begin());
    }
    startThread(Given.get(0), Passing);
  } else if (Name == "start" && Object.is(Value::Object)) {
    startThread(attribute(Object, "run", {}), {.At = Given.At});
  } else if (const Value *Target = lookUp(Object.Id, "target"); Name == "start" && Target) {
    const Value *Listed = lookUp(Object.Id, "args");
    std::optional<std::vector<Value>> Items = Listed ? itemsOf(*Listed) : std::vector<Value>();
    Passing.Positional = Items.value_or(std::vector<Value>());
    Passing.IsOpen = !Items || lookUp(Object.Id, "kwargs") || Now[Object.Id].IsOpen;
    startThread(Value(*Target), Passing);
  }
  return {};
}

} // namespace cudalint::frontend::python
