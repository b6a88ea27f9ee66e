// Devices, and the options from which a tensor is made. The bodies have no branches, which would
// make paths that the program's author never wrote.
#pragma once

namespace caffe2 {

struct TypeMeta {
  c10::ScalarType __type;

  static TypeMeta fromScalarType(c10::ScalarType __given) { return {__given}; }
  template <class __T> static TypeMeta Make() { return {c10::CppTypeToScalarType<__T>::value}; }
  template <class __T> bool Match() const { return __type == c10::CppTypeToScalarType<__T>::value; }
  c10::ScalarType toScalarType() const { return __type; }
  size_t itemsize() const { return c10::elementSize(__type); }
  const char *name() const { return "a type"; }
};
inline bool operator==(TypeMeta __a, TypeMeta __b) { return __a.__type == __b.__type; }
inline bool operator!=(TypeMeta __a, TypeMeta __b) { return __a.__type != __b.__type; }
inline bool operator==(TypeMeta __a, c10::ScalarType __b) { return __a.__type == __b; }
inline bool operator!=(TypeMeta __a, c10::ScalarType __b) { return __a.__type != __b; }
inline bool operator==(c10::ScalarType __a, TypeMeta __b) { return __a == __b.__type; }
inline bool operator!=(c10::ScalarType __a, TypeMeta __b) { return __a != __b.__type; }
std::ostream &operator<<(std::ostream &, TypeMeta);

} // namespace caffe2

namespace c10 {

inline ScalarType typeMetaToScalarType(caffe2::TypeMeta __meta) { return __meta.__type; }
inline caffe2::TypeMeta scalarTypeToTypeMeta(ScalarType __type) { return {__type}; }

enum class DeviceType : int8_t {
  CPU = 0,
  CUDA = 1,
  HIP = 6,
  XLA = 9,
  XPU = 12,
  MPS = 13,
  Meta = 14,
  PrivateUse1 = 20,
  COMPILE_TIME_MAX_DEVICE_TYPES
};
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA, kHIP = DeviceType::HIP;
constexpr DeviceType kXLA = DeviceType::XLA, kXPU = DeviceType::XPU, kMPS = DeviceType::MPS;
constexpr DeviceType kMeta = DeviceType::Meta, kPrivateUse1 = DeviceType::PrivateUse1;
std::string DeviceTypeName(DeviceType, bool = false);
std::ostream &operator<<(std::ostream &, DeviceType);
using DeviceIndex = int8_t;

enum class Layout : int8_t { Strided, Sparse, SparseCsr };
constexpr Layout kStrided = Layout::Strided, kSparse = Layout::Sparse,
                 kSparseCsr = Layout::SparseCsr;
enum class MemoryFormat : int8_t { Contiguous, Preserve, ChannelsLast, ChannelsLast3d };
#define LEGACY_CONTIGUOUS_MEMORY_FORMAT ::c10::MemoryFormat::Contiguous

struct Device {
  using Type = DeviceType;
  DeviceType __type;
  int __index;

  Device(DeviceType __given, int __number = -1) : __type(__given), __index(__number) {}
  // "cuda", "meta" or "cpu".
  Device(const char *__name)
      : __type(DeviceType((__name[1] == 'u') + 14 * (__name[1] == 'e'))), __index(-1) {}
  Device(const std::string &);
  DeviceType type() const { return __type; }
  DeviceIndex index() const { return __index; }
  void set_index(int __number) { __index = __number; }
  bool has_index() const { return __index != -1; }
  bool is_cpu() const { return __type == kCPU; }
  bool is_cuda() const { return __type == kCUDA; }
  bool is_meta() const { return __type == kMeta; }
  bool is_mps() const { return __type == kMPS; }
  bool is_xpu() const { return __type == kXPU; }
  bool is_privateuseone() const { return __type == kPrivateUse1; }
  bool operator==(const Device &__other) const {
    return (__type == __other.__type) * (__index == __other.__index);
  }
  bool operator!=(const Device &__other) const { return !(*this == __other); }
  std::string str() const;
};
std::ostream &operator<<(std::ostream &, const Device &);

/// A type or a kind of device is -1 until it is set.
struct TensorOptions {
  int __dtype = -1, __device_type = -1, __device = -1;
  bool __is_pinned = false, __has_other_order = false;

  TensorOptions() = default;
  TensorOptions(ScalarType __type) : __dtype(int(__type)) {}
  TensorOptions(caffe2::TypeMeta __meta) : __dtype(int(__meta.__type)) {}
  TensorOptions(Device __on) : __device_type(int(__on.__type)), __device(__on.__index) {}
  TensorOptions(DeviceType __type, int __index = -1)
      : __device_type(int(__type)), __device(__index) {}
  TensorOptions(const char *__name) : TensorOptions(Device(__name)) {}
  TensorOptions(const std::string &);
  TensorOptions(Layout) {}
  TensorOptions(MemoryFormat __format)
      : __has_other_order(__format >= MemoryFormat::ChannelsLast) {}

  TensorOptions dtype(ScalarType __type) const {
    auto __copy = *this;
    __copy.__dtype = int(__type);
    return __copy;
  }
  TensorOptions dtype(caffe2::TypeMeta __meta) const { return dtype(__meta.__type); }
  template <class __T> TensorOptions dtype() const {
    return dtype(CppTypeToScalarType<__T>::value);
  }
  template <class __T> TensorOptions dtype(const optional<__T> &) const {
    auto __copy = *this;
    __copy.__dtype = -2;
    return __copy;
  }
  TensorOptions device(DeviceType __type, int __index = -1) const {
    auto __copy = *this;
    __copy.__device_type = int(__type);
    __copy.__device = __index;
    return __copy;
  }
  TensorOptions device(Device __on) const { return device(__on.__type, __on.__index); }
  template <class __T> TensorOptions device(const optional<__T> &) const {
    return device(DeviceType(-2));
  }
  TensorOptions device_index(int __index) const { return device(kCUDA, __index); }
  TensorOptions pinned_memory(bool __is_on) const {
    auto __copy = *this;
    __copy.__is_pinned = __is_on;
    return __copy;
  }
  TensorOptions memory_format(MemoryFormat __format) const {
    auto __copy = *this;
    __copy.__has_other_order = __format >= MemoryFormat::ChannelsLast;
    return __copy;
  }
  TensorOptions layout(Layout) const { return *this; }
  TensorOptions requires_grad(bool) const { return *this; }

  caffe2::TypeMeta dtype() const { return {ScalarType(__dtype)}; }
  Device device() const { return Device(DeviceType(__device_type), __device); }
  Layout layout() const;
  bool requires_grad() const;
};
std::ostream &operator<<(std::ostream &, const TensorOptions &);

inline TensorOptions dtype(ScalarType __type) { return __type; }
inline TensorOptions dtype(caffe2::TypeMeta __meta) { return __meta; }
template <class __T> TensorOptions dtype() { return CppTypeToScalarType<__T>::value; }
inline TensorOptions device(Device __on) { return __on; }
inline TensorOptions layout(Layout) { return {}; }
inline TensorOptions requires_grad(bool = true) { return {}; }
inline TensorOptions memory_format(MemoryFormat __format) { return __format; }
caffe2::TypeMeta get_default_dtype();

} // namespace c10

namespace at {

/// What `Tensor::type` gives.
struct DeprecatedTypeProperties {
  TensorOptions __options;

  operator TensorOptions() const { return __options; }
  TensorOptions options() const { return __options; }
  ScalarType scalarType() const { return ScalarType(__options.__dtype); }
  DeviceType device_type() const { return DeviceType(__options.__device_type); }
  bool is_cuda() const { return device_type() == kCUDA; }
  DeprecatedTypeProperties toScalarType(ScalarType __type) const {
    return {__options.dtype(__type)};
  }
  bool operator==(const DeprecatedTypeProperties &__other) const {
    return scalarType() == __other.scalarType();
  }
  bool operator!=(const DeprecatedTypeProperties &__other) const { return !(*this == __other); }
  std::string toString() const;
};

} // namespace at
