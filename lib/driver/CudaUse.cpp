#include "driver/CudaUse.h"

#include "workspace/Bindings.h"

using namespace llvm;

namespace cudalint::driver {

bool hasCuda(const ir::Module &Lowered, const api::Table &Api, const workspace::File *Source) {
  auto HasCalls = [](const ir::FileCoverage &Read) { return !Read.Seen.empty(); };
  if (!Source || workspace::isBinding(Source->Kind) || any_of(Lowered.Coverage, HasCalls))
    return true;
  // Clang takes every constexpr function to be for the device too.
  bool MarksDeviceCode = any_of(Source->closure(), [](const workspace::File *Read) {
    return Read->Facts.Scan.HasDeviceSyntax;
  });
  // The coverage lacks the calls that macros make, and those of Thrust and described allocators.
  return any_of(Lowered.Functions, [&](const ir::Function &Next) {
    if (const api::Entry *Entry = Api.find(Next.Name, Next.Params.size()); Entry && Entry->IsUsers)
      return true;
    if (Next.Origin == ir::Function::User)
      return Next.Target == ir::Function::HostAndDevice ? MarksDeviceCode
                                                        : Next.Target != ir::Function::Host;
    return Api.libraryOfName(Next.Name) || Next.Name.starts_with("thrust::") ||
           Next.Name.starts_with("cub::");
  });
}

size_t callsSeen(const Unit &Parsed) {
  size_t Count = 0;
  for (const Coverage &Read : Parsed.Summary.Covered)
    Count += Read.Seen.size();
  return Count;
}

bool checksCuda(const Unit &Parsed) {
  auto HasInactiveCalls = [](const Coverage &Read) { return !Read.Inactive.empty(); };
  return callsSeen(Parsed) ||
         (Parsed.Summary.HasCuda && none_of(Parsed.Summary.Covered, HasInactiveCalls));
}

} // namespace cudalint::driver
