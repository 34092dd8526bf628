// Exact running sums of integer registers. Each takes at most `capacity` registers before its total must be read.
#pragma once

#include <weft/simd/multiply.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// The sum of all lanes, which fits 64 bits unless they have 64.
template <class V>
WEFT_FUSED Big sum_of_lanes(V v) {
  using T = LaneOf<V>;
  if constexpr (sizeof(T) < 8) {
    return sum_of_lanes(add_pairs(Reg<Wider<T>>{}, v));
  } else {
    T total = 0;
    WEFT_UNROLL
    for (int i = 0; i < width<T>; ++i) total += v[i];
    return total;
  }
}

// Adds neighbouring lanes into lanes twice as wide.
template <class T>
struct PairSums {
  static constexpr Index capacity = sizeof(T) == 1 ? 127 : 1 << 14;

  Reg<Wider<T>> sums = {};

  WEFT_FUSED void take(Reg<T> x) {
    if constexpr (on_x86 && std::same_as<T, i16>) {
      sums = add(sums, multiply_add_pairs(x, splat(T{1})));
    } else {
      sums = add_pairs(sums, x);
    }
  }
  [[nodiscard]] WEFT_FUSED Big total() const { return sum_of_lanes(sums); }
};

// Adds whole lanes, which wraps, and their upper halves, which does not. Together those give the lower halves' sum.
template <class T>
struct SplitSums {
  static constexpr int half_bits = bits_of<T> / 2;
  static constexpr Index capacity = 1 << 14;

  Reg<T> wrapped = {};
  Reg<T> upper = {};

  WEFT_FUSED void take(Reg<T> x) {
    wrapped = add(wrapped, x);
    upper = add(upper, x >> half_bits);
  }
  [[nodiscard]] WEFT_FUSED Big total() const {
    return (sum_of_lanes(upper) << half_bits) + sum_of_lanes(bits(wrapped) - (bits(upper) << half_bits));
  }
};

struct BigSum {
  static constexpr Index capacity = Index{1} << 30;

  Big sum = 0;

  WEFT_FUSED void take(Big x) { sum = sum + x; }
  [[nodiscard]] WEFT_FUSED Big total() const { return sum; }
};

template <class T>
using Sums = std::conditional_t<std::same_as<T, Big>, BigSum,
                                std::conditional_t<(sizeof(T) <= (on_neon ? 4 : 2)), PairSums<T>, SplitSums<T>>>;

// Adds eight bytes' |a - b| to each 64-bit lane.
template <class V>
WEFT_FUSED Reg<u64> sum_distances(V a, V b) {
  return add_pairs(Reg<u64>{}, add_pairs(Reg<u32>{}, add_pairs(Reg<u16>{}, distance(a, b))));
}

struct DistanceSums {
  static constexpr Index capacity = 1 << 14;

  Reg<u64> sums = {};

  WEFT_FUSED void take(Reg<u8> a, Reg<u8> b) { sums += sum_distances(a, b); }
  [[nodiscard]] WEFT_FUSED Big total() const { return sum_of_lanes(sums); }
};

// Two products of int16 add up to at most 2^31, one more than int32 holds, so their negatives are summed.
struct ProductSums {
  static constexpr Index capacity = SplitSums<i32>::capacity;

  SplitSums<i32> negated;

  WEFT_FUSED void take(Reg<i16> a, Reg<i16> b) {
    const Reg<i32> pairs = multiply_add_pairs(a, b);
    negated.take(negate(pairs));
  }
  [[nodiscard]] WEFT_FUSED Big total() const { return -negated.total(); }
};

}  // namespace weft::detail::inline WEFT_ISA::simd
