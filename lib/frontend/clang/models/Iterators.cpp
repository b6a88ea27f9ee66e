// Classes that hold one address: contiguous iterators, and Thrust's pointers and references.
#include "frontend/clang/models/Model.h"

using namespace clang;

namespace cudalint::frontend::models {
namespace {

class Iterator : public Model {
public:
  using Model::Model;

  Cursor cursor() { return *cursorOf(Class); }
  Operand address() { return Build.load(pointerTo(cursor().Element), Self); }

  void assign(Operand Address) {
    Build.store(Self, Address);
    returnValue(Self);
  }

  /// Add or Sub, as the operator's name says.
  Operator direction() {
    OverloadedOperatorKind Kind = Lowering.Declaration->getOverloadedOperator();
    return Kind == OO_Minus || Kind == OO_MinusEqual || Kind == OO_MinusMinus ? Operator::Sub
                                                                              : Operator::Add;
  }
  Operand advancedBy(Operand Steps) {
    return advance(address(), Steps, cursor().Element, direction());
  }

  void returnSum(unsigned Start, unsigned Steps) {
    returnValue(advance(position(Start), value(Steps), cursorOf(type(Start))->Element));
  }

  void compare() {
    Operand Left = position(0);
    Operand Right = position(1);
    OverloadedOperatorKind Kind = Lowering.Declaration->getOverloadedOperator();
    if (Kind == OO_Greater || Kind == OO_GreaterEqual)
      std::swap(Left, Right);
    returnValue(Build.binary(Kind == OO_EqualEqual                   ? Operator::Equal
                             : Kind == OO_ExclaimEqual               ? Operator::NotEqual
                             : Kind == OO_Less || Kind == OO_Greater ? Operator::Less
                                                                     : Operator::LessEqual,
                             Left, Right));
  }

  /// `thrust::device_malloc`, whose memory is the runtime's own: `cudaFree` may release it.
  void allocate() {
    QualType Element = cursorOf(Lowering.Declaration->getReturnType())->Element;
    Operand Slot = Build.local(pointerTo(Element));
    callRuntime("cudaMalloc", {Slot, Element->isVoidType() ? value(0) : bytes(value(0), Element)});
    returnValue(Build.load(pointerTo(Element), Slot));
  }

  /// Calls a function of the CUDA runtime. Thrust checks the status, so a failure ends the path.
  void callRuntime(StringRef Name, ArrayRef<Operand> Arguments) {
    ASTContext &Context = Lowering.Unit.Context;
    for (const NamedDecl *Candidate :
         Context.getTranslationUnitDecl()->lookup(&Context.Idents.get(Name)))
      if (const auto *Callee = dyn_cast<FunctionDecl>(Candidate);
          Callee && Callee->getNumParams() == Arguments.size()) {
        Operand Status = Lowering.call(*Callee, {.Arguments = SmallVector<Operand, 4>(Arguments)});
        return Build.ifThen(Status, [&] { Build.stop(); });
      }
    escape(Arguments.front());
  }

  /// The element that a reference stands for. Each use of it is a copy that waits.
  Span referent() {
    Lowering.call(Helper::MayWait, {});
    return {address(), number(1), cursor().Element, cursor().UsedFrom};
  }
};

constexpr Rule<Iterator> IteratorRules[] = {
    {"(constructor)|operator=", "|0", [](Iterator &I) { I.assign(I.null()); }},
    {"(constructor)|operator=", "p*", [](Iterator &I) { I.assign(I.position(0)); }},
    {"get|operator*|operator->|(conversion)", "", [](Iterator &I) { I.returnValue(I.address()); }},
    {"base", "", [](Iterator &I) { I.returnValue(I.Self); }},
    {"operator[]|operator+|operator-", "n",
     [](Iterator &I) { I.returnValue(I.advancedBy(I.value(0))); }},
    {"operator+=|operator-=", "n", [](Iterator &I) { I.assign(I.advancedBy(I.value(0))); }},
    {"operator++|operator--", "", [](Iterator &I) { I.assign(I.advancedBy(I.number(1))); }},
    {"operator++|operator--", "n",
     [](Iterator &I) {
       Operand OldAddress = I.address();
       I.Build.store(I.Self, I.advancedBy(I.number(1)));
       I.returnValue(OldAddress);
     }},

    {"thrust::operator==|thrust::operator!=|thrust::operator<|thrust::operator<=|thrust::operator>|"
     "thrust::operator>=|__gnu_cxx::operator==|__gnu_cxx::operator!=|__gnu_cxx::operator<|"
     "__gnu_cxx::operator<=|__gnu_cxx::operator>|__gnu_cxx::operator>=",
     "pp", [](Iterator &I) { I.compare(); }},
    {"thrust::operator-|__gnu_cxx::operator-", "pp",
     [](Iterator &I) {
       I.returnValue(I.distance(I.position(1), I.position(0), cursorOf(I.type(0))->Element));
     }},
    {"thrust::operator+", "pn", [](Iterator &I) { I.returnSum(0, 1); }},
    {"thrust::operator+|__gnu_cxx::operator+", "np", [](Iterator &I) { I.returnSum(1, 0); }},
    {"thrust::raw_pointer_cast|thrust::device_pointer_cast", "p",
     [](Iterator &I) { I.returnValue(I.position(0)); }},
    {"thrust::device_malloc", "n", [](Iterator &I) { I.allocate(); }},
    {"thrust::device_free", "p", [](Iterator &I) { I.callRuntime("cudaFree", {I.position(0)}); }},
};

constexpr Rule<Iterator> ReferenceRules[] = {
    {"(constructor)", "p*", [](Iterator &I) { I.assign(I.position(0)); }},
    {"operator&", "", [](Iterator &I) { I.returnValue(I.address()); }},
    {"(conversion)", "",
     [](Iterator &I) {
       Span Referent = I.referent();
       I.read(Referent);
       if (!I.isPlainData(Referent.Element))
         I.escape(Referent.First);
       I.returnUnknown();
     }},
    {"operator=|operator+=|operator-=|operator*=|operator/=", "_",
     [](Iterator &I) {
       I.write(I.referent());
       I.escape(I.object(0));
       I.returnValue(I.Self);
     }},
};

} // namespace

BodyEmitter modelIterator(const Signature &Function) {
  // An operator on Thrust's references is about their values.
  for (const ParmVarDecl *Param : Function.Function.parameters())
    if (familyOf(Param->getType()) == Family::Reference)
      return nullptr;
  return matchRule(IteratorRules, Function);
}

BodyEmitter modelReference(const Signature &Function) {
  return matchRule(ReferenceRules, Function);
}

} // namespace cudalint::frontend::models
