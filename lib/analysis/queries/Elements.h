// Whether a call and a buffer agree on the size of an element.
#pragma once

#include "analysis/Operation.h"

namespace cudalint::analysis {

/// The type that the program takes the memory to hold, or null.
const ir::Type *elementAt(const Use &Operand);

/// A call and a buffer that disagree on the type of an element.
struct ElementClash {
  /// The argument that disagrees with the buffer.
  const Argument *Blamed = nullptr;
  /// The buffer's elements.
  const ir::Type *BufferType = nullptr;
  /// What the call takes them for: a measured or declared type, a data type, or just a size.
  const ir::Type *CallType = nullptr;
  const api::DataType *CallDataType = nullptr;
  Int CallBytes = 0;
  /// `CallType` is the operand's declared type, not that of a `sizeof`.
  bool IsDeclared = false;
};

/// Any difference between the two element types, even a harmless one.
std::optional<ElementClash> compareElements(const Use &Operand);
bool takesLargerElements(const Use &Operand);
/// A difference that is a fault even if the operand fits.
std::optional<ElementClash> findElementClash(const Operation &Call, const Use &Operand);
/// An allocation sized by a smaller type than it is for.
std::optional<ElementClash> findAllocationClash(const Operation &Call);

} // namespace cudalint::analysis
