#include "frontend/clang/pch/Plan.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudalint::frontend {
namespace {

/// With more, Clang merges their tables of names, which loads every declaration in them.
constexpr size_t MaxLayers = 4;

/// <float.h> is left out, as it defines INFINITY and NAN anew.
constexpr StringRef CHeaders =
    "assert.h limits.h math.h stdarg.h stddef.h stdint.h stdio.h stdlib.h string.h time.h";
constexpr StringRef CxxHeaders =
    "cassert climits cmath cstdarg cstddef cstdint cstdio cstdlib cstring ctime "
    "algorithm array chrono fstream functional iomanip iostream iterator limits list map memory "
    "numeric set sstream stdexcept string unordered_map utility vector";

/// For CUDA files. Each group includes much of the earlier ones, so a file gets every group up to
/// the last one that it needs.
constexpr StringRef LargeLibraries[] = {
    "cooperative_groups.h cuda/std/type_traits",
    "cooperative_groups/memcpy_async.h cooperative_groups/reduce.h cooperative_groups/scan.h "
    "cuda/atomic cuda/barrier cuda/pipeline",
    "thrust/device_vector.h thrust/host_vector.h thrust/device_ptr.h thrust/execution_policy.h "
    "thrust/copy.h thrust/extrema.h thrust/fill.h thrust/for_each.h thrust/functional.h "
    "thrust/random.h thrust/reduce.h thrust/scan.h thrust/sequence.h thrust/sort.h "
    "thrust/transform.h thrust/transform_reduce.h thrust/unique.h "
    "cub/cub.cuh cub/device/device_reduce.cuh cub/device/device_scan.cuh "
    "cub/device/device_radix_sort.cuh"};

/// A file gets only those that it includes: programs test whether the toolkit's were included, and
/// the operators of <random> slow down every `<<`. The last four are here only because they are
/// long.
constexpr StringRef SmallLibraries[] = {
    "cuda_runtime.h", "cuda.h",     "cuda_fp16.h",     "cuda_bf16.h",     "cublas_v2.h",
    "cusolverDn.h",   "cusparse.h", "mma.h",           "curand_kernel.h", "random",
    "GL/gl.h",        "GL/glx.h",   "vulkan/vulkan.h", "nccl_device.h"};

constexpr StringRef OpenGlIncluders = "cuda_gl_interop.h GLFW/glfw3.h";

/// These are short, so those that a file includes share one layer.
constexpr StringRef OtherHeaders =
    "cufft.h curand.h nvtx3/nvToolsExt.h dlfcn.h fcntl.h signal.h sys/socket.h sys/stat.h "
    "sys/wait.h unistd.h GL/freeglut.h GL/glut.h GLES3/gl31.h GLES3/gl32.h EGL/egl.h EGL/eglext.h "
    "X11/Xlib.h X11/Xutil.h thread";

std::string directivesFor(StringRef Headers) {
  std::string Text;
  for (StringRef Header : split(Headers, ' '))
    Text += ("#if __has_include(<" + Header + ">)\n#include <" + Header + ">\n#endif\n").str();
  return Text;
}

} // namespace

std::vector<std::string> planLayers(const ParseRequest &Request, const Invocation &Options,
                                    const StringSet<> &IncludedHeaders) {
  auto IncludesAny = [&](StringRef Headers) {
    return any_of(split(Headers, ' '),
                  [&](StringRef Header) { return IncludedHeaders.contains(Header); });
  };

  std::vector<std::string> Layers = {Options.forcedInclude(), directivesFor(CHeaders)};
  if (Request.Lang != Language::C)
    Layers.back() += directivesFor(CxxHeaders);
  bool IsCuda = Request.Lang != Language::C && Request.Lang != Language::Cxx;
  ArrayRef<StringRef> Large = LargeLibraries;
  while (!Large.empty() && !(IsCuda && IncludesAny(Large.back())))
    Large = Large.drop_back();
  if (!Large.empty())
    Layers.push_back(directivesFor(join(Large, " ")));
  auto AddLayer = [&](const std::string &Directives) {
    if (Layers.size() < MaxLayers)
      Layers.emplace_back();
    Layers.back() += Directives;
  };
  // A CUDA file's forced header holds the runtime's and the driver's.
  for (StringRef Header : ArrayRef(SmallLibraries).drop_front(IsCuda ? 2 : 0))
    if (IncludesAny(Header) || (Header == "GL/gl.h" && IncludesAny(OpenGlIncluders)))
      AddLayer(directivesFor(Header));
  std::string Others;
  for (StringRef Header : split(OtherHeaders, ' '))
    if (IncludesAny(Header))
      Others += directivesFor(Header);
  if (!Others.empty())
    AddLayer(Others);
  return Layers;
}

} // namespace cudalint::frontend
