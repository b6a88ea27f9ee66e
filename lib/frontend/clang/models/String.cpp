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

  Text own() { return {Build.load(Types.CString, Self), loadNumber(Self, 1)}; }
  Text empty() { return {Code.Unit.string(""), number(0)}; }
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
    return {snapshot(Characters), Code.call(Helper::Length, {Characters})};
  }

  /// The first `Length` characters, which are known only if they are all there is.
  Text prefix(Operand Characters, Operand Length) {
    Operand Kept = Build.local(Types.CString);
    Build.ifThen(
        surely(equal(Length, Code.call(Helper::Length, {Characters}))),
        [&] { Build.store(Kept, snapshot(Characters)); },
        [&] { Build.store(Kept, unknown(Types.CString)); });
    return {Build.load(Types.CString, Kept), Length};
  }

  Text join(const Text &Left, const Text &Right) {
    return {Code.call(Helper::Concat, {Left.Characters, Right.Characters}),
            add(Left.Length, Right.Length)};
  }

  void set(Operand Address, const Text &Value) {
    storeWords(Address, {Value.Characters, Value.Length, number(0)});
  }

  void become(const Text &Value) {
    set(Self, Value);
    give(Self);
  }

  void take() {
    Operand Other = object(0).Address;
    Build.copy(Types.get(Class), Self, Other);
    set(Other, empty());
    give(Self);
  }

  /// Storage for `Length` unknown characters.
  void allocate(Operand Length) {
    Span Storage = {{}, add(Length, number(1)), Code.Unit.Context.CharTy};
    Storage.First = Code.call(Helper::HostBuffer, {bytes(Storage.Count, Storage.Element)},
                              pointerTo(Storage.Element));
    write(Storage);
    storeWords(Self, {Storage.First, Length, number(1)});
  }

  Operand at(Operand Index) {
    if (!cast<CXXMethodDecl>(Code.Declared)->isConst())
      Build.ifThen(surely(equal(loadNumber(Self, 2), number(1))), [] {}, [&] { unshare(); });
    return advance(own().Characters, Index, Code.Unit.Context.CharTy);
  }

  /// Equal constants have one address. Any other comparison is unknown.
  void compare() {
    Operand Left = snapshot(text(0).Characters);
    Operand Right = snapshot(text(1).Characters);
    bool AsksIfEqual = Code.Declared->getOverloadedOperator() == OO_EqualEqual;
    for (Operator Test : {Operator::Equal, Operator::NotEqual})
      Build.ifThen(surely(Build.binary(Test, Left, Right)),
                   [&] { give(integer((Test == Operator::Equal) == AsksIfEqual, Types.Bool)); });
  }

  void giveView() {
    QualType View = Code.Declared->getReturnType();
    Text Value = own();
    Build.store(viewAddress(Code.resultAddress(), View, Types.CString), Value.Characters);
    Build.store(viewAddress(Code.resultAddress(), View, Types.Size), Value.Length);
  }

private:
  /// What the characters are now, whatever becomes of their memory.
  Operand snapshot(Operand Characters) {
    return Code.call(Helper::Concat, {Characters, empty().Characters});
  }

  void unshare() {
    Text Shared = own();
    allocate(Shared.Length);
    Code.call(Helper::MoveBytes,
              {own().Characters, Shared.Characters, add(Shared.Length, number(1))});
  }

  /// A `std::string_view` keeps its own layout: a pointer and a length, in either order.
  Operand viewAddress(Operand Address, QualType View, const ir::Type *Wanted) {
    for (const ir::Field &Each : Types.get(View)->Fields)
      if (Each.Ty->Kind == Wanted->Kind)
        return Build.offset(Address, static_cast<int64_t>(Each.Offset), Wanted);
    return unknown(Types.VoidPointer);
  }

  Operand viewField(Operand Address, QualType View, const ir::Type *Wanted) {
    return Build.load(Wanted, viewAddress(Address, View, Wanted));
  }
};

constexpr Rule<String> StringRules[] = {
    {"(constructor)", "|a", [](String &S) { S.become(S.empty()); }},
    {"(constructor)|operator=|assign", "m", [](String &S) { S.take(); }},
    {"(constructor)|operator=|assign", "t|ta", [](String &S) { S.become(S.text(0)); }},
    {"(constructor)|assign", "pn|pna",
     [](String &S) { S.become(S.prefix(S.position(0), S.value(1))); }},
    {"(constructor)|assign|resize", "n|n_|n_a",
     [](String &S) {
       S.allocate(S.value(0));
       S.give(S.Self);
     }},
    {"(destructor)", "", [](String &) {}},
    {"clear", "", [](String &S) { S.become(S.empty()); }},
    {"swap", "c", [](String &S) { S.swapObjects(S.Self, S.object(0).Address); }},
    {"operator+=|append", "t", [](String &S) { S.become(S.join(S.own(), S.text(0))); }},

    {"c_str", "", [](String &S) { S.give(S.own().Characters); }},
    {"data|begin|cbegin|front", "", [](String &S) { S.give(S.at(S.number(0))); }},
    {"end|cend", "", [](String &S) { S.give(S.at(S.own().Length)); }},
    {"operator[]|at", "n", [](String &S) { S.give(S.at(S.value(0))); }},
    {"size|length", "", [](String &S) { S.give(S.own().Length); }},
    {"empty", "", [](String &S) { S.give(S.equal(S.own().Length, S.number(0))); }},
    {"(conversion)", "", [](String &S) { S.giveView(); }},

    {"std::operator+", "t_|_t",
     [](String &S) { S.set(S.Code.resultAddress(), S.join(S.text(0), S.text(1))); }},
    {"std::operator\"\"s", "tn",
     [](String &S) { S.set(S.Code.resultAddress(), S.prefix(S.value(0), S.value(1))); }},
    {"std::operator==|std::operator!=", "tt", [](String &S) { S.compare(); }},
    {"std::char_traits::length", "t",
     [](String &S) { S.give(S.Code.call(Helper::Length, {S.value(0)})); }},
};

} // namespace

BodyEmitter modelString(const Signature &Function) {
  // The operators also serve strings of other characters, and other classes.
  QualType Returned = Function.Function.getReturnType();
  if (Function.Class.isNull() && Returned->isRecordType() && familyOf(Returned) != Family::String)
    return nullptr;
  return choose(StringRules, Function);
}

} // namespace cudalint::frontend::models
