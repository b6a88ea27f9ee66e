// The types of elements, and their names at run time.
#pragma once

#ifdef __CUDACC__
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

namespace __cuda_lint {
// The values of small floats are not followed. These take only numbers, so no address is lost.
C10_HOST_DEVICE unsigned short floatToBits(float);
C10_HOST_DEVICE float bitsToFloat(unsigned short);
C10_HOST_DEVICE unsigned short mixBits(unsigned short, unsigned short);
} // namespace __cuda_lint

#define __CUDA_LINT_FLOAT_MEMBERS(Type, Bits)                                                      \
  Bits x;                                                                                          \
  struct from_bits_t {};                                                                           \
  C10_HOST_DEVICE static constexpr from_bits_t from_bits() { return {}; }                          \
  Type() = default;                                                                                \
  C10_HOST_DEVICE constexpr Type(Bits __bits, from_bits_t) : x(__bits) {}                          \
  C10_HOST_DEVICE Type(float __value) : x(::__cuda_lint::floatToBits(__value)) {}                  \
  C10_HOST_DEVICE operator float() const { return ::__cuda_lint::bitsToFloat(x); }

#define __CUDA_LINT_MIXED_OPERATOR(Type, Op, Other, Result)                                        \
  inline C10_HOST_DEVICE Result operator Op(Type __a, Other __b) { return float(__a) Op __b; }     \
  inline C10_HOST_DEVICE Result operator Op(Other __a, Type __b) { return __a Op float(__b); }

#define __CUDA_LINT_FLOAT_OPERATOR(Type, Op)                                                       \
  inline C10_HOST_DEVICE Type operator Op(const Type &__a, const Type &__b) {                      \
    return Type(::__cuda_lint::mixBits(__a.x, __b.x), Type::from_bits_t());                        \
  }                                                                                                \
  inline C10_HOST_DEVICE Type &operator Op## = (Type & __a, const Type &__b) {                     \
    __a.x = ::__cuda_lint::mixBits(__a.x, __b.x);                                                  \
    return __a;                                                                                    \
  }                                                                                                \
  __CUDA_LINT_MIXED_OPERATOR(Type, Op, float, float)                                               \
  __CUDA_LINT_MIXED_OPERATOR(Type, Op, double, double)                                             \
  __CUDA_LINT_MIXED_OPERATOR(Type, Op, int, Type)                                                  \
  __CUDA_LINT_MIXED_OPERATOR(Type, Op, int64_t, Type)

#define __CUDA_LINT_FLOAT_OPERATORS(Type)                                                          \
  __CUDA_LINT_FLOAT_OPERATOR(Type, +)                                                              \
  __CUDA_LINT_FLOAT_OPERATOR(Type, -)                                                              \
  __CUDA_LINT_FLOAT_OPERATOR(Type, *)                                                              \
  __CUDA_LINT_FLOAT_OPERATOR(Type, /)                                                              \
  inline C10_HOST_DEVICE Type operator-(const Type &__a) { return -float(__a); }

#define __CUDA_LINT_BYTE_FLOAT(Type)                                                               \
  struct Type {                                                                                    \
    __CUDA_LINT_FLOAT_MEMBERS(Type, uint8_t)                                                       \
  };                                                                                               \
  __CUDA_LINT_FLOAT_OPERATORS(Type)

namespace c10 {

struct Half {
  __CUDA_LINT_FLOAT_MEMBERS(Half, unsigned short)
#ifdef __CUDACC__
  C10_HOST_DEVICE Half(const __half &__value) : x(*(const unsigned short *)&__value) {}
  C10_HOST_DEVICE operator __half() const { return *(const __half *)&x; }
#endif
};
__CUDA_LINT_FLOAT_OPERATORS(Half)

// PyTorch builds with the operators of `__half` turned off, which would make these ambiguous.
#define __CUDA_LINT_COMPARISON(Op)                                                                 \
  template <class __T, class = typename std::enable_if<std::is_same<__T, Half>::value>::type>      \
  C10_HOST_DEVICE bool operator Op(const __T &__a, const __T &__b) {                               \
    return float(__a) Op float(__b);                                                               \
  }
__CUDA_LINT_COMPARISON(==)
__CUDA_LINT_COMPARISON(!=)
__CUDA_LINT_COMPARISON(<)
__CUDA_LINT_COMPARISON(<=)
__CUDA_LINT_COMPARISON(>)
__CUDA_LINT_COMPARISON(>=)

struct BFloat16 {
  __CUDA_LINT_FLOAT_MEMBERS(BFloat16, unsigned short)
#ifdef __CUDACC__
  C10_HOST_DEVICE BFloat16(const __nv_bfloat16 &__value) : x(*(const unsigned short *)&__value) {}
  explicit C10_HOST_DEVICE operator __nv_bfloat16() const { return *(const __nv_bfloat16 *)&x; }
#endif
};
__CUDA_LINT_FLOAT_OPERATORS(BFloat16)

__CUDA_LINT_BYTE_FLOAT(Float8_e5m2)
__CUDA_LINT_BYTE_FLOAT(Float8_e4m3fn)
__CUDA_LINT_BYTE_FLOAT(Float8_e5m2fnuz)
__CUDA_LINT_BYTE_FLOAT(Float8_e4m3fnuz)
__CUDA_LINT_BYTE_FLOAT(Float8_e8m0fnu)
struct Float4_e2m1fn_x2 {
  uint8_t val_;
};
struct qint8 {
  using underlying = int8_t;
  underlying val_;
};
struct quint8 {
  using underlying = uint8_t;
  underlying val_;
};
struct qint32 {
  using underlying = int32_t;
  underlying val_;
};
struct quint4x2 {
  using underlying = uint8_t;
  underlying val_;
};
struct quint2x4 {
  using underlying = uint8_t;
  underlying val_;
};

#define __CUDA_LINT_COMPLEX_OPERATOR(Op)                                                           \
  friend C10_HOST_DEVICE complex operator Op(complex __a, complex __b) {                           \
    return complex(__a.real_ Op __b.real_, __a.imag_ Op __b.imag_);                                \
  }                                                                                                \
  C10_HOST_DEVICE complex &operator Op## = (complex __b) { return *this = *this Op __b; }

template <class __T> struct alignas(2 * sizeof(__T)) complex {
  using value_type = __T;
  __T real_, imag_;

  complex() = default;
  C10_HOST_DEVICE constexpr complex(const __T &__re, const __T &__im = __T())
      : real_(__re), imag_(__im) {}
  template <class __U>
  C10_HOST_DEVICE complex(const complex<__U> &__z) : real_(__z.real_), imag_(__z.imag_) {}
  C10_HOST_DEVICE constexpr __T real() const { return real_; }
  C10_HOST_DEVICE constexpr __T imag() const { return imag_; }
  C10_HOST_DEVICE complex operator-() const { return complex(-real_, -imag_); }
  friend C10_HOST_DEVICE bool operator==(complex __a, complex __b) {
    return __a.real_ == __b.real_ && __a.imag_ == __b.imag_;
  }
  friend C10_HOST_DEVICE bool operator!=(complex __a, complex __b) { return !(__a == __b); }
  __CUDA_LINT_COMPLEX_OPERATOR(+)
  __CUDA_LINT_COMPLEX_OPERATOR(-)
  __CUDA_LINT_COMPLEX_OPERATOR(*)
  __CUDA_LINT_COMPLEX_OPERATOR(/)
};
template <class __T> struct is_complex : std::false_type {};
template <class __T> struct is_complex<complex<__T>> : std::true_type {};
template <class __T> struct scalar_value_type {
  using type = __T;
};
template <class __T> struct scalar_value_type<complex<__T>> {
  using type = __T;
};

// The numbers are PyTorch's, and lib/analysis/tensors/ElementTypes.cpp relies on them.
// clang-format off
#define __CUDA_LINT_SCALAR_TYPES(X) \
  X(uint8_t, Byte, 0) X(int8_t, Char, 1) X(int16_t, Short, 2) X(int, Int, 3) X(int64_t, Long, 4) \
  X(c10::Half, Half, 5) X(float, Float, 6) X(double, Double, 7) \
  X(c10::complex<c10::Half>, ComplexHalf, 8) X(c10::complex<float>, ComplexFloat, 9) \
  X(c10::complex<double>, ComplexDouble, 10) X(bool, Bool, 11) X(c10::qint8, QInt8, 12) \
  X(c10::quint8, QUInt8, 13) X(c10::qint32, QInt32, 14) X(c10::BFloat16, BFloat16, 15) \
  X(c10::quint4x2, QUInt4x2, 16) X(c10::quint2x4, QUInt2x4, 17) \
  X(c10::Float8_e5m2, Float8_e5m2, 23) X(c10::Float8_e4m3fn, Float8_e4m3fn, 24) \
  X(c10::Float8_e5m2fnuz, Float8_e5m2fnuz, 25) X(c10::Float8_e4m3fnuz, Float8_e4m3fnuz, 26) \
  X(uint16_t, UInt16, 27) X(uint32_t, UInt32, 28) X(uint64_t, UInt64, 29) \
  X(c10::Float8_e8m0fnu,       \
                                                                        Float8_e8m0fnu, 44) \
  X(c10::Float4_e2m1fn_x2, Float4_e2m1fn_x2, 45)
// clang-format on

enum class ScalarType : int8_t {
#define __CUDA_LINT_ENUMERATOR(Type, Name, Number) Name = Number,
  __CUDA_LINT_SCALAR_TYPES(__CUDA_LINT_ENUMERATOR) Undefined = 48,
  NumOptions
};

template <class __T> struct CppTypeToScalarType {
  static constexpr ScalarType value = ScalarType::Undefined;
};
namespace impl {
template <ScalarType> struct ScalarTypeToCPPType;
template <ScalarType __type>
using ScalarTypeToCPPTypeT = typename ScalarTypeToCPPType<__type>::type;
} // namespace impl

#define __CUDA_LINT_MAP_TYPE(Type, Name, Number)                                                   \
  constexpr ScalarType k##Name = ScalarType::Name;                                                 \
  template <> struct CppTypeToScalarType<Type> : std::integral_constant<ScalarType, k##Name> {};   \
  template <> struct impl::ScalarTypeToCPPType<k##Name> {                                          \
    using type = Type;                                                                             \
    static type t;                                                                                 \
  };
__CUDA_LINT_SCALAR_TYPES(__CUDA_LINT_MAP_TYPE)

size_t elementSize(ScalarType);
inline const char *toString(ScalarType) { return "a type"; }
std::ostream &operator<<(std::ostream &, ScalarType);
ScalarType promoteTypes(ScalarType, ScalarType);
bool isIntegralType(ScalarType, bool = false);
bool isFloatingType(ScalarType);
bool isComplexType(ScalarType);
bool isFloat8Type(ScalarType);
bool isReducedFloatingType(ScalarType);

/// A number of any type. Its value is not followed.
class Scalar {
public:
  Scalar() = default;
  template <class __T, class = typename std::enable_if<std::is_convertible<__T, double>::value ||
                                                       is_complex<__T>::value>::type>
  Scalar(__T) {}
  template <class __T> __T to() const;
  bool toBool() const;
  int toInt() const;
  int64_t toLong() const;
  float toFloat() const;
  double toDouble() const;
  Half toHalf() const;
  complex<double> toComplexDouble() const;
  bool isFloatingPoint() const;
  bool isIntegral(bool) const;
  ScalarType type() const;
  Scalar operator-() const { return {}; }
};
std::ostream &operator<<(std::ostream &, const Scalar &);

} // namespace c10

namespace at {

template <class __T> struct OpMathType {
  using type =
      typename std::conditional<std::is_class<__T>::value && sizeof(__T) <= 2, float, __T>::type;
};
template <class __T> using opmath_type = typename OpMathType<__T>::type;
template <class __T, bool __is_cuda> struct AccumulateType {
  using type = typename std::conditional<
      std::is_integral<__T>::value && !std::is_same<__T, bool>::value, int64_t,
      typename std::conditional<std::is_same<__T, float>::value && !__is_cuda, double,
                                opmath_type<__T>>::type>::type;
};
template <class __T, bool __is_cuda> using acc_type = typename AccumulateType<__T, __is_cuda>::type;
ScalarType toOpMathType(ScalarType);
ScalarType toAccumulateType(ScalarType, bool);

template <class __T> struct numeric_limits {
  static C10_HOST_DEVICE __T lowest() { return std::numeric_limits<__T>::lowest(); }
  static C10_HOST_DEVICE __T max() { return std::numeric_limits<__T>::max(); }
  static C10_HOST_DEVICE __T lower_bound() { return lowest(); }
  static C10_HOST_DEVICE __T upper_bound() { return max(); }
};

template <class __T> C10_HOST_DEVICE __T ceil_div(__T __a, __T __b) {
  return (__a + __b - 1) / __b;
}
template <class __T> C10_HOST_DEVICE __T round_up(__T __a, __T __b) {
  return ceil_div(__a, __b) * __b;
}
template <class __T> C10_HOST_DEVICE bool _isnan(__T __value) { return __value != __value; }

} // namespace at

namespace torch {
using Dtype = ScalarType;
constexpr Dtype kUInt8 = kByte, kInt8 = kChar, kInt16 = kShort, kInt32 = kInt, kInt64 = kLong;
constexpr Dtype kFloat16 = kHalf, kFloat32 = kFloat, kFloat64 = kDouble;
constexpr Dtype kU8 = kByte, kI8 = kChar, kI16 = kShort, kI32 = kInt, kI64 = kLong;
constexpr Dtype kF16 = kHalf, kF32 = kFloat, kF64 = kDouble;
} // namespace torch

#define __CUDA_LINT_FLOAT_LIMITS(Type)                                                             \
  template <> class numeric_limits<c10::Type> {                                                    \
    static constexpr c10::Type some() { return c10::Type(1, c10::Type::from_bits()); }             \
                                                                                                   \
  public:                                                                                          \
    static constexpr bool is_specialized = true, is_signed = true, is_integer = false,             \
                          has_infinity = true;                                                     \
    static constexpr c10::Type min() { return some(); }                                            \
    static constexpr c10::Type max() { return some(); }                                            \
    static constexpr c10::Type lowest() { return some(); }                                         \
    static constexpr c10::Type epsilon() { return some(); }                                        \
    static constexpr c10::Type infinity() { return some(); }                                       \
    static constexpr c10::Type quiet_NaN() { return some(); }                                      \
  };

namespace std {
__CUDA_LINT_FLOAT_LIMITS(Half)
__CUDA_LINT_FLOAT_LIMITS(BFloat16)
__CUDA_LINT_FLOAT_LIMITS(Float8_e5m2)
__CUDA_LINT_FLOAT_LIMITS(Float8_e4m3fn)
__CUDA_LINT_FLOAT_LIMITS(Float8_e4m3fnuz)
template <class __T> C10_HOST_DEVICE __T real(c10::complex<__T> __z) { return __z.real_; }
template <class __T> C10_HOST_DEVICE __T imag(c10::complex<__T> __z) { return __z.imag_; }
template <class __T> C10_HOST_DEVICE __T abs(c10::complex<__T>);
template <class __T> C10_HOST_DEVICE c10::complex<__T> conj(c10::complex<__T>);
template <class __T> C10_HOST_DEVICE c10::complex<__T> exp(c10::complex<__T>);
} // namespace std
