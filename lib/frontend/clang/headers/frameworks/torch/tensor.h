// `at::Tensor`. A member with no body is described in torch.api, or else is unknown code.
#pragma once

#include "operators.h"

namespace at {
class Tensor;
}

namespace __cuda_lint {

// As in lib/analysis/tensors/Tensor.h.
enum { Unset = -1, Unknown = -2 };
enum { Written = 1, Copied = 1, Pinned = 2, OtherOrder = 4, Dense = 8 };

using Handle = const at::Tensor *;
void newTensor(Handle __made, const int64_t *__sizes, int64_t __count, int __dtype,
               int __device_type, int __device, int __how, Handle __like);
void convertTensor(Handle __made, Handle, int __dtype, int __device_type, int __device, int __how);
void reshapeTensor(Handle __made, Handle, const int64_t *__sizes, int64_t __count);
void permuteTensor(Handle __made, Handle, const int64_t *__axes, int64_t __count);
void transposeTensor(Handle __made, Handle, int64_t, int64_t);
void narrowTensor(Handle __made, Handle, int64_t __axis, int64_t __start, int64_t __length);
void selectTensor(Handle __made, Handle, int64_t __axis, int64_t __index);
void sliceTensor(Handle __made, Handle, int64_t __axis);
void regroupTensor(Handle __made, Handle);
void aliasTensor(Handle __made, Handle);
void retainTensor(Handle);
void releaseTensor(Handle);
void useTensor(Handle);
void forgetShape(Handle);
void *untypedData(Handle);
void *typedData(Handle, int __dtype);
const int64_t *sizesOf(Handle);
const int64_t *stridesOf(Handle);
int deviceTypeOf(Handle);
void waitForTensors();
int someNumber();
void *somePointer();

/// An operator's argument whose value does not matter.
struct Any {
  Any() = default;
  Any(const at::Tensor &__tensor) { useTensor(&__tensor); }
  Any(std::initializer_list<Any>) {}
  template <class __T,
            typename std::enable_if<std::is_trivially_copyable<__T>::value, int>::type = 0>
  Any(const __T &) {}
  // These may hold tensors.
  template <class __T,
            typename std::enable_if<!std::is_trivially_copyable<__T>::value, int>::type = 0>
  Any(const __T &);
  Any(c10::ArrayRef<at::Tensor>);
};

/// An optional memory format.
struct Order {
  bool IsOther = false;

  Order() = default;
  Order(c10::nullopt_t) {}
  Order(c10::MemoryFormat __format) : IsOther(__format >= c10::MemoryFormat::ChannelsLast) {}
  Order(const c10::optional<c10::MemoryFormat> &) : IsOther(true) {}
};

inline int flagsOf(const c10::TensorOptions &__options, Order __order) {
  return Pinned * __options.__is_pinned +
         OtherOrder * (__options.__has_other_order + __order.IsOther > 0);
}

/// Sums of integers and of booleans have 64 bits.
inline int typeOfSum(c10::ScalarType __type) {
  return int(__type) +
         ((__type < c10::kLong) + (__type == c10::kBool)) * (int(c10::kLong) - int(__type));
}

} // namespace __cuda_lint

#define __CUDA_LINT_ANY ::__cuda_lint::Any = {}
#define __CUDA_LINT_ANYTHING                                                                       \
  __CUDA_LINT_ANY, __CUDA_LINT_ANY, __CUDA_LINT_ANY, __CUDA_LINT_ANY, __CUDA_LINT_ANY
/// The body of a function that has one of the functions above make its result.
#define __CUDA_LINT_MAKE(Function, ...)                                                            \
  {                                                                                                \
    Tensor __made;                                                                                 \
    ::__cuda_lint::Function(&__made, __VA_ARGS__);                                                 \
    return __made;                                                                                 \
  }

namespace c10 {

struct TensorImpl;
struct DataPtr {
  void *get() const;
  void *mutable_get();
  void clear();
};
struct Allocator {
  virtual DataPtr allocate(size_t);
  void *raw_allocate(size_t);
  void raw_deallocate(void *);
};
struct Storage {
  const void *data() const;
  void *mutable_data() const;
  const DataPtr &data_ptr() const;
  size_t nbytes() const;
  bool is_alias_of(const Storage &) const;
};
struct Stream;

} // namespace c10

namespace at {

namespace indexing {
constexpr nullopt_t None = nullopt;
constexpr struct EllipsisIndexType {
} Ellipsis{};
struct Slice {
  struct __Bound {
    __Bound() = default;
    template <class __T> __Bound(const __T &) {}
  };
  Slice(__Bound = {}, __Bound = {}, __Bound = {}) {}
};
using TensorIndex = ::__cuda_lint::Any;
} // namespace indexing

class Tensor {
  using __Order = ::__cuda_lint::Order;

  mutable TensorImpl *__impl = nullptr;

public:
  Tensor() = default;
  Tensor(const Tensor &__other) {
    ::__cuda_lint::retainTensor(&__other);
    __impl = __other.__impl;
  }
  Tensor(Tensor &&__other) noexcept : __impl(__other.__impl) { __other.__impl = nullptr; }
  ~Tensor() { ::__cuda_lint::releaseTensor(this); }
  Tensor &operator=(const Tensor &__other) & {
    ::__cuda_lint::retainTensor(&__other);
    ::__cuda_lint::releaseTensor(this);
    __impl = __other.__impl;
    return *this;
  }
  // `t[i] = value` writes elements.
  Tensor &operator=(const Tensor &__other) && { return copy_(__other); }
  Tensor &operator=(const Scalar &) && { return __written(); }
  void reset() { *this = Tensor(); }

  bool defined() const { return __impl; }
  int64_t dim() const;
  int64_t ndimension() const;
  int64_t size(int64_t) const;
  int64_t sym_size(int64_t) const;
  int64_t stride(int64_t) const;
  int64_t numel() const;
  int64_t element_size() const;
  size_t itemsize() const;
  size_t nbytes() const { return numel() * element_size(); }
  IntArrayRef sizes() const { return IntArrayRef(::__cuda_lint::sizesOf(this), size_t(dim())); }
  IntArrayRef strides() const { return IntArrayRef(::__cuda_lint::stridesOf(this), size_t(dim())); }
  bool is_same_size(const Tensor &__other) const { return sizes() == __other.sizes(); }
  bool is_contiguous(MemoryFormat = MemoryFormat::Contiguous) const;
  bool is_non_overlapping_and_dense() const { return is_contiguous(MemoryFormat::Preserve); }
  MemoryFormat suggest_memory_format(bool = false) const {
    is_non_overlapping_and_dense();
    return __some<MemoryFormat>();
  }

  ScalarType scalar_type() const;
  caffe2::TypeMeta dtype() const { return {scalar_type()}; }
  int get_device() const;
  Device device() const {
    return Device(DeviceType(::__cuda_lint::deviceTypeOf(this)), get_device());
  }
  bool is_cpu() const { return ::__cuda_lint::deviceTypeOf(this) == int(kCPU); }
  bool is_cuda() const { return ::__cuda_lint::deviceTypeOf(this) == int(kCUDA); }
  bool is_meta() const { return ::__cuda_lint::deviceTypeOf(this) == int(kMeta); }
  bool is_xpu() const { return ::__cuda_lint::deviceTypeOf(this) == int(kXPU); }
  bool is_mps() const { return ::__cuda_lint::deviceTypeOf(this) == int(kMPS); }
  TensorOptions options() const {
    TensorOptions __options(DeviceType(::__cuda_lint::deviceTypeOf(this)), get_device());
    __options.__dtype = int(scalar_type());
    return __options;
  }
  DeprecatedTypeProperties type() const { return {options()}; }

  bool is_complex() const { return __some<bool>(); }
  bool is_floating_point() const { return __some<bool>(); }
  bool is_pinned() const { return __some<bool>(); }
  bool is_quantized() const { return __some<bool>(); }
  bool is_sparse() const { return __some<bool>(); }
  bool is_same(const Tensor &) const { return __some<bool>(); }
  bool is_alias_of(const Tensor &) const { return __some<bool>(); }
  bool has_storage() const { return __some<bool>(); }
  bool requires_grad() const { return __some<bool>(); }
  int64_t storage_offset() const { return __some<int64_t>(); }
  Layout layout() const { return __some<Layout>(); }
  Tensor &requires_grad_(bool = true) const { return const_cast<Tensor &>(*this); }
  Tensor &set_requires_grad(bool) const { return const_cast<Tensor &>(*this); }

  void *data_ptr() const { return ::__cuda_lint::untypedData(this); }
  void *mutable_data_ptr() const { return data_ptr(); }
  const void *const_data_ptr() const { return data_ptr(); }
  template <class __T> __T *data_ptr() const {
    constexpr int __dtype = int(CppTypeToScalarType<typename std::remove_cv<__T>::type>::value);
    return static_cast<__T *>(::__cuda_lint::typedData(this, __dtype));
  }
  template <class __T> __T *mutable_data_ptr() const { return data_ptr<__T>(); }
  template <class __T> const __T *const_data_ptr() const { return data_ptr<__T>(); }
  template <class __T> __T *data() const { return data_ptr<__T>(); }
  template <class __T, size_t __rank> TensorAccessor<__T, __rank> accessor() const {
    return __access<TensorAccessor<__T, __rank>, __T>(__rank);
  }
  template <class __T, size_t __rank, template <class> class __Traits = DefaultPtrTraits,
            class __Index = int64_t>
  PackedTensorAccessor<__T, __rank, __Traits, __Index> generic_packed_accessor() const {
    return __access<PackedTensorAccessor<__T, __rank, __Traits, __Index>, __T>(__rank);
  }
  template <class __T, size_t __rank, template <class> class __Traits = DefaultPtrTraits,
            class __Index = int64_t>
  PackedTensorAccessor<__T, __rank, __Traits, __Index> packed_accessor() const {
    return __access<PackedTensorAccessor<__T, __rank, __Traits, __Index>, __T>(__rank);
  }
  template <class __T, size_t __rank, template <class> class __Traits = DefaultPtrTraits>
  PackedTensorAccessor32<__T, __rank, __Traits> packed_accessor32() const {
    return __access<PackedTensorAccessor32<__T, __rank, __Traits>, __T>(__rank);
  }
  template <class __T, size_t __rank, template <class> class __Traits = DefaultPtrTraits>
  PackedTensorAccessor64<__T, __rank, __Traits> packed_accessor64() const {
    return __access<PackedTensorAccessor64<__T, __rank, __Traits>, __T>(__rank);
  }
  template <class __T> __T item() const {
    __read();
    return __some<__T>();
  }
  Scalar item() const {
    __read();
    return {};
  }
  bool equal(__CUDA_LINT_ANY) const { return item<bool>(); }
  bool allclose(__CUDA_LINT_ANYTHING) const { return item<bool>(); }

  // These give the tensor itself if it needs no change.
  Tensor to(const TensorOptions &__options = {}, bool = false, bool __copies = false,
            __Order __order = {}) const {
    return __converted(__options, __copies + ::__cuda_lint::flagsOf(__options, __order));
  }
  Tensor to(Device __on, const TensorOptions &__type, bool = false, bool __copies = false) const {
    return to(__type.device(__on), false, __copies);
  }
  Tensor to(const Tensor &__other, bool = false, bool __copies = false) const {
    return to(__other.options(), false, __copies);
  }
  Tensor toType(const TensorOptions &__type) const { return to(__type); }
  Tensor type_as(const Tensor &__other) const { return to(__other); }
  Tensor cpu() const { return __converted(kCPU, 0); }
  Tensor cuda() const { return __converted(kCUDA, 0); }
  Tensor pin_memory(__CUDA_LINT_ANY) const { return __converted(kCPU, ::__cuda_lint::Pinned); }
  Tensor detach() const { return *this; }
  Tensor data() const { return *this; }
  Tensor contiguous(__Order __order = {}) const {
    return __converted({}, ::__cuda_lint::Dense + ::__cuda_lint::OtherOrder * __order.IsOther);
  }
  MaybeOwned<Tensor> expect_contiguous() const { return {contiguous()}; }
  Tensor clone() const { return __converted({}, ::__cuda_lint::Copied); }
  Tensor clone(__Order) const {
    return __converted({}, ::__cuda_lint::Copied + ::__cuda_lint::OtherOrder);
  }

  Tensor view(IntArrayRef __sizes) const
      __CUDA_LINT_MAKE(reshapeTensor, this, __sizes.data(), __sizes.size()) Tensor
      view(ScalarType) const;
  Tensor reshape(IntArrayRef __sizes) const { return view(__sizes); }
  Tensor view_as(const Tensor &__other) const { return view(__other.sizes()); }
  Tensor reshape_as(const Tensor &__other) const { return view(__other.sizes()); }
  Tensor flatten() const { return view(-1); }
  Tensor flatten(int64_t, int64_t = -1) const __CUDA_LINT_MAKE(regroupTensor, this) Tensor
      permute(IntArrayRef __axes) const
      __CUDA_LINT_MAKE(permuteTensor, this, __axes.data(), __axes.size()) Tensor
      transpose(int64_t __a, int64_t __b) const
      __CUDA_LINT_MAKE(transposeTensor, this, __a, __b) Tensor t() const {
    return transpose(0, 1);
  }
  Tensor mT() const { return transpose(-2, -1); }
  Tensor narrow(int64_t __axis, int64_t __start, int64_t __length) const
      __CUDA_LINT_MAKE(narrowTensor, this, __axis, __start, __length) Tensor
      select(int64_t __axis, int64_t __index) const
      __CUDA_LINT_MAKE(selectTensor, this, __axis, __index) Tensor
      slice(int64_t __axis = 0, __CUDA_LINT_ANY, __CUDA_LINT_ANY) const
      __CUDA_LINT_MAKE(sliceTensor, this, __axis) Tensor
      slice(int64_t, ::__cuda_lint::Any, ::__cuda_lint::Any, int64_t) const {
    return __aliased();
  }
  Tensor operator[](int64_t __index) const { return select(0, __index); }
  Tensor operator[](const Tensor &) const { return __aliased(); }
  Tensor index(::__cuda_lint::Any) const { return __aliased(); }

  Tensor new_empty(IntArrayRef __sizes, const TensorOptions &__options = {}) const {
    return __create(__sizes, __options, 0, this);
  }
  Tensor new_zeros(IntArrayRef __sizes, const TensorOptions &__options = {}) const {
    return __create(__sizes, __options, ::__cuda_lint::Written, this);
  }
  Tensor new_ones(IntArrayRef __sizes, const TensorOptions &__options = {}) const {
    return new_zeros(__sizes, __options);
  }
  Tensor new_full(IntArrayRef __sizes, Scalar, const TensorOptions &__options = {}) const {
    return new_zeros(__sizes, __options);
  }

  Tensor sum() const { return __computed(::__cuda_lint::typeOfSum(scalar_type())); }
  Tensor sum(ScalarType __type) const { return __computed(int(__type)); }
  Tensor sum(IntArrayRef, bool = false) const { return sum(); }
  Tensor sum(IntArrayRef, bool, ::__cuda_lint::Any) const { return __computed(); }
  Tensor cumsum(int64_t) const { return sum(); }
  Tensor cumsum(int64_t, ScalarType __type) const { return sum(__type); }
  Tensor max() const { return __computed(::__cuda_lint::Unset); }
  Tensor min() const { return max(); }
  Tensor median() const { return max(); }
  Tensor max(const Tensor &__other) const { return maximum(__other); }
  Tensor min(const Tensor &__other) const { return maximum(__other); }
  std::tuple<Tensor, Tensor> max(int64_t, bool = false) const { return sort(); }
  std::tuple<Tensor, Tensor> min(int64_t, bool = false) const { return sort(); }
  // The size of the result is read back from the device.
  Tensor nonzero() const {
    __read();
    return argsort();
  }
  Tensor masked_select(__CUDA_LINT_ANY) const {
    __read();
    return max();
  }

  Tensor &copy_(::__cuda_lint::Any, bool = false) const {
    __read();
    return const_cast<Tensor &>(*this);
  }
  Tensor &resize_(IntArrayRef, __CUDA_LINT_ANY) const { return __reshaped(); }
  Tensor &resize_as_(const Tensor &) const { return __reshaped(); }

#define __CUDA_LINT_IN_PLACE(Name)                                                                 \
  Tensor &Name(__CUDA_LINT_ANYTHING) const { return __written(); }
#define __CUDA_LINT_RESULT(Name, Type, Result)                                                     \
  Type Name(__CUDA_LINT_ANYTHING) const { return Result; }
#define __CUDA_LINT_MEMBER(Name)                                                                   \
  __CUDA_LINT_IN_PLACE(Name##_) __CUDA_LINT_RESULT(Name, Tensor, clone())
  __CUDA_LINT_SHAPE_KEEPING_OPERATORS(__CUDA_LINT_MEMBER)
#undef __CUDA_LINT_MEMBER
#define __CUDA_LINT_MEMBER(Name)                                                                   \
  __CUDA_LINT_IN_PLACE(Name##_) __CUDA_LINT_RESULT(Name, Tensor, __computed())
  __CUDA_LINT_ARITHMETIC_OPERATORS(__CUDA_LINT_MEMBER)
#undef __CUDA_LINT_MEMBER
#define __CUDA_LINT_MEMBER(Name) __CUDA_LINT_RESULT(Name, Tensor, __computed())
  __CUDA_LINT_OTHER_OPERATORS(__CUDA_LINT_MEMBER)
#undef __CUDA_LINT_MEMBER
#define __CUDA_LINT_MEMBER(Name) __CUDA_LINT_RESULT(Name, Tensor, __computed(int(kBool)))
  __CUDA_LINT_BOOLEAN_OPERATORS(__CUDA_LINT_MEMBER)
#undef __CUDA_LINT_MEMBER
#define __CUDA_LINT_MEMBER(Name) __CUDA_LINT_RESULT(Name, Tensor, __computed(int(kLong)))
  __CUDA_LINT_INDEX_OPERATORS(__CUDA_LINT_MEMBER)
#undef __CUDA_LINT_MEMBER
  using __Pair = std::tuple<Tensor, Tensor>;
#define __CUDA_LINT_MEMBER(Name) __CUDA_LINT_RESULT(Name, __Pair, __Pair(max(), argsort()))
  __CUDA_LINT_SELECTING_OPERATORS(__CUDA_LINT_MEMBER)
#undef __CUDA_LINT_MEMBER
#define __CUDA_LINT_MEMBER(Name) __CUDA_LINT_RESULT(Name, Tensor, flatten(0))
  __CUDA_LINT_REGROUPING_VIEWS(__CUDA_LINT_MEMBER)
#undef __CUDA_LINT_MEMBER
#define __CUDA_LINT_MEMBER(Name) __CUDA_LINT_RESULT(Name, Tensor, __aliased())
  __CUDA_LINT_OTHER_VIEWS(__CUDA_LINT_MEMBER)
#undef __CUDA_LINT_MEMBER
#define __CUDA_LINT_MEMBER(Name) __CUDA_LINT_RESULT(Name, Tensor &, __reshaped())
  __CUDA_LINT_RESHAPING_OPERATORS(__CUDA_LINT_MEMBER)
#undef __CUDA_LINT_MEMBER
  __CUDA_LINT_FILLING_OPERATORS(__CUDA_LINT_IN_PLACE)

  Tensor operator-() const { return clone(); }
  Tensor operator~() const { return clone(); }
#define __CUDA_LINT_MEMBER(Op)                                                                     \
  Tensor &operator Op(::__cuda_lint::Any) { return __written(); }
  __CUDA_LINT_MEMBER(+=)
  __CUDA_LINT_MEMBER(-=)
  __CUDA_LINT_MEMBER(*=)
  __CUDA_LINT_MEMBER(/=)
  __CUDA_LINT_MEMBER(&=)
  __CUDA_LINT_MEMBER(|=)
  __CUDA_LINT_MEMBER(^=)
#undef __CUDA_LINT_MEMBER

  std::vector<Tensor> chunk(int64_t, int64_t = 0) const;
  std::vector<Tensor> split(IntArrayRef, int64_t = 0) const;
  std::vector<Tensor> split_with_sizes(IntArrayRef, int64_t = 0) const;
  std::vector<Tensor> unbind(int64_t = 0) const;
  template <class... __Arguments> Tensor &set_(const __Arguments &...__given) const {
    __keep(__given...);
    return __reshaped();
  }
  void set_data(const Tensor &__other) const { set_(__other); }
  const Storage &storage() const;
  TensorImpl *unsafeGetTensorImpl() const;
  const Tensor &grad() const;
  void backward(__CUDA_LINT_ANYTHING) const;
  void record_stream(const Stream &) const {}
  std::string toString() const;

  static Tensor __create(IntArrayRef __sizes, const TensorOptions &__o, int __how,
                         const Tensor *__like = nullptr, __Order __order = {})
      __CUDA_LINT_MAKE(newTensor, __sizes.data(), __sizes.size(), __o.__dtype, __o.__device_type,
                       __o.__device, __how + ::__cuda_lint::flagsOf(__o, __order), __like)
      /// An operator's result, on this tensor's device.
      Tensor __computed(int __dtype = ::__cuda_lint::Unknown) const {
    ::__cuda_lint::useTensor(this);
    __CUDA_LINT_MAKE(newTensor, nullptr, ::__cuda_lint::Unknown, __dtype, ::__cuda_lint::Unset, -1,
                     ::__cuda_lint::Written + ::__cuda_lint::OtherOrder, this)
  }
  Tensor &__written() const {
    ::__cuda_lint::useTensor(this);
    return const_cast<Tensor &>(*this);
  }
  Tensor &__reshaped() const {
    ::__cuda_lint::forgetShape(this);
    return const_cast<Tensor &>(*this);
  }

private:
  template <class __T> static __T __some() { return static_cast<__T>(::__cuda_lint::someNumber()); }
  template <class... __Arguments> void __keep(const __Arguments &...) const;
  void __read() const {
    ::__cuda_lint::useTensor(this);
    ::__cuda_lint::waitForTensors();
  }
  Tensor __aliased() const __CUDA_LINT_MAKE(aliasTensor, this) Tensor
      __converted(const TensorOptions &__o, int __how) const
      __CUDA_LINT_MAKE(convertTensor, this, __o.__dtype, __o.__device_type, __o.__device,
                       __how) template <class __Accessor, class __T>
      __Accessor __access(int64_t __rank) const {
    TORCH_CHECK(dim() == __rank)
    return __Accessor(data_ptr<__T>(), ::__cuda_lint::sizesOf(this),
                      ::__cuda_lint::stridesOf(this));
  }
};

using TensorBase = Tensor;
using TensorList = ArrayRef<Tensor>;
std::ostream &operator<<(std::ostream &, const Tensor &);

} // namespace at
