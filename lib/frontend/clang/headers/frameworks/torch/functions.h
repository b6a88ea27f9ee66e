// The functions that make tensors, and the operators that are not members.
#pragma once

namespace at {

#define __CUDA_LINT_OPTIONS const TensorOptions &__options = {}, ::__cuda_lint::Order __order = {}
#define __CUDA_LINT_FACTORY(Name, How, ...)                                                        \
  inline Tensor Name(__VA_ARGS__ IntArrayRef __sizes, __CUDA_LINT_OPTIONS) {                       \
    return Tensor::__create(__sizes, __options, How, nullptr, __order);                            \
  }
#define __CUDA_LINT_FACTORY_LIKE(Name, How, ...)                                                   \
  inline Tensor Name(const Tensor &__like, __VA_ARGS__ __CUDA_LINT_OPTIONS) {                      \
    return Tensor::__create(IntArrayRef(nullptr, size_t(::__cuda_lint::Unset)), __options, How,    \
                            &__like, __order);                                                     \
  }
#define __CUDA_LINT_FACTORIES(Name, How)                                                           \
  __CUDA_LINT_FACTORY(Name, How) __CUDA_LINT_FACTORY_LIKE(Name##_like, How)
__CUDA_LINT_FACTORIES(empty, 0)
__CUDA_LINT_FACTORIES(zeros, ::__cuda_lint::Written)
__CUDA_LINT_FACTORIES(ones, ::__cuda_lint::Written)
__CUDA_LINT_FACTORIES(rand, ::__cuda_lint::Written)
__CUDA_LINT_FACTORIES(randn, ::__cuda_lint::Written)
__CUDA_LINT_FACTORY_LIKE(full_like, ::__cuda_lint::Written, Scalar, )

} // namespace at

namespace __cuda_lint {

/// The type of some factories' results follows from their values, unless the options give one.
inline at::Tensor filledTensor(c10::IntArrayRef __sizes, c10::TensorOptions __options) {
  __options.__dtype -= __options.__dtype == Unset;
  return at::Tensor::__create(__sizes, __options, Written);
}
inline at::Tensor filledTensor(const c10::TensorOptions &__options) {
  return filledTensor(c10::IntArrayRef(nullptr, size_t(Unknown)), __options);
}

/// A tensor over memory that the program has, which from now on is used out of sight.
at::Tensor borrowedTensor(void *);

} // namespace __cuda_lint

namespace at {

inline Tensor full(IntArrayRef __sizes, Scalar, const TensorOptions &__options = {}) {
  return ::__cuda_lint::filledTensor(__sizes, __options);
}
inline Tensor randint(int64_t, IntArrayRef __sizes, const TensorOptions &__options = {}) {
  return full(__sizes, 0, __options);
}
inline Tensor randint(int64_t, int64_t, IntArrayRef __sizes, const TensorOptions &__options = {}) {
  return full(__sizes, 0, __options);
}
inline Tensor randperm(int64_t __count, const TensorOptions &__options = {}) {
  return full(__count, 0, __options);
}
inline Tensor eye(int64_t __rows, const TensorOptions &__options = {}) {
  return zeros({__rows, __rows}, __options);
}
inline Tensor eye(int64_t __rows, int64_t __columns, const TensorOptions &__options = {}) {
  return zeros({__rows, __columns}, __options);
}
inline Tensor linspace(Scalar, Scalar, int64_t __count, const TensorOptions &__options = {}) {
  return zeros(__count, __options);
}
inline Tensor arange(Scalar, const TensorOptions &__options = {}) {
  return ::__cuda_lint::filledTensor(__options);
}
inline Tensor arange(Scalar, Scalar, const TensorOptions &__options = {}) {
  return arange(0, __options);
}
inline Tensor arange(Scalar, Scalar, Scalar, const TensorOptions &__options = {}) {
  return arange(0, __options);
}
inline Tensor scalar_tensor(Scalar, const TensorOptions &__options = {}) {
  return arange(0, __options);
}
inline Tensor tensor(::__cuda_lint::Any, const TensorOptions &__options = {}) {
  return arange(0, __options);
}
inline Tensor empty_strided(IntArrayRef, IntArrayRef, const TensorOptions &__options = {}) {
  return arange(0, __options).as_strided();
}

using __Deleter = std::function<void(void *)>;
inline Tensor from_blob(void *__data, IntArrayRef, const TensorOptions & = {}) {
  return ::__cuda_lint::borrowedTensor(__data);
}
inline Tensor from_blob(void *__data, IntArrayRef, IntArrayRef, const TensorOptions & = {}) {
  return ::__cuda_lint::borrowedTensor(__data);
}
Tensor from_blob(void *, IntArrayRef, const __Deleter &, const TensorOptions & = {},
                 __CUDA_LINT_ANY);
Tensor from_blob(void *, IntArrayRef, IntArrayRef, const __Deleter &, const TensorOptions & = {},
                 __CUDA_LINT_ANY);

#define __CUDA_LINT_FUNCTION(Name)                                                                 \
  inline auto Name(const Tensor &__self, __CUDA_LINT_ANYTHING, __CUDA_LINT_ANY, __CUDA_LINT_ANY,   \
                   __CUDA_LINT_ANY) -> decltype(__self.Name()) {                                   \
    return __self.Name();                                                                          \
  }
// PyTorch resizes an output that has another shape.
#define __CUDA_LINT_OUT_FUNCTION(Name)                                                             \
  inline Tensor &Name##_out(const Tensor &__out, __CUDA_LINT_ANYTHING, __CUDA_LINT_ANY) {          \
    return __out.__reshaped();                                                                     \
  }
#define __CUDA_LINT_FUNCTIONS(Name) __CUDA_LINT_FUNCTION(Name) __CUDA_LINT_OUT_FUNCTION(Name)
__CUDA_LINT_SHAPE_KEEPING_OPERATORS(__CUDA_LINT_FUNCTIONS)
__CUDA_LINT_ARITHMETIC_OPERATORS(__CUDA_LINT_FUNCTIONS)
__CUDA_LINT_OTHER_OPERATORS(__CUDA_LINT_FUNCTIONS)
__CUDA_LINT_BOOLEAN_OPERATORS(__CUDA_LINT_FUNCTIONS)
__CUDA_LINT_INDEX_OPERATORS(__CUDA_LINT_FUNCTIONS)
__CUDA_LINT_SELECTING_OPERATORS(__CUDA_LINT_FUNCTION)
__CUDA_LINT_REGROUPING_VIEWS(__CUDA_LINT_FUNCTION)
__CUDA_LINT_OTHER_VIEWS(__CUDA_LINT_FUNCTION)
__CUDA_LINT_FUNCTION(allclose)
__CUDA_LINT_FUNCTION(equal)
__CUDA_LINT_FUNCTION(fill_)
__CUDA_LINT_FUNCTION(masked_select)
__CUDA_LINT_FUNCTION(nonzero)
__CUDA_LINT_FUNCTION(numel)
__CUDA_LINT_FUNCTION(relu_)
__CUDA_LINT_FUNCTION(t)
__CUDA_LINT_FUNCTION(zero_)
__CUDA_LINT_OUT_FUNCTION(cat)
__CUDA_LINT_OUT_FUNCTION(cumsum)
__CUDA_LINT_OUT_FUNCTION(sum)

// These have members whose arguments matter.
#define __CUDA_LINT_FORWARD(Name)                                                                  \
  template <class... __Arguments>                                                                  \
  auto Name(const Tensor &__self, const __Arguments &...__given)                                   \
      -> decltype(__self.Name(__given...)) {                                                       \
    return __self.Name(__given...);                                                                \
  }
__CUDA_LINT_FORWARD(chunk)
__CUDA_LINT_FORWARD(clone)
__CUDA_LINT_FORWARD(cumsum)
__CUDA_LINT_FORWARD(flatten)
__CUDA_LINT_FORWARD(narrow)
__CUDA_LINT_FORWARD(select)
__CUDA_LINT_FORWARD(size)
__CUDA_LINT_FORWARD(slice)
__CUDA_LINT_FORWARD(split)
__CUDA_LINT_FORWARD(transpose)
__CUDA_LINT_FORWARD(unbind)
inline Tensor max(const Tensor &__self) { return __self.max(); }
inline Tensor min(const Tensor &__self) { return __self.min(); }
inline Tensor max(const Tensor &__self, const Tensor &__other) { return __self.max(__other); }
inline Tensor min(const Tensor &__self, const Tensor &__other) { return __self.min(__other); }
inline std::tuple<Tensor, Tensor> max(const Tensor &__self, int64_t, bool = false) {
  return __self.sort();
}
inline std::tuple<Tensor, Tensor> min(const Tensor &__self, int64_t, bool = false) {
  return __self.sort();
}
inline Tensor sum(const Tensor &__self) { return __self.sum(); }
inline Tensor sum(const Tensor &__self, ::__cuda_lint::Any, __CUDA_LINT_ANY, __CUDA_LINT_ANY) {
  return __self.__computed();
}
inline Tensor reshape(const Tensor &__self, IntArrayRef __sizes) { return __self.reshape(__sizes); }
inline Tensor permute(const Tensor &__self, IntArrayRef __axes) { return __self.permute(__axes); }
inline Tensor pow(const Scalar &, const Tensor &__exponent) { return __exponent.__computed(); }

Tensor cat(TensorList, int64_t = 0);
Tensor concat(TensorList, int64_t = 0);
Tensor stack(TensorList, int64_t = 0);
Tensor einsum(const std::string &, TensorList);
Tensor real(const Tensor &);
Tensor imag(const Tensor &);
Tensor view_as_real(const Tensor &);
Tensor view_as_complex(const Tensor &);
Tensor dropout(const Tensor &, double, bool);
std::tuple<Tensor, Tensor> _unique(const Tensor &, __CUDA_LINT_ANYTHING);
std::tuple<Tensor, Tensor, Tensor> _unique2(const Tensor &, __CUDA_LINT_ANYTHING);
std::tuple<Tensor, Tensor, Tensor> unique_dim(const Tensor &, __CUDA_LINT_ANYTHING);
std::tuple<Tensor, Tensor, Tensor> unique_consecutive(const Tensor &, __CUDA_LINT_ANYTHING);

#define __CUDA_LINT_BINARY(Op, Type)                                                               \
  inline Tensor operator Op(const Tensor &__a, const Tensor &__b) {                                \
    __b.__written();                                                                               \
    return __a.__computed(Type);                                                                   \
  }                                                                                                \
  inline Tensor operator Op(const Tensor &__a, const Scalar &) { return __a.__computed(Type); }    \
  inline Tensor operator Op(const Scalar &, const Tensor &__b) { return __b.__computed(Type); }
__CUDA_LINT_BINARY(+, )
__CUDA_LINT_BINARY(-, )
__CUDA_LINT_BINARY(*, )
__CUDA_LINT_BINARY(/, )
__CUDA_LINT_BINARY(%, )
__CUDA_LINT_BINARY(&, )
__CUDA_LINT_BINARY(|, )
__CUDA_LINT_BINARY(^, )
__CUDA_LINT_BINARY(==, int(kBool))
__CUDA_LINT_BINARY(!=, int(kBool))
__CUDA_LINT_BINARY(<, int(kBool))
__CUDA_LINT_BINARY(<=, int(kBool))
__CUDA_LINT_BINARY(>, int(kBool))
__CUDA_LINT_BINARY(>=, int(kBool))
// ATen/TensorUtils.h
using CheckedFrom = const char *;
struct TensorArg {
  const Tensor &tensor;
  const char *name;
  int pos;

  TensorArg(const Tensor &__tensor, const char *__name, int __position)
      : tensor(__tensor), name(__name), pos(__position) {}
  const Tensor *operator->() const { return &tensor; }
  const Tensor &operator*() const { return tensor; }
};
inline void checkContiguous(CheckedFrom, const TensorArg &__t) { TORCH_CHECK(__t->is_contiguous()) }
inline void checkDim(CheckedFrom, const TensorArg &__t, int64_t __rank) {
  TORCH_CHECK(__t->dim() == __rank)
}
inline void checkNumel(CheckedFrom, const TensorArg &__t, int64_t __count) {
  TORCH_CHECK(__t->numel() == __count)
}
inline void checkScalarType(CheckedFrom, const TensorArg &__t, ScalarType __type) {
  TORCH_CHECK(__t->scalar_type() == __type)
}
inline void checkSize(CheckedFrom, const TensorArg &__t, IntArrayRef __sizes) {
  TORCH_CHECK(__t->sizes() == __sizes)
}
inline void checkSize(CheckedFrom, const TensorArg &__t, int64_t __axis, int64_t __size) {
  TORCH_CHECK(__t->size(__axis) == __size)
}
inline void checkSameSize(CheckedFrom, const TensorArg &__a, const TensorArg &__b) {
  TORCH_CHECK(__a->sizes() == __b->sizes())
}
inline void checkSameType(CheckedFrom, const TensorArg &__a, const TensorArg &__b) {
  TORCH_CHECK(__a->dtype() == __b->dtype())
}
inline void checkSameGPU(CheckedFrom, const TensorArg &__a, const TensorArg &__b) {
  TORCH_CHECK(__a->is_cuda() * __b->is_cuda())
}
inline void checkAllSameType(CheckedFrom, ArrayRef<TensorArg>) {}
inline void checkAllSameGPU(CheckedFrom, ArrayRef<TensorArg> __all) {
  for (size_t __index = 0; __index < __all.size(); ++__index)
    TORCH_CHECK(__all[__index]->is_cuda())
}
inline void checkAllContiguous(CheckedFrom, ArrayRef<TensorArg> __all) {
  for (size_t __index = 0; __index < __all.size(); ++__index)
    TORCH_CHECK(__all[__index]->is_contiguous())
}

struct Generator {
  std::mutex &mutex();
  template <class __T> __T *get() const;
  bool defined() const;
  void set_current_seed(uint64_t);
};
template <class __T> __T *get_generator_or_default(const optional<Generator> &, const Generator &);
template <class __T> __T *check_generator(const optional<Generator> &);
void manual_seed(uint64_t);

struct Context {
  void alertNotDeterministic(const char *);
  bool deterministicAlgorithms() const;
  bool allowTF32CuBLAS() const;
  void lazyInitCUDA();
};
Context &globalContext();

namespace native {}

int get_num_threads();
int get_thread_num();
template <class __Body>
void parallel_for(int64_t __begin, int64_t __end, int64_t, const __Body &__body) {
  __body(__begin, __end);
}

} // namespace at
