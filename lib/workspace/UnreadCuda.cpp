#include "workspace/UnreadCuda.h"

#include "workspace/Project.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudalint::workspace {
namespace {

constexpr StringLiteral HipReason = "HIP is not read";

/// How much of a file is looked at. Imports stand at the top, whereas a notebook's code lies among
/// its pictures.
constexpr uint64_t ImportBytes = 16 << 10, CodeBytes = 256 << 10, NotebookBytes = 8 << 20;

enum class Format : uint8_t {
  None,
  Hip,
  CudaFortran,
  Fortran,
  Notebook,
  Template,
  Fragment,
  Module,
  Cython,
  OtherLanguage,
};

Format formatByExtension(StringRef Path) {
  return StringSwitch<Format>(sys::path::extension(Path).lower())
      .Case(".hip", Format::Hip)
      .Case(".cuf", Format::CudaFortran)
      .Cases({".f", ".for", ".fpp", ".f90", ".f95", ".f03", ".f08"}, Format::Fortran)
      .Case(".ipynb", Format::Notebook)
      .Cases({".in", ".j2", ".jinja", ".jinja2", ".tmpl", ".tpl", ".template", ".templ"},
             Format::Template)
      .Cases({".mako", ".mustache", ".erb", ".m4", ".gyb", ".tt", ".src", ".cmake", ".fypp"},
             Format::Template)
      .Cases({".inc", ".incl", ".def", ".impl", ".icc", ".inh", ".tcu", ".hcu", ".cuinc"},
             Format::Fragment)
      .Cases({".cppm", ".ixx", ".cxxm", ".mm", ".cuda"}, Format::Module)
      .Cases({".pyx", ".pxd", ".pxi"}, Format::Cython)
      .Cases({".jl", ".rs", ".go", ".cs", ".kt", ".scala", ".groovy"}, Format::OtherLanguage)
      .Default(Format::None);
}

Format formatOf(StringRef Path) {
  Format Outer = formatByExtension(Path);
  if (Outer != Format::Template)
    return Outer;
  // `gen.cu.in` and `gemm.jinja` are templates of code. `Makefile.in` and `index.md.j2` are not.
  StringRef OutputName = sys::path::stem(Path);
  bool GeneratesCode =
      kindOf(OutputName) != FileKind::Other || formatByExtension(OutputName) != Format::None;
  bool IsBuildTemplate = is_contained({".in", ".cmake", ".m4"}, sys::path::extension(Path).lower());
  bool HasUnknownOutput = !sys::path::has_extension(OutputName) && !IsBuildTemplate;
  return GeneratesCode || HasUnknownOutput ? Format::Template : Format::None;
}

std::string readStart(StringRef Path, uint64_t Bytes) {
  uint64_t Size = 0;
  if (sys::fs::file_size(Path, Size))
    return "";
  auto Start = MemoryBuffer::getFileSlice(Path, std::min(Size, Bytes), 0, /*IsVolatile=*/true);
  return Start ? expectedToOptional(decodeText((*Start)->getBuffer().str())).value_or("") : "";
}

bool containsAny(StringRef Text, ArrayRef<StringRef> Markers) {
  return any_of(Markers, [&](StringRef Marker) { return Text.contains(Marker); });
}

/// For text that cannot be scanned as C++.
bool hasCudaCode(StringRef Text) {
  return containsAny(Text,
                     {"__global__ void", "cuda_runtime", "cuda.h>", "cuda.h\"", "cublas_v2.h",
                      "hip_runtime", "cudaMalloc", "cudaMemcpy", "cudaFree(", "cudaStream_t",
                      "cudaDeviceSynchronize(", "cuMemAlloc", "cuLaunchKernel", "cublasCreate"});
}

bool hasCudaCxx(StringRef Path, const LoadedProject &Project) {
  std::string Text = readStart(Path, CodeBytes);
  // Most such files are tables, which are not worth a scan.
  return containsAny(Text, {"cu", "CU", "nccl", "nvrtc", "thrust", "hip", "<<<", "__"}) &&
         (frontend::scanText(Text, Project.names(Path)).MentionsCuda ||
          containsAny(Text, {"<hip/"}));
}

bool usesCupyOrPycuda(StringRef Text) {
  return containsAny(Text, {"import cupy", "from cupy", "import pycuda", "from pycuda"});
}

bool hasCudaCell(StringRef Notebook) {
  for (StringRef Cell : split(Notebook, "\"cell_type\"")) {
    if (containsAny(Cell.take_front(16), {"\"markdown\"", "\"raw\""}))
      continue;
    // In JSON each line is a string, or ends in `\n`.
    std::string Lines = join(split(Cell, "\\n"), "\n");
    std::ranges::replace(Lines, '"', '\n');
    if (hasCudaCode(Cell) || containsAny(Cell, {"%%cuda", "%%cu\\n"}) || usesCupyOrPycuda(Cell) ||
        !whyPythonIsUnread(Lines).empty())
      return true;
  }
  return false;
}

bool isHipHeader(const frontend::WrittenInclude &Include) {
  return StringRef(Include.Spelled).starts_with("hip/");
}

bool callsPrefixed(const File &Caller, StringRef Prefix) {
  return any_of(Caller.Facts.Scan.Uses, [&](StringRef Name) {
    return Name.consume_front(Prefix) && !Name.empty() && isUpper(Name.front());
  });
}

/// A launch is written the same in HIP, so it does not count.
bool callsCuda(const File *Caller) {
  auto IsOtherLibrary = [](StringRef Prefix) { return Prefix != "cuda"; };
  return callsPrefixed(*Caller, "cuda") || any_of(Caller->Facts.Libraries, IsOtherLibrary);
}

bool alwaysIncludes(const File &Includer, const File &Header) {
  return any_of(Includer.Facts.Scan.Includes, [&](const frontend::WrittenInclude &Include) {
    return !Include.IsConditional &&
           sys::path::filename(Include.Spelled) == sys::path::filename(Header.Path);
  });
}

} // namespace

bool mayHoldCuda(StringRef Path) { return formatOf(Path) != Format::None; }

StringRef whyPythonIsUnread(StringRef Text) {
  if (!containsAny(Text, {"cuda", "triton", "__global__"}))
    return "";
  for (StringRef Line : split(Text, '\n')) {
    Line = Line.split('#').first.ltrim();
    bool IsImport = Line.consume_front("import ") || Line.consume_front("from ");
    bool ImportsNumbaCuda = IsImport && Line.starts_with("numba") && Line.contains("cuda");
    if (ImportsNumbaCuda || Line.starts_with("@cuda.jit") || Line.starts_with("@numba.cuda."))
      return "Numba's CUDA is not read";
    if (IsImport && (Line.starts_with("cuda.") || Line.starts_with("cuda import")))
      return "calls through NVIDIA's cuda-python are not read";
    if (Line.starts_with("@triton.jit"))
      return "Triton kernels are not read";
    if (Line.contains("__global__ void"))
      return "CUDA in a string is read only for CuPy and PyCUDA";
  }
  return "";
}

StringRef whyUnread(StringRef Path, const LoadedProject &Project) {
  auto ReasonIf = [](bool HoldsCuda, StringRef Reason) { return HoldsCuda ? Reason : ""; };
  switch (formatOf(Path)) {
  case Format::None:
    break;
  case Format::Hip:
    return HipReason;
  case Format::CudaFortran:
  case Format::Fortran:
    return ReasonIf(formatOf(Path) == Format::CudaFortran ||
                        containsAny(StringRef(readStart(Path, CodeBytes)).lower(),
                                    {"use cudafor", "use cublas", "attributes(global)", "!$cuf"}),
                    "CUDA Fortran is not read");
  case Format::Notebook:
    return ReasonIf(hasCudaCell(readStart(Path, NotebookBytes)), "notebooks are not read");
  case Format::Template: {
    std::string Text = readStart(Path, CodeBytes);
    bool IsCuda =
        is_contained({FileKind::Cuda, FileKind::CudaHeader}, kindOf(sys::path::stem(Path)));
    return ReasonIf(IsCuda || usesCupyOrPycuda(Text) || hasCudaCxx(Path, Project),
                    "templates are not read; lint the file that is made from it");
  }
  case Format::Fragment:
    return ReasonIf(hasCudaCxx(Path, Project), "no file that was parsed includes it");
  case Format::Module:
    return ReasonIf(hasCudaCxx(Path, Project), "sources with this extension are not read");
  case Format::Cython: {
    std::string Text = readStart(Path, CodeBytes);
    return ReasonIf(hasCudaCode(Text) || usesCupyOrPycuda(Text) || !whyPythonIsUnread(Text).empty(),
                    "Cython is not read");
  }
  case Format::OtherLanguage: {
    std::string Text = readStart(Path, ImportBytes);
    return ReasonIf(hasCudaCode(Text) ||
                        containsAny(Text, {"using CUDA", "import CUDA", "use cudarc", "use cust::",
                                           "use rustacuda", "using ManagedCuda", "import jcuda"}),
                    "CUDA in this language is not read");
  }
  }
  return "";
}

StringRef whyUnread(const File &Skipped) {
  bool IsCxx = Skipped.Kind < FileKind::Ptx;
  if (IsCxx && (Skipped.IsHip || any_of(Skipped.Facts.Scan.Includes, isHipHeader) ||
                callsPrefixed(Skipped, "hip")))
    return HipReason;
  return Skipped.Facts.UnreadReason;
}

void markHipSources(Tree &Files) {
  // A file that includes HIP only under a condition may be built for either platform.
  SetVector<const File *> HipUsers;
  for (const File &Source : Files.files())
    if (any_of(Source.Facts.Scan.Includes, [](const frontend::WrittenInclude &Include) {
          return isHipHeader(Include) && !Include.IsConditional;
        }))
      HipUsers.insert(&Source);
  for (size_t Index = 0; Index < HipUsers.size(); ++Index)
    for (const File *Includer : HipUsers[Index]->Includers)
      if (alwaysIncludes(*Includer, *HipUsers[Index]))
        HipUsers.insert(Includer);
  for (const File *Source : HipUsers)
    if (none_of(Source->closure(), callsCuda)) {
      File &Hip = *Files.find(Source->Path);
      Hip.IsHip = true;
      Hip.UsesCuda = false;
    }
}

} // namespace cudalint::workspace
