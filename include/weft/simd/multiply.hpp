// Portable integer products that keep more than the low half.
#pragma once

#include <weft/simd/lanes.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// For 64-bit lanes whose values fit 32 bits.
template <class V>
WEFT_FUSED V multiply_low_halves(V a, V b) {
  return multiply(a, b);
}

// The whole products of the low or the high half of the lanes.
#ifdef WEFT_X86
template <class V>
concept HasHighProduct = sizeof(LaneOf<V>) == 2;
template <HasHighProduct V>
WEFT_FUSED auto multiply_wide_low(V a, V b) {
  return as<Wider<LaneOf<V>>>(zip_low(multiply(a, b), multiply_high(a, b)));
}
template <HasHighProduct V>
WEFT_FUSED auto multiply_wide_high(V a, V b) {
  return as<Wider<LaneOf<V>>>(zip_high(multiply(a, b), multiply_high(a, b)));
}
#endif
template <class V>
WEFT_FUSED auto multiply_wide_low(V a, V b) {
  return multiply_low_halves(widen_low(a), widen_low(b));
}
template <class V>
WEFT_FUSED auto multiply_wide_high(V a, V b) {
  return multiply_low_halves(widen_high(a), widen_high(b));
}

// The high half of each product.
template <class V>
WEFT_FUSED V multiply_high(V a, V b) {
  using T = LaneOf<V>;
  if constexpr (std::same_as<T, u64>) {
    const V a0 = a & highest<u32>;
    const V b0 = b & highest<u32>;
    const V first = multiply_low_halves(a >> 32, b0) + (multiply_low_halves(a0, b0) >> 32);
    const V second = multiply_low_halves(a0, b >> 32) + (first & highest<u32>);
    return multiply_low_halves(a >> 32, b >> 32) + (first >> 32) + (second >> 32);
  } else if constexpr (on_x86 && std::same_as<T, i32>) {
    return as<T>(multiply_high(bits(a), bits(b)) - bits(b & is_negative(a)) - bits(a & is_negative(b)));
  } else {
    return as<T>(unzip_odd(as<UnsignedOf<T>>(multiply_wide_low(a, b)), as<UnsignedOf<T>>(multiply_wide_high(a, b))));
  }
}

// a0 * b0 + a1 * b1, a2 * b2 + a3 * b3, ...
template <class V>
WEFT_FUSED auto multiply_add_pairs(V a, V b) {
  const auto low = multiply_wide_low(a, b);
  const auto high = multiply_wide_high(a, b);
  return add(unzip_even(low, high), unzip_odd(low, high));
}

template <class Sums, class V>
WEFT_FUSED Sums accumulate_pairs(Sums sums, V a, V b) {
  return add(sums, multiply_add_pairs(a, b));
}

// The product of two signed fractions, such as Q15, rounded down and saturated.
template <class V>
WEFT_FUSED V multiply_fractions(V a, V b) {
  const V high = multiply_high(a, b);
  return add_saturated(high, high) | (V)(bits(multiply(a, b)) >> (bits_of<LaneOf<V>> - 1));
}
// The same with ties up.
template <class V>
WEFT_FUSED V multiply_fractions_rounded(V a, V b) {
  return add(multiply_fractions(a, b), (V)(bits(multiply(a, b)) >> (bits_of<LaneOf<V>> - 2) & 1));
}

// x / 255 to nearest, for 16-bit lanes up to 255 * 255.
template <class V>
WEFT_FUSED Reg<i16> nearest_255th(V x) {
  return as<i16>(multiply_high(x + 128, splat(u16{257})));
}
template <class V>
WEFT_FUSED Reg<u8> divide_by_255_rounded(V a, V b) {
  if constexpr (permutes_pairs) return narrow(As<u8>{}, nearest_255th(a), nearest_255th(b));
  return narrow_saturated(As<u8>{}, nearest_255th(a), nearest_255th(b));
}

}  // namespace weft::detail::inline WEFT_ISA::simd
