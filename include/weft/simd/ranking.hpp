// The step of argmin and argmax.
#pragma once

#include <weft/simd/arithmetic.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// Takes a later value, and its place, wherever it beats the best so far. The first NaN stays.
template <bool Max, class V, class Places>
WEFT_FUSED void rank(V& best, Places& best_place, V value, Places place) {
  const V low = Max ? best : value;
  const V high = Max ? value : best;
  auto wins = less(low, high);
  if constexpr (Real<LaneOf<V>>) wins = equal(best, best) & ~less_or_equal(high, low);
  // With mask registers, only a conditional becomes a blend.
  const auto chosen = [&](auto taken, auto kept) WEFT_FUSED_LAMBDA {
    if constexpr (register_bytes == 64) return wins ? taken : kept;
    return select(wins, taken, kept);
  };
  best_place = chosen(place, best_place);
  if constexpr (Real<LaneOf<V>>) {
    best = chosen(value, best);
  } else {
    best = Max ? maximum(best, value) : minimum(best, value);
  }
}

}  // namespace weft::detail::inline WEFT_ISA::simd
