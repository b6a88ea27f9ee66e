// Stands in for all of pybind11's headers. Python's objects are opaque.
#pragma once

#include <frameworks/binding.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#ifndef Py_BEGIN_ALLOW_THREADS
#define Py_BEGIN_ALLOW_THREADS {
#define Py_END_ALLOW_THREADS }
#endif
#define PYBIND11_MODULE(Name, Variable, ...)                                                       \
  static void __register_module_##Name(::pybind11::module_ &Variable)
#define PYBIND11_EXPORT
#define PYBIND11_MAKE_OPAQUE(...)

typedef struct _object PyObject;

namespace pybind11 {

using ssize_t = std::ptrdiff_t;
using size_t = std::size_t;

struct object;
struct handle {
  handle();
  handle(PyObject *);
  PyObject *ptr() const;
  template <class __T> __T cast() const;
  template <class __Key> object operator[](const __Key &) const;
  template <class... __Arguments> object operator()(__Arguments &&...) const;
  template <class __Key> bool contains(const __Key &) const;
  object attr(const char *) const;
  object doc() const;
  object *begin() const;
  object *end() const;
  bool is_none() const;
  bool is(const handle &) const;
  explicit operator bool() const;
};
struct object : handle {
  object();
  object(const handle &);
  template <class __T> object &operator=(const __T &);
  handle release();
};

#define __CUDA_LINT_PYTHON_TYPE(Name, ...)                                                         \
  struct Name : object {                                                                           \
    template <class... __Arguments> Name(const __Arguments &...);                                  \
    __VA_ARGS__                                                                                    \
  };
__CUDA_LINT_PYTHON_TYPE(none)
__CUDA_LINT_PYTHON_TYPE(function)
__CUDA_LINT_PYTHON_TYPE(capsule, template <class __T> operator __T *() const;)
__CUDA_LINT_PYTHON_TYPE(bool_, operator bool() const;)
__CUDA_LINT_PYTHON_TYPE(int_, operator long() const;)
__CUDA_LINT_PYTHON_TYPE(float_, operator double() const;)
__CUDA_LINT_PYTHON_TYPE(str, operator std::string() const;)
__CUDA_LINT_PYTHON_TYPE(bytes, operator std::string() const;)
__CUDA_LINT_PYTHON_TYPE(bytearray, operator std::string() const;)
__CUDA_LINT_PYTHON_TYPE(tuple, size_t size() const;)
__CUDA_LINT_PYTHON_TYPE(list, size_t size() const;
                        template <class __T> void append(const __T &) const;)
__CUDA_LINT_PYTHON_TYPE(set, size_t size() const; template <class __T> bool add(const __T &) const;)
__CUDA_LINT_PYTHON_TYPE(dict, size_t size() const; std::pair<handle, handle> * begin() const;
                        std::pair<handle, handle> * end() const;)
using args = tuple;
using kwargs = dict;

template <class __T> __T cast(const handle &);
template <class __T, class = typename std::enable_if<!std::is_base_of<handle, __T>::value>::type>
object cast(const __T &);
template <class __T> bool isinstance(const handle &);
template <class __T> __T reinterpret_borrow(handle);
template <class __T> __T reinterpret_steal(handle);
template <class... __Items> tuple make_tuple(__Items &&...);
template <class... __Items> void print(__Items &&...);
size_t len(const handle &);
bool hasattr(const handle &, const char *);

struct error_already_set : std::exception {};
struct value_error : std::runtime_error {
  using runtime_error::runtime_error;
};
struct type_error : std::runtime_error {
  using runtime_error::runtime_error;
};
struct index_error : std::runtime_error {
  using runtime_error::runtime_error;
};

struct gil_scoped_acquire {};
struct gil_scoped_release {};
struct module_local {
  module_local(bool = true) {}
};
struct dynamic_attr {};
struct buffer_protocol {};
struct arithmetic {};
struct is_operator {};
struct kw_only {};
template <class...> struct call_guard {};
template <size_t, size_t> struct keep_alive {};
enum class return_value_policy {
  automatic,
  take_ownership,
  copy,
  move,
  reference,
  reference_internal
};

struct arg {
  explicit arg(const char * = nullptr) {}
  template <class __T> arg &operator=(const __T &) { return *this; }
  arg &noconvert(bool = true) { return *this; }
  arg &none(bool = true) { return *this; }
};
namespace literals {
inline arg operator""_a(const char *, size_t) { return arg(); }
} // namespace literals

template <class... __Parameters> struct __Overload {
  template <class __Result> int operator()(__Result (*__function)(__Parameters...)) const {
    ::__cuda_lint::bind(__function);
    return 0;
  }
  template <class __Result, class __Class>
  int operator()(__Result (__Class::*__method)(__Parameters...)) const {
    ::__cuda_lint::bind(__method);
    return 0;
  }
  template <class __Result, class __Class>
  int operator()(__Result (__Class::*__method)(__Parameters...) const, std::true_type) const {
    ::__cuda_lint::bind(__method);
    return 0;
  }
};
template <class... __Parameters> constexpr __Overload<__Parameters...> overload_cast{};
constexpr std::true_type const_{};

struct __Constructor {};
template <class...> __Constructor init() { return {}; }
template <class __Function> __Constructor init(__Function __function) {
  ::__cuda_lint::bind(__function);
  return {};
}
template <class __Save, class __Load> __Constructor pickle(__Save, __Load);

#define __CUDA_LINT_DEFINER(Self, Name)                                                            \
  template <class __Function, class... __More>                                                     \
  Self &Name(const char *, __Function __function, const __More &...) {                             \
    ::__cuda_lint::bind(__function);                                                               \
    return *this;                                                                                  \
  }

struct module_ : object {
  __CUDA_LINT_DEFINER(module_, def)
  module_ def_submodule(const char *, const char * = nullptr);
  static module_ import(const char *);
};
using module = module_;

template <class __Class, class...> struct class_ : object {
  template <class... __More> class_(const handle &, const char *, const __More &...) {}
  template <class... __More> class_ &def(__Constructor, const __More &...) { return *this; }
  template <class __Function> class_ &def_buffer(__Function);
  __CUDA_LINT_DEFINER(class_, def)
  __CUDA_LINT_DEFINER(class_, def_static)
  __CUDA_LINT_DEFINER(class_, def_property)
  __CUDA_LINT_DEFINER(class_, def_property_readonly)
  template <class... __Parts> class_ &def_readonly(__Parts...);
  template <class... __Parts> class_ &def_readwrite(__Parts...);
};

template <class __Enum> struct enum_ : class_<__Enum> {
  using class_<__Enum>::class_;
  enum_ &value(const char *, __Enum, const char * = nullptr) { return *this; }
  enum_ &export_values() { return *this; }
};

struct buffer_info {
  void *ptr;
  ssize_t itemsize, size, ndim;
  std::string format;
  std::vector<ssize_t> shape, strides;
};
struct buffer : object {
  buffer_info request(bool = false) const;
};

template <class __T> struct __Elements {
  template <class... __Indices> __T &operator()(__Indices...) const;
  __T &operator[](ssize_t) const;
  template <class... __Indices> __T *data(__Indices...) const;
  template <class... __Indices> __T *mutable_data(__Indices...) const;
  ssize_t shape(ssize_t) const;
  ssize_t ndim() const;
  ssize_t size() const;
};

struct array : buffer {
  enum { c_style = 1, f_style = 2, forcecast = 16 };
  array();
  template <class... __Arguments> array(const __Arguments &...);
  const void *data() const;
  void *mutable_data();
  const ssize_t *shape() const;
  ssize_t shape(ssize_t) const;
  ssize_t strides(ssize_t) const;
  ssize_t ndim() const;
  ssize_t size() const;
  ssize_t nbytes() const;
  ssize_t itemsize() const;
  void resize(std::vector<ssize_t>, bool = true);
};

template <class __T, int = array::forcecast> struct array_t : array {
  struct Sizes {
    template <class __Size> Sizes(std::initializer_list<__Size>);
    template <class __Range> Sizes(const __Range &);
  };
  array_t();
  array_t(const object &);
  explicit array_t(Sizes, const __T * = nullptr, handle = {});
  array_t(Sizes, Sizes, const __T *, handle = {});
  template <class... __Indices> const __T *data(__Indices...) const;
  template <class... __Indices> __T *mutable_data(__Indices...);
  template <class... __Indices> const __T &at(__Indices...) const;
  template <class... __Indices> __T &mutable_at(__Indices...);
  template <ssize_t = -1> __Elements<const __T> unchecked() const;
  template <ssize_t = -1> __Elements<__T> mutable_unchecked();
};

} // namespace pybind11
