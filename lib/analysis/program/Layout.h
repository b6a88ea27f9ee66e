// Queries on the memory layout of a type.
#pragma once

#include "ir/Type.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>

namespace cudalint::analysis {

/// The type itself, or what an array of any rank holds. Null stays null.
const ir::Type *elementOf(const ir::Type *Ty);
/// The one scalar type that all of Ty is made of, as float for float4; else null.
const ir::Type *leafOf(const ir::Type *Ty);
/// The scalar that begins at Offset, or null.
const ir::Type *scalarAt(const ir::Type *Ty, uint64_t Offset);
/// The first byte and the end of the outermost array that holds Offset.
std::optional<std::pair<uint64_t, uint64_t>> arrayAround(const ir::Type *Ty, uint64_t Offset);
/// Visits the scalars in order of offset; of a long array, only the first elements.
void forEachScalar(const ir::Type &Ty, llvm::function_ref<void(uint64_t, const ir::Type &)> Visit,
                   uint64_t Offset = 0);

} // namespace cudalint::analysis
