#include "frontend/clang/recovery/Frameworks.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"

using namespace llvm;

namespace cudalint::frontend {

StringRef frameworkStandIn(StringRef Spelled) {
  static constexpr StringRef Cuda = "__cuda_lint_torch_cuda.h";
  static constexpr StringRef Python = "__cuda_lint_torch_python.h";
  static constexpr StringRef Plain = "__cuda_lint_torch.h";
  // The first that matches wins.
  static constexpr std::pair<StringRef, StringRef> StandInsByPrefix[] = {
      {"ATen/cudnn/", "ATen/cudnn/Handle.h"},
      {"ATen/cuda/", Cuda},
      {"ATen/CUDA", Cuda},
      {"ATen/native/cuda/", Cuda},
      {"c10/cuda/", Cuda},
      {"THC/", Cuda},
      {"torch/csrc/cuda/", Cuda},
      {"torch/headeronly/cuda/", Cuda},
      {"torch/extension.h", Python},
      {"torch/python.h", Python},
      {"torch/torch.h", Python},
      {"torch/csrc/utils/pybind.h", Python},
      {"ATen/", Plain},
      {"c10/", Plain},
      {"torch/", Plain},
      {"pybind11/", "pybind11/pybind11.h"}};
  for (const auto &[Prefix, StandIn] : StandInsByPrefix)
    if (Spelled.starts_with(Prefix))
      return StandIn;
  return {};
}

std::string installationMarkerFor(StringRef Path) {
  // An installation's second include folder lies within its first.
  Path = Path.take_front(Path.find("csrc/api/include/"));
  size_t Root = 0;
  for (StringRef Folder : {"/ATen/", "/c10/", "/torch/", "/THC/", "/pybind11/"})
    if (size_t Start = Path.rfind(Folder); Start != StringRef::npos)
      Root = std::max(Root, Start + 1);
  // PyTorch's build writes this header, so its sources lack it.
  return Root ? (Path.take_front(Root) + "ATen/core/TensorBody.h").str() : "";
}

bool isFrameworkHeader(StringRef Path) { return Path.contains("/dialect/frameworks/"); }

bool isInFrameworkHeader(const clang::Decl &Declaration) {
  const clang::SourceManager &Sources = Declaration.getASTContext().getSourceManager();
  StringRef Path = Sources.getFilename(Sources.getExpansionLoc(Declaration.getLocation()));
  return isFrameworkHeader(Path) || Path.ends_with("/dialect/stand-ins/pybind11/pybind11.h");
}

} // namespace cudalint::frontend
