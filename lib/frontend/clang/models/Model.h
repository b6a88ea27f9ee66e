// The base class of the library models, and the rules that select one for a function.
#pragma once

#include "frontend/clang/lower/FunctionLowering.h"
#include "frontend/clang/models/Families.h"

namespace cudalint::frontend::models {

using ir::Operand;
using ir::Operator;

/// A contiguous range of elements.
struct Span {
  Operand First;
  /// A `size_t`.
  Operand Count;
  clang::QualType Element;
  Side UsedFrom = Side::Host;
};

/// Writes the body of one library function.
class Model {
public:
  explicit Model(FunctionLowering &Lowering);

  FunctionLowering &Lowering;
  Builder &Build;
  TypeMap &Types;
  /// A method's class and object.
  clang::QualType Class;
  Operand Self;

  unsigned count() const { return Lowering.Declaration->getNumParams(); }
  clang::QualType type(unsigned Number) const {
    return Lowering.Declaration->getParamDecl(Number)->getType().getNonReferenceType();
  }
  Object object(unsigned Number) { return Lowering.parameterObject(Number); }
  llvm::SmallVector<Object> objectsFrom(unsigned First);
  /// The value of a scalar parameter, however it is passed.
  Operand value(unsigned Number);
  /// The address that a cursor parameter holds.
  Operand position(unsigned Number);
  /// From cursor parameter `Number` to the one after it.
  Span range(unsigned Number);

  /// A model lays out an object as words of a pointer's size.
  Operand word(Operand Address, unsigned Number);
  Operand loadPointer(Operand Address, unsigned Word = 0);
  Operand loadNumber(Operand Address, unsigned Word);
  void storeWords(Operand Address, llvm::ArrayRef<Operand> Values);
  void swapObjects(Operand Left, Operand Right);

  Operand number(int64_t Value) const { return integer(Value, Types.Size); }
  Operand null() const { return integer(0, Types.VoidPointer); }
  Operand add(Operand Left, Operand Right) { return Build.binary(Operator::Add, Left, Right); }
  Operand subtract(Operand Left, Operand Right) { return Build.binary(Operator::Sub, Left, Right); }
  Operand equal(Operand Left, Operand Right) { return Build.binary(Operator::Equal, Left, Right); }
  /// True only if the analysis can prove `Condition`. A branch on the result neither splits the
  /// path nor assumes anything about the user's values.
  Operand surely(Operand Condition) { return Lowering.call(Helper::Surely, {Condition}); }

  const ir::Type *pointerTo(clang::QualType Type) { return Types.pointerTo(Types.get(Type)); }
  /// `Count * sizeof(Element)`
  Operand bytes(Operand Count, clang::QualType Element);
  Operand advance(Operand First, Operand Index, clang::QualType Element,
                  Operator Direction = Operator::Add);
  /// In elements, as a `ptrdiff_t`.
  Operand distance(Operand From, Operand To, clang::QualType Element);
  Operand end(const Span &Range) { return advance(Range.First, Range.Count, Range.Element); }
  void forEach(const Span &Range, llvm::function_ref<void(Object, Operand Index)> Body);

  /// Whether the type is plain data, which can hold no address or handle.
  bool isPlainData(clang::QualType Type);
  void read(const Span &Range);
  /// Afterwards the contents are unknown.
  void write(const Span &Range);
  /// Reads `From` and writes as many elements to `To`. The contents carry over if the types allow.
  void copy(const Span &To, const Span &From);
  void escape(Operand Address) { Lowering.call(Helper::Escape, {Address}); }
  /// Makes everything that the object points to escape to unknown code.
  void escape(const Object &Argument);
  /// Calls code that may do anything.
  void runUnknownCode();

  /// Returns a scalar, a reference, or a class that holds just this value.
  void returnValue(Operand Value);
  void returnUnknown();
};

/// The model of each function that has one of the names and one of the shapes; see `Signature`.
///
///   {"reserve", "n", [](Vector &V) { V.reserve(V.value(0)); }}
template <typename Writer> struct Rule {
  llvm::StringLiteral Names;
  llvm::StringLiteral Shapes;
  void (*Write)(Writer &);
};

/// The first rule that fits, or an empty emitter.
template <typename Writer, size_t Count>
BodyEmitter matchRule(const Rule<Writer> (&Rules)[Count], const Signature &Function) {
  for (const Rule<Writer> &Candidate : Rules)
    if (Function.isNamed(Candidate.Names) && Function.hasShape(Candidate.Shapes))
      return [Write = Candidate.Write](FunctionLowering &Lowering) {
        Writer Body(Lowering);
        Write(Body);
      };
  return nullptr;
}

// Each gives the model of a member of its families, or of a free function that belongs with them.
// The emitter is empty if there is none.

BodyEmitter modelVector(const Signature &Function);
BodyEmitter modelArray(const Signature &Function);
BodyEmitter modelString(const Signature &Function);
BodyEmitter modelUniquePointer(const Signature &Function);
BodyEmitter modelSharedPointer(const Signature &Function);
BodyEmitter modelFunction(const Signature &Function);
BodyEmitter modelThread(const Signature &Function);
BodyEmitter modelIterator(const Signature &Function);
BodyEmitter modelReference(const Signature &Function);
BodyEmitter modelAlgorithm(const Signature &Function);

} // namespace cudalint::frontend::models
