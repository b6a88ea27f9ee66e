// `std::vector` and Thrust's vectors, as three words: the storage, the size and the capacity.
#include "frontend/clang/models/Model.h"

using namespace clang;

namespace cudalint::frontend::models {
namespace {

/// What an allocator gives.
struct Storage {
  /// Nothing for an allocator that is not the library's own.
  std::optional<Helper> Buffer;
  Side UsedFrom = Side::Unknown;
};

Storage storageOf(QualType Vector) {
  QualType Allocator = templateArgument(Vector, 1);
  std::string Name = className(Allocator);
  if (Name == "std::allocator")
    return {Helper::HostBuffer, Side::Host};
  std::optional<Cursor> Pointer = cursorOf(memberType(Allocator, "pointer"));
  if (Name == "thrust::device_malloc_allocator" && Pointer && Pointer->UsedFrom == Side::Device)
    return {Helper::DeviceBuffer, Side::Device};
  if (Name == "thrust::device_allocator")
    Allocator = Allocator->getAsCXXRecordDecl()->bases_begin()->getType();
  if (className(Allocator) != "thrust::mr::stateless_resource_allocator")
    return {};
  // A resource's type names the function that it allocates with.
  std::string Resource = fullName(templateArgument(Allocator, 1));
  if (!StringRef(Resource).contains("::cuda_memory_resource<"))
    return {};
  return {StringRef(Resource).contains("cudaMallocManaged") ? Helper::ManagedBuffer
          : StringRef(Resource).contains("cudaMallocHost")  ? Helper::PinnedBuffer
                                                            : Helper::DeviceBuffer,
          Side::Device};
}

class Vector : public Model {
public:
  explicit Vector(FunctionLowering &Code)
      : Model(Code), Element(templateArgument(Class, 0)), Store(storageOf(Class)),
        IsRemote(className(Class) != "std::vector" && Store.UsedFrom != Side::Host) {}

  Operand data() { return Build.load(pointerTo(Element), Self); }
  Operand size() { return loadNumber(Self, 1); }
  Operand capacity() { return loadNumber(Self, 2); }
  Operand at(Operand Index) { return advance(data(), Index, Element); }
  Operand last() { return at(subtract(size(), number(1))); }
  Span elements() { return span(data(), size()); }

  Span vectorParameter(unsigned Number) {
    Operand Other = object(Number).Address;
    QualType Held = templateArgument(type(Number), 0).withConst();
    return {Build.load(pointerTo(Held), Other), loadNumber(Other, 1), Held,
            storageOf(type(Number)).UsedFrom};
  }

  Span listParameter(unsigned Number) {
    Operand List = object(Number).Address;
    QualType Held = templateArgument(type(Number), 0).withConst();
    return {Build.load(pointerTo(Held), List), loadNumber(List, 1), Held};
  }

  /// Makes the vector, with elements that are yet to be constructed.
  Span start(Operand Count) {
    Operand Data = allocate(Count);
    storeWords(Self, {Data, Count, Count});
    return span(Data, Count);
  }

  void startAs(const Span &From) { copyElements(start(From.Count), From); }

  void take(unsigned Number) {
    if (!Code.Unit.Context.hasSameType(templateArgument(Class, 1),
                                       templateArgument(type(Number), 1)))
      return startAs(vectorParameter(Number));
    Operand Other = object(Number).Address;
    storeWords(Self, {loadPointer(Other), loadNumber(Other, 1), loadNumber(Other, 2)});
    storeWords(Other, {null(), number(0), number(0)});
  }

  void finish() {
    destroy(elements());
    release(data(), capacity());
  }

  /// Replaces the elements by `Count` that are yet to be constructed.
  Span restart(Operand Count) {
    clear();
    return extend(Count);
  }

  void assign(const Span &From) {
    copyElements(restart(From.Count), From);
    give(Self);
  }

  void clear() {
    destroy(elements());
    setSize(number(0));
  }

  /// Adds `Count` elements that are yet to be constructed.
  Span extend(Operand Count) {
    Operand Before = size();
    Operand After = add(Before, Count);
    reserve(After);
    setSize(After);
    return span(at(Before), Count);
  }

  /// The arguments may be elements, so the old storage lasts until the new element is made.
  void append(ArrayRef<Object> Arguments) {
    Operand Before = size();
    Operand After = add(Before, number(1));
    Operand Old = data();
    Operand OldCapacity = capacity();
    Operand IsOutgrown = grow(After);
    setSize(After);
    Operand Added = at(Before);
    if (!IsRemote)
      Code.construct(Added, Element, Arguments);
    else
      copyElements(span(Added, number(1)), {Arguments[0].Address, number(1), Arguments[0].Type});
    Build.ifThen(IsOutgrown, [&] { retire(span(Old, Before), OldCapacity); });
    give(Added);
  }

  /// Only an insertion at the end is followed.
  void insert(llvm::function_ref<void()> Append) {
    Operand Before = size();
    Build.ifThen(
        surely(equal(position(0), at(Before))),
        [&] {
          Append();
          give(at(Before));
        },
        [&] { forget(); });
  }

  void reserve(Operand Count) {
    Span Old = elements();
    Operand OldCapacity = capacity();
    Build.ifThen(grow(Count), [&] { retire(Old, OldCapacity); });
  }

  void resize(Operand Count, ArrayRef<Object> Value) {
    Operand Before = size();
    Build.ifThen(
        surely(Build.binary(Operator::LessEqual, Count, Before)),
        [&] { destroy(span(at(Count), subtract(Before, Count))); },
        [&] {
          Operand Most = Build.binary(Operator::Max, Count, Before);
          reserve(Count);
          if (hasDestructor())
            destroy(span(at(Count), subtract(Most, Count)));
          fill(span(at(Before), subtract(Most, Before)), Value);
        });
    setSize(Count);
  }

  void removeLast() {
    destroy(span(last(), number(1)));
    setSize(subtract(size(), number(1)));
  }

  /// Constructs each element from `Value`, or from nothing.
  void fill(const Span &Made, ArrayRef<Object> Value = {}) {
    if (!isPlain())
      return forEach(Made,
                     [&](Object Each, Operand) { Code.construct(Each.Address, Element, Value); });
    wait();
    write(Made);
    for (const Object &Each : Value)
      escape(Each);
  }

  void copyElements(const Span &Made, const Span &From) {
    if (!isPlain())
      return forEach(Made, [&](Object Each, Operand Index) {
        Code.construct(Each.Address, Element,
                       {{advance(From.First, Index, From.Element), From.Element}});
      });
    wait(From.UsedFrom);
    copy(Made, From);
  }

private:
  Span span(Operand First, Operand Count) { return {First, Count, Element, Store.UsedFrom}; }
  void setSize(Operand Count) { Build.store(word(Self, 1), Count); }

  /// Whether making and copying elements runs none of the user's code on the host.
  bool isPlain() {
    return IsRemote || familyOf(Element) == Family::String || isData(Element) ||
           Element.isTrivialType(Code.Unit.Context);
  }
  bool hasDestructor() { return !isPlain() && Element.isDestructedType(); }
  /// Whether moving an element and destroying the original comes to moving its bytes.
  bool isRelocatable() {
    return isPlain() || Element.isTriviallyCopyableType(Code.Unit.Context) ||
           familyOf(Element) != Family::None;
  }

  void wait(Side Source = Side::Host) {
    if (IsRemote || Source == Side::Device)
      Code.call(Helper::MayWait, {});
  }

  void destroy(const Span &Ended) {
    if (hasDestructor())
      forEach(Ended, [&](Object Each, Operand) { Code.destroy(Each.Address, Element); });
  }

  void forget() {
    wait();
    for (const Object &Given : objectsFrom(0))
      escape(Given);
    escape(data());
    storeWords(Self, {unknown(Types.VoidPointer), unknown(Types.Size), unknown(Types.Size)});
    giveUnknown();
  }

  /// A member of the user's allocator, if it has no state that the member could need.
  const CXXMethodDecl *allocatorMethod(StringRef Name, unsigned Parameters) {
    QualType Allocator = templateArgument(Class, 1);
    const CXXRecordDecl *Record = Allocator->getAsCXXRecordDecl();
    if (IsRemote || !Record || !Record->hasDefinition() || !Record->isEmpty())
      return nullptr;
    const CXXMethodDecl *Method =
        findMethod(Allocator, &Code.Unit.Context.Idents.get(Name), Parameters);
    return Method && Code.Unit.Sources.isUsers(Method->getLocation()) ? Method : nullptr;
  }

  Operand callAllocator(const CXXMethodDecl &Method, ArrayRef<Operand> Arguments) {
    return Code.call(Method, {.This = Method.isStatic() ? Operand() : Self,
                              .Arguments = SmallVector<Operand, 4>(Arguments)});
  }

  Operand allocate(Operand Count) {
    if (Store.Buffer)
      return Code.call(*Store.Buffer, {bytes(Count, Element)}, pointerTo(Element));
    const CXXMethodDecl *Allocate = allocatorMethod("allocate", 1);
    bool IsEmpty = Count.Kind == Operand::Integer && Count.Value == 0;
    if (Allocate && Allocate->getReturnType()->isPointerType() && !IsEmpty)
      return callAllocator(*Allocate, {Count});
    // An unknown operand is another value at each use; a register is one.
    Operand Slot = Build.local(pointerTo(Element));
    Build.store(Slot, unknown(pointerTo(Element)));
    return Build.load(pointerTo(Element), Slot);
  }

  void release(Operand Data, Operand Capacity) {
    if (Store.Buffer) {
      wait();
      Code.call(Helper::ReleaseBuffer, {Data});
    } else if (const CXXMethodDecl *Deallocate = allocatorMethod("deallocate", 2)) {
      Build.ifThen(
          surely(equal(Capacity, number(0))), [] {},
          [&] { callAllocator(*Deallocate, {Data, Capacity}); });
    } else {
      escape(Data);
    }
  }

  /// Makes room for `Count` elements, and returns whether the old storage is surely left behind.
  /// If that is not known, the elements move all the same, and the old storage stays valid.
  Operand grow(Operand Count) {
    Operand Capacity = capacity();
    Operand IsOutgrown = surely(Build.binary(Operator::Less, Capacity, Count));
    Build.ifThen(
        surely(Build.binary(Operator::LessEqual, Count, Capacity)), [] {},
        [&] {
          Span Old = elements();
          Operand Wanted = Build.binary(Operator::Max, Count, Capacity);
          Operand New = allocate(Wanted);
          auto MoveBytes = [&] {
            Code.call(Helper::MoveBytes, {New, Old.First, bytes(Old.Count, Element)});
          };
          auto MoveEach = [&] {
            forEach(Old, [&](Object Each, Operand Index) {
              Each.IsMovable = true;
              Code.construct(advance(New, Index, Element), Element, {Each});
            });
          };
          Build.ifThen(
              IsOutgrown, [&] { isRelocatable() ? MoveBytes() : MoveEach(); },
              [&] {
                MoveBytes();
                if (!isData(Element) || !Store.Buffer)
                  escape(Old.First);
              });
          Build.store(Self, New);
          Build.store(word(Self, 2), Wanted);
        });
    return IsOutgrown;
  }

  /// Ends the storage that the elements were moved out of.
  void retire(const Span &Old, Operand Capacity) {
    if (!isRelocatable())
      destroy(Old);
    release(Old.First, Capacity);
  }

  QualType Element;
  Storage Store;
  /// Whether Thrust may make and copy the elements on the device.
  bool IsRemote;
};

constexpr Rule<Vector> VectorRules[] = {
    {"(constructor)", "|a", [](Vector &V) { V.start(V.number(0)); }},
    {"(constructor)", "c|ca", [](Vector &V) { V.startAs(V.vectorParameter(0)); }},
    {"(constructor)", "m", [](Vector &V) { V.take(0); }},
    {"(constructor)", "l|la", [](Vector &V) { V.startAs(V.listParameter(0)); }},
    {"(constructor)", "pp|ppa", [](Vector &V) { V.startAs(V.range(0)); }},
    {"(constructor)", "n|na", [](Vector &V) { V.fill(V.start(V.value(0))); }},
    {"(constructor)", "n_|n_a", [](Vector &V) { V.fill(V.start(V.value(0)), {V.object(1)}); }},
    {"(destructor)", "", [](Vector &V) { V.finish(); }},
    {"operator=", "c", [](Vector &V) { V.assign(V.vectorParameter(0)); }},
    {"operator=", "m",
     [](Vector &V) {
       V.finish();
       V.take(0);
       V.give(V.Self);
     }},
    {"operator=|assign", "l", [](Vector &V) { V.assign(V.listParameter(0)); }},
    {"assign", "pp", [](Vector &V) { V.assign(V.range(0)); }},
    {"assign", "n_", [](Vector &V) { V.fill(V.restart(V.value(0)), {V.object(1)}); }},
    {"swap", "c", [](Vector &V) { V.swapObjects(V.Self, V.object(0).Address); }},

    {"data|begin|cbegin|front", "", [](Vector &V) { V.give(V.data()); }},
    {"end|cend", "", [](Vector &V) { V.give(V.at(V.size())); }},
    {"back", "", [](Vector &V) { V.give(V.last()); }},
    {"operator[]|at", "n", [](Vector &V) { V.give(V.at(V.value(0))); }},
    {"size", "", [](Vector &V) { V.give(V.size()); }},
    {"capacity", "", [](Vector &V) { V.give(V.capacity()); }},
    {"empty", "", [](Vector &V) { V.give(V.equal(V.size(), V.number(0))); }},

    {"reserve", "n", [](Vector &V) { V.reserve(V.value(0)); }},
    {"resize", "n|n_", [](Vector &V) { V.resize(V.value(0), V.objectsFrom(1)); }},
    {"push_back|emplace_back", "*", [](Vector &V) { V.append(V.objectsFrom(0)); }},
    {"pop_back", "", [](Vector &V) { V.removeLast(); }},
    {"clear", "", [](Vector &V) { V.clear(); }},
    {"insert", "ppp",
     [](Vector &V) {
       V.insert([&] {
         Span From = V.range(1);
         V.copyElements(V.extend(From.Count), From);
       });
     }},
    {"insert", "pl",
     [](Vector &V) {
       V.insert([&] {
         Span From = V.listParameter(1);
         V.copyElements(V.extend(From.Count), From);
       });
     }},
    {"insert", "pn_",
     [](Vector &V) { V.insert([&] { V.fill(V.extend(V.value(1)), {V.object(2)}); }); }},
};

/// `std::array` keeps its own layout.
struct Array : Model {
  explicit Array(FunctionLowering &Code) : Model(Code), Element(templateArgument(Class, 0)) {}

  Operand size() {
    return number(static_cast<int64_t>(Code.Unit.sizeOf(Class) / Code.Unit.sizeOf(Element)));
  }
  Operand at(Operand Index) { return advance(Self, Index, Element); }

  QualType Element;
};

constexpr Rule<Array> ArrayRules[] = {
    {"data|begin|cbegin|front", "", [](Array &A) { A.give(A.Self); }},
    {"end|cend", "", [](Array &A) { A.give(A.at(A.size())); }},
    {"operator[]|at", "n", [](Array &A) { A.give(A.at(A.value(0))); }},
    {"fill", "_",
     [](Array &A) {
       A.forEach({A.Self, A.size(), A.Element},
                 [&](Object Each, Operand) { A.Code.assign(Each, A.object(0)); });
     }},
};

} // namespace

BodyEmitter modelVector(const Signature &Function) { return choose(VectorRules, Function); }

BodyEmitter modelArray(const Signature &Function) {
  // An array of no elements still has a size.
  uint64_t ElementSize = Function.Unit.sizeOf(templateArgument(Function.Class, 0));
  return ElementSize > 0 && Function.Unit.sizeOf(Function.Class) > 1 ? choose(ArrayRules, Function)
                                                                     : nullptr;
}

} // namespace cudalint::frontend::models
