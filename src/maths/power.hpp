// pow, as e^(y log x). The product magnifies the logarithm's error, so that has more digits than the result.
#pragma once

#include <weft/simd/maths/power.hpp>

#include "logarithm.hpp"

namespace weft::detail::inline WEFT_ISA::simd {

// With about ten bits more than a lane holds.
template <class V>
WEFT_FUSED TwoParts<V> long_logarithm(Factored<V> x) {
  using C = ConstantsOf<V>;
  // s = f / (1 + f / 2), and what its rounding lost.
  const V reciprocal = 1 / multiply_add(x.f, 0.5, 1);
  const V s = x.f * reciprocal;
  const V s_low = multiply_add(s, x.f * -0.5, x.f - s) * reciprocal;

  // The series is s + s^3 * k.
  const auto [z, z_low] = exact_product(s, s);
  const auto [cube, cube_low] = exact_product(s, z);
  const V rest = polynomial(z, C::long_log);
  const V k = multiply_add(z, rest, C::twelfth[0]);
  const V k_low = multiply_add(z, rest, C::twelfth[0] - k) + C::twelfth[1];
  const V slope = multiply_add(z, multiply_add(z, 0.0625, 0.25), 1);
  V low = multiply_add(s_low, slope, x.exponent * C::ln2[1]);
  low = multiply_add(multiply_add(s, z_low, cube_low), k, low);
  low = multiply_add(cube, k_low, low);

  const V first = multiply_add(x.exponent, C::ln2[0], s);
  low += multiply_add(x.exponent, C::ln2[0], -first) + s;
  const V second = multiply_add(cube, k, first);
  return {second, low + multiply_add(cube, k, first - second)};
}

// Of |x|, for any x.
template <class V>
WEFT_FUSED TwoParts<V> logarithm_of_base(V x) {
  const auto [high, low] = long_logarithm(factored_with_care(absolute(x)));
  return {with_rules_of_logarithm(high, absolute(x)), low};
}

// For a base that is the same in every lane. The high part is in the first lane, and the low part in the second.
template <class V>
WEFT_FUSED V logarithm_of_scalar_base(V x) {
  const auto [high, low] = logarithm_of_base(x);
  return zip_low(high, low);
}

template <class V>
WEFT_FUSED V power(V x, V y) {
  if (any_unusual(x) || any_beyond(y, std::numeric_limits<LaneOf<V>>::max())) {
    const auto [high, low] = logarithm_of_base(x);
    return with_rules_of_power(power_from_logarithm(y, high, low), x, y);
  }
  const auto [high, low] = long_logarithm(factored(x));
  return power_from_logarithm(y, high, low);
}

}  // namespace weft::detail::inline WEFT_ISA::simd
