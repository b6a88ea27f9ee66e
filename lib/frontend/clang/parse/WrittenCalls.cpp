#include "frontend/clang/parse/WrittenCalls.h"

using namespace llvm;

namespace cudalint::frontend {

WrittenCalls::WrittenCalls(const NamedFiles &Files, const CudaNames &Names)
    : Names(Names), ByText(std::async([&Files, &Names] {
        DenseMap<StringRef, std::vector<WrittenCall>> Found;
        for (const NamedFiles::Own &File : Files.Users)
          if (!File.isLong())
            Found[File.Text] = scanText(File.Text, Names).Calls;
        return Found;
      })) {}

std::vector<WrittenCall> WrittenCalls::in(StringRef Text) const {
  auto Found = ByText.get().find(Text);
  return Found == ByText.get().end() ? scanText(Text, Names).Calls : Found->second;
}

} // namespace cudalint::frontend
