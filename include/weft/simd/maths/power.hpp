// The parts of pow that come after the logarithm of its base, and so stay inside a loop when the base is a scalar.
#pragma once

#include <weft/simd/maths/exponential.hpp>
#include <weft/simd/maths/two_parts.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// e^x over 2^n. The error before the last rounding is well under half an ULP, so an exact result stays exact.
template <class V>
WEFT_FUSED V scaled_exponential(TwoParts<V> x, BinaryExponent<V> n) {
  using C = ConstantsOf<V>;
  const V r = multiply_add(n.value(), -C::ln2[0], x.high);
  const V r_low = multiply_add(n.value(), -C::ln2[1], x.low);
  const V head = opaque(1 + r);
  const V tail = exp_tail(r, opaque(1 - head) + r);
  return head + multiply_add(r_low, head + tail, tail);
}

// e^(y * (high + low))
template <class V>
WEFT_FUSED V power_from_logarithm(V y, V high, V low) {
  constexpr auto log2_e = ConstantsOf<V>::log2_e[0];
  const auto [product, error] = exact_product(y, high);
  const V product_low = multiply_add(y, low, error);
  if (any_beyond(product, safe_exponent<V> * BaseE::log_of_two)) {
    const V x = limited(product, hopeless_exponent<V> * BaseE::log_of_two);
    const BinaryExponent n(x, log2_e);
    return n.scale(scaled_exponential<V>({x, where(equal(x, product), product_low)}, n));
  }
  const BinaryExponent n(product, log2_e);
  return multiply(scaled_exponential<V>({product, product_low}, n), n.power());
}

// C's pow(x, y), from e^(y * log |x|).
template <class V>
WEFT_FUSED V with_rules_of_power(V of_magnitude, V x, V y) {
  constexpr ModeTag<Mode::NearestEven> nearest;
  const V one = spread<V>(1);
  const V half_of_y = multiply(y, spread<V>(0.5));
  const auto whole = equal(round(nearest, y), y);
  const auto odd = whole & ~equal(round(nearest, half_of_y), half_of_y);
  const auto undefined = ~whole & is_negative(x) & is_finite(x);
  const V size = select(equal(absolute(x), one) | equal(y, V{}), one, of_magnitude);
  return (V)((MaskOf<V>)with_sign_of(size, where(odd, x)) | undefined);
}

}  // namespace weft::detail::inline WEFT_ISA::simd
