// `std::unique_ptr` and `std::shared_ptr`.
#include "frontend/clang/models/Model.h"

using namespace clang;

namespace cudalint::frontend::models {
namespace {

/// What owning pointers have in common.
class Owner : public Model {
public:
  using Model::Model;

  /// `new Made(parameters...)`. For an array, the parameter is its length.
  Operand create(QualType Made, bool UsesClassOperator) {
    QualType Element = elementOf(Made);
    if (Made->isArrayType()) {
      Span Range = {{}, value(0), Element};
      Range.First = allocate(Helper::NewArray, OO_Array_New, Range.Count, Element);
      if (Element.isTrivialType(Code.Unit.Context) || isData(Element))
        write({Range.First, Range.Count, Element, Side::Unknown});
      else
        forEach(Range, [&](Object Each, Operand) { Code.construct(Each.Address, Element); });
      return Range.First;
    }
    Operand Address = allocate(Helper::New, UsesClassOperator ? OO_New : OO_None, number(1), Made);
    Code.construct(Address, Made, objectsFrom(0));
    return Address;
  }

  /// `delete Pointer` or `delete[] Pointer`.
  void deleteAs(Operand Pointer, QualType Owned) {
    QualType Element = elementOf(Owned);
    if (!hasLayout(Element))
      return escape(Pointer);
    if (!Owned->isArrayType())
      return Code.deleteObject(Pointer, Owned);
    // The number of elements to destroy is not kept.
    if (Element.isDestructedType() || classOperator(Element, OO_Array_New))
      return escape(Pointer);
    Code.call(Helper::DeleteArray, {Pointer});
  }

  /// The pointer at `Address` as a `To`, which may point to a base.
  Operand convert(Operand Address, QualType From, QualType To) {
    if (!From->getPointeeCXXRecordDecl() || !To->getPointeeCXXRecordDecl() ||
        Code.Unit.Context.hasSameUnqualifiedType(From->getPointeeType(), To->getPointeeType()))
      return Build.load(Types.get(To), Address);
    Operand Converted = Code.temporary(To);
    Code.construct(Converted, To, {{Address, From}});
    return Build.load(Types.get(To), Converted);
  }

  QualType elementOf(QualType Owned) {
    const ArrayType *Array = Code.Unit.Context.getAsArrayType(Owned);
    return Array ? Array->getElementType() : Owned;
  }

  QualType returned() const { return Code.Declared->getReturnType(); }

private:
  const CXXMethodDecl *classOperator(QualType Type, OverloadedOperatorKind Which) {
    return Which == OO_None
               ? nullptr
               : findMethod(Type, Code.Unit.Context.DeclarationNames.getCXXOperatorName(Which), 1);
  }

  Operand allocate(Helper Global, OverloadedOperatorKind Own, Operand Count, QualType Element) {
    if (const CXXMethodDecl *Allocate = classOperator(Element, Own))
      return withType(Code.call(*Allocate, {.Arguments = {bytes(Count, Element)}}),
                      pointerTo(Element));
    return Code.call(Global, {bytes(Count, Element)}, pointerTo(Element));
  }
};

/// The deleter comes first, and the pointer is the last word.
class UniquePointer : public Owner {
public:
  using Owner::Owner;

  Operand get() { return Build.load(Types.get(pointerType(Class)), slot(Self, Class)); }
  void set(Operand Pointer) { Build.store(slot(Self, Class), Pointer); }
  Operand pointerParameter() {
    if (count() == 0 || !type(0)->isPointerType())
      return null();
    return convert(object(0).Address, type(0), pointerType(Class));
  }

  void start(Operand Pointer, ArrayRef<Object> Deleter) {
    if (hasState())
      Code.construct(Self, deleter().Type, Deleter);
    set(Pointer);
  }

  void startByMove() { start(takeParameter(), {deleterOfParameter()}); }

  void assignByMove() {
    reset(takeParameter());
    if (hasState())
      Code.assign(deleter(), deleterOfParameter());
    give(Self);
  }

  void reset(Operand Pointer) {
    Operand Old = get();
    set(Pointer);
    if (className(deleter().Type) == "std::default_delete")
      return deleteAs(Old, templateArgument(deleter().Type, 0));
    Build.ifThen(Old, [&] {
      Object Argument = {Code.temporary(pointerType(Class)), pointerType(Class)};
      Build.store(Argument.Address, Old);
      Code.invoke(deleter(), {Argument});
    });
  }

  void finish() {
    reset(null());
    Code.destroy(Self, deleter().Type);
  }

  void make() {
    Build.store(slot(Code.resultAddress(), returned()),
                create(templateArgument(returned(), 0), /*UsesClassOperator=*/true));
  }

private:
  static QualType pointerType(QualType Unique) { return memberType(Unique, "pointer"); }
  Object deleter() { return {Self, templateArgument(Class, 1)}; }
  Object deleterOfParameter() { return {object(0).Address, templateArgument(type(0), 1), true}; }
  bool hasState() { return Code.Unit.sizeOf(Class) > Types.VoidPointer->Size; }

  Operand slot(Operand Address, QualType Unique) {
    return Build.offset(Address,
                        static_cast<int64_t>(Code.Unit.sizeOf(Unique) - Types.VoidPointer->Size),
                        Types.get(pointerType(Unique)));
  }

  Operand takeParameter() {
    Operand Slot = slot(object(0).Address, type(0));
    Operand Taken = convert(Slot, pointerType(type(0)), pointerType(Class));
    Build.store(Slot, null());
    return Taken;
  }
};

constexpr Rule<UniquePointer> UniqueRules[] = {
    {"(constructor)", "m", [](UniquePointer &U) { U.startByMove(); }},
    {"(constructor)", "|0|p", [](UniquePointer &U) { U.start(U.pointerParameter(), {}); }},
    {"(constructor)", "0_|p_",
     [](UniquePointer &U) { U.start(U.pointerParameter(), {U.object(1)}); }},
    {"(destructor)", "", [](UniquePointer &U) { U.finish(); }},
    {"operator=", "m", [](UniquePointer &U) { U.assignByMove(); }},
    {"operator=|reset", "|0|p",
     [](UniquePointer &U) {
       U.reset(U.pointerParameter());
       U.give(U.Self);
     }},
    {"release", "",
     [](UniquePointer &U) {
       Operand Released = U.get();
       U.set(U.null());
       U.give(Released);
     }},
    {"swap", "c", [](UniquePointer &U) { U.swapObjects(U.Self, U.object(0).Address); }},
    {"get|operator->|operator*|(conversion)", "", [](UniquePointer &U) { U.give(U.get()); }},
    {"operator[]", "n",
     [](UniquePointer &U) {
       U.give(U.advance(U.get(), U.value(0), U.returned().getNonReferenceType()));
     }},
    {"get_deleter", "", [](UniquePointer &U) { U.give(U.Self); }},
    {"std::make_unique|std::make_unique_for_overwrite", "*", [](UniquePointer &U) { U.make(); }},
};

/// Two words: the pointer, and a block that the owners share.
/// Whether an object of this type can make more owners of itself.
bool sharesItself(QualType Type) {
  const auto *Record = Type->getAsCXXRecordDecl();
  return Record && Record->hasDefinition() && !Record->forallBases([](const auto *Base) {
    return !Base->isInStdNamespace() || Base->getName() != "enable_shared_from_this";
  });
}

class SharedPointer : public Owner {
public:
  using Owner::Owner;

  enum BlockWord : uint8_t { Owners, Disposer, Owned, Deleter = 4 };

  struct Share {
    Operand Pointer;
    Operand Block;
  };

  Share nothing() { return {null(), null()}; }

  /// Becomes the first owner of parameter 0, which parameter 1 deletes if there is one.
  Share adopt() {
    QualType Raw = type(0);
    Operand Pointer = convert(object(0).Address, Raw, pointerType(Class));
    if (count() == 1) {
      QualType Held = templateArgument(Class, 0);
      QualType Deleted = Held->isArrayType() ? Held : Raw->getPointeeType();
      return {Pointer,
              newBlock(value(0), Deleted, 0, [Deleted](SharedPointer &Body, Operand Block) {
                Body.deleteAs(Body.loadPointer(Block, Owned), Deleted);
              })};
    }
    QualType Type = type(1);
    Operand Block = newBlock(value(0), Raw->getPointeeType(), Code.Unit.sizeOf(Type),
                             [Raw, Type](SharedPointer &Body, Operand Block) {
                               Body.Code.invoke({Body.word(Block, Deleter), Type},
                                                {{Body.word(Block, Owned), Raw}});
                               Body.Code.destroy(Body.word(Block, Deleter), Type);
                             });
    Code.construct(word(Block, Deleter), Type, {object(1)});
    return {Pointer, Block};
  }

  /// Copies or moves parameter 0. Parameter 1, if there is one, is the pointer to hold.
  Share join() {
    Object Other = object(0);
    Share Joined = {count() == 2
                        ? value(1)
                        : convert(Other.Address, pointerType(Other.Type), pointerType(Class)),
                    loadPointer(Other.Address, 1)};
    if (Other.IsMovable)
      set(Other.Address, nothing());
    else
      Build.ifThen(Joined.Block, [&] {
        Build.store(Joined.Block, add(loadNumber(Joined.Block, Owners), number(1)));
      });
    return Joined;
  }

  void set(Operand Address, const Share &Value) {
    storeWords(Address, {Value.Pointer, Value.Block});
  }

  void replace(const Share &Value) {
    Operand Block = loadPointer(Self, 1);
    set(Self, Value);
    Build.ifThen(Block, [&] { leave(Block); });
    give(Self);
  }

  void make() {
    QualType Made = templateArgument(returned(), 0);
    Operand Pointer = create(Made, /*UsesClassOperator=*/false);
    Operand Block = newBlock(Pointer, Made, 0, [Made](SharedPointer &Body, Operand Block) {
      Operand Address = Body.loadPointer(Block, Owned);
      if (Made->isArrayType())
        return Body.deleteAs(Address, Made);
      Body.Code.destroy(Address, Made);
      Body.Code.call(Helper::Delete, {Address});
    });
    set(Code.resultAddress(), {Pointer, Block});
  }

private:
  QualType pointerType(QualType Shared) {
    return Code.Unit.Context.getPointerType(elementOf(templateArgument(Shared, 0)));
  }

  Operand newBlock(Operand Pointer, QualType Pointee, uint64_t DeleterSize,
                   std::function<void(SharedPointer &, Operand Block)> Dispose) {
    Operand Function = Code.Unit.synthesize("std::shared_ptr::dispose", {Types.VoidPointer},
                                            Types.Void, [Dispose](FunctionLowering &Code) {
                                              SharedPointer Body(Code);
                                              Dispose(Body, Code.parameter(0));
                                            });
    auto Size = static_cast<int64_t>(Deleter * Types.VoidPointer->Size + DeleterSize);
    Operand Block = Code.call(Helper::HostBuffer, {number(Size)});
    storeWords(Block, {number(1), Function, Pointer});
    if (!Pointee.isNull() && sharesItself(Pointee))
      escape(Block);
    return Block;
  }

  /// If the owners cannot be counted, what they own may or may not have been released.
  void leave(Operand Block) {
    Operand Count = loadNumber(Block, Owners);
    Build.store(Block, subtract(Count, number(1)));
    Build.ifThen(
        surely(equal(Count, number(1))),
        [&] { Code.callAddress(loadPointer(Block, Disposer), Types.Void, {Block}); },
        [&] {
          Build.ifThen(
              surely(Build.binary(Operator::Less, number(1), Count)), [] {},
              [&] { escape(Block); });
        });
  }
};

constexpr Rule<SharedPointer> SharedRules[] = {
    {"(constructor)", "|0", [](SharedPointer &S) { S.set(S.Self, S.nothing()); }},
    {"(constructor)", "c|m|cp|mp", [](SharedPointer &S) { S.set(S.Self, S.join()); }},
    {"(constructor)", "p|p_", [](SharedPointer &S) { S.set(S.Self, S.adopt()); }},
    {"(destructor)|reset", "", [](SharedPointer &S) { S.replace(S.nothing()); }},
    {"reset", "p|p_", [](SharedPointer &S) { S.replace(S.adopt()); }},
    {"operator=", "c|m", [](SharedPointer &S) { S.replace(S.join()); }},
    {"swap", "c", [](SharedPointer &S) { S.swapObjects(S.Self, S.object(0).Address); }},
    {"get|operator->|operator*|(conversion)", "",
     [](SharedPointer &S) { S.give(S.loadPointer(S.Self)); }},
    {"operator[]", "n",
     [](SharedPointer &S) {
       S.give(S.advance(S.loadPointer(S.Self), S.value(0), S.returned().getNonReferenceType()));
     }},
    {"use_count", "",
     [](SharedPointer &S) {
       Operand Block = S.loadPointer(S.Self, 1);
       S.Build.ifThen(Block, [&] { S.give(S.loadNumber(Block, SharedPointer::Owners)); });
       S.give(S.number(0));
     }},
    {"std::make_shared", "*", [](SharedPointer &S) { S.make(); }},
};

/// Whether a `make_` function's object can be built: one object, or an array of a given length.
bool canMake(const Signature &Function) {
  QualType Made = templateArgument(Function.Function.getReturnType(), 0);
  return !Made.isNull() && (Made->isArrayType() ? Function.hasShape("n") : hasLayout(Made));
}

} // namespace

BodyEmitter modelUniquePointer(const Signature &Function) {
  BodyEmitter Found = choose(UniqueRules, Function);
  return Found && (!Function.Class.isNull() || canMake(Function)) ? Found : nullptr;
}

BodyEmitter modelSharedPointer(const Signature &Function) {
  BodyEmitter Found = choose(SharedRules, Function);
  return Found && (!Function.Class.isNull() || canMake(Function)) ? Found : nullptr;
}

} // namespace cudalint::frontend::models
