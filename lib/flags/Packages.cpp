#include "flags/Packages.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudalint::flags {
namespace {

struct Package {
  StringLiteral Name;
  /// Separated by spaces.
  StringLiteral Headers;
};

/// Add a header only after you have seen it among the package's files, or those of a package that
/// it depends on. A prefix would not do: a project may have a `boost/` or `GL/` of its own.
constexpr Package Packages[] = {
    {"Debian's libopenmpi-dev", "mpi.h"},
    {"Debian's libhdf5-dev", "hdf5.h hdf5_hl.h H5Cpp.h H5FDmpio.h"},
    {"Debian's libgtest-dev", "gtest/gtest.h"},
    {"Debian's libgmock-dev", "gmock/gmock.h"},
    {"Debian's libgoogle-glog-dev", "glog/logging.h"},
    {"Debian's libgflags-dev", "gflags/gflags.h"},
    {"Debian's libprotobuf-dev",
     "google/protobuf/message.h google/protobuf/text_format.h google/protobuf/io/coded_stream.h"},
    {"Debian's libboost-dev",
     "boost/algorithm/string.hpp boost/filesystem.hpp boost/format.hpp boost/lexical_cast.hpp "
     "boost/program_options.hpp boost/python.hpp boost/random.hpp boost/shared_ptr.hpp "
     "boost/thread.hpp boost/test/unit_test.hpp boost/test/included/unit_test.hpp"},
    {"Debian's libeigen3-dev", "Eigen/Core Eigen/Dense Eigen/Eigen Eigen/Geometry Eigen/Sparse"},
    {"Debian's libopencv-dev",
     "opencv2/opencv.hpp opencv2/core.hpp opencv2/core/core.hpp opencv2/core/cuda.hpp "
     "opencv2/highgui.hpp opencv2/highgui/highgui.hpp opencv2/imgcodecs.hpp opencv2/imgproc.hpp "
     "opencv2/imgproc/imgproc.hpp"},
    {"Debian's libopenblas-dev", "cblas.h"},
    {"Debian's libfftw3-dev", "fftw3.h"},
    {"Debian's libpython3-dev", "Python.h"},
    {"Debian's pybind11-dev", "pybind11/pybind11.h pybind11/numpy.h pybind11/stl.h"},
    {"Debian's libgl-dev", "GL/gl.h GL/glext.h"},
    {"Debian's libglu1-mesa-dev", "GL/glu.h"},
    {"Debian's libglew-dev", "GL/glew.h"},
    {"Debian's libglut-dev", "GL/glut.h GL/freeglut.h"},
    {"Debian's libglfw3-dev", "GLFW/glfw3.h"},
    {"Debian's libegl-dev", "EGL/egl.h EGL/eglext.h"},
    {"Debian's libvulkan-dev", "vulkan/vulkan.h"},
    {"Debian's libx11-dev", "X11/Xlib.h X11/Xutil.h"},
    {"Debian's libfreeimage-dev", "FreeImage.h"},
    {"Debian's libpng-dev", "png.h"},
    {"Debian's libjpeg62-turbo-dev", "jpeglib.h"},
    {"Debian's libtiff-dev", "tiffio.h"},
    {"Debian's zlib1g-dev", "zlib.h"},
    {"Debian's libnuma-dev", "numa.h numaif.h"},
    {"PyPI's nvidia-cublas", "cublas.h cublas_v2.h cublasLt.h cublasXt.h"},
    {"PyPI's nvidia-cufft", "cufft.h cufftXt.h"},
    {"PyPI's nvidia-curand", "curand.h curand_kernel.h"},
    {"PyPI's nvidia-cusolver", "cusolverDn.h cusolverSp.h"},
    {"PyPI's nvidia-cusparse", "cusparse.h"},
    {"PyPI's nvidia-cuda-nvrtc", "nvrtc.h"},
    {"PyPI's nvidia-cudnn-cu13", "cudnn.h"},
    {"PyPI's nvidia-nccl-cu13", "nccl.h"},
    {"MATLAB", "mex.h"},
};

} // namespace

StringRef packageWith(StringRef Spelled) {
  for (const Package &Candidate : Packages)
    if (is_contained(split(Candidate.Headers, ' '), Spelled))
      return Candidate.Name;
  return "";
}

} // namespace cudalint::flags
