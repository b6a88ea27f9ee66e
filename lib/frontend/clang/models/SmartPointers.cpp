// `std::unique_ptr` and `std::shared_ptr`.
#include "frontend/clang/models/Model.h"

using namespace clang;

namespace cudalint::frontend::models {
namespace {

/// What owning pointers have in common.
class Owner : public Model {
public:
  using Model::Model;

  /// `new ObjectType(parameters...)`. For an array, the parameter is its length.
  Operand create(QualType ObjectType, bool UsesClassOperator) {
    QualType Element = elementOf(ObjectType);
    if (ObjectType->isArrayType()) {
      Span Range = {{}, value(0), Element};
      Range.First = allocate(Helper::NewArray, OO_Array_New, Range.Count, Element);
      if (Element.isTrivialType(Lowering.Unit.Context) || isPlainData(Element))
        write({Range.First, Range.Count, Element, Side::Unknown});
      else
        forEach(Range, [&](Object Item, Operand) { Lowering.construct(Item.Address, Element); });
      return Range.First;
    }
    Operand Address =
        allocate(Helper::New, UsesClassOperator ? OO_New : OO_None, number(1), ObjectType);
    Lowering.construct(Address, ObjectType, objectsFrom(0));
    return Address;
  }

  /// `delete Pointer` or `delete[] Pointer`.
  void deleteAs(Operand Pointer, QualType OwnedType) {
    QualType Element = elementOf(OwnedType);
    if (!hasLayout(Element))
      return escape(Pointer);
    if (!OwnedType->isArrayType())
      return Lowering.deleteObject(Pointer, OwnedType);
    // The number of elements to destroy is not kept.
    if (Element.isDestructedType() || classOperator(Element, OO_Array_New))
      return escape(Pointer);
    Lowering.call(Helper::DeleteArray, {Pointer});
  }

  /// The pointer at `Address` as a `To`, which may point to a base.
  Operand convert(Operand Address, QualType From, QualType To) {
    if (!From->getPointeeCXXRecordDecl() || !To->getPointeeCXXRecordDecl() ||
        Lowering.Unit.Context.hasSameUnqualifiedType(From->getPointeeType(), To->getPointeeType()))
      return Build.load(Types.get(To), Address);
    Operand Converted = Lowering.temporary(To);
    Lowering.construct(Converted, To, {{Address, From}});
    return Build.load(Types.get(To), Converted);
  }

  QualType elementOf(QualType OwnedType) {
    const ArrayType *Array = Lowering.Unit.Context.getAsArrayType(OwnedType);
    return Array ? Array->getElementType() : OwnedType;
  }

  QualType returnType() const { return Lowering.Declaration->getReturnType(); }

private:
  const CXXMethodDecl *classOperator(QualType Type, OverloadedOperatorKind Kind) {
    return Kind == OO_None
               ? nullptr
               : findMethod(Type, Lowering.Unit.Context.DeclarationNames.getCXXOperatorName(Kind),
                            1);
  }

  Operand allocate(Helper Global, OverloadedOperatorKind ClassOperator, Operand Count,
                   QualType Element) {
    if (const CXXMethodDecl *Allocate = classOperator(Element, ClassOperator))
      return withType(Lowering.call(*Allocate, {.Arguments = {bytes(Count, Element)}}),
                      pointerTo(Element));
    return Lowering.call(Global, {bytes(Count, Element)}, pointerTo(Element));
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

  void construct(Operand Pointer, ArrayRef<Object> Deleter) {
    if (hasStatefulDeleter())
      Lowering.construct(Self, deleter().Type, Deleter);
    set(Pointer);
  }

  void moveConstruct() { construct(takeParameter(), {deleterOfParameter()}); }

  void moveAssign() {
    reset(takeParameter());
    if (hasStatefulDeleter())
      Lowering.assign(deleter(), deleterOfParameter());
    returnValue(Self);
  }

  void reset(Operand Pointer) {
    Operand Old = get();
    set(Pointer);
    if (className(deleter().Type) == "std::default_delete")
      return deleteAs(Old, templateArgument(deleter().Type, 0));
    Build.ifThen(Old, [&] {
      Object Argument = {Lowering.temporary(pointerType(Class)), pointerType(Class)};
      Build.store(Argument.Address, Old);
      Lowering.invoke(deleter(), {Argument});
    });
  }

  void destruct() {
    reset(null());
    Lowering.destroy(Self, deleter().Type);
  }

  void make() {
    Build.store(slot(Lowering.resultAddress(), returnType()),
                create(templateArgument(returnType(), 0), /*UsesClassOperator=*/true));
  }

private:
  static QualType pointerType(QualType Unique) { return memberType(Unique, "pointer"); }
  Object deleter() { return {Self, templateArgument(Class, 1)}; }
  Object deleterOfParameter() { return {object(0).Address, templateArgument(type(0), 1), true}; }
  bool hasStatefulDeleter() { return Lowering.Unit.sizeOf(Class) > Types.VoidPointer->Size; }

  Operand slot(Operand Address, QualType Unique) {
    return Build.offset(
        Address, static_cast<int64_t>(Lowering.Unit.sizeOf(Unique) - Types.VoidPointer->Size),
        Types.get(pointerType(Unique)));
  }

  Operand takeParameter() {
    Operand Slot = slot(object(0).Address, type(0));
    Operand Pointer = convert(Slot, pointerType(type(0)), pointerType(Class));
    Build.store(Slot, null());
    return Pointer;
  }
};

constexpr Rule<UniquePointer> UniqueRules[] = {
    {"(constructor)", "m", [](UniquePointer &U) { U.moveConstruct(); }},
    {"(constructor)", "|0|p", [](UniquePointer &U) { U.construct(U.pointerParameter(), {}); }},
    {"(constructor)", "0_|p_",
     [](UniquePointer &U) { U.construct(U.pointerParameter(), {U.object(1)}); }},
    {"(destructor)", "", [](UniquePointer &U) { U.destruct(); }},
    {"operator=", "m", [](UniquePointer &U) { U.moveAssign(); }},
    {"operator=|reset", "|0|p",
     [](UniquePointer &U) {
       U.reset(U.pointerParameter());
       U.returnValue(U.Self);
     }},
    {"release", "",
     [](UniquePointer &U) {
       Operand Released = U.get();
       U.set(U.null());
       U.returnValue(Released);
     }},
    {"swap", "c", [](UniquePointer &U) { U.swapObjects(U.Self, U.object(0).Address); }},
    {"get|operator->|operator*|(conversion)", "", [](UniquePointer &U) { U.returnValue(U.get()); }},
    {"operator[]", "n",
     [](UniquePointer &U) {
       U.returnValue(U.advance(U.get(), U.value(0), U.returnType().getNonReferenceType()));
     }},
    {"get_deleter", "", [](UniquePointer &U) { U.returnValue(U.Self); }},
    {"std::make_unique|std::make_unique_for_overwrite", "*", [](UniquePointer &U) { U.make(); }},
};

/// Whether the type derives from `std::enable_shared_from_this`, and so can create owners that the
/// model does not count.
bool enablesSharedFromThis(QualType Type) {
  const auto *Record = Type->getAsCXXRecordDecl();
  return Record && Record->hasDefinition() && !Record->forallBases([](const auto *Base) {
    return !Base->isInStdNamespace() || Base->getName() != "enable_shared_from_this";
  });
}

/// Two words: the pointer, and a control block that the owners share.
class SharedPointer : public Owner {
public:
  using Owner::Owner;

  /// The words of a control block. A custom deleter is stored from word `Deleter` on.
  enum BlockWord : uint8_t { UseCount, Disposer, Owned, Deleter = 4 };

  struct Ownership {
    Operand Pointer;
    Operand Block;
  };

  Ownership noOwnership() { return {null(), null()}; }

  /// Becomes the first owner of parameter 0, which parameter 1 deletes if there is one.
  Ownership adopt() {
    QualType RawType = type(0);
    Operand Pointer = convert(object(0).Address, RawType, pointerType(Class));
    if (count() == 1) {
      QualType OwnedType = templateArgument(Class, 0);
      QualType DeletedType = OwnedType->isArrayType() ? OwnedType : RawType->getPointeeType();
      return {Pointer,
              newBlock(value(0), DeletedType, 0, [DeletedType](SharedPointer &Body, Operand Block) {
                Body.deleteAs(Body.loadPointer(Block, Owned), DeletedType);
              })};
    }
    QualType Type = type(1);
    Operand Block = newBlock(value(0), RawType->getPointeeType(), Lowering.Unit.sizeOf(Type),
                             [RawType, Type](SharedPointer &Body, Operand Block) {
                               Body.Lowering.invoke({Body.word(Block, Deleter), Type},
                                                    {{Body.word(Block, Owned), RawType}});
                               Body.Lowering.destroy(Body.word(Block, Deleter), Type);
                             });
    Lowering.construct(word(Block, Deleter), Type, {object(1)});
    return {Pointer, Block};
  }

  /// Copies or moves parameter 0. Parameter 1, if there is one, is the pointer to hold.
  Ownership shareParameter() {
    Object Other = object(0);
    Ownership Result = {count() == 2
                            ? value(1)
                            : convert(Other.Address, pointerType(Other.Type), pointerType(Class)),
                        loadPointer(Other.Address, 1)};
    if (Other.IsMovable)
      set(Other.Address, noOwnership());
    else
      Build.ifThen(Result.Block, [&] {
        Build.store(Result.Block, add(loadNumber(Result.Block, UseCount), number(1)));
      });
    return Result;
  }

  void set(Operand Address, const Ownership &Value) {
    storeWords(Address, {Value.Pointer, Value.Block});
  }

  void replace(const Ownership &Value) {
    Operand Block = loadPointer(Self, 1);
    set(Self, Value);
    Build.ifThen(Block, [&] { dropOwner(Block); });
    returnValue(Self);
  }

  void make() {
    QualType ObjectType = templateArgument(returnType(), 0);
    Operand Pointer = create(ObjectType, /*UsesClassOperator=*/false);
    Operand Block =
        newBlock(Pointer, ObjectType, 0, [ObjectType](SharedPointer &Body, Operand Block) {
          Operand Address = Body.loadPointer(Block, Owned);
          if (ObjectType->isArrayType())
            return Body.deleteAs(Address, ObjectType);
          Body.Lowering.destroy(Address, ObjectType);
          Body.Lowering.call(Helper::Delete, {Address});
        });
    set(Lowering.resultAddress(), {Pointer, Block});
  }

private:
  QualType pointerType(QualType Shared) {
    return Lowering.Unit.Context.getPointerType(elementOf(templateArgument(Shared, 0)));
  }

  Operand newBlock(Operand Pointer, QualType Pointee, uint64_t DeleterSize,
                   std::function<void(SharedPointer &, Operand Block)> Dispose) {
    Operand Function = Lowering.Unit.synthesize("std::shared_ptr::dispose", {Types.VoidPointer},
                                                Types.Void, [Dispose](FunctionLowering &Lowering) {
                                                  SharedPointer Body(Lowering);
                                                  Dispose(Body, Lowering.parameter(0));
                                                });
    auto Size = static_cast<int64_t>(Deleter * Types.VoidPointer->Size + DeleterSize);
    Operand Block = Lowering.call(Helper::HostBuffer, {number(Size)});
    storeWords(Block, {number(1), Function, Pointer});
    if (!Pointee.isNull() && enablesSharedFromThis(Pointee))
      escape(Block);
    return Block;
  }

  /// Drops one owner. If the count is not known, the block escapes, since the object may or may not
  /// have been released.
  void dropOwner(Operand Block) {
    Operand Count = loadNumber(Block, UseCount);
    Build.store(Block, subtract(Count, number(1)));
    Build.ifThen(
        surely(equal(Count, number(1))),
        [&] { Lowering.callAddress(loadPointer(Block, Disposer), Types.Void, {Block}); },
        [&] {
          Build.ifThen(
              surely(Build.binary(Operator::Less, number(1), Count)), [] {},
              [&] { escape(Block); });
        });
  }
};

constexpr Rule<SharedPointer> SharedRules[] = {
    {"(constructor)", "|0", [](SharedPointer &S) { S.set(S.Self, S.noOwnership()); }},
    {"(constructor)", "c|m|cp|mp", [](SharedPointer &S) { S.set(S.Self, S.shareParameter()); }},
    {"(constructor)", "p|p_", [](SharedPointer &S) { S.set(S.Self, S.adopt()); }},
    {"(destructor)|reset", "", [](SharedPointer &S) { S.replace(S.noOwnership()); }},
    {"reset", "p|p_", [](SharedPointer &S) { S.replace(S.adopt()); }},
    {"operator=", "c|m", [](SharedPointer &S) { S.replace(S.shareParameter()); }},
    {"swap", "c", [](SharedPointer &S) { S.swapObjects(S.Self, S.object(0).Address); }},
    {"get|operator->|operator*|(conversion)", "",
     [](SharedPointer &S) { S.returnValue(S.loadPointer(S.Self)); }},
    {"operator[]", "n",
     [](SharedPointer &S) {
       S.returnValue(
           S.advance(S.loadPointer(S.Self), S.value(0), S.returnType().getNonReferenceType()));
     }},
    {"use_count", "",
     [](SharedPointer &S) {
       Operand Block = S.loadPointer(S.Self, 1);
       S.Build.ifThen(Block, [&] { S.returnValue(S.loadNumber(Block, SharedPointer::UseCount)); });
       S.returnValue(S.number(0));
     }},
    {"std::make_shared", "*", [](SharedPointer &S) { S.make(); }},
};

/// Whether a `make_` function's object can be built: one object, or an array of a given length.
bool canMake(const Signature &Function) {
  QualType ObjectType = templateArgument(Function.Function.getReturnType(), 0);
  return !ObjectType.isNull() &&
         (ObjectType->isArrayType() ? Function.hasShape("n") : hasLayout(ObjectType));
}

} // namespace

BodyEmitter modelUniquePointer(const Signature &Function) {
  BodyEmitter Emitter = matchRule(UniqueRules, Function);
  return Emitter && (!Function.Class.isNull() || canMake(Function)) ? Emitter : nullptr;
}

BodyEmitter modelSharedPointer(const Signature &Function) {
  BodyEmitter Emitter = matchRule(SharedRules, Function);
  return Emitter && (!Function.Class.isNull() || canMake(Function)) ? Emitter : nullptr;
}

} // namespace cudalint::frontend::models
