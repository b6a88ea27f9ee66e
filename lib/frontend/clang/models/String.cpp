// `std::string`, as three words: the text, its length, and whether the text may be written to.
//
// Text is a constant or unknown, and copies share it. A string gets storage of its own when the
// program asks for an address that it could write through.
#include "frontend/clang/models/Model.h"

using namespace clang;

namespace cudalint::frontend::models {
namespace {

struct Text {
  Operand Characters;
  Operand Length;
};

class String : public Model {
public:
  using Model::Model;

  Text contents() { return {Build.load(Types.CString, Self), loadNumber(Self, 1)}; }
  Text empty() { return {Lowering.Unit.string(""), number(0)}; }
  Text unknownText(Operand Length) { return {unknown(Types.CString), Length}; }

  /// Any parameter that is not text is one character.
  Text text(unsigned Number) {
    QualType Type = type(Number);
    if (!isText(Type))
      return unknownText(number(1));
    Operand Address = object(Number).Address;
    if (familyOf(Type) == Family::String)
      return {Build.load(Types.CString, Address), loadNumber(Address, 1)};
    if (Type->isRecordType())
      return prefix(viewField(Address, Type, Types.CString), viewField(Address, Type, Types.Size));
    Operand Characters = Type->isArrayType() ? Address : value(Number);
    return {snapshot(Characters), Lowering.call(Helper::Length, {Characters})};
  }

  /// The first `Length` characters, which are known only if they are all there is.
  Text prefix(Operand Characters, Operand Length) {
    Operand Slot = Build.local(Types.CString);
    Build.ifThen(
        surely(equal(Length, Lowering.call(Helper::Length, {Characters}))),
        [&] { Build.store(Slot, snapshot(Characters)); },
        [&] { Build.store(Slot, unknown(Types.CString)); });
    return {Build.load(Types.CString, Slot), Length};
  }

  Text concatenate(const Text &Left, const Text &Right) {
    return {Lowering.call(Helper::Concat, {Left.Characters, Right.Characters}),
            add(Left.Length, Right.Length)};
  }

  void set(Operand Address, const Text &Value) {
    storeWords(Address, {Value.Characters, Value.Length, number(0)});
  }

  void assign(const Text &Value) {
    set(Self, Value);
    returnValue(Self);
  }

  void moveFromParameter() {
    Operand Other = object(0).Address;
    Build.copy(Types.get(Class), Self, Other);
    set(Other, empty());
    returnValue(Self);
  }

  /// Storage for `Length` unknown characters.
  void allocate(Operand Length) {
    Span Storage = {{}, add(Length, number(1)), Lowering.Unit.Context.CharTy};
    Storage.First = Lowering.call(Helper::HostBuffer, {bytes(Storage.Count, Storage.Element)},
                                  pointerTo(Storage.Element));
    write(Storage);
    storeWords(Self, {Storage.First, Length, number(1)});
  }

  Operand at(Operand Index) {
    if (!cast<CXXMethodDecl>(Lowering.Declaration)->isConst())
      Build.ifThen(surely(equal(loadNumber(Self, 2), number(1))), [] {}, [&] { unshare(); });
    return advance(contents().Characters, Index, Lowering.Unit.Context.CharTy);
  }

  /// Equal constants have one address. Any other comparison is unknown.
  void compare() {
    Operand Left = snapshot(text(0).Characters);
    Operand Right = snapshot(text(1).Characters);
    bool IsEquality = Lowering.Declaration->getOverloadedOperator() == OO_EqualEqual;
    for (Operator Test : {Operator::Equal, Operator::NotEqual})
      Build.ifThen(surely(Build.binary(Test, Left, Right)), [&] {
        returnValue(integer((Test == Operator::Equal) == IsEquality, Types.Bool));
      });
  }

  void returnView() {
    QualType View = Lowering.Declaration->getReturnType();
    Text Value = contents();
    Build.store(viewAddress(Lowering.resultAddress(), View, Types.CString), Value.Characters);
    Build.store(viewAddress(Lowering.resultAddress(), View, Types.Size), Value.Length);
  }

private:
  /// What the characters are now, whatever becomes of their memory.
  Operand snapshot(Operand Characters) {
    return Lowering.call(Helper::Concat, {Characters, empty().Characters});
  }

  void unshare() {
    Text Shared = contents();
    allocate(Shared.Length);
    Lowering.call(Helper::MoveBytes,
                  {contents().Characters, Shared.Characters, add(Shared.Length, number(1))});
  }

  /// A `std::string_view` keeps its own layout: a pointer and a length, in either order.
  Operand viewAddress(Operand Address, QualType View, const ir::Type *FieldType) {
    for (const ir::Field &Field : Types.get(View)->Fields)
      if (Field.Ty->Kind == FieldType->Kind)
        return Build.offset(Address, static_cast<int64_t>(Field.Offset), FieldType);
    return unknown(Types.VoidPointer);
  }

  Operand viewField(Operand Address, QualType View, const ir::Type *FieldType) {
    return Build.load(FieldType, viewAddress(Address, View, FieldType));
  }
};

constexpr Rule<String> StringRules[] = {
    {"(constructor)", "|a", [](String &S) { S.assign(S.empty()); }},
    {"(constructor)|operator=|assign", "m", [](String &S) { S.moveFromParameter(); }},
    {"(constructor)|operator=|assign", "t|ta", [](String &S) { S.assign(S.text(0)); }},
    {"(constructor)|assign", "pn|pna",
     [](String &S) { S.assign(S.prefix(S.position(0), S.value(1))); }},
    {"(constructor)|assign|resize", "n|n_|n_a",
     [](String &S) {
       S.allocate(S.value(0));
       S.returnValue(S.Self);
     }},
    {"(destructor)", "", [](String &) {}},
    {"clear", "", [](String &S) { S.assign(S.empty()); }},
    {"swap", "c", [](String &S) { S.swapObjects(S.Self, S.object(0).Address); }},
    {"operator+=|append", "t", [](String &S) { S.assign(S.concatenate(S.contents(), S.text(0))); }},

    {"c_str", "", [](String &S) { S.returnValue(S.contents().Characters); }},
    {"data|begin|cbegin|front", "", [](String &S) { S.returnValue(S.at(S.number(0))); }},
    {"end|cend", "", [](String &S) { S.returnValue(S.at(S.contents().Length)); }},
    {"operator[]|at", "n", [](String &S) { S.returnValue(S.at(S.value(0))); }},
    {"size|length", "", [](String &S) { S.returnValue(S.contents().Length); }},
    {"empty", "", [](String &S) { S.returnValue(S.equal(S.contents().Length, S.number(0))); }},
    {"(conversion)", "", [](String &S) { S.returnView(); }},

    {"std::operator+", "t_|_t",
     [](String &S) { S.set(S.Lowering.resultAddress(), S.concatenate(S.text(0), S.text(1))); }},
    {"std::operator\"\"s", "tn",
     [](String &S) { S.set(S.Lowering.resultAddress(), S.prefix(S.value(0), S.value(1))); }},
    {"std::operator==|std::operator!=", "tt", [](String &S) { S.compare(); }},
    {"std::char_traits::length", "t",
     [](String &S) { S.returnValue(S.Lowering.call(Helper::Length, {S.value(0)})); }},
};

} // namespace

BodyEmitter modelString(const Signature &Function) {
  // The operators also serve strings of other characters, and other classes.
  QualType ReturnType = Function.Function.getReturnType();
  if (Function.Class.isNull() && ReturnType->isRecordType() &&
      familyOf(ReturnType) != Family::String)
    return nullptr;
  return matchRule(StringRules, Function);
}

} // namespace cudalint::frontend::models
