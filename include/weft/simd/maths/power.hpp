// The parts of pow that come after the logarithm of its base, and so stay inside a loop when the base is a scalar.
#pragma once

#include <weft/simd/maths/exponential.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// 2^(y * logarithm). In double, the error before the last rounding is so small that an exact result stays exact.
WEFT_FUSED Reg<float> power_from_logarithm(Reg<float> y, Reg<double> low_logarithm, Reg<double> high_logarithm) {
  const auto exp2 = [](Reg<double> product) WEFT_FUSED_LAMBDA {
    const Reg<double> x = limited(product, hopeless_exponent<Reg<float>>);
    const BinaryExponent n(x);
    const Reg<double> r = x - opaque(n.value());
    return multiply_add(n.power() * r, polynomial(r, Constants<double>::exp2_for_float), n.power());
  };
  return to_float(exp2(multiply(to_double_low(y), low_logarithm)), exp2(multiply(to_double_high(y), high_logarithm)));
}

// C's pow(x, y), from 2^(y * log2 |x|).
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
