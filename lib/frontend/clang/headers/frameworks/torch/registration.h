// The registration of operators and classes, and autograd's functions.
#pragma once

#include "../binding.h"

namespace c10 {

namespace ivalue {
struct Tuple;
}

struct IValue {
  IValue();
  template <class __T> IValue(const __T &);
  template <class __T> __T to() const;
  template <class __T> intrusive_ptr<__T> toCustomClass() const;
  template <class __T> optional<__T> toOptional() const;
  at::Tensor toTensor() const;
  int64_t toInt() const;
  SymInt toSymInt() const;
  double toDouble() const;
  bool toBool() const;
  Scalar toScalar() const;
  ScalarType toScalarType() const;
  Device toDevice() const;
  const std::string &toStringRef() const;
  std::vector<int64_t> toIntVector() const;
  std::vector<double> toDoubleVector() const;
  std::vector<at::Tensor> toTensorVector() const;
  List<int64_t> toIntList() const;
  List<double> toDoubleList() const;
  List<IValue> toList() const;
  intrusive_ptr<ivalue::Tuple> toTuple() const;
  bool isNone() const, isBool() const, isInt() const, isDouble() const, isTensor() const,
      isList() const, isTuple() const;
  std::string tagKind() const;
};

struct ivalue::Tuple {
  static intrusive_ptr<Tuple> create(std::vector<IValue>);
  template <class... __Items> static intrusive_ptr<Tuple> create(__Items &&...);
  const std::vector<IValue> &elements() const;
};

enum class DispatchKey {
  CPU,
  CUDA,
  Meta,
  Autograd,
  AutogradCUDA,
  Autocast,
  AutocastCPU,
  AutocastCUDA,
  BackendSelect,
  CompositeExplicitAutograd,
  CompositeImplicitAutograd
};
namespace impl {
struct ExcludeDispatchKeyGuard {
  ExcludeDispatchKeyGuard(DispatchKey) {}
};
} // namespace impl

template <class __Signature> struct TypedOperatorHandle;
template <class __Result, class... __Parameters>
struct TypedOperatorHandle<__Result(__Parameters...)> {
  __Result call(__Parameters...) const;
};
struct OperatorHandle {
  template <class __Signature> TypedOperatorHandle<__Signature> typed() const;
};
struct Dispatcher {
  static Dispatcher &singleton();
  OperatorHandle findSchemaOrThrow(const char *, const char *);
};

struct RegisterOperators {
  RegisterOperators() = default;
  template <class __Function> RegisterOperators(const char *, __Function __function) {
    ::__cuda_lint::bind(__function);
  }
  template <class __Function> RegisterOperators &op(const char *, __Function __function) {
    ::__cuda_lint::bind(__function);
    return *this;
  }
};

} // namespace c10

namespace at {
enum class Tag {
  pt2_compliant_tag,
  needs_fixed_stride_order,
  needs_exact_strides,
  flexible_layout
};
namespace autocast {
template <class __T> __T cached_cast(ScalarType, const __T &, DeviceType = kCUDA);
}
} // namespace at

namespace torch {

struct CustomClassHolder : intrusive_ptr_target {};
namespace jit {
using torch::CustomClassHolder;
}
template <class...> struct __Constructor {};
template <class... __Parameters> __Constructor<__Parameters...> init() { return {}; }
template <class __Function> __Constructor<> init(__Function __function) {
  ::__cuda_lint::bind(__function);
  return {};
}
struct arg {
  explicit arg(const char *) {}
  template <class __T> arg &operator=(const __T &) { return *this; }
  static IValue none();
};

template <class __Class> struct class_ {
  class_(const std::string &, const std::string &, const std::string & = {}) {}
  template <class... __Parameters>
  class_ &def(__Constructor<__Parameters...>, __CUDA_LINT_ANY, __CUDA_LINT_ANY) {
    return *this;
  }
  template <class __Function>
  class_ &def(const char *, __Function __function, __CUDA_LINT_ANY, __CUDA_LINT_ANY) {
    ::__cuda_lint::bind(__function);
    return *this;
  }
  template <class __Function>
  class_ &def_static(const char *, __Function __function, __CUDA_LINT_ANY) {
    ::__cuda_lint::bind(__function);
    return *this;
  }
  template <class... __Parts> class_ &def_property(__Parts...);
  template <class... __Parts> class_ &def_readonly(__Parts...);
  template <class... __Parts> class_ &def_readwrite(__Parts...);
  template <class... __Parts> class_ &def_pickle(__Parts...);
};

struct CppFunction {
  static CppFunction makeFallthrough();
};
template <class __Function> CppFunction dispatch(::__cuda_lint::Any, __Function __function) {
  ::__cuda_lint::bind(__function);
  return {};
}
inline const char *schema(const char *__text, __CUDA_LINT_ANY) { return __text; }

struct Library {
  Library &def(::__cuda_lint::Any, std::initializer_list<Tag> = {}) { return *this; }
  template <class __Function>
  Library &def(::__cuda_lint::Any, __Function __function, __CUDA_LINT_ANY) {
    ::__cuda_lint::bind(__function);
    return *this;
  }
  template <class __Function> Library &impl(::__cuda_lint::Any, __Function __function) {
    ::__cuda_lint::bind(__function);
    return *this;
  }
  template <class __Function>
  Library &impl(::__cuda_lint::Any, ::__cuda_lint::Any, __Function __function) {
    ::__cuda_lint::bind(__function);
    return *this;
  }
  template <class __Function> Library &fallback(__Function);
  template <class __Class> torch::class_<__Class> class_(const std::string &);
  Library &set_python_module(const char *, const char * = "") { return *this; }
};

namespace autograd {
using Variable = Tensor;
using variable_list = std::vector<Tensor>;
using tensor_list = variable_list;

void increment_version(const Tensor &);

struct AutogradContext {
  std::unordered_map<std::string, IValue> saved_data;
  void save_for_backward(variable_list);
  void mark_dirty(const variable_list &);
  void mark_non_differentiable(const variable_list &);
  void set_materialize_grads(bool);
  variable_list get_saved_variables() const;
  bool needs_input_grad(size_t) const;
};

template <class __Derived> struct Function {
  template <class __Self = __Derived, class... __Arguments>
  static auto apply(__Arguments &&...__given) -> decltype(__Self::forward(nullptr, __given...)) {
    return __Self::forward(static_cast<AutogradContext *>(::__cuda_lint::somePointer()),
                           __given...);
  }
};
} // namespace autograd

namespace utils {
Tensor flatten_dense_tensors(TensorList);
std::vector<Tensor> unflatten_dense_tensors(const Tensor &, TensorList);
} // namespace utils

namespace nn::functional {}

} // namespace torch

#define TORCH_LIBRARY(Name, Variable)                                                              \
  static void C10_ANONYMOUS_VARIABLE(__register_operators_)(::torch::Library & Variable)
#define TORCH_LIBRARY_FRAGMENT TORCH_LIBRARY
#define TORCH_LIBRARY_IMPL(Name, Key, Variable) TORCH_LIBRARY(Name, Variable)
#define TORCH_FN(...) (__VA_ARGS__)
#define TORCH_SELECTIVE_NAME(Name) Name
#define TORCH_SELECTIVE_SCHEMA(Schema) Schema
