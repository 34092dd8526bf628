// The functions that rise from one level to another: tanh, sigmoid and erf.
#pragma once

#include <weft/simd/maths/exponential.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// 1 - 2 / (e^(2|x|) + 1), and a polynomial where that would cancel.
template <class V>
WEFT_FUSED V hyperbolic_tangent(V x) {
  const V size = absolute(x);
  const V z = size * size;
  const V inner = multiply_add(size * z, polynomial(z, ConstantsOf<V>::tanh), size);
  const V edge = opaque(spread<V>(0.625));
  if (!any_less((MaskOf<V>)edge, (MaskOf<V>)size)) return flipped(inner, (MaskOf<V>)x);
  const auto [n, excess] = BaseE::raised_to(minimum(size + size, spread<V>(40)));
  const V outer = 1 - 2 / multiply_add(n.power(), excess, n.power() + 1);
  return flipped(select(less(edge, size), outer, inner), (MaskOf<V>)x);
}

template <class V>
WEFT_FUSED V sigmoid(V x) {
  const V small = exponential<BaseE>(-absolute(x));
  return select(is_negative(x), small, spread<V>(1)) / (small + 1);
}

template <class V>
WEFT_FUSED V error_function(V x) {
  using C = ConstantsOf<V>;
  const V size = minimum(absolute(x), spread<V>(std::same_as<LaneOf<V>, float> ? 4 : 6));
  const V inner = multiply_add(size, polynomial<2>(size * size, C::erf), size);
  const V outer = 1 - BaseE::raised_to(polynomial<1>(size - 1, C::log_erfc)).if_normal();
  return flipped(select(less(size, spread<V>(1)), inner, outer), (MaskOf<V>)x);
}

}  // namespace weft::detail::inline WEFT_ISA::simd
