// Exact running sums of integer registers. Each takes at most `capacity` registers, with those merged in.
#pragma once

#include <weft/simd/multiply.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// The sum of all lanes, which fits 64 bits unless they have 64.
template <int Distance = width<u64> / 2, class V>
WEFT_FUSED auto sum_of_lanes(V v) {
  using T = LaneOf<V>;
  if constexpr (sizeof(T) < 8) {
    return sum_of_lanes(add_pairs(Reg<Wider<T>>{}, v));
  } else if constexpr (Distance == 0) {
    return v[0];
  } else {
    return sum_of_lanes<Distance / 2>(add(v, shuffle(v, v, [](int i) { return i ^ Distance; })));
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
  WEFT_FUSED void merge(const auto& other) { sums = add(sums, other.sums); }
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
  WEFT_FUSED void merge(const SplitSums& other) {
    wrapped = add(wrapped, other.wrapped);
    upper = add(upper, other.upper);
  }
  [[nodiscard]] WEFT_FUSED Big total() const {
    const auto lower = bits(wrapped) - (bits(upper) << half_bits);
    if constexpr (sizeof(T) == 8) {
      return (Big(sum_of_lanes(upper)) << half_bits) + sum_of_lanes(lower);
    } else {
      const auto uppers = bits(add_pairs(Reg<Wider<T>>{}, upper));
      return sum_of_lanes(as<i64>(add_pairs(uppers << half_bits, lower)));
    }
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
  WEFT_FUSED void merge(const auto& other) { sums = add(sums, other.sums); }
  [[nodiscard]] WEFT_FUSED Big total() const { return sum_of_lanes(sums); }
};

// Two products of int16 add up to at most 2^31, one more than int32 holds, so one is taken from each pair.
struct ProductSums {
  static constexpr Index capacity = SplitSums<i32>::capacity;

  SplitSums<i32> lowered;
  i64 registers = 0;

  WEFT_FUSED void take(Reg<i16> a, Reg<i16> b) {
    lowered.take(accumulate_pairs(splat(i32{-1}), a, b));
    ++registers;
  }
  WEFT_FUSED void merge(const ProductSums& other) {
    lowered.merge(other.lowered);
    registers += other.registers;
  }
  [[nodiscard]] WEFT_FUSED Big total() const { return static_cast<i64>(lowered.total()) + registers * width<i32>; }
};

}  // namespace weft::detail::inline WEFT_ISA::simd
