// Views of a tensor's elements by index, for the host and for kernels.
#pragma once

namespace at {

template <class __T> struct DefaultPtrTraits {
  using PtrType = __T *;
};
template <class __T> struct RestrictPtrTraits {
  using PtrType = __T *;
};

template <class __T, size_t __rank, template <class> class __Traits = DefaultPtrTraits,
          class __Index = int64_t>
class TensorAccessor;

} // namespace at

namespace __cuda_lint {

/// What one index leaves of an accessor: one of a lower rank, or at last an element.
template <class __T, size_t __rank, template <class> class __Traits, class __Index> struct Indexed {
  using Type = at::TensorAccessor<__T, __rank - 1, __Traits, __Index>;
  static C10_HOST_DEVICE Type from(__T *__first, const __Index *__sizes, const __Index *__strides) {
    return Type(__first, __sizes + 1, __strides + 1);
  }
};
template <class __T, template <class> class __Traits, class __Index>
struct Indexed<__T, 1, __Traits, __Index> {
  using Type = __T &;
  static C10_HOST_DEVICE Type from(__T *__first, const __Index *, const __Index *) {
    return *__first;
  }
};

} // namespace __cuda_lint

#define __CUDA_LINT_ACCESSOR_MEMBERS                                                               \
  using __Indexed = ::__cuda_lint::Indexed<__T, __rank, __Traits, __Index>;                        \
  using PtrType = __T *;                                                                           \
  C10_HOST_DEVICE __T *data() const { return data_; }                                              \
  C10_HOST_DEVICE __Index size(__Index __axis) const { return sizes_[__axis]; }                    \
  C10_HOST_DEVICE __Index stride(__Index __axis) const { return strides_[__axis]; }                \
  C10_HOST_DEVICE typename __Indexed::Type operator[](__Index __index) const {                     \
    return __Indexed::from(data_ + strides_[0] * __index, sizes_, strides_);                       \
  }

namespace at {

template <class __T, size_t __rank, template <class> class __Traits, class __Index>
class TensorAccessor {
  __T *data_;
  const __Index *sizes_, *strides_;

public:
  C10_HOST_DEVICE TensorAccessor(__T *__first, const __Index *__sizes, const __Index *__strides)
      : data_(__first), sizes_(__sizes), strides_(__strides) {}
  IntArrayRef sizes() const { return IntArrayRef(sizes_, __rank); }
  IntArrayRef strides() const { return IntArrayRef(strides_, __rank); }
  __CUDA_LINT_ACCESSOR_MEMBERS
};

template <class __T, size_t __rank, template <class> class __Traits = DefaultPtrTraits,
          class __Index = int64_t>
class GenericPackedTensorAccessor {
  __T *data_;
  __Index sizes_[__rank], strides_[__rank];

public:
  template <class __Source>
  GenericPackedTensorAccessor(__T *__first, const __Source *__sizes, const __Source *__strides)
      : data_(__first) {
    for (size_t __axis = 0; __axis < __rank; ++__axis) {
      sizes_[__axis] = __sizes[__axis];
      strides_[__axis] = __strides[__axis];
    }
  }
  __CUDA_LINT_ACCESSOR_MEMBERS
};

template <class __T, size_t __rank, template <class> class __Traits = DefaultPtrTraits,
          class __Index = int64_t>
using PackedTensorAccessor = GenericPackedTensorAccessor<__T, __rank, __Traits, __Index>;
template <class __T, size_t __rank, template <class> class __Traits = DefaultPtrTraits>
using PackedTensorAccessor32 = GenericPackedTensorAccessor<__T, __rank, __Traits, int32_t>;
template <class __T, size_t __rank, template <class> class __Traits = DefaultPtrTraits>
using PackedTensorAccessor64 = GenericPackedTensorAccessor<__T, __rank, __Traits, int64_t>;

} // namespace at
