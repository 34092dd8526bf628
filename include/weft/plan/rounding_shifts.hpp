// Rules for shift_right, which rounds as it is told.
#pragma once

#include <weft/plan/shifts.hpp>

namespace weft::detail::inline WEFT_ISA {

// x / 2^count, with counts that are not negative.
template <class Policy>
struct RoundEach : OnPacks {
  static constexpr const char* idiom = "rounding shift";
  static constexpr int cost = 8;

  WEFT_FUSED explicit RoundEach(const Param* params) : by_mode(params) {}

  WEFT_FUSED auto apply(const auto& x, const auto& counts) const {
    return by_mode([&](auto mode)
                       WEFT_FUSED_LAMBDA { return simd::map(WEFT_CALL(rounded, decltype(mode){}), x, counts); });
  }

  template <Mode M, class V, class U>
  WEFT_FUSED static V rounded(simd::ModeTag<M> /*mode*/, V x, U count) {
    using W = simd::LaneOf<V>;
    if constexpr (M == Mode::Down) {
      return simd::shift_each_far<false>(x, count);
    } else if constexpr (M == Mode::NearestUp && simd::shifts_each_far<W> &&
                         (!is_signed<W> || sizeof(W) == 4 || simd::register_bytes == 64)) {
      const V twice = simd::shift_each_far<false>(x, count - 1);
      return count == 0 ? x : simd::subtract(twice, twice >> 1);
    } else if constexpr (M == Mode::NearestUp && is_signed<W> && Integer<W> && simd::shifts_each_far<W>) {
      // Moved up to be unsigned, so that a count past the lane gives 0.
      const U sign = simd::splat(static_cast<UnsignedOf<W>>(lowest<W>));
      const auto down = [&](U value) WEFT_FUSED_LAMBDA { return simd::shift_each_far<false>(value, count); };
      return (V)(down(simd::bits(x) ^ sign) - down(sign) + (down(simd::bits(x) + simd::bits(x)) & 1));
    } else {
      const auto whole = simd::equal(count, U{});
      const U but_one = simd::subtract(count, (U)~whole & 1);
      const V twice = simd::shift_each_far<false>(x, but_one);
      const V floor = twice >> 1;
      const auto below_half = (V)~simd::equal(simd::shift_each_far<true>(twice, but_one), x);
      const auto negative = (V)simd::is_negative(x);
      const V up = M == Mode::ToZero        ? negative & (twice | below_half)
                   : M == Mode::NearestEven ? twice & (below_half | floor)
                   : M == Mode::NearestAway ? twice & (below_half | ~negative)
                                            : twice;
      return simd::select(whole, x, simd::add(floor, up & 1));
    }
  }

  ByMode<Policy> by_mode;
};

// NEON has the instruction. It takes a negative count from the low byte of each lane.
struct NegatedCount {
  WEFT_FUSED static auto apply(auto count) { return simd::negate(simd::minimum(count, simd::splat(u8{127}))); }
};
struct RoundEachUp {
  static constexpr const char* idiom = "rounding shift";

  WEFT_FUSED static auto apply(auto x, auto negated) { return simd::shift_each_rounded(x, negated); }
};

template <class Target, class T, class X, class Count, class Policy>
consteval auto lower_rounding_shift() {
  using W = LaneFor<X>;
  if constexpr (Count::uniform) {
    return use<ScaledDown<Target, T, X, CountIs<Count>, Policy>>;
  } else if constexpr (simd::on_neon && Integer<W> && mode_in<Simplest<X, Policy>> == Mode::NearestUp) {
    using Negated = Finished<Into<simd::BitsLane<W>>, AllOf<u8>, Call<u8, NegatedCount, Saturated<u8, Count>>>;
    return finish<Target, T, Call<W, RoundEachUp, Natural<X>, Negated>>();
  } else {
    return finish<Target, T, Call<W, RoundEach<Simplest<X, Policy>>, Natural<X>, EachCount<W, Count>>>();
  }
}

template <class L, class T, class X, class Count, class Policy>
consteval auto integer_rule(ShiftRightRounded /*op*/, Into<L> /*target*/, T /*term*/, X /*x*/, Count /*count*/,
                            Policy /*policy*/) {
  return lower_rounding_shift<Into<L>, T, X, Count, Policy>();
}
template <class L, class T, class X, class Count, class Policy>
consteval auto saturating_rule(ShiftRightRounded /*op*/, Into<L, true> /*target*/, T /*term*/, X /*x*/, Count /*count*/,
                               Policy /*policy*/) {
  return lower_rounding_shift<Into<L, true>, T, X, Count, Policy>();
}

}  // namespace weft::detail::inline WEFT_ISA
