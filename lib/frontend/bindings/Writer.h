// Writes the module of a Java or Python file: its types, strings, functions and calls.
#pragma once

#include "frontend/bindings/Host.h"
#include "frontend/bindings/Syntax.h"
#include "frontend/emit/Builder.h"

#include "llvm/ADT/StringMap.h"

namespace cudalint::frontend {

class ModuleWriter : public TypeTable {
public:
  ModuleWriter(ir::Module &Target, const HostRequest &Request, const TSLanguage *Grammar);

  ir::Module &module() { return Module; }
  /// The file's tree, which is parsed once. Null if it cannot be read, or the limit on files is
  /// reached. `IsNeeded` marks a file that the main file depends on, for which the limit is higher.
  const SyntaxTree *parse(llvm::StringRef Path, bool IsNeeded = false);
  /// Records the offsets of the main file's CUDA calls, and of those that were lowered. `Problem`
  /// is any reason, other than a syntax error, why part of the file is unchecked.
  void recordCoverage(std::vector<uint32_t> AllCalls, std::vector<uint32_t> LoweredCalls,
                      llvm::StringRef Problem = "");

  const ir::Type *integerType(llvm::StringRef Name, uint64_t Bytes, bool IsSigned = true);
  const ir::Type *floatType(llvm::StringRef Name, uint64_t Bytes);
  /// A type that is made of `Count` values of one scalar, or of opaque bytes.
  const ir::Type *recordType(llvm::StringRef Name, const ir::Type *Part, uint64_t Count);

  ir::Operand string(llvm::StringRef Text, Node Syntax = {});
  /// The text of a constant string.
  std::optional<llvm::StringRef> textOf(const ir::Operand &Value) const;
  /// The address of a new global, whose initial contents are zero or unknown.
  ir::Operand global(const ir::Type *Ty, llvm::StringRef Name, bool IsZeroed);
  /// A new function of the user's, whose body is still to be written.
  ir::Operand define(llvm::StringRef Name, ir::Location Where, const ir::Type *Returns);
  ir::Function &function(const ir::Operand &Address) { return Module.Functions[Address.Index]; }
  /// A function of the API table, as it is called with these types.
  ir::Operand library(llvm::StringRef Name, const ir::Type *Returns,
                      llvm::ArrayRef<const ir::Type *> Params);

  ir::Operand size(int64_t Number) const { return integer(Number, Difference); }
  ir::Operand sizeOf(const ir::Type *Measured, const ir::Type *As) const {
    return {ir::Operand::Integer, 0, static_cast<int64_t>(Measured->Size), As, Measured};
  }
  ir::Operand null() const { return integer(0, VoidPointer); }

  const HostRequest &Request;

private:
  const ir::Type *internType(ir::Type Ty);

  const TSLanguage *Grammar;
  llvm::StringMap<std::unique_ptr<SyntaxTree>> Trees;
  llvm::StringMap<const ir::Type *> TypesByName;
  llvm::StringMap<uint32_t> Strings;
  llvm::StringMap<uint32_t> LibraryFunctions;
};

/// One argument of a call, and what the user wrote for it.
struct CallArgument {
  CallArgument(ir::Operand Value, Node Syntax = {}, bool IsEditable = false)
      : Value(Value), Syntax(Syntax), IsEditable(IsEditable) {}

  ir::Operand Value;
  Node Syntax;
  /// Whether a fix may replace the argument's text.
  bool IsEditable;
};

/// The call expression that the user wrote, and its callee.
struct CallSyntax {
  Node Expr;
  Node Callee;
};

/// Emits the instructions of one function.
class BodyWriter : public Builder {
public:
  /// The function's parameters get the first locals.
  BodyWriter(ModuleWriter &Out, const ir::Operand &Function);

  /// Calls an entry of the API table.
  ir::Operand call(llvm::StringRef Name, const ir::Type *Returns,
                   llvm::ArrayRef<CallArgument> Arguments, CallSyntax Call = {});
  void perform(llvm::StringRef Name, llvm::ArrayRef<CallArgument> Arguments = {},
               CallSyntax Call = {}) {
    call(Name, Out.Void, Arguments, Call);
  }
  /// Calls an entry that allocates `Bytes`, which are to hold values of `Element`.
  ir::Operand allocate(llvm::StringRef Name, const ir::Type *Element, ir::Operand Bytes,
                       Node Expr = {});
  ir::Operand invoke(ir::Operand Callee, const ir::Type *Returns,
                     llvm::ArrayRef<CallArgument> Arguments, CallSyntax Call = {});
  ir::CallSite &lastSite() { return Out.module().Sites.back(); }
  /// The address of the local in which a parameter arrives.
  ir::Operand parameter(uint32_t Index);
  /// Gives new memory the name that findings call it by.
  void name(ir::Operand Memory, llvm::StringRef Name);

  /// Where an exception goes from here.
  uint32_t Unwind = ir::None;

private:
  ModuleWriter &Out;
  ir::Function &Fn;
};

} // namespace cudalint::frontend
