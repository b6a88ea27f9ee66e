// How a function that is bound for Python becomes an entry point of the analysis.
#pragma once

namespace __cuda_lint {

template <class __Function> void entryPoint(__Function);

template <class __Lambda> auto bindCall(int) -> decltype(void(&__Lambda::operator())) {
  entryPoint(&__Lambda::operator());
}
template <class> void bindCall(long) {}

/// A function whose address the user passes to a caller of this is an entry point, and so is a
/// lambda.
template <class __Function> void bind(const __Function &) {
  entryPoint(nullptr);
  bindCall<__Function>(0);
}

} // namespace __cuda_lint
