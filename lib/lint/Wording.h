// The names that messages give to things.
#pragma once

#include "analysis/Operation.h"
#include "analysis/program/Language.h"

namespace cudalint::lint {

std::string quoted(llvm::StringRef Text);
/// Whether source text is short enough to say more than a description does.
bool isQuotable(llvm::StringRef Text);

/// In quotes as the program has it, or else described.
std::string nameOf(const analysis::Object &Obj);
std::string nameOf(const analysis::Tensor &Subject);
std::string nameOf(const analysis::Argument &Arg);
std::string nameOf(const analysis::Use &Operand);
/// The function that a call site names, in quotes.
std::string calleeAt(analysis::Site Call);
/// "host" or "device".
llvm::StringRef nameOf(analysis::Side Which);
/// "device memory", "a host variable", "a string".
std::string kindOf(const analysis::Object &Obj);
/// "parameter 'n'", or "parameter 3" if it has no name.
std::string parameterName(const ir::Function &Kernel, unsigned Index);
std::string signatureOf(const ir::Function &Kernel);
/// `sizeof(float)` or `Sizeof.FLOAT`; for Python, the number.
std::string sizeofText(const ir::Type &Measured, analysis::Language Lang);
/// "line 12", with the file's name if that is not the file of `From`.
std::string lineOf(analysis::Site Where, analysis::Site From);
/// With "a" or "an" before it.
std::string withArticle(llvm::StringRef Noun);

} // namespace cudalint::lint
