// Tiers: what one compiled variant of an expression assumes about its integer scalars and sources.
//
// Assignment runs the first tier whose assumptions hold. The last assumes nothing, so no result depends on a guess.
#pragma once

#include <weft/expr/cast.hpp>
#include <weft/expr/division.hpp>
#include <weft/expr/extremes.hpp>
#include <weft/plan/term.hpp>

namespace weft::detail::inline WEFT_ISA {

enum class Guess : u8 {
  SameLane,    // a scalar fits the lane of the operand that it meets
  SignedLane,  // ... or at least int16
  AnyOfCap     // it fits `cap` bits, or twice that lane
};

struct Tier {
  int cap;  // a step that depends on scalars fits so many bits, unless it needs more even when they are small
  Guess guess;
  bool unsigned_sums = false;  // a filter of bytes fills uint16, as a blur does
  bool long_products = false;  // factors fit `cap` bits and their products twice that, as in Q31
};

inline constexpr Tier widest_tier = {128, Guess::AnyOfCap};

// Products of scalars are worth more tiers, since their ranges grow fastest. A cap of 0 is no tier.
consteval Tier tier_at(int rung, Scaling scaling) {
  switch (rung) {
    case 0:
      return {16, Guess::SameLane};
    case 1:
      return {16, Guess::SameLane, true};
    case 2:
      if (scaling == Scaling::Absent) return {16, Guess::AnyOfCap};
      return {scaling == Scaling::OfBytes ? 32 : 0, Guess::SignedLane};
    case 3:
      return {scaling == Scaling::Absent ? 0 : 32, Guess::AnyOfCap};
    case 4:
      return {32, Guess::AnyOfCap, false, true};
    case 5:
      return {64, Guess::AnyOfCap};
    default:
      return widest_tier;
  }
}

template <class Op>
inline constexpr bool is_division = is_quotient<Op> || std::same_as<Op, Remainder>;

// The values assumed of a scalar at a position among Op's operands. `others` holds the ranges of those that are not.
template <class Op>
consteval Interval scalar_guess(Tier tier, std::size_t position, Interval others) {
  constexpr bool meets_others = std::derived_from<Op, Modular> || std::derived_from<Op, Comparison> ||
                                OneOf<Op, Min, Max, Select> || is_division<Op>;
  const int bits = lane_bits(others);
  if (tier.cap > 64 || bits > 64) return unbounded;
  if (std::derived_from<Op, ByCount> && position == 1) {
    return std::same_as<Op, ShiftLeft> && tier.cap < 64 ? Interval{0, 30} : unbounded;
  }
  if (!meets_others && !std::derived_from<Op, ByCount>) return unbounded;
  if (tier.long_products && std::same_as<Op, Multiply>) return values_of<i32>;
  if (tier.guess == Guess::AnyOfCap) return interval_of(larger(tier.cap, smaller(2 * bits, 64)), true);
  if (is_division<Op> && position == 1) return {1, interval_of(larger(bits, 16), others.low < 0).high};
  // So that 298 * (y - 16) is a product of int16.
  if (tier.guess == Guess::SignedLane && OneOf<Op, Add, Subtract> && within(others, interval_of(15, true)))
    return interval_of(15, true);
  if (tier.guess == Guess::SignedLane && within(others, values_of<i16>)) return values_of<i16>;
  return interval_of(bits, others.low < 0);
}

template <class Op, class V, class... Args>
consteval int limit_for(Tier tier) {
  using Free = Term<Op, V, no_limit, Args...>;
  // Such a product may have an offset added before it is shifted back.
  const bool is_long =
      tier.long_products && (std::same_as<Op, Multiply> || (OneOf<Op, Add, Subtract> && (Is<Args, Multiply> || ...)));
  const int cap = Free::varies ? larger(is_long ? 2 * tier.cap : tier.cap, lane_bits(Free::likely)) : 128;
  if constexpr (std::same_as<Op, Subtract> && Free::varies) {
    // As in 255 - mask.
    using Subtrahend = typename Free::Second;
    const bool from_scalar = Free::First::uniform && Free::First::varies && Subtrahend::range.low >= 0;
    if (tier.guess == Guess::SameLane && from_scalar && Free::range.low < 0 && cap < 128) return not_negative;
  }
  if constexpr (std::same_as<Op, ShiftLeft>) {
    // A count that a constant bounds is as likely to be large as small.
    if constexpr (Is<typename Free::Second, Min>) {
      if (Free::Second::Second::known && !Free::First::varies && fits_bits(Free::range, 128)) return no_limit;
    }
  }
  return fits_bits(Free::range, cap) ? no_limit : cap;
}

// The narrowest lane that holds a range. Past 8 bits it is signed if it may be, as x86 has more instructions for those.
template <int Bits, bool Signed>
struct LaneWith {
  using type = IntegerOf<Bits, Signed>;
};
template <bool Signed>
struct LaneWith<128, Signed> {
  using type = Big;
};

consteval bool takes_sign(Interval range, int bits) {
  return range.low < 0 || (bits > 8 && within(range, interval_of(bits, true)));
}

consteval Interval hull_of(Interval all, auto... more) {
  ((all = hull(all, more)), ...);
  return all;
}

// For the ranges of all the terms, in at least so many bits.
template <int AtLeast, class... T>
struct LaneHolding {
  static constexpr Interval range = hull_of(T::range...);
  static constexpr int bits = larger(AtLeast, lane_bits(range));
  using type = typename LaneWith<bits, takes_sign(range, bits)>::type;
};
template <class... T>
using LaneFor = typename LaneHolding<8, T...>::type;

// The values assumed of a source.
consteval Interval source_guess(Tier tier, Interval widest, Interval likely) {
  if (tier.unsigned_sums && lane_bits(likely) == 16 && likely.low < 0 && !fits_bits(widest, 32))
    return interval_of(16, false);
  if (tier.guess == Guess::SameLane) return likely;
  const int bits = larger(tier.cap, lane_bits(likely));
  return lane_bits(widest) <= bits ? widest : interval_of(bits, true);
}

}  // namespace weft::detail::inline WEFT_ISA
