// The size of unsigned integers: their bits and their roots.
#pragma once

#include <weft/simd/maths.hpp>
#include <weft/simd/multiply.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

template <class V>
WEFT_FUSED V significant_bits(V a) {
  if constexpr (std::same_as<V, Big>) {
    const auto high = static_cast<u64>(a.low >> 64);
    const auto low = static_cast<u64>(a.low);
    return high != 0 ? 128 - __builtin_clzll(high) : low != 0 ? 64 - __builtin_clzll(low) : 0;
  } else if constexpr (sizeof(LaneOf<V>) == 8) {
    const V halves = (V)significant_bits(as<u32>(a));
    return select(equal(halves >> 32, V{}), halves, (halves >> 32) + 32);
  } else {
    // The exponent of a float. With the bit after the first cleared, it does not round up; with the top one set, it is
    // negative.
    const auto field = as<i32>(bits(to_real(as<i32>(a & ~(a >> 1)))) >> 23);
    return (V)maximum(minimum(field - 126, splat(i32{32})), Reg<i32>{});
  }
}

// Rounded down.
template <class V>
WEFT_FUSED V whole_root(V a) {
  if constexpr (std::same_as<V, Big>) {
    u64 root = 0;
    for (int bit = (static_cast<int>(significant_bits(a)) - 1) / 2; bit >= 0; --bit) {
      const u64 trial = root | u64{1} << bit;
      if (u128{trial} * trial <= a.low) root = trial;
    }
    return root;
  } else {
    using T = LaneOf<V>;
    using F = LaneOf<decltype(to_real(a))>;
    // Adding this leaves the nearest whole number in the low bits. That is the answer, or one more.
    const Reg<F> whole = splat(power_of_two<F>(std::numeric_limits<F>::digits - 1));
    const V nearest = (V)(opaque(square_root(to_real(a))) + whole) - (V)whole;
    const V root = minimum(nearest, splat(T{highest<T> >> bits_of<T> / 2}));
    if constexpr (sizeof(T) == 8) return root + (V)less(a, multiply_low_halves(root, root));
    return root + (V)less(a, root * root);
  }
}

}  // namespace weft::detail::inline WEFT_ISA::simd
