// Edits a file's bytes in their own encoding, without disturbing what is not changed.
#pragma once

#include "report/Fixes.h"

#include "llvm/Support/Error.h"

namespace cudalint::actions {

/// Applies splices, whose offsets are those of `decodeText(Bytes)`, in the encoding of `Bytes`.
llvm::Expected<std::string> spliceEncoded(llvm::StringRef Bytes,
                                          llvm::ArrayRef<report::Splice> Splices);

} // namespace cudalint::actions
