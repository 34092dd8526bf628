// From many lanes to one or two.
#pragma once

#include <weft/simd/arithmetic.hpp>
#include <weft/simd/pack.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// Combines register k with register k + half, halving their count each round.
template <class T, int N, class Combine>
WEFT_FUSED Reg<T> fold_registers(Pack<T, N> pack, const Combine& combine) {
  WEFT_UNROLL
  for (int half = pack.count / 2; half > 0; half /= 2) {
    WEFT_UNROLL
    for (int k = 0; k < half; ++k) pack.reg[k] = combine(pack.reg[k], pack.reg[k + half]);
  }
  return pack.reg[0];
}

// The same for lanes, until `Left` bytes of them are left.
template <int Left, int Bytes = register_bytes / 2, class V, class Combine>
WEFT_FUSED V fold_halves(V a, const Combine& combine) {
  if constexpr (Bytes < Left) {
    return a;
  } else if constexpr (Bytes >= 4) {
    // The widest lanes that keep the elements whole shuffle most cheaply.
    const auto words = as<u32>(a);
    return fold_halves<Left, Bytes / 2>(combine(a, (V)shuffle(words, words, [](int i) { return i ^ (Bytes / 4); })),
                                        combine);
  } else {
    return fold_halves<Left, Bytes / 2>(combine(a, (V)(as<u32>(a) >> 8 * Bytes)), combine);
  }
}

template <class V, class Combine>
WEFT_FUSED LaneOf<V> fold_lanes(V a, const Combine& combine) {
  return fold_halves<sizeof(LaneOf<V>)>(a, combine)[0];
}

// The last two of a floating sum's totals, in the first lanes.
template <int N>
WEFT_FUSED Reg<double> fold_to_pair(const Pack<double, N>& sums) {
  return fold_halves<2 * sizeof(double)>(fold_registers(sums, WEFT_CALL(add)), WEFT_CALL(add));
}

}  // namespace weft::detail::inline WEFT_ISA::simd
