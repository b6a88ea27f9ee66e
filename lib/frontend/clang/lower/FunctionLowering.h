// The state of one function being lowered: its parameters, calls and clean-ups. Both source bodies
// and library models are written through it.
#pragma once

#include "frontend/clang/lower/ModuleLowering.h"

namespace cudalint::frontend {

/// An object in memory, as an argument of an operation that Clang resolves.
struct Object {
  ir::Operand Address;
  /// Never a reference type. Its constness takes part in overload resolution.
  clang::QualType Type;
  /// Whether it is an rvalue, and may be moved from.
  bool IsMovable = false;
};

struct CallOperands {
  /// Where an aggregate result is built. If it has no type, a temporary is used.
  ir::Operand Result;
  /// The object of a method, a constructor or a destructor.
  ir::Operand This;
  /// A scalar's value; for a reference or an aggregate, an address.
  llvm::SmallVector<ir::Operand, 4> Arguments;
  /// Whether a constructor or destructor runs for a base of the object.
  bool IsForBase = false;
};

/// What must be done when control leaves a scope.
struct Cleanup {
  /// Emits the clean-up. It is called once for each way out, perhaps after the scope has closed.
  std::function<void()> Emit;
  /// Whether only an exception needs it, as for a member of a half-built object.
  bool IsOnlyForUnwinding = false;
  /// The variable that it destroys, if any.
  const clang::VarDecl *Variable = nullptr;
  /// Its landing pad, created on first use. The entry for a `try` block sets only this field.
  uint32_t Landing = ir::None;
};

class BodyLowering;

class FunctionLowering {
public:
  /// `Declaration` is null for a function that `ModuleLowering::synthesize` made.
  FunctionLowering(ModuleLowering &Unit, ir::Function &IRFunction,
                   const clang::FunctionDecl *Declaration);
  ~FunctionLowering();

  ModuleLowering &Unit;
  TypeMap &Types;
  ir::Function &IRFunction;
  const clang::FunctionDecl *const Declaration;
  Builder Build;

  /// The value passed for `IRFunction.Params[Number]`, which counts the result and `this` too.
  ir::Operand incoming(unsigned Number);
  /// Declared parameter `Number`: a scalar's value; for a reference or an aggregate, an address.
  ir::Operand parameter(unsigned Number);
  /// The address of the local that holds declared parameter `Number`.
  ir::Operand parameterLocal(unsigned Number);
  /// The object that declared parameter `Number` is or refers to. It is movable unless the
  /// parameter is an lvalue reference.
  Object parameterObject(unsigned Number);
  ir::Operand thisPointer() const { return This; }
  /// Where to build an aggregate result.
  ir::Operand resultAddress() const { return Result; }
  /// The address of a new unnamed local. Nothing destroys it.
  ir::Operand temporary(clang::QualType Type) { return Build.local(Types.get(Type)); }

  /// Calls exactly this function; arguments that are left out take their defaults. Returns a
  /// scalar's value, or the address of a reference or an aggregate.
  ir::Operand call(const clang::FunctionDecl &Callee, CallOperands Operands);
  /// `ResultCastType` is the pointer type that new storage is used as.
  ir::Operand call(Helper Callee, llvm::ArrayRef<ir::Operand> Arguments,
                   const ir::Type *ResultCastType = nullptr);
  /// Calls an address, with operands as the instruction takes them.
  ir::Operand callAddress(ir::Operand Callee, const ir::Type *Returns,
                          llvm::ArrayRef<ir::Operand> Arguments);
  /// Appends a Call or Launch whose operands `Site` describes, with an unwind edge if it may throw.
  ir::Operand appendCall(ir::Instruction Inst, ir::CallSite Site);
  /// A site for a call that the user did not write.
  ir::CallSite implicitSite(llvm::ArrayRef<ir::Operand> Operands) const;

  // Clang resolves these three as it would the expression shown, for scalars too. If that is
  // ill-formed, the objects escape and the result is unknown.

  /// `new (Address) Type(Arguments...)`: with no argument, value-initialisation.
  void construct(ir::Operand Address, clang::QualType Type, llvm::ArrayRef<Object> Arguments = {});
  /// `To = From`
  void assign(const Object &To, const Object &From);
  /// `std::invoke(Callee, Arguments...)`. With `ResultType`, the result initialises the object at
  /// `Dest`; without, it is discarded.
  void invoke(const Object &Callee, llvm::ArrayRef<Object> Arguments, ir::Operand Dest = {},
              clang::QualType ResultType = {});

  /// Runs the destructor of an object or of each element of an array, if there is one.
  void destroy(ir::Operand Address, clang::QualType Type);
  void destroyElements(ir::Operand First, clang::QualType Element, ir::Operand Count);
  /// As `delete Pointer` does, with a virtual destructor and a class's own `operator delete`.
  void deleteObject(ir::Operand Pointer, clang::QualType Pointee);
  /// The same, with the `operator delete` that Clang chose, if any.
  void deleteWith(ir::Operand Pointer, clang::QualType Pointee,
                  const clang::FunctionDecl *Deallocator);
  /// Calls `Deallocator` if it is the user's, else `Standard`.
  void deallocate(ir::Operand Pointer, const clang::FunctionDecl *Deallocator, Helper Standard);
  /// The function that a virtual call of `Method` on the object at `Address` reaches.
  ir::Operand virtualCallee(const clang::CXXMethodDecl &Method, ir::Operand Address);

  /// Innermost last.
  std::vector<Cleanup> Cleanups;
  /// Emits the clean-ups above `Depth` for a jump out of their scopes, without popping them. The
  /// variable `ReturnedVariable` is not destroyed, because it is being returned in place.
  void emitCleanups(size_t Depth, const clang::VarDecl *ReturnedVariable = nullptr);
  /// Emits the clean-ups above `Depth`, and pops them.
  void popCleanups(size_t Depth);
  /// Where an exception thrown here goes; `ir::None` if straight to the caller.
  uint32_t unwindBlock();

  /// Returns the value, or nothing if the function returns nothing. It runs no clean-ups.
  void returnValue(ir::Operand Value);

  /// Lowers statements and expressions into this function.
  BodyLowering &body() { return *Body; }
  /// Returns from the end of the function, and tidies its blocks.
  void finish();

private:
  uint32_t landingPad(size_t Depth);
  const clang::Expr *defaultArgument(const clang::FunctionDecl &Callee,
                                     const clang::ParmVarDecl &Param);
  const clang::FunctionDecl *classDeallocator(clang::QualType Type);

  ir::Operand This;
  ir::Operand Result;
  unsigned FirstPlainParameter = 0;
  bool IsUnwinding = false;
  std::unique_ptr<BodyLowering> Body;
};

} // namespace cudalint::frontend
