// The bodies of methods, constructors, initialisers and lambdas.
#include "frontend/java/Lowering.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::frontend::java {

using ir::Operand;

MethodLowering::MethodLowering(Program &Prog, Class &Owner, const Operand &Function, Node Syntax)
    : Prog(Prog), CurrentClass(&Owner), Function(Out.function(Function)), Body(Out, Function),
      EnclosingSyntax(Syntax) {
  this->Function.HasErrors = Syntax.hasError();
}

void MethodLowering::lowerMethod(Method &M) {
  Returns = Types.resultOf(M);
  if (M.IsStatic || M.IsConstructor)
    initialize(*CurrentClass);
  if (&M == Prog.Entry) {
    Operand Length = withType(Body.load(Function.Params[1].Ty, Body.parameter(1)), Out.Int);
    declare(M.Params[0].Name, Types.arrayOf(Types.String),
            reference(Types.arrayOf(Types.String),
                      newSlots({frontend::unknown(Out.VoidPointer), Length})));
  } else {
    if (!M.IsStatic)
      This = Body.parameter(0);
    for (auto [Index, Param] : enumerate(M.Params))
      Variables.push_back({Param.Name.text(), Types.typeOf(Param, *CurrentClass),
                           Body.parameter(Index + !M.IsStatic)});
  }
  if (M.IsConstructor)
    construct(M);
  else
    statement(EnclosingSyntax["body"]);
  finish();
}

void MethodLowering::construct(Method &M) {
  Node Chained = EnclosingSyntax["body"].child("explicit_constructor_invocation");
  SmallVector<Value> Args = arguments(Chained["arguments"]);
  CallSyntax Call{Chained, Chained["constructor"]};
  const Type *Target = Call.Callee.is("this") ? CurrentClass->SelfType : Types.base(*CurrentClass);
  Value Object = reference(CurrentClass->SelfType, thisFor(*CurrentClass));
  if (Method *Callee =
          Target && Target->Decl ? resolveOverload(*Target->Decl, Target->Name, Args) : nullptr)
    invoke(*Callee, Object.IRValue, Args, Call);
  else if (Target && Target->Kind == Type::Platform)
    callPlatform(Types.Void, Args, Call);
  else if (Target)
    callUnknown(Types.Void, Args, Call, &Object);

  if (!Call.Callee.is("this"))
    runInitializers(CurrentClass->ObjectSetup);
  // A record's implicit constructor sets the fields.
  for (auto [Member, Param] : zip(CurrentClass->Fields, M.Params))
    if (!EnclosingSyntax)
      Body.store(slot(Object.IRValue, slotOf(Member)), read(Param.Name).IRValue);
  statement(EnclosingSyntax["body"]);
}

void MethodLowering::lowerSetup() {
  // The flag is set here and not by callers, so that the initialiser does not seem to run a second
  // time when it is analysed on its own.
  Body.store(Prog.setupOf(*CurrentClass).second, integer(1, Out.Bool));
  runInitializers(CurrentClass->StaticSetup);
  finish();
}

void MethodLowering::runInitializers(ArrayRef<Node> Steps) {
  // The initialisers do not see a constructor's parameters.
  std::deque<Variable> SavedVariables = std::exchange(Variables, {});
  for (Node Step : Steps) {
    Field *Member = Step.is("identifier") ? Types.field(*CurrentClass, Step.text()) : nullptr;
    if (!Member) {
      statement(Step);
    } else if (!Member->IsStatic || !isConstant(*Member)) {
      Body.Where = Step.location();
      Destination = Step.text();
      const Type *Ty = Types.typeOf(*Member);
      Operand Initial = convert(expression(Member->Initializer, Ty), Ty);
      Body.store(placeOf(*Member, thisFor(*CurrentClass), Step).Address, Initial,
                 Out.module().save(Step.text()));
    }
  }
  Variables = std::move(SavedVariables);
}

/// Java initialises a class at its first use. Where we cannot tell that this is the first, the
/// class's fields are unknown anyway.
void MethodLowering::initialize(Class &Used) {
  SmallVector<Class *> Lineage = Types.lineage(Used);
  for (Class *Cls : reverse(Lineage)) {
    if (Cls->StaticSetup.empty())
      continue;
    std::pair<Operand, Operand> Setup = Prog.setupOf(*Cls);
    Operand IsFirst =
        Body.binary(ir::Operator::Equal, Body.load(Out.Bool, Setup.second), integer(0, Out.Bool));
    Body.ifThen(Body.call("builtin::surely", Out.Bool, {IsFirst}),
                [&] { Body.invoke(Setup.first, Out.Void, {}); });
  }
}

void MethodLowering::finish() {
  if (ir::Range Range = EnclosingSyntax.range())
    Body.Where = {Range.Begin.File, Range.EndLine, std::max(Range.EndColumn - 1, 1U)};
  if (Returns == Types.Void)
    Body.ret();
  else
    Body.ret(unknown(Returns).IRValue);
  Body.finish();
}

MethodLowering::Variable &MethodLowering::declare(Node Name, const Type *Ty, const Value &Initial) {
  StringRef Saved = Out.module().save(Name.text());
  Operand Address = Body.local(Ty->IRType, Saved, Name.location());
  Body.store(Address, convert(Initial, Ty), Saved);
  return Variables.emplace_back(Saved, Ty, Address);
}

/// A closure is an object whose slots hold its code, `this`, and then the captured variables.
Value MethodLowering::makeClosure(Node Syntax, function_ref<void(MethodLowering &)> LowerBody,
                                  ArrayRef<Parameter> Params) {
  Operand Code = Out.define("lambda", Syntax.location(), Out.VoidPointer);
  Out.function(Code).Params.push_back({"", Out.VoidPointer});
  MethodLowering Inner(Prog, *CurrentClass, Code, Syntax);
  Inner.Returns = Types.Unknown;
  Operand Closure = Inner.Body.load(Out.VoidPointer, Inner.Body.parameter(0));
  SmallVector<Operand> Slots{Code, thisFor(*CurrentClass)};
  if (This) {
    Inner.This = Inner.Body.local(Out.VoidPointer);
    Inner.Body.store(*Inner.This, Inner.loadSlot(Closure, OuterSlot));
  }
  // Captured variables are effectively final, so the closure holds copies of them.
  StringSet<> CapturedNames;
  Syntax.walk([&](Node N) {
    const Variable *Outer = N.is("identifier") ? variable(N.text()) : nullptr;
    if (Outer && CapturedNames.insert(Outer->Name).second) {
      Value Copy{Outer->Ty,
                 Inner.loadSlot(Closure, static_cast<int64_t>(Slots.size()), Outer->Ty->IRType)};
      Inner.declare(N, Outer->Ty, Copy).Fixed = Outer->Fixed;
      Slots.push_back(Body.load(Outer->Ty->IRType, Outer->Address));
    }
    return true;
  });
  for (const Parameter &Param : Params)
    Inner.declare(Param.Name, Types.typeOf(Param, *CurrentClass), unknown(Types.Unknown));
  LowerBody(Inner);
  Inner.finish();
  return reference(Types.platform("Runnable"), newSlots(Slots));
}

Value MethodLowering::closure(Node Syntax, Node Params, Node Code) {
  return makeClosure(
      Syntax,
      [&](MethodLowering &Inner) {
        if (Code.is("block"))
          return Inner.statement(Code);
        Value Result = Inner.expression(Code);
        Inner.Body.perform("builtin::use", {Result.Ty == Types.Void ? Out.null() : Result.IRValue});
        Inner.Body.ret(Inner.convert(Result, Types.Unknown));
      },
      parametersOf(Params));
}

Value MethodLowering::methodReference(Node Syntax) {
  return makeClosure(Syntax,
                     [&](MethodLowering &Inner) {
                       std::vector<Node> Parts = Syntax.children();
                       CallSyntax Call{Syntax, Parts.back()};
                       const Type *Scope = Inner.asClass(Parts.front());
                       Value Object = Scope ? unknown(Scope) : Inner.expression(Parts.front());
                       Method *Callee = Object.Ty->Decl ? resolveOverload(*Object.Ty->Decl,
                                                                          Call.Callee.text(), {})
                                                        : nullptr;
                       if (Callee && Parts.size() > 1)
                         Inner.callOn(Object, Call.Callee.text(), {}, Call);
                       else
                         Inner.callUnknown(Types.Void, {}, Call, &Object);
                     },
                     {});
}

} // namespace cudalint::frontend::java
