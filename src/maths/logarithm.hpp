// Logarithms. Each starts from x = 2^exponent * (1 + f), with 1 + f between the roots of a half and of two.
#pragma once

#include <weft/simd/maths/polynomial.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

template <class V>
struct Factored {
  V exponent;
  V f;
};

// For a positive normal number.
template <class V>
WEFT_FUSED Factored<V> factored(V x) {
  constexpr auto least = bits_in<V>(0.7071067811865476);
  const auto moved = add((MaskOf<V>)x, pattern<V>(bits_in<V>(1) - least));
  const auto fraction = moved & pattern<V>(bits_in<V>(std::numeric_limits<LaneOf<V>>::min()) - 1);
  const auto shifted = (MaskOf<V>)(bits(moved) >> fraction_bits<V>) | pattern<V>(bits_in<V>(rounding_shift<V>));
  return {(V)shifted - (rounding_shift<V> + exponent_bias<V>), (V)add(fraction, pattern<V>(least)) - 1};
}

// For a subnormal one too.
template <class V>
WEFT_FUSED Factored<V> factored_with_care(V x) {
  const auto tiny = less(x, splat(std::numeric_limits<LaneOf<V>>::min()));
  const auto [exponent, f] = factored(x * select(tiny, spread<V>(0x1p64), spread<V>(1)));
  return {exponent - where(tiny, spread<V>(64)), f};
}

// Anything but a positive normal number. The sum puts those at the top of the signed integers.
template <class V>
WEFT_FUSED bool any_unusual(V x) {
  constexpr auto least = bits_in<V>(std::numeric_limits<LaneOf<V>>::min());
  return seldom(any_less(add((MaskOf<V>)x, pattern<V>(least)), pattern<V>(2 * least)));
}

// Mends a logarithm where x is zero, negative, infinite or NaN.
template <class V>
WEFT_FUSED V with_rules_of_logarithm(V logarithm, V x) {
  const V infinity = (V)infinity_bits<V>();
  const V of_size = select(equal(x, V{}), -infinity, select(less(x, infinity), logarithm, x));
  return (V)((MaskOf<V>)of_size | is_negative(x));
}

// factor * (log(1 + f) - f) + small
template <class V>
WEFT_FUSED V log_tail(V f, LaneOf<V> factor, V small) {
  if constexpr (std::same_as<LaneOf<V>, float>) {
    return multiply_add(f * f * factor, polynomial<1>(f, Constants<float>::log), small);
  } else {
    // The series starts with 2s, which is f - sf.
    const V s = f / (f + 2);
    const V z = s * s;
    return multiply_add(s * factor, multiply_add(z, polynomial(z, Constants<double>::log), -f), small);
  }
}

template <class V>
WEFT_FUSED V natural_logarithm(Factored<V> x) {
  using C = ConstantsOf<V>;
  if constexpr (std::same_as<LaneOf<V>, float>) {
    return multiply_add(x.exponent, C::ln2[0], log_tail(x.f, 1, x.f));
  } else {
    return multiply_add(x.exponent, C::ln2[0], x.f + log_tail(x.f, 1, x.exponent * C::ln2[1]));
  }
}

template <class V>
WEFT_FUSED V binary_logarithm(Factored<V> x) {
  using C = ConstantsOf<V>;
  return x.exponent + multiply_add(x.f, C::log2_e[0], log_tail(x.f, C::log2_e[0], x.f * C::log2_e[1]));
}

template <class V>
WEFT_FUSED V decimal_logarithm(Factored<V> x) {
  using C = ConstantsOf<V>;
  const V small = multiply_add(x.exponent, C::log10_2[1], x.f * C::log10_e[1]);
  return multiply_add(x.exponent, C::log10_2[0], multiply_add(x.f, C::log10_e[0], log_tail(x.f, C::log10_e[0], small)));
}

template <auto OfFactored, class V>
WEFT_FUSED V logarithm(V x) {
  if (any_unusual(x)) return with_rules_of_logarithm(OfFactored(factored_with_care(x)), x);
  return OfFactored(factored(x));
}

}  // namespace weft::detail::inline WEFT_ISA::simd
