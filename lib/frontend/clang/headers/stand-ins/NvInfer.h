// Stands in for TensorRT's headers. It has the plugin interfaces of versions 7 to 10 side by side,
// and the builder and the runtime with parameters that take anything.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cuda_runtime_api.h>
#include <initializer_list>

#define NV_TENSORRT_MAJOR 8
#define NV_TENSORRT_MINOR 6
#define NV_TENSORRT_PATCH 1
#define NV_TENSORRT_BUILD 6
#define NV_TENSORRT_VERSION 8601
#define TENSORRTAPI
#define TRT_DEPRECATED

struct cublasContext;
struct cudnnContext;

namespace nvinfer1 {

using AsciiChar = char;
enum class DataType { kFLOAT, kHALF, kINT8, kINT32, kBOOL, kUINT8, kFP8, kBF16, kINT64, kINT4 };
enum class DimensionType { kSPATIAL, kCHANNEL, kINDEX, kSEQUENCE };
enum class TensorFormat {
  kLINEAR,
  kNCHW = 0,
  kCHW2,
  kHWC8,
  kCHW4,
  kCHW16,
  kCHW32,
  kDHWC8,
  kCDHW32,
  kHWC
};
using PluginFormat = TensorFormat;

struct Dims {
  static constexpr int32_t MAX_DIMS = 8;
  int32_t nbDims;
  int32_t d[MAX_DIMS];
  DimensionType type[MAX_DIMS];
};
using Dims32 = Dims;
struct Dims2 : Dims {
  constexpr Dims2(int32_t __a = 0, int32_t __b = 0) : Dims{2, {__a, __b}} {}
};
struct Dims3 : Dims {
  constexpr Dims3(int32_t __a = 0, int32_t __b = 0, int32_t __c = 0) : Dims{3, {__a, __b, __c}} {}
};
struct Dims4 : Dims {
  constexpr Dims4(int32_t __a = 0, int32_t __b = 0, int32_t __c = 0, int32_t __d = 0)
      : Dims{4, {__a, __b, __c, __d}} {}
};
struct DimsHW : Dims2 {
  using Dims2::Dims2;
  int32_t &h() const;
  int32_t &w() const;
};
using DimsCHW = Dims3;
struct Permutation {
  int32_t order[Dims::MAX_DIMS];
};
struct Weights {
  DataType type;
  const void *values;
  int64_t count;
};

class ILogger {
public:
  enum class Severity { kINTERNAL_ERROR, kERROR, kWARNING, kINFO, kVERBOSE };
  virtual void log(Severity, const char *);
  virtual ~ILogger();
};
class IProfiler {
public:
  virtual void reportLayerTime(const char *, float);
  virtual ~IProfiler();
};

} // namespace nvinfer1

// Each part needs those before it.
// clang-format off
#include "tensorrt/plugins.h"
#include "tensorrt/engines.h"
// clang-format on
