// Whether a call and a buffer agree on the size of an element.
#pragma once

#include "analysis/Operation.h"

namespace cudalint::analysis {

/// The type that the program takes the memory to hold, or null.
const ir::Type *elementAt(const Use &Of);

struct ElementClash {
  /// What says otherwise than the buffer.
  const Argument *By = nullptr;
  /// The buffer's elements.
  const ir::Type *Held = nullptr;
  /// What the call takes them for: a measured or declared type, a data type, or just a size.
  const ir::Type *Said = nullptr;
  const api::DataType *SaidDataType = nullptr;
  Int SaidBytes = 0;
  /// `Said` is the operand's declared type, not that of a `sizeof`.
  bool IsDeclared = false;
};

/// Where the call's idea of an element and the buffer's differ at all.
std::optional<ElementClash> compareElements(const Use &Of);
bool takesLargerElements(const Use &Of);
/// Where they differ in a way that is a fault even if the operand fits.
std::optional<ElementClash> findElementClash(const Operation &In, const Use &Of);
/// An allocation sized by a smaller type than it is for.
std::optional<ElementClash> findAllocationClash(const Operation &In);

} // namespace cudalint::analysis
