// What a name means in a method: a variable, a field, a constant or a class.
#include "frontend/java/Lowering.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace cudalint::frontend::java {

using ir::Operand;

/// Also stops the recursion on cyclic constants, which Java rejects.
constexpr unsigned MaxConstantDepth = 8;

MethodLowering::Variable *MethodLowering::variable(StringRef Name) {
  for (Variable &Var : reverse(Variables))
    if (Var.Name == Name)
      return &Var;
  return nullptr;
}

SmallVector<const Type *> MethodLowering::staticImports(StringRef Member) {
  SmallVector<const Type *> Result;
  // An import that names the member takes precedence over wildcard imports.
  for (bool IsWildcard : {false, true})
    for (const Import &Imp : CurrentClass->DeclaringFile->Imports) {
      auto [Scope, Last] = Imp.Path.rsplit('.');
      if (!Imp.IsStatic || Imp.IsWildcard != IsWildcard || (!IsWildcard && Last != Member))
        continue;
      if (const Type *From =
              Types.imported(IsWildcard ? Imp.Path : Scope, *CurrentClass->DeclaringFile))
        Result.push_back(From);
    }
  return Result;
}

Field *MethodLowering::visibleField(StringRef Name) {
  for (Class *Enclosing = CurrentClass; Enclosing; Enclosing = Enclosing->Outer)
    if (Field *Member = Types.field(*Enclosing, Name))
      return Member;
  for (const Type *Imported : staticImports(Name))
    if (Field *Member = Imported->Decl ? Types.field(*Imported->Decl, Name) : nullptr)
      return Member;
  return nullptr;
}

const Type *MethodLowering::asClass(Node Expr) {
  Node First = Expr;
  while (First.is("field_access"))
    First = First["object"];
  if (!First.is("identifier", "type_identifier") || variable(First.text()) ||
      visibleField(First.text()))
    return nullptr;
  // `System.out` is a field of a class, whatever the class is.
  if (Expr.is("field_access"))
    if (const Type *Scope = asClass(Expr["object"]); Scope && !Scope->Decl)
      return nullptr;
  return Types.named(Expr.text(), *CurrentClass);
}

/// `this`, or the enclosing instance that belongs to the class `Target`.
Operand MethodLowering::thisFor(Class &Target) {
  Operand Object = This ? Body.load(Out.VoidPointer, *This) : frontend::unknown(Out.VoidPointer);
  for (Class *Enclosing = CurrentClass;
       Enclosing && !is_contained(Types.lineage(*Enclosing), &Target); Enclosing = Enclosing->Outer)
    Object = loadSlot(Object, OuterSlot);
  return Object;
}

bool MethodLowering::isConstant(Field &Member, unsigned Depth) {
  Type::Kinds Kind = Types.typeOf(Member)->Kind;
  bool IsConstant = Member.IsFixed && Member.Initializer && Depth < MaxConstantDepth &&
                    (Kind == Type::Primitive || Kind == Type::String);
  SaveAndRestore SavedClass(CurrentClass, Member.Owner);
  Member.Initializer.walk([&](Node N) {
    const Type *Qualifier =
        N.is("field_access") ? Types.named(N["object"].text(), *CurrentClass) : nullptr;
    Field *Referenced = N.is("identifier") ? visibleField(N.text())
                        : Qualifier && Qualifier->Decl
                            ? Types.field(*Qualifier->Decl, N["field"].text())
                            : nullptr;
    if (N.is("identifier", "field_access"))
      IsConstant = IsConstant && (Referenced ? isConstant(*Referenced, Depth + 1)
                                             : Qualifier && !Qualifier->Decl);
    IsConstant &= !N.is("method_invocation", "object_creation_expression", "array_access",
                        "assignment_expression", "update_expression", "switch_expression", "ERROR");
    return IsConstant && !N.is("field_access", "string_literal");
  });
  return IsConstant;
}

/// A constant is evaluated at each use, so that its value is known whatever code has run before.
std::optional<Value> MethodLowering::constant(Field &Member) {
  const Type *Ty = Types.typeOf(Member);
  if (Member.Owner->Syntax.is("enum_declaration") &&
      Member.TypeName == Member.Owner->Syntax["name"])
    return reference(Ty, integer(Member.Index + 1, Out.VoidPointer));
  if (!isConstant(Member))
    return std::nullopt;
  SaveAndRestore SavedClass(CurrentClass, Member.Owner);
  SaveAndRestore SavedVariables(Variables, std::deque<Variable>());
  SaveAndRestore SavedLocation(Body.Where);
  Value Initial = expression(Member.Initializer);
  return Value{Ty, convert(Initial, Ty), {}, Initial.Image};
}

std::optional<Value> MethodLowering::libraryConstant(const Type &Owner, StringRef Name) {
  const Type *Primitives[] = {Types.Byte, Types.Char,  Types.Short, Types.Int,
                              Types.Long, Types.Float, Types.Double};
  if (Owner.isJCuda()) {
    if (Owner.Name == "Sizeof" && Name == "POINTER")
      return Value{Types.Int, Out.sizeOf(Out.VoidPointer, Out.Int)};
    for (const Type *Ty : Primitives)
      if (Owner.Name == "Sizeof" && Name == Ty->Name.upper())
        return Value{Types.Int, Out.sizeOf(Ty->IRType, Out.Int)};
    if (Name.ends_with("_SUCCESS") || Name == "cudaSuccess")
      return number(0);
    if (auto It = Prog.Constants.find(Name); It != Prog.Constants.end())
      return number(It->second);
    return Name.starts_with_insensitive("cu") ? std::optional(unknown(Types.Int)) : std::nullopt;
  }
  if (Owner.Name == "ByteOrder")
    return reference(&Owner, Out.null());
  for (const Type *Ty : Primitives) {
    if (!Owner.Name.starts_with_insensitive(Ty->Name))
      continue;
    if (Name == "BYTES")
      return Value{Types.Int, Out.sizeOf(Ty->IRType, Out.Int)};
    if (Name == "SIZE")
      return number(static_cast<int64_t>(Ty->IRType->Size) * 8);
    if (Name.ends_with("_VALUE"))
      return unknown(Ty);
  }
  return std::nullopt;
}

MethodLowering::Place MethodLowering::placeOf(Field &Member, Operand Object, Node Expr) {
  const Type *Ty = Types.typeOf(Member);
  if (!Member.IsStatic)
    return {Ty, slot(Object, slotOf(Member)), Expr};
  if (Member.Owner != CurrentClass)
    initialize(*Member.Owner);
  if (!Member.Address)
    Member.Address = Out.global(Ty->IRType, Member.Name.text(), /*IsZeroed=*/true);
  return {Ty, *Member.Address, Expr};
}

std::optional<MethodLowering::Place> MethodLowering::place(Node Expr) {
  if (Expr.is("array_access")) {
    Value Array = expression(Expr["array"]);
    Operand Index = convert(expression(Expr["index"]), Types.Int);
    if (Array.Ty->Kind == Type::Array)
      return Place{Array.Ty->Element, elementAt(Array, Index), Expr};
    callPlatform(Types.Void, {Array}, {});
    return std::nullopt;
  }
  if (!Expr.is("field_access")) {
    if (const Variable *Local = variable(Expr.text()))
      return Place{Local->Ty, Local->Address, Expr};
    Field *Member = visibleField(Expr.text());
    return Member ? std::optional(placeOf(*Member, thisFor(*Member->Owner), Expr)) : std::nullopt;
  }
  const Type *Scope = asClass(Expr["object"]);
  Value Object = Scope ? unknown(Scope) : expression(Expr["object"]);
  StringRef Name = Expr["field"].text();
  if (Field *Member = Object.Ty->Decl ? Types.field(*Object.Ty->Decl, Name) : nullptr) {
    std::optional<Value> Fixed = Member->IsStatic ? constant(*Member) : std::nullopt;
    if (!Fixed)
      return placeOf(*Member, Object.IRValue, Expr);
    Place Copy{Fixed->Ty, Body.local(Fixed->Ty->IRType), Expr};
    Body.store(Copy.Address, Fixed->IRValue);
    return Copy;
  }
  if (Object.Ty->Kind == Type::Array && Name == "length")
    return Place{Types.Int, slot(Object.IRValue, LengthSlot), Expr};
  if (!Scope && !Object.Ty->isJCuda())
    callPlatform(Types.Void, {Object}, {});
  return std::nullopt;
}

Value MethodLowering::load(const Place &From) {
  return {From.Ty, Body.load(From.Ty->IRType, From.Address, Out.module().save(From.Syntax.text()))};
}

Value MethodLowering::read(Node Expr) {
  StringRef Name = (Expr.is("field_access") ? Expr["field"] : Expr).text();
  const Type *Scope = asClass(Expr["object"]);
  const Variable *Local = Expr.is("identifier") ? variable(Name) : nullptr;
  if (Scope && Scope->Decl && Name == "this")
    return reference(Scope, thisFor(*Scope->Decl));
  if (Scope && !Scope->Decl)
    return libraryConstant(*Scope, Name).value_or(unknown(Types.platform("")));
  if (Local && Local->Fixed.Ty) {
    Value Result = Local->Fixed;
    if (!Out.textOf(Result.IRValue))
      Result.IRValue = load({Local->Ty, Local->Address, Expr}).IRValue;
    return Result;
  }

  bool IsNonLocalName = Expr.is("identifier") && !Local;
  Field *Member = IsNonLocalName ? visibleField(Name)
                  : Scope        ? Types.field(*Scope->Decl, Name)
                                 : nullptr;
  if (std::optional<Value> Result = Member ? constant(*Member) : std::nullopt)
    return *Result;
  if (IsNonLocalName && !Member)
    for (const Type *Imported : staticImports(Name))
      if (std::optional<Value> Result =
              Imported->Decl ? std::nullopt : libraryConstant(*Imported, Name))
        return *Result;
  std::optional<Place> From = place(Expr);
  return From ? load(*From) : unknown(Types.Unknown);
}

} // namespace cudalint::frontend::java
