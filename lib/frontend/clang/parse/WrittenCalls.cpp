#include "frontend/clang/parse/WrittenCalls.h"

using namespace llvm;

namespace cudalint::frontend {

WrittenCalls::WrittenCalls(const IncludedFiles &Files, const CudaNames &Names)
    : Names(Names), ByText(std::async([&Files, &Names] {
        DenseMap<StringRef, std::vector<WrittenCall>> Result;
        for (const IncludedFiles::UserFile &File : Files.UserFiles)
          if (!File.isLong())
            Result[File.Text] = scanText(File.Text, Names).Calls;
        return Result;
      })) {}

std::vector<WrittenCall> WrittenCalls::in(StringRef Text) const {
  auto It = ByText.get().find(Text);
  return It == ByText.get().end() ? scanText(Text, Names).Calls : It->second;
}

} // namespace cudalint::frontend
