// The functions that rise from one level to another: tanh, sigmoid and erf.
#pragma once

#include <weft/simd/maths/exponential.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// t / (t + 2), where t is e^(2|x|) - 1.
template <class V>
WEFT_FUSED V hyperbolic_tangent(V x) {
  using C = ConstantsOf<V>;
  constexpr bool single = std::same_as<LaneOf<V>, float>;
  const V size = minimum(absolute(x), spread<V>(single ? 10 : 20));
  const BinaryExponent n(size, 2 * C::log2_e[0]);
  const V r = multiply_add(n.value(), -C::ln2[0], size + size);
  const V tail = exp_tail(r, n.value() * -C::ln2[1]);
  const V t = multiply_add(n.power(), tail, multiply_add(n.power(), r, n.power() - 1));

  // Rounding the divisor would cost a whole ULP, so the quotient is corrected by its remainder.
  const V divisor = t + 2;
  const V reciprocal = 1 / divisor;
  const V guess = t * reciprocal;
  const V remainder = multiply_add(guess, (divisor - 2) - t, multiply_add(guess, -divisor, t));
  return flipped(multiply_add(remainder, reciprocal, guess), (MaskOf<V>)x);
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
