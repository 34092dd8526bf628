// pow, as e^(y log x). The product magnifies the logarithm's error, so that has more digits than the result.
#pragma once

#include <weft/simd/maths/power.hpp>

#include "logarithm.hpp"
#include "two_doubles.hpp"

namespace weft::detail::inline WEFT_ISA::simd {

// To about 64 bits.
WEFT_FUSED TwoDoubles long_logarithm(Factored<Reg<double>> x) {
  using V = Reg<double>;
  using C = Constants<double>;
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

// e^(y * logarithm)
WEFT_FUSED Reg<double> power_from_long_logarithm(Reg<double> y, TwoDoubles logarithm) {
  using V = Reg<double>;
  using C = Constants<double>;
  constexpr double limit = hopeless_exponent<V> * C::ln2[0];
  const auto [product, product_low] = exact_product(y, logarithm.high);
  const V x = limited(product, limit);
  const V x_low = where(equal(x, product), multiply_add(y, logarithm.low, product_low));

  const BinaryExponent n(x, C::log2_e[0]);
  const V r = multiply_add(n.value(), -C::ln2[0], x);
  const V r_low = multiply_add(n.value(), -C::ln2[1], x_low);
  const V head = 1 + r;
  const V tail = exp_tail(r, (1 - head) + r);
  return n.scale(head + multiply_add(r_low, head + tail, tail));
}

WEFT_FUSED Reg<double> power(Reg<double> x, Reg<double> y) {
  if (seldom(is_unusual(x) | ~is_finite(y))) {
    const Reg<double> size = absolute(x);
    const auto [high, low] = long_logarithm(factored_with_care(size));
    return with_rules_of_power(power_from_long_logarithm(y, {with_rules_of_logarithm(high, size), low}), x, y);
  }
  return power_from_long_logarithm(y, long_logarithm(factored(x)));
}

// log2 of a positive finite float, to about 36 bits. As a double it is never subnormal.
WEFT_FUSED Reg<double> logarithm_of_usual_base(Reg<double> x) {
  const auto [exponent, f] = factored(x);
  const Reg<double> s = f / (f + 2);
  return multiply_add(s, polynomial(s * s, Constants<double>::log2_for_float), exponent);
}

// log2 |x|, for any float.
WEFT_FUSED Reg<double> logarithm_of_base(Reg<double> x) {
  return with_rules_of_logarithm(logarithm_of_usual_base(absolute(x)), absolute(x));
}

WEFT_FUSED Reg<float> power(Reg<float> x, Reg<float> y) {
  const Reg<double> low = to_double_low(x);
  const Reg<double> high = to_double_high(x);
  if (seldom(is_unusual(x) | ~is_finite(y))) {
    return with_rules_of_power(power_from_logarithm(y, logarithm_of_base(low), logarithm_of_base(high)), x, y);
  }
  return power_from_logarithm(y, logarithm_of_usual_base(low), logarithm_of_usual_base(high));
}

}  // namespace weft::detail::inline WEFT_ISA::simd
