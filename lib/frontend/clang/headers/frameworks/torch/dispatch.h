// AT_DISPATCH and its kin, which run a lambda for the type that a tensor has.
#pragma once

namespace __cuda_lint {
inline c10::ScalarType dispatchedType(c10::ScalarType __type) { return __type; }
inline c10::ScalarType dispatchedType(const at::DeprecatedTypeProperties &__type) {
  return __type.scalarType();
}
// A lambda that a library calls keeps its findings, which would else move out to its caller.
template <class __Body> auto invoke(__Body &&__body) -> decltype(__body()) { return __body(); }
} // namespace __cuda_lint

#define AT_DISPATCH_SWITCH(Type, Name, ...)                                                        \
  ::__cuda_lint::invoke([&] {                                                                      \
    switch (const ::c10::ScalarType _st = ::__cuda_lint::dispatchedType(Type)) {                   \
      __VA_ARGS__                                                                                  \
    default:                                                                                       \
      ::__cuda_lint::raise();                                                                      \
    }                                                                                              \
  })
#define AT_PRIVATE_CASE_TYPE_USING_HINT(Type, Alias, ...)                                          \
  case Type: {                                                                                     \
    using Alias = ::c10::impl::ScalarTypeToCPPTypeT<Type>;                                         \
    return ::__cuda_lint::invoke(__VA_ARGS__);                                                     \
  }
#define AT_DISPATCH_CASE(Type, ...) AT_PRIVATE_CASE_TYPE_USING_HINT(Type, scalar_t, __VA_ARGS__)

// Each family of types is a macro that repeats a body for them.
#define AT_DISPATCH_CASE_FLOATING_TYPES(...)                                                       \
  AT_DISPATCH_CASE(::c10::kDouble, __VA_ARGS__) AT_DISPATCH_CASE(::c10::kFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_COMPLEX_TYPES(...)                                                        \
  AT_DISPATCH_CASE(::c10::kComplexDouble, __VA_ARGS__)                                             \
  AT_DISPATCH_CASE(::c10::kComplexFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_REDUCED_FLOATING_TYPES(...)                                               \
  AT_DISPATCH_CASE(::c10::kHalf, __VA_ARGS__) AT_DISPATCH_CASE(::c10::kBFloat16, __VA_ARGS__)
#define AT_DISPATCH_CASE_INTEGRAL_TYPES(...)                                                       \
  AT_DISPATCH_CASE(::c10::kByte, __VA_ARGS__)                                                      \
  AT_DISPATCH_CASE(::c10::kChar, __VA_ARGS__)                                                      \
  AT_DISPATCH_CASE(::c10::kInt, __VA_ARGS__)                                                       \
  AT_DISPATCH_CASE(::c10::kLong, __VA_ARGS__) AT_DISPATCH_CASE(::c10::kShort, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_TYPES_AND_HALF(...)                                              \
  AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__) AT_DISPATCH_CASE(::c10::kHalf, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_AND_COMPLEX_TYPES(...)                                           \
  AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES(...)                                                            \
  AT_DISPATCH_CASE_INTEGRAL_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES_AND_COMPLEX(...)                                                \
  AT_DISPATCH_CASE_ALL_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__)

// A family, and so many further types.
#define __CUDA_LINT_DISPATCH0(Family, Type, Name, ...)                                             \
  AT_DISPATCH_SWITCH(Type, Name, AT_DISPATCH_CASE_##Family(__VA_ARGS__))
#define __CUDA_LINT_DISPATCH1(Family, A, Type, Name, ...)                                          \
  AT_DISPATCH_SWITCH(Type, Name,                                                                   \
                     AT_DISPATCH_CASE_##Family(__VA_ARGS__) AT_DISPATCH_CASE(A, __VA_ARGS__))
#define __CUDA_LINT_DISPATCH2(Family, A, B, Type, Name, ...)                                       \
  AT_DISPATCH_SWITCH(Type, Name,                                                                   \
                     AT_DISPATCH_CASE_##Family(__VA_ARGS__) AT_DISPATCH_CASE(A, __VA_ARGS__)       \
                         AT_DISPATCH_CASE(B, __VA_ARGS__))
#define __CUDA_LINT_DISPATCH3(Family, A, B, C, Type, Name, ...)                                    \
  AT_DISPATCH_SWITCH(Type, Name,                                                                   \
                     AT_DISPATCH_CASE_##Family(__VA_ARGS__) AT_DISPATCH_CASE(A, __VA_ARGS__)       \
                         AT_DISPATCH_CASE(B, __VA_ARGS__) AT_DISPATCH_CASE(C, __VA_ARGS__))
#define __CUDA_LINT_DISPATCH4(Family, A, B, C, D, Type, Name, ...)                                 \
  AT_DISPATCH_SWITCH(Type, Name,                                                                   \
                     AT_DISPATCH_CASE_##Family(__VA_ARGS__) AT_DISPATCH_CASE(A, __VA_ARGS__)       \
                         AT_DISPATCH_CASE(B, __VA_ARGS__) AT_DISPATCH_CASE(C, __VA_ARGS__)         \
                             AT_DISPATCH_CASE(D, __VA_ARGS__))

#define AT_DISPATCH_FLOATING_TYPES(...) __CUDA_LINT_DISPATCH0(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND(...) __CUDA_LINT_DISPATCH1(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(...) __CUDA_LINT_DISPATCH2(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND3(...) __CUDA_LINT_DISPATCH3(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND4(...) __CUDA_LINT_DISPATCH4(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF(...)                                                   \
  __CUDA_LINT_DISPATCH0(FLOATING_TYPES_AND_HALF, __VA_ARGS__)
#define AT_DISPATCH_REDUCED_FLOATING_TYPES(...)                                                    \
  __CUDA_LINT_DISPATCH0(REDUCED_FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_COMPLEX_TYPES(...) __CUDA_LINT_DISPATCH0(COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_COMPLEX_TYPES_AND(...) __CUDA_LINT_DISPATCH1(COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES(...)                                                \
  __CUDA_LINT_DISPATCH0(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND1(...)                                           \
  __CUDA_LINT_DISPATCH1(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND2(...)                                           \
  __CUDA_LINT_DISPATCH2(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND3(...)                                           \
  __CUDA_LINT_DISPATCH3(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(...) __CUDA_LINT_DISPATCH0(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES_AND(...) __CUDA_LINT_DISPATCH1(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES(...) __CUDA_LINT_DISPATCH0(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND(...) __CUDA_LINT_DISPATCH1(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND2(...) __CUDA_LINT_DISPATCH2(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND3(...) __CUDA_LINT_DISPATCH3(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX(...)                                                     \
  __CUDA_LINT_DISPATCH0(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND(...)                                                 \
  __CUDA_LINT_DISPATCH1(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND2(...)                                                \
  __CUDA_LINT_DISPATCH2(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND3(...)                                                \
  __CUDA_LINT_DISPATCH3(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND4(...)                                                \
  __CUDA_LINT_DISPATCH4(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_HALF(...) AT_DISPATCH_ALL_TYPES_AND(::c10::kHalf, __VA_ARGS__)
#define AT_DISPATCH_INDEX_TYPES(Type, Name, ...)                                                   \
  AT_DISPATCH_SWITCH(Type, Name,                                                                   \
                     AT_PRIVATE_CASE_TYPE_USING_HINT(::c10::kInt, index_t, __VA_ARGS__)            \
                         AT_PRIVATE_CASE_TYPE_USING_HINT(::c10::kLong, index_t, __VA_ARGS__))

// The second form lists its types after the body. Up to 16 are taken.
#define AT_WRAP(...) __VA_ARGS__
#define AT_EXPAND(...) __VA_ARGS__
#define AT_FLOATING_TYPES ::c10::kDouble, ::c10::kFloat
#define AT_COMPLEX_TYPES ::c10::kComplexDouble, ::c10::kComplexFloat
#define AT_INTEGRAL_TYPES ::c10::kByte, ::c10::kChar, ::c10::kInt, ::c10::kLong, ::c10::kShort
#define AT_BAREBONES_UNSIGNED_TYPES ::c10::kUInt16, ::c10::kUInt32, ::c10::kUInt64
#define AT_FLOAT8_TYPES ::c10::kFloat8_e5m2, ::c10::kFloat8_e4m3fn
#define AT_INTEGRAL_TYPES_V2 AT_INTEGRAL_TYPES, AT_BAREBONES_UNSIGNED_TYPES
#define AT_ALL_TYPES AT_INTEGRAL_TYPES, AT_FLOATING_TYPES
#define AT_ALL_TYPES_AND_COMPLEX AT_ALL_TYPES, AT_COMPLEX_TYPES
#define AT_DISPATCH_V2(Type, Name, Body, ...)                                                      \
  AT_DISPATCH_SWITCH(Type, Name, __CUDA_LINT_CASES1((Body), __VA_ARGS__))
#define THO_DISPATCH_V2 AT_DISPATCH_V2
#define THO_DISPATCH_SWITCH AT_DISPATCH_SWITCH
#define THO_DISPATCH_CASE AT_DISPATCH_CASE
#define THO_PRIVATE_CASE_TYPE_USING_HINT AT_PRIVATE_CASE_TYPE_USING_HINT
#define __CUDA_LINT_CASES1(Body, A, ...)                                                           \
  AT_DISPATCH_CASE(A, Body) __VA_OPT__(__CUDA_LINT_CASES2(Body, __VA_ARGS__))
#define __CUDA_LINT_CASES2(Body, A, ...)                                                           \
  AT_DISPATCH_CASE(A, Body) __VA_OPT__(__CUDA_LINT_CASES3(Body, __VA_ARGS__))
#define __CUDA_LINT_CASES3(Body, A, ...)                                                           \
  AT_DISPATCH_CASE(A, Body) __VA_OPT__(__CUDA_LINT_CASES4(Body, __VA_ARGS__))
#define __CUDA_LINT_CASES4(Body, A, ...)                                                           \
  AT_DISPATCH_CASE(A, Body) __VA_OPT__(__CUDA_LINT_CASES5(Body, __VA_ARGS__))
#define __CUDA_LINT_CASES5(Body, A, ...)                                                           \
  AT_DISPATCH_CASE(A, Body) __VA_OPT__(__CUDA_LINT_CASES6(Body, __VA_ARGS__))
#define __CUDA_LINT_CASES6(Body, A, ...)                                                           \
  AT_DISPATCH_CASE(A, Body) __VA_OPT__(__CUDA_LINT_CASES7(Body, __VA_ARGS__))
#define __CUDA_LINT_CASES7(Body, A, ...)                                                           \
  AT_DISPATCH_CASE(A, Body) __VA_OPT__(__CUDA_LINT_CASES8(Body, __VA_ARGS__))
#define __CUDA_LINT_CASES8(Body, A, ...)                                                           \
  AT_DISPATCH_CASE(A, Body) __VA_OPT__(__CUDA_LINT_CASES9(Body, __VA_ARGS__))
#define __CUDA_LINT_CASES9(Body, A, ...)                                                           \
  AT_DISPATCH_CASE(A, Body) __VA_OPT__(__CUDA_LINT_CASES10(Body, __VA_ARGS__))
#define __CUDA_LINT_CASES10(Body, A, ...)                                                          \
  AT_DISPATCH_CASE(A, Body) __VA_OPT__(__CUDA_LINT_CASES11(Body, __VA_ARGS__))
#define __CUDA_LINT_CASES11(Body, A, ...)                                                          \
  AT_DISPATCH_CASE(A, Body) __VA_OPT__(__CUDA_LINT_CASES12(Body, __VA_ARGS__))
#define __CUDA_LINT_CASES12(Body, A, ...)                                                          \
  AT_DISPATCH_CASE(A, Body) __VA_OPT__(__CUDA_LINT_CASES13(Body, __VA_ARGS__))
#define __CUDA_LINT_CASES13(Body, A, ...)                                                          \
  AT_DISPATCH_CASE(A, Body) __VA_OPT__(__CUDA_LINT_CASES14(Body, __VA_ARGS__))
#define __CUDA_LINT_CASES14(Body, A, ...)                                                          \
  AT_DISPATCH_CASE(A, Body) __VA_OPT__(__CUDA_LINT_CASES15(Body, __VA_ARGS__))
#define __CUDA_LINT_CASES15(Body, A, ...)                                                          \
  AT_DISPATCH_CASE(A, Body) __VA_OPT__(__CUDA_LINT_CASES16(Body, __VA_ARGS__))
#define __CUDA_LINT_CASES16(Body, A, ...) AT_DISPATCH_CASE(A, Body)
