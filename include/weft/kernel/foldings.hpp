// The ways in which a loop combines its body's values. Each has Totals, which take one pack after another.
#pragma once

#include <weft/kernel/float_total.hpp>
#include <weft/plan/masks.hpp>
#include <weft/simd/ranking.hpp>

namespace weft::detail::inline WEFT_ISA {

// The value that changes no other under Op. For a floating sum it is the one that a reduction or a filter starts from.
template <class Op, class L, bool IsFilter = false>
consteval L starting_value() {
  if constexpr (Real<L>) {
    constexpr auto infinity = static_cast<L>(__builtin_inf());
    return std::same_as<Op, Min> ? infinity : std::same_as<Op, Max> ? -infinity : IsFilter ? -L{} : L{};
  } else {
    return std::same_as<Op, Min> ? highest<L> : std::same_as<Op, Max> ? lowest<L> : std::same_as<Op, And> ? L(-1) : L{};
  }
}

// Combines values by Op in lanes of L. If Apart, it is a floating sum: each axis has totals of its own, which the next
// adds up.
template <class Op, class L, bool Apart = false, bool IsFilter = false>
struct Combining {
  using Lane = L;
  static constexpr bool takes_axes_apart = Apart;

  template <int N>
  struct Totals {
    simd::Pack<L, N> total = simd::repeated<N>(simd::splat(starting_value<Op, L, IsFilter>()));

    WEFT_FUSED void take(const auto& values) {
      if constexpr (Apart) {
        total = plus_in_double(total, values);
      } else {
        total = simd::map(WEFT_CALL(Op::apply), total, simd::convert<L>(values));
      }
    }
    [[nodiscard]] WEFT_FUSED simd::Pack<L, N> result() const { return total; }
  };
};

// Adds bytes in 16 bits, and moves those sums on to 32 before they can overflow.
struct AddingBytes {
  using Lane = i32;
  static constexpr bool takes_axes_apart = false;

  template <int N>
  struct Totals {
    simd::Pack<i32, N> earlier = {};
    simd::Pack<i16, N> latest = {};
    int taken = 0;

    WEFT_FUSED void take(const auto& values) {
      latest = simd::map(WEFT_CALL(simd::add), latest, simd::convert<i16>(values));
      if (__builtin_expect(++taken == highest<i16> / highest<u8>, false)) *this = {result()};
    }
    [[nodiscard]] WEFT_FUSED simd::Pack<i32, N> result() const {
      return simd::map(WEFT_CALL(simd::add), earlier, simd::convert<i32>(latest));
    }
  };
};

// Finds the index of the first extreme, or of the first NaN, among values in lanes of T.
template <class T, bool Least>
struct Ranking {
  using Lane = simd::BitsLane<T>;
  static constexpr bool takes_axes_apart = false;

  template <int N>
  struct Totals {
    simd::Pack<Lane, N> places = {};
    simd::Pack<T, N> best = simd::repeated<N>(simd::splat(starting_value<std::conditional_t<Least, Min, Max>, T>()));
    simd::Reg<Lane> index = {};

    WEFT_FUSED void take(const simd::Pack<T, N>& values) {
      WEFT_UNROLL
      for (int i = 0; i < values.count; ++i) simd::rank<!Least>(best.reg[i], places.reg[i], values.reg[i], index);
      index += 1;
    }
    [[nodiscard]] WEFT_FUSED simd::Pack<Lane, N> result() const { return places; }
  };
};

}  // namespace weft::detail::inline WEFT_ISA
