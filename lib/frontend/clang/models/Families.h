// Recognises the library types that have models, and the functions that a rule is for.
#pragma once

#include "frontend/clang/lower/ModuleLowering.h"

namespace cudalint::frontend::models {

/// Classes that share a model, and so a layout.
enum class Family : uint8_t {
  None,
  /// No member has a body, so all that is known of an object is lost when one may change it.
  Opaque,
  Vector,
  Array,
  String,
  UniquePointer,
  SharedPointer,
  Function,
  Thread,
  /// A class that holds one address: a contiguous iterator, or one of Thrust's pointers.
  Iterator,
  /// Thrust's stand-in for a reference to device memory. It holds one address too.
  Reference,
  Stream,
  Lock,
  Condition,
};

/// Looks through references and qualifiers, as do the functions below.
Family familyOf(clang::QualType Type);
/// Qualified, without template arguments; empty if the type is no class.
std::string className(clang::QualType Type);
/// Null if there is no such argument, or it is no type.
clang::QualType templateArgument(clang::QualType Type, unsigned Number);
/// The class's member of that name if it is a type, else null.
clang::QualType memberType(clang::QualType Type, llvm::StringRef Name);
/// The one method of the class or a base with that name and number of parameters, or null.
const clang::CXXMethodDecl *findMethod(clang::QualType Type, clang::DeclarationName Name,
                                       unsigned Parameters);
/// The canonical type with all its template arguments.
std::string fullName(clang::QualType Type);

/// Where code that uses some memory runs.
enum class Side : uint8_t { Host, Device, Unknown };

/// A raw pointer, or an iterator or Thrust pointer that wraps just one.
struct Cursor {
  clang::QualType Element;
  Side UsedFrom = Side::Host;
};

std::optional<Cursor> cursorOf(clang::QualType Type);
/// Whether it is a C string, a `std::string` or a `std::string_view`.
bool isText(clang::QualType Type);

/// What a rule is matched against.
class Signature {
public:
  Signature(const clang::FunctionDecl &Function, ModuleLowering &Unit);

  const clang::FunctionDecl &Function;
  ModuleLowering &Unit;
  /// A method's class, else null.
  clang::QualType Class;
  Family Owner = Family::None;
  /// A method's own name, `(constructor)`, `(destructor)` or `(conversion)`; any other function's
  /// qualified name.
  std::string Name;

  unsigned count() const { return Function.getNumParams(); }
  clang::QualType parameter(unsigned Number) const {
    return Function.getParamDecl(Number)->getType();
  }

  /// `Names` are separated by `|`.
  bool isNamed(llvm::StringRef Names) const;
  /// `Shapes` are separated by `|`, and have a letter for each parameter:
  ///
  /// - `c`, `m`: an object of the owner's family, to copy or to move from
  /// - `a`: the class's allocator
  /// - `n`: an integer
  /// - `p`: a cursor
  /// - `t`: text
  /// - `l`: an initializer list
  /// - `s`: a stream
  /// - `0`: `nullptr`
  /// - `_`: anything
  /// - `*`: any number of further parameters
  bool hasShape(llvm::StringRef Shapes) const;

private:
  bool matchesLetter(char Letter, clang::QualType Type) const;
};

} // namespace cudalint::frontend::models
