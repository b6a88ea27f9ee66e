// Python's statements.
#include "frontend/python/Interpreter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace cudalint::frontend::python {

using ir::Operand;

constexpr size_t MaxUnrolledItems = 8;
/// Deeper loops get one pass, as each level multiplies the cost.
constexpr unsigned MaxPeeledDepth = 2;
/// A longer `try` block guards a piece of work, and tries no single call.
constexpr size_t MaxProbeStatements = 2;

void Interpreter::statement(Node Written) {
  if (!Written || !IsAlive)
    return;
  Body->Where = Written.location();
  if (Written.is("module", "block")) {
    for (Node Each : Written.children())
      statement(Each);
  } else if (Written.is("expression_statement", "print_statement")) {
    for (Node Each : Written.children())
      expression(Each);
  } else if (Written.is("import_statement", "import_from_statement")) {
    import(Written);
  } else if (Written.is("if_statement")) {
    conditional(Written, Written.all("alternative"));
  } else if (Written.is("for_statement", "while_statement")) {
    loop(Written);
  } else if (Written.is("try_statement")) {
    tryStatement(Written);
  } else if (Written.is("with_statement")) {
    withStatement(Written);
  } else if (Written.is("return_statement", "break_statement", "continue_statement")) {
    jumpOut(Written);
  } else if (Written.is("raise_statement")) {
    expression(Written.first());
    stop();
  } else if (Written.is("assert_statement")) {
    branch(Written.first(), [] {}, [&] { stop(); });
  } else if (Written.is("function_definition", "class_definition")) {
    define(Written, {});
  } else if (Written.is("decorated_definition")) {
    define(Written["definition"], ArrayRef<Node>(Written.children()).drop_back());
  } else if (Written.is("global_statement", "nonlocal_statement")) {
    for (Node Name : Written.children()) {
      ScopeId Owner = Frames.back()->Locals;
      while (!Now[Owner].Outer.empty() &&
             (Written.is("global_statement") || !Now[Owner].Names.contains(Name.text())))
        Owner = Now[Owner].Outer.front();
      Frames.back()->Elsewhere[Name.text()] = Owner;
    }
  } else if (Written.is("delete_statement")) {
    assign(Written.first(), {});
  } else if (Written.is("match_statement")) {
    expression(Written["subject"]);
    blurTested(Written["subject"]);
    for (Node Case : Written["body"].children())
      either(unknown(Out.Bool), [&] { statement(Case["consequence"]); }, [] {});
  } else if (Written.is("ERROR")) {
    // What did not parse may have set any variable that it names.
    Written.walk([&](Node Each) {
      const Value *Held =
          Each.is("identifier") ? lookUp(Frames.back()->Locals, Each.text()) : nullptr;
      if (Held && !Held->is(Value::Path))
        bind(Each.text(), {});
      return true;
    });
    callUnknown({});
  }
}

void Interpreter::stop() {
  Body->stop();
  IsAlive = false;
}

void Interpreter::either(Operand Condition, function_ref<void()> Then, function_ref<void()> Else) {
  if (!IsAlive)
    return;
  Exit Other{Now, Body->newBlock()};
  uint32_t First = Body->newBlock();
  Body->branch(Condition, First, Other.Block);
  Body->moveTo(First);
  Then();
  Exits Paths{leave()};
  resume(std::move(Other));
  Else();
  rejoin(std::move(Paths));
}

void Interpreter::branch(Node Condition, function_ref<void()> Then, function_ref<void()> Else) {
  Value Tested = expression(Condition);
  if (std::optional<bool> Holds = truthOf(Tested))
    return *Holds ? Then() : Else();
  blurTested(Condition);
  either(operandOf(Tested, Out.Bool), Then, Else);
}

void Interpreter::conditional(Node Written, ArrayRef<Node> Alternatives) {
  if (Written.is("else_clause"))
    return statement(Written["body"]);
  branch(
      Written["condition"], [&] { statement(Written["consequence"]); },
      [&] {
        if (!Alternatives.empty())
          conditional(Alternatives.front(), Alternatives.drop_front());
      });
}

/// A short list is unrolled. Any other loop gets its first pass, and one that stands for the rest.
void Interpreter::repeat(Node Target, Node Source, Node Within, function_ref<void()> Pass) {
  Value Container = Target ? expression(Source) : Value();
  SaveAndRestore Nested(LoopDepth, LoopDepth + 1);
  if (std::optional<std::vector<Value>> Items = itemsOf(Container);
      Items && Items->size() <= MaxUnrolledItems && LoopDepth <= MaxPeeledDepth) {
    for (const Value &Each : *Items) {
      assign(Target, Each);
      Pass();
    }
    return;
  }
  auto Attempt = [&](function_ref<void()> Then) {
    auto Enter = [&] {
      if (Target)
        assign(Target, anyItemOf(Container));
      Pass();
      Then();
    };
    // Even a loop that never ends by its test must get past these two passes.
    either(unknown(Out.Bool), [&] { Target ? Enter() : branch(Source, Enter, [] {}); }, [] {});
  };
  State Before = Now;
  auto Rest = [&] {
    joinInto(Before);
    blurAssigned(Within, /*KeepsKinds=*/LoopDepth <= MaxPeeledDepth);
    Attempt([] {});
  };
  if (LoopDepth <= MaxPeeledDepth)
    Attempt(Rest);
  else
    Rest();
}

void Interpreter::loop(Node Written) {
  Exits Breaks;
  repeat(Written["left"], Written["left"] ? Written["right"] : Written["condition"], Written, [&] {
    Exits Continues;
    Frames.back()->Regions.push_back({&Breaks, &Continues});
    statement(Written["body"]);
    Frames.back()->Regions.pop_back();
    rejoin(std::move(Continues));
  });
  statement(Written["alternative"]["body"]);
  rejoin(std::move(Breaks));
}

/// The code after it is followed as if nothing was raised, unless something always is.
void Interpreter::tryStatement(Node Written) {
  std::vector<Node> Handlers = Written.children();
  llvm::erase_if(Handlers, [](Node Each) { return !Each.kind().starts_with("except"); });
  Node Final = Written.child("finally_clause").child("block");
  Exits Caught;
  for (size_t Count = Handlers.size(); Count > 0; --Count) {
    uint32_t Next = Body->newBlock();
    Body->branch(unknown(Out.Bool), Next, Caught.emplace_back(Now, Body->newBlock()).Block);
    Body->moveTo(Next);
  }
  Frames.back()->Regions.push_back({.Final = Final});
  size_t Returns = Frames.back()->Returns.size();
  {
    bool CatchesCuda = any_of(Handlers, [](Node Each) {
      Node Caught = Each.first().is("as_pattern") ? Each.first().first() : Each.first();
      return !is_contained({"ImportError", "ModuleNotFoundError"}, Caught.text());
    });
    SaveAndRestore Trying(IsTried, IsTried || (CatchesCuda && Written["body"].children().size() <=
                                                                  MaxProbeStatements));
    statement(Written["body"]);
  }
  statement(Written.child("else_clause")["body"]);
  bool AlwaysRaises = !IsAlive && Returns == Frames.back()->Returns.size();
  Exits Paths{leave()};
  for (auto [Handler, Entry] : zip(Handlers, Caught)) {
    resume(std::move(Entry));
    blurAssigned(Written["body"], /*KeepsKinds=*/false);
    // The block may have come any part of its way.
    Body->invoke(unknown(Out.VoidPointer), Out.Void, {});
    statement(Handler.child("block"));
    if (!AlwaysRaises)
      stop();
    Paths.push_back(leave());
  }
  Frames.back()->Regions.pop_back();
  rejoin(std::move(Paths));
  statement(Final);
}

void Interpreter::withStatement(Node Written) {
  bool MayUseCuda = false;
  for (Node Item : Written.child("with_clause").children()) {
    Node Pattern = Item["value"].is("as_pattern") ? Item["value"] : Node();
    Node Source = Pattern ? Pattern.first() : Item["value"];
    // A test expects the block to fail: pytest's `raises`, or unittest's `assertRaises`.
    if (Source["function"].text().contains_insensitive("raises")) {
      blurAssigned(Written, /*KeepsKinds=*/false);
      callUnknown({});
      return;
    }
    Value Manager = expression(Source);
    bool IsKnown = Manager.is(Value::File, Value::Pool);
    if (!IsKnown)
      callUnknown({.Positional = {Manager}});
    MayUseCuda |= !IsKnown;
    assign(Pattern["alias"].first(), IsKnown ? Manager : Value());
  }
  statement(Written["body"]);
  if (MayUseCuda)
    callUnknown({});
}

void Interpreter::jumpOut(Node Written) {
  Frame &In = *Frames.back();
  bool Returns = Written.is("return_statement");
  Value Result = Written.first() ? expression(Written.first()) : Value{Value::None};
  SaveAndRestore Entered(In.Regions);
  while (!In.Regions.empty() && (Returns || !In.Regions.back().Breaks)) {
    Node Final = In.Regions.back().Final;
    In.Regions.pop_back();
    statement(Final);
  }
  if (Returns && IsAlive) {
    In.Results.push_back(Result);
    In.Returns.push_back(leave());
  } else if (!In.Regions.empty()) {
    (Written.is("break_statement") ? In.Regions.back().Breaks : In.Regions.back().Continues)
        ->push_back(leave());
  }
}

void Interpreter::define(Node Written, ArrayRef<Node> Decorators) {
  Frame &In = *Frames.back();
  Value Made{
      .Kind = Value::Function, .Id = In.Class.hasScope() ? In.Around : In.Locals, .Code = Written};
  if (Written.is("class_definition")) {
    Scope Members;
    for (Node Each : Written["superclasses"].children())
      if (Value Base = expression(Each); Base.is(Value::Class))
        Members.Outer.push_back(Base.Id);
      else
        Members.Names["<base>"] = Base;
    // Its body sees the names around it, but its objects do not.
    Value Class{.Kind = Value::Class, .Id = newScope(Members), .Code = Written};
    Frame Inner{.Locals = newScope({.Outer = {Made.Id}}),
                .Code = Written,
                .Class = Class,
                .Around = Made.Id};
    Frames.push_back(&Inner);
    statement(Written["body"]);
    Frames.pop_back();
    std::map<StringRef, Value> Defined = Now[Inner.Locals].Names;
    Now.edit(Class.Id).Names.merge(Defined);
    if (any_of(Decorators, [](Node Each) { return Each.text().contains("dataclass"); }))
      Class.Name = "dataclass";
    return bind(Written["name"].text(), Class);
  }

  bool IsFollowed = !Written.child("async");
  for (Node Each : Decorators) {
    StringRef Name = Each.text().split('(').first.drop_front().trim();
    if (is_contained({"staticmethod", "classmethod", "property"}, Name))
      Made.Name = Name;
    else
      IsFollowed &= Name.ends_with("cache") || Name.contains("memoize");
  }
  Written["body"].walk([&](Node Each) {
    IsFollowed &= !Each.is("yield");
    return Each.text().contains("yield");
  });
  if (Written.location().File == Out.module().Main)
    Definitions.push_back({Made, In.Class});
  if (!IsFollowed)
    escape(Made);
  bind(Written["name"].text(), IsFollowed ? Made : Value());
}

void Interpreter::bind(StringRef Name, const Value &Given) {
  Frame &In = *Frames.back();
  auto Found = In.Elsewhere.find(Name);
  Now.edit(Found == In.Elsewhere.end() ? In.Locals : Found->second).Names[Name] = Given;
}

void Interpreter::assign(Node Target, const Value &Given) {
  if (Target.is("identifier"))
    return bind(Target.text(), Given);
  if (!Target.is("attribute", "subscript")) {
    std::vector<Node> Parts = Target.children();
    std::optional<std::vector<Value>> Items = itemsOf(Given);
    bool IsSpread = Target.is("list_splat_pattern") || Target.child("list_splat_pattern");
    for (auto [Index, Each] : enumerate(Parts))
      assign(Each, IsSpread                                 ? Value()
                   : Items && Items->size() == Parts.size() ? (*Items)[Index]
                                                            : anyItemOf(Given));
    return;
  }
  Node Owner = Target.is("attribute") ? Target["object"] : Target["value"];
  Value Object = expression(Owner);
  std::optional<StringRef> Key = Target.is("attribute")   ? Target["attribute"].text()
                                 : Object.is(Value::Dict) ? keyOf(expression(Target["subscript"]))
                                                          : std::nullopt;
  if (Key && Object.is(Target.is("attribute") ? Value::Object : Value::Dict, Value::Class,
                       Value::Module)) {
    Now.edit(Object.Id).Names[*Key] = Given;
    return;
  }
  if (Target.is("attribute") && Target["attribute"].text().contains("shared"))
    allowLargeShared();
  if (Target.is("attribute") && Object.is(Value::NdArray) && Owner.is("identifier", "attribute"))
    assign(Owner, {});
  escape(Object);
  escape(Given);
}

} // namespace cudalint::frontend::python
