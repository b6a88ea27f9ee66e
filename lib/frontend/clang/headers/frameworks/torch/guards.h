// The objects that set a device, a stream or a mode for their scope.
#pragma once

namespace __cuda_lint {

int currentDevice();
void setDevice(int);

/// What a guard may be given: a device, its number, or perhaps neither.
struct DeviceChoice {
  int Index;

  DeviceChoice(int __index) : Index(__index) {}
  DeviceChoice(c10::Device __device) : Index(__device.__index) {}
  DeviceChoice(c10::DeviceType) : Index(currentDevice()) {}
  DeviceChoice(c10::nullopt_t) : Index(currentDevice()) {}
  template <class __T> DeviceChoice(const c10::optional<__T> &__device) : DeviceChoice(*__device) {}
};

class DeviceGuard {
  int __before = currentDevice();

public:
  DeviceGuard() = default;
  template <class __T> explicit DeviceGuard(const __T &__device) { set_device(__device); }
  DeviceGuard(const DeviceGuard &) = delete;
  ~DeviceGuard() { setDevice(__before); }
  void set_device(DeviceChoice __device) { setDevice(__device.Index); }
  void set_index(DeviceChoice __device) { set_device(__device); }
  void reset_device(DeviceChoice __device) { set_device(__device); }
  c10::Device current_device() const { return c10::Device(c10::kCUDA, currentDevice()); }
};

} // namespace __cuda_lint

namespace c10 {

struct DeviceGuard : ::__cuda_lint::DeviceGuard {
  using ::__cuda_lint::DeviceGuard::DeviceGuard;
};
struct OptionalDeviceGuard : ::__cuda_lint::DeviceGuard {
  using ::__cuda_lint::DeviceGuard::DeviceGuard;
};

using StreamId = int64_t;
struct Stream {
  void *__handle;

  StreamId id() const;
  Device device() const;
  DeviceIndex device_index() const;
  void synchronize() const;
};
struct StreamGuard {
  explicit StreamGuard(Stream);
};

struct GradMode {
  static bool is_enabled();
  static void set_enabled(bool);
};
struct AutoGradMode {
  AutoGradMode(bool) {}
};
struct NoGradGuard {};
struct InferenceMode {
  InferenceMode(bool = true) {}
};

} // namespace c10

namespace at {

inline optional<Device> device_of(const Tensor &__tensor) { return __tensor.device(); }
inline optional<Device> device_of(const optional<Tensor> &__tensor) { return __tensor->device(); }
inline optional<Device> device_of(TensorList __tensors) { return __tensors[0].device(); }
struct AutoDispatchBelowADInplaceOrView {};
struct AutoDispatchBelowAutograd {};
struct AutoNonVariableTypeMode {
  AutoNonVariableTypeMode(bool = true) {}
};

} // namespace at

namespace torch::cuda {
bool is_available();
size_t device_count();
void synchronize(int64_t = -1);
} // namespace torch::cuda
