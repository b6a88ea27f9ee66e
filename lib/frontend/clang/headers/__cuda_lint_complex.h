// Declares a complex<T> like those that CuPy and PyCUDA give their kernels, in the namespace that
// includes this. Only its layout and its operations' types matter here, so nothing has a body.

template <class __T> struct __CUDA_LINT_COMPLEX_ALIGN(__T) complex {
  typedef __T value_type;
  __T _M_re, _M_im;

  complex() = default;
  __host__ __device__ complex(const __T &, const __T & = __T());
  template <class __U> __host__ __device__ complex(const complex<__U> &);

  __host__ __device__ __T real() const;
  __host__ __device__ __T imag() const;
  __host__ __device__ void real(__T);
  __host__ __device__ void imag(__T);
  __host__ __device__ complex operator+() const;
  __host__ __device__ complex operator-() const;
  __host__ __device__ complex &operator+=(const complex &);
  __host__ __device__ complex &operator-=(const complex &);
  __host__ __device__ complex &operator*=(const complex &);
  __host__ __device__ complex &operator/=(const complex &);

  // As friends, these take a real number on either side.
  friend __host__ __device__ complex operator+(const complex &, const complex &);
  friend __host__ __device__ complex operator-(const complex &, const complex &);
  friend __host__ __device__ complex operator*(const complex &, const complex &);
  friend __host__ __device__ complex operator/(const complex &, const complex &);
  friend __host__ __device__ bool operator==(const complex &, const complex &);
  friend __host__ __device__ bool operator!=(const complex &, const complex &);
};

#define __CUDA_LINT_TO_REAL(Name)                                                                  \
  template <class __T> __host__ __device__ __T Name(const complex<__T> &);
#define __CUDA_LINT_TO_COMPLEX(Name)                                                               \
  template <class __T> __host__ __device__ complex<__T> Name(const complex<__T> &);
__CUDA_LINT_TO_REAL(real)
__CUDA_LINT_TO_REAL(imag)
__CUDA_LINT_TO_REAL(abs)
__CUDA_LINT_TO_REAL(arg)
__CUDA_LINT_TO_REAL(norm)
__CUDA_LINT_TO_COMPLEX(conj)
__CUDA_LINT_TO_COMPLEX(proj)
__CUDA_LINT_TO_COMPLEX(sqrt)
__CUDA_LINT_TO_COMPLEX(exp)
__CUDA_LINT_TO_COMPLEX(log)
__CUDA_LINT_TO_COMPLEX(log10)
__CUDA_LINT_TO_COMPLEX(sin)
__CUDA_LINT_TO_COMPLEX(cos)
__CUDA_LINT_TO_COMPLEX(tan)
__CUDA_LINT_TO_COMPLEX(sinh)
__CUDA_LINT_TO_COMPLEX(cosh)
__CUDA_LINT_TO_COMPLEX(tanh)
__CUDA_LINT_TO_COMPLEX(asin)
__CUDA_LINT_TO_COMPLEX(acos)
__CUDA_LINT_TO_COMPLEX(atan)
__CUDA_LINT_TO_COMPLEX(asinh)
__CUDA_LINT_TO_COMPLEX(acosh)
__CUDA_LINT_TO_COMPLEX(atanh)
#undef __CUDA_LINT_TO_REAL
#undef __CUDA_LINT_TO_COMPLEX

template <class __T> __host__ __device__ complex<__T> polar(const __T &, const __T & = __T());
template <class __T, class __U>
__host__ __device__ complex<__T> pow(const complex<__T> &, const __U &);
template <class __T> __host__ __device__ complex<__T> pow(const __T &, const complex<__T> &);

#undef __CUDA_LINT_COMPLEX_ALIGN
