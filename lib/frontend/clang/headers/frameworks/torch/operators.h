// The names of ATen's operators, by what is known of their results.
#pragma once

// clang-format off

// A new tensor of the operand's shape and type, which also have a form in place.
#define __CUDA_LINT_SHAPE_KEEPING_OPERATORS(X) \
  X(ceil) X(floor) X(frac) X(neg) X(relu) X(round) X(sign) X(tril) X(triu) X(trunc) \
  X(bitwise_not) X(index_fill) X(index_copy) X(index_add) X(scatter) X(scatter_add) \
  X(scatter_reduce) X(nan_to_num)

// A new tensor of any shape and type, which also have a form in place.
#define __CUDA_LINT_ARITHMETIC_OPERATORS(X) \
  X(abs) X(acos) X(add) X(addbmm) X(addcdiv) X(addcmul) X(addmm) X(addmv) X(addr) X(asin) X(atan) \
  X(atan2) X(baddbmm) X(bernoulli) X(bitwise_and) X(bitwise_left_shift) X(bitwise_or) \
  X(bitwise_right_shift) X(bitwise_xor) X(clamp) X(clamp_max) X(clamp_min) X(clip) X(cos) X(cosh) \
  X(cumprod) X(div) X(erf) X(exp) X(exp2) X(expm1) X(floor_divide) X(fmod) X(gelu) X(leaky_relu) \
  X(lerp) X(log) X(log10) X(log1p) X(log2) X(masked_fill) X(masked_scatter) X(mul) X(pow) \
  X(reciprocal) X(remainder) X(rsqrt) X(sigmoid) X(silu) X(sin) X(sinh) X(sqrt) X(square) X(sub) \
  X(tan) X(tanh) X(true_divide)

// A new tensor of any shape and type.
#define __CUDA_LINT_OTHER_OPERATORS(X) \
  X(adaptive_avg_pool2d) X(all) X(amax) X(amin) X(any) X(avg_pool2d) X(batch_norm) X(bincount) \
  X(bmm) X(bucketize) X(cdist) X(constant_pad_nd) X(conv1d) X(conv2d) X(conv3d) X(cross) X(det) \
  X(diag) X(diag_embed) X(diff) X(dist) X(dot) X(embedding) X(flip) X(gather) X(histc) \
  X(index_select) X(inverse) X(kron) X(layer_norm) X(linear) X(log_softmax) X(logsumexp) \
  X(matmul) X(max_pool2d) X(maximum) X(mean) X(minimum) X(mm) X(mv) X(norm) X(one_hot) X(outer) \
  X(pad) X(prod) X(repeat) X(repeat_interleave) X(roll) X(rsub) X(searchsorted) X(softmax) \
  X(softplus) X(take) X(take_along_dim) X(tile) X(trace) X(var) X(where)

#define __CUDA_LINT_BOOLEAN_OPERATORS(X) \
  X(eq) X(ge) X(gt) X(le) X(lt) X(ne) X(isclose) X(isfinite) X(isinf) X(isnan) X(logical_and) \
  X(logical_not) X(logical_or) X(logical_xor)

// Indices, which are always of 64 bits.
#define __CUDA_LINT_INDEX_OPERATORS(X) \
  X(argmax) X(argmin) X(argsort) X(count_nonzero) X(multinomial)

// Values and their indices.
#define __CUDA_LINT_SELECTING_OPERATORS(X) \
  X(cummax) X(cummin) X(kthvalue) X(mode) X(sort) X(topk)

// The same elements in the same order, in another shape.
#define __CUDA_LINT_REGROUPING_VIEWS(X) \
  X(squeeze) X(unflatten) X(unsqueeze)

// Perhaps the same memory, in any shape and order.
#define __CUDA_LINT_OTHER_VIEWS(X) \
  X(as_strided) X(broadcast_to) X(conj) X(diagonal) X(expand) X(expand_as) X(movedim) X(unfold)

#define __CUDA_LINT_FILLING_OPERATORS(X) \
  X(cumsum_) X(exponential_) X(fill_) X(fill_diagonal_) X(index_put_) X(logical_and_) \
  X(logical_not_) X(logical_or_) X(normal_) X(random_) X(uniform_) X(zero_)

// They change the tensor's own shape.
#define __CUDA_LINT_RESHAPING_OPERATORS(X) \
  X(as_strided_) X(squeeze_) X(t_) X(transpose_) X(unsqueeze_)
