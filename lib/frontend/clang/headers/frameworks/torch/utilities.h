// c10's containers and small helpers.
#pragma once

namespace __cuda_lint {
bool sameSizes(const int64_t *, size_t, const int64_t *, size_t);
}

namespace c10 {

#if __cplusplus >= 201703L
using std::make_optional;
using std::nullopt;
using std::nullopt_t;
using std::optional;
using std::string_view;
#else
struct nullopt_t {};
constexpr nullopt_t nullopt{};
using string_view = std::string;

template <class __T> class optional {
  __T __value{};
  bool __is_set = false;

public:
  optional() = default;
  optional(nullopt_t) {}
  template <class __U, class = typename std::enable_if<std::is_convertible<__U, __T>::value>::type>
  optional(__U &&__given) : __value(__given), __is_set(true) {}
  bool has_value() const { return __is_set; }
  explicit operator bool() const { return __is_set; }
  __T &value() const { return const_cast<__T &>(__value); }
  __T &operator*() const { return value(); }
  __T *operator->() const { return &value(); }
  __T value_or(const __T &__other) const { return __is_set ? __value : __other; }
  bool operator==(nullopt_t) const { return !__is_set; }
  bool operator!=(nullopt_t) const { return __is_set; }
};
#endif

struct Error : std::exception {
  const char *what() const noexcept override;
  const char *what_without_backtrace() const noexcept;
  const std::string &msg() const;
};
struct OutOfMemoryError : Error {};
template <class... __Parts> std::string str(const __Parts &...);

template <class __T, unsigned = 4> struct SmallVector : std::vector<__T> {
  using std::vector<__T>::vector;
  SmallVector() = default;
  template <class __Range, class = decltype(std::declval<__Range>().vec())>
  SmallVector(const __Range &__items) : std::vector<__T>(__items.begin(), __items.end()) {}
  template <class... __Range> void append(__Range...);
};
using DimVector = SmallVector<int64_t, 5>;

template <class __T> class ArrayRef {
  const __T *__first = nullptr;
  size_t __count = 0;

public:
  using value_type = __T;
  using iterator = const __T *;
  using const_iterator = const __T *;

  ArrayRef() = default;
  ArrayRef(const __T &__item) : __first(&__item), __count(1) {}
  ArrayRef(const __T *__items, size_t __length) : __first(__items), __count(__length) {}
  ArrayRef(const __T *__begin, const __T *__end) : __first(__begin), __count(__end - __begin) {}
  ArrayRef(const std::initializer_list<__T> &__items)
      : __first(__items.begin()), __count(__items.size()) {}
  ArrayRef(const std::vector<__T> &__items) : __first(__items.data()), __count(__items.size()) {}
  template <size_t __n>
  ArrayRef(const std::array<__T, __n> &__items) : __first(__items.data()), __count(__n) {}
  template <size_t __n> ArrayRef(const __T (&__items)[__n]) : __first(__items), __count(__n) {}

  const __T *data() const { return __first; }
  const __T *begin() const { return __first; }
  const __T *end() const { return __first + __count; }
  const __T *cbegin() const { return begin(); }
  const __T *cend() const { return end(); }
  std::reverse_iterator<iterator> rbegin() const { return std::reverse_iterator<iterator>(end()); }
  std::reverse_iterator<iterator> rend() const { return std::reverse_iterator<iterator>(begin()); }
  size_t size() const { return __count; }
  bool empty() const { return __count == 0; }
  const __T &operator[](size_t __index) const { return __first[__index]; }
  const __T &at(size_t __index) const { return __first[__index]; }
  const __T &front() const { return __first[0]; }
  const __T &back() const { return __first[__count - 1]; }
  ArrayRef slice(size_t __skip, size_t __length) const {
    return ArrayRef(__first + __skip, __length);
  }
  ArrayRef slice(size_t __skip) const { return slice(__skip, __count - __skip); }
  std::vector<__T> vec() const { return std::vector<__T>(begin(), end()); }
  bool equals(ArrayRef __other) const {
    return ::__cuda_lint::sameSizes(__first, __count, __other.__first, __other.__count);
  }
};
template <class __T> std::ostream &operator<<(std::ostream &, ArrayRef<__T>);

using IntArrayRef = ArrayRef<int64_t>;
using IntList = IntArrayRef;
using SymInt = int64_t;
using SymIntArrayRef = IntArrayRef;
using OptionalIntArrayRef = optional<IntArrayRef>;
inline bool operator==(IntArrayRef __a, IntArrayRef __b) { return __a.equals(__b); }
inline bool operator!=(IntArrayRef __a, IntArrayRef __b) { return !__a.equals(__b); }

template <class __Range> int64_t multiply_integers(const __Range &__sizes) {
  int64_t __product = 1;
  for (size_t __axis = 0; __axis < __sizes.size(); ++__axis)
    __product *= __sizes.data()[__axis];
  return __product;
}
template <class __Iterator> int64_t multiply_integers(__Iterator, __Iterator);
inline int64_t maybe_wrap_dim(int64_t __axis, int64_t __rank, bool = true) {
  return __axis < 0 ? __axis + __rank : __axis;
}

template <class __T> struct integer_range {
  struct iterator {
    __T __value;
    C10_HOST_DEVICE __T operator*() const { return __value; }
    C10_HOST_DEVICE void operator++() { ++__value; }
    C10_HOST_DEVICE bool operator!=(const iterator &__end) const { return __value < __end.__value; }
  } __begin, __end;
  C10_HOST_DEVICE iterator begin() const { return __begin; }
  C10_HOST_DEVICE iterator end() const { return __end; }
};
template <class __T> C10_HOST_DEVICE integer_range<__T> irange(__T __end) { return {{0}, {__end}}; }
template <class __T, class __U> C10_HOST_DEVICE integer_range<__U> irange(__T __begin, __U __end) {
  return {{__U(__begin)}, {__end}};
}

template <class __T> struct List : std::vector<__T> {
  using std::vector<__T>::vector;
  __T get(size_t) const;
  void set(size_t, __T) const;
  std::vector<__T> vec() const;
};
template <class __Key, class __Value> struct Dict {
  __Value at(const __Key &) const;
  bool contains(const __Key &) const;
  void insert(const __Key &, const __Value &) const;
  size_t size() const;
};

struct intrusive_ptr_target {
  virtual ~intrusive_ptr_target() = default;
};
template <class __T> struct intrusive_ptr : std::shared_ptr<__T> {
  using std::shared_ptr<__T>::shared_ptr;
  intrusive_ptr() = default;
  bool defined() const { return this->get(); }
};
template <class __T, class... __Arguments> intrusive_ptr<__T> make_intrusive(__Arguments &&...);

template <class __T> struct MaybeOwned {
  __T __value;
  const __T &operator*() const { return __value; }
  const __T *operator->() const { return &__value; }
};

using once_flag = std::once_flag;
using std::call_once;

} // namespace c10
