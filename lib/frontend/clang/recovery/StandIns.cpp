#include "frontend/clang/recovery/StandIns.h"

#include "frontend/clang/recovery/Frameworks.h"

#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace clang;

namespace cudalint::frontend {

/// Whether the message quotes a name that the header's library may have.
static bool namesLibraryOf(StringRef Spelled, StringRef Message) {
  static constexpr std::pair<StringRef, StringRef> PrefixesByHeader[] = {
      {"mpi.h", "MPI PMPI"},
      {"mex.h", "mx mex mw"},
      {"gpu/", "mxGPU MX_"},
      {"hdf5.h", "H5"},
      {"H5", "H5"},
      {"fftw3.h", "fftw FFTW"},
      {"jni.h", "JNI JavaVM jvalue"},
      {"helper_cuda.h", "sdk check find gpu _cuda _Convert getCmd MAX MIN"},
      {"helper_timer.h", "sdk StopWatch"},
      {"helper_functions.h", "sdk StopWatch checkCmd getCmd compare"},
      {"gtest/", "testing EXPECT_ ASSERT_ TEST TYPED_ GTEST_"},
      {"glog/", "google CHECK DCHECK LOG VLOG FLAGS_"},
      {"gflags/", "google gflags DEFINE_ FLAGS_"},
      {"NvInfer", "nvinfer1 I"},
      {"pybind11/", "pybind11 py:: PYBIND11_"},
      {"boost/", "boost BOOST_"}};
  for (const auto &[Header, Prefixes] : PrefixesByHeader)
    if (Spelled.starts_with(Header))
      for (StringRef Prefix : llvm::split(Prefixes, ' '))
        if (Message.contains(("'" + Prefix).str()))
          return true;
  return false;
}

std::string standInPath(StringRef Spelled, StringRef ResourceDir) {
  std::string Folder = (ResourceDir + "/dialect/stand-ins/").str();
  std::string Path = Folder + Spelled.str();
  bool IsTensorRt = Spelled.starts_with("NvInfer") && !Spelled.contains('/');
  StringRef General = IsTensorRt ? "NvInfer.h" : frameworkStandIn(Spelled);
  return General.empty() || llvm::sys::fs::exists(Path) ? Path : Folder + General.str();
}

void excuseStandIns(IncludeLog &Includes, ArrayRef<CompilerError> Errors,
                    const SourceManager &Sources) {
  for (const IncludeLog::StandIn &Header : Includes.StandIns) {
    auto IsInHeader = [&](SourceLocation Loc) {
      return Loc.isValid() && Sources.getFileEntryForID(
                                  Sources.getFileID(Sources.getSpellingLoc(Loc))) == Header.File;
    };
    bool FellShort = llvm::any_of(Errors, [&](const CompilerError &Error) {
      return namesLibraryOf(Header.Spelled, Error.Message) ||
             llvm::any_of(Error.Locations, IsInHeader);
    });
    // To install PyTorch would change nothing.
    bool IsAlwaysRead =
        !frameworkStandIn(Header.Spelled).empty() && !Header.Spelled.starts_with("pybind11/");
    if (!FellShort || IsAlwaysRead)
      llvm::erase(Includes.Missing, Header.Spelled);
  }
}

} // namespace cudalint::frontend
