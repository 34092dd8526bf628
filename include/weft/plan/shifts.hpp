// Rules and idioms for shifts. Every division by a power of two comes here, however it was spelled.
#pragma once

#include <weft/plan/arithmetic.hpp>
#include <weft/plan/rounding.hpp>

namespace weft::detail::inline WEFT_ISA {

// Past this, a count gives the same results for every lane.
inline constexpr int longest_shift = 1200;

// Each spelling says what its count is, the `most` that it may be, and whether it is `known` to be that.
template <class Scalar>
struct CountIs {
  static constexpr bool known = Scalar::known;
  static constexpr int most = static_cast<int>(clamped(Scalar::range, Interval{0, longest_shift}).high);

  WEFT_FUSED static int count(const Param* params) {
    return static_cast<int>(smaller<u64>(static_cast<u64>(+Scalar::value(params)), longest_shift));
  }
};

template <class Divisor>
struct DivisorIsPowerOfTwo {
  static constexpr bool known = Divisor::known;
  static constexpr int most = 63 - __builtin_clzll(static_cast<u64>(larger<Big>(Divisor::range.high, 1)));

  WEFT_FUSED static bool holds(const Param* params) {
    const auto divisor = +Divisor::value(params);
    return divisor > 0 && (divisor & (divisor - 1)) == 0;
  }
  WEFT_FUSED static int count(const Param* params) {
    return __builtin_ctzll(static_cast<u64>(+Divisor::value(params)) | u64{1} << 63);
  }
};

// 1, 1/2, 1/4 and so on, down through the subnormals.
template <class Scale>
struct ScaleIsPowerOfTwo {
  using F = typename Scale::Value;
  static constexpr bool known = false;
  static constexpr int most = longest_shift;
  static constexpr int fraction_bits = std::numeric_limits<F>::digits - 1;
  static constexpr int bias = std::numeric_limits<F>::max_exponent - 1;

  WEFT_FUSED static u64 bits(const Param* params) { return __builtin_bit_cast(UnsignedOf<F>, Scale::value(params)); }
  WEFT_FUSED static bool holds(const Param* params) {
    const u64 code = bits(params);
    const u64 rest = code >> fraction_bits != 0 ? code << (64 - fraction_bits) : code & (code - 1);
    return rest == 0 && code - 1 < u64{bias} << fraction_bits;
  }
  WEFT_FUSED static int count(const Param* params) {
    const u64 code = bits(params);
    const auto field = static_cast<int>(code >> fraction_bits);
    return field != 0 ? larger(bias - field, 0)
                      : bias - 1 + fraction_bits - __builtin_ctzll(code | u64{1} << fraction_bits);
  }
};

template <class By, int Least, int Most>
struct CountBetween {
  WEFT_FUSED static bool holds(const Param* params) { return By::count(params) >= Least && By::count(params) <= Most; }
};

// The idiom if the count lies in a window, and otherwise the general plan.
template <class By, int Least, int Most, class Idiom, class General>
using WhenCount =
    std::conditional_t<By::known, std::conditional_t<(By::most >= Least && By::most <= Most), Idiom, General>,
                       Branch<CountBetween<By, Least, Most>, Idiom, General>>;

// Toward zero is down, and away from zero is up, for what is not negative.
template <class X, class Policy>
using Simplest = std::conditional_t<
    NotNegative<X> && mode_in<Policy> == Mode::ToZero, PolicyOf<Mode::Down>,
    std::conditional_t<NotNegative<X> && mode_in<Policy> == Mode::NearestAway, PolicyOf<Mode::NearestUp>, Policy>>;

template <class Policy>
concept DownOrUp = mode_in<Policy> == Mode::Down || mode_in<Policy> == Mode::NearestUp;

template <class Policy>
concept DownUpOrToZero = DownOrUp<Policy> || mode_in<Policy> == Mode::ToZero;

template <class X>
concept WideningSum = Is<X, Add> && sizeof(LaneFor<typename X::First, typename X::Second>) < sizeof(LaneFor<X>) &&
                      !X::First::uniform && !X::Second::uniform;

template <class X>
using FactorLane = typename LaneHolding<16, typename X::First, typename X::Second>::type;
template <class X>
concept WideningProduct =
    Is<X, Multiply> && OneOf<FactorLane<X>, i16, i32> && 2 * sizeof(FactorLane<X>) == sizeof(LaneFor<X>);

// How far a factor can be shifted left in lanes of H, and stay above their lowest value.
template <class H>
consteval int headroom(Interval factor) {
  int bits = 0;
  while (bits < bits_of<H> - 1 && (largest_magnitude(factor) << (bits + 1)) <= highest<H>) ++bits;
  return bits;
}

// Result has the quotient's range.
template <class Target, class Result, class X, class By, class Policy>
consteval auto general_shift() {
  using L = typename Target::Lane;
  using W = LaneFor<X>;
  constexpr bool narrows =
      simd::on_neon && Integer<W> && sizeof(L) < sizeof(W) && (Target::saturates || Fits<Result, L>);
  if constexpr (By::known && By::most == 0) {
    return use<Lowered<Target, X>>;
  } else if constexpr (narrows && (By::known ? DownOrUp<Policy> && 2 * By::most <= bits_of<W>
                                             : DownUpOrToZero<Policy> && sizeof(W) <= 4)) {
    using Half = std::conditional_t<2 * sizeof(L) == sizeof(W) && (is_signed<W> || !is_signed<L>), L, Narrower<W>>;
    using Shift = std::conditional_t<By::known, ShiftNarrow<Half, By::most, mode_in<Policy> == Mode::NearestUp>,
                                     ShiftNarrowByAny<Half, W, X, By, Policy>>;
    return finish<Into<L, true>, std::conditional_t<Fits<Result, Half>, Result, AllOf<Half>>,
                  Call<Half, Shift, Natural<X>>>();
  } else {
    return finish<Target, Result, Call<W, RoundingShift<W, X, By, Policy>, Natural<X>>>();
  }
}

// What is left of a count once the low half of a product of H has gone.
template <class By, class H>
struct CountPastLowHalf {
  static constexpr bool known = By::known;
  static constexpr int most = smaller(larger(By::most - bits_of<H>, 0), bits_of<H> - 2);

  WEFT_FUSED static int count(const Param* params) { return smaller(larger(By::count(params) - bits_of<H>, 0), most); }
};
template <class X, class H>
struct HighHalf {
  static constexpr Interval range = {X::range.low >> bits_of<H>, X::range.high >> bits_of<H>};
};

// The high half of a product spares the wide lane. For 16 bits, only x86 has it on its own.
template <class Target, class X, class By, class Policy, class General>
consteval auto high_product_or() {
  using H = FactorLane<X>;
  if constexpr (DownOrUp<Policy> && 2 * sizeof(H) == sizeof(LaneFor<X>) &&
                (sizeof(H) == 4 || (sizeof(H) == 2 && simd::on_x86))) {
    using High = Call<H, MultiplyHigh, Wrapped<H, typename X::First>, Wrapped<H, typename X::Second>>;
    using Plan = Call<H, RoundingShift<H, HighHalf<X, H>, CountPastLowHalf<By, H>, Policy>, High>;
    constexpr int least = bits_of<H> + (mode_in<Policy> == Mode::Down ? 0 : 1);
    return use<WhenCount<By, least, 2 * bits_of<H> - 2, Finished<Target, AllOf<H>, Plan>, General>>;
  } else {
    return use<General>;
  }
}

template <class Target, class Result, class X, class By, class Policy, class General>
consteval auto fraction_product_or() {
  using H = FactorLane<X>;
  constexpr bool first_is_shorter = 2 * headroom<H>(X::First::range) + NotNegative<typename X::First> >=
                                    2 * headroom<H>(X::Second::range) + NotNegative<typename X::Second>;
  using A = std::conditional_t<first_is_shorter, typename X::First, typename X::Second>;
  using B = std::conditional_t<first_is_shorter, typename X::Second, typename X::First>;
  // The primitive saturates -1 * -1.
  constexpr bool exact = A::range.low > lowest<H> || B::range.low > lowest<H> || Fits<Result, H>;
  if constexpr (exact || (Target::saturates && within(values_of<typename Target::Lane>, values_of<H>))) {
    constexpr int room = headroom<H>(A::range);
    using Plan = Call<H, FractionMultiply<H, A, By, Policy, room == 0>, Wrapped<H, A>, Wrapped<H, B>>;
    return use<
        WhenCount<By, larger(bits_of<H> - 1 - room, 1), bits_of<H> - 1, Finished<Target, AllOf<H>, Plan>, General>>;
  } else {
    return use<General>;
  }
}

// As a sum of two products of int16, which passes int32 by one value. Less 2^16, it fits.
template <class X>
concept JustOverInt32 = X::range.low < 0 && X::range.low - 0x10000 >= lowest<i32> && X::range.high == Big(1) << 31;

// (x + half) >> count is ((x + half - 2^count) >> count) + 1, and that sum stays in the lane.
template <class By, bool Up>
struct ShiftFromBelow {
  static constexpr const char* idiom = Up ? "rounding shift" : "shift";
  static constexpr int cost = 3;

  WEFT_FUSED explicit ShiftFromBelow(const Param* params)
      : count(simd::shift_count<i32, By::known>(By::count(params) & 31)),
        offset(simd::splat(1U << (By::count(params) & 31) >> Up)) {}

  WEFT_FUSED auto apply(auto x) const { return (simd::as<i32>(simd::bits(x) - offset) >> count) + 1; }

  simd::ShiftCount<i32, By::known> count;
  simd::Reg<u32> offset;
};

// The idioms for the counts that have one, and the General plan for the others.
template <class Target, class Result, class X, class By, class Policy, class General>
consteval auto shift_idiom_or() {
  if constexpr (JustOverInt32<X> && DownOrUp<Policy>) {
    using Plan = Call<i32, ShiftFromBelow<By, mode_in<Policy> == Mode::NearestUp>, Wrapped<i32, X>>;
    return use<WhenCount<By, 1, 16, Finished<Target, AllOf<i32>, Plan>, General>>;
  } else if constexpr (WideningSum<X> && DownUpOrToZero<Policy>) {
    using H = LaneFor<typename X::First, typename X::Second>;
    using Plan = Call<H, Average<mode_in<Policy>>, Wrapped<H, typename X::First>, Wrapped<H, typename X::Second>>;
    return use<WhenCount<By, 1, 1, Finished<Target, AllOf<H>, Plan>, General>>;
  } else if constexpr (Is<X, Multiply>) {
    using Other = typename decltype(high_product_or<Target, X, By, Policy, General>())::type;
    if constexpr (WideningProduct<X>) {
      return fraction_product_or<Target, Result, X, By, Policy, Other>();
    } else {
      return use<Other>;
    }
  } else {
    return use<General>;
  }
}

template <class Target, class Result, class X, class By, class Asked, class Policy = Simplest<X, Asked>>
using Shifted =
    typename decltype(shift_idiom_or<Target, Result, X, By, Policy,
                                     typename decltype(general_shift<Target, Result, X, By, Policy>())::type>())::type;

// A sum of something and a scalar.
template <class X>
concept Offset = Is<X, Add> && (X::First::uniform || X::Second::uniform);
template <class X>
using OffsetOf = std::conditional_t<X::Second::uniform, typename X::Second, typename X::First>;
template <class X>
using WithoutOffset = std::conditional_t<X::Second::uniform, typename X::First, typename X::Second>;

// The count if the scalar is half of the divisor, and otherwise 0, which no idiom for rounding takes.
template <class Scalar, class By>
struct CountIfOffsetIsHalf {
  static constexpr bool known = false;
  static constexpr int most = By::most;

  WEFT_FUSED static int count(const Param* params) {
    const int count = By::count(params);
    return count >= 1 && count <= 62 && Big(+Scalar::value(params)) == i64{1} << (count - 1) ? count : 0;
  }
};

template <class X>
struct Shrunk {
  static constexpr Interval range = hull(X::range, Interval{0, 0});
};

// Rounding needs no lane for the sum, which may be a wider one.
template <class Target, class X, class By, class General>
consteval auto rounding_shift_or() {
  using Rest = WithoutOffset<X>;
  if constexpr (sizeof(LaneFor<Rest>) < sizeof(LaneFor<X>)) {
    using Plan = typename decltype(general_shift<Target, Shrunk<Rest>, Rest, By, PolicyOf<Mode::NearestUp>>())::type;
    return use<WhenCount<By, 1, longest_shift, Plan, General>>;
  } else {
    return use<General>;
  }
}

// Adding half and rounding down is rounding with ties up.
template <class Target, class Result, class X, class By, class Policy>
consteval auto scale_down() {
  if constexpr (Offset<X> && mode_in<Simplest<X, Policy>> == Mode::Down) {
    using Rest = WithoutOffset<X>;
    using Half = OffsetOf<X>;
    using Up = PolicyOf<Mode::NearestUp>;
    if constexpr (By::known && Half::known) {
      if constexpr (By::most >= 1 && By::most < 64 && Half::range.low == Big(1) << (By::most - 1)) {
        return use<Shifted<Target, Result, Rest, By, Up>>;
      } else {
        return use<Shifted<Target, Result, X, By, Policy>>;
      }
    } else {
      using IfHalf = CountIfOffsetIsHalf<Half, By>;
      using General = decltype(rounding_shift_or<Target, X, IfHalf, Shifted<Target, Result, X, By, Policy>>());
      return shift_idiom_or<Target, Result, Rest, IfHalf, Up, typename General::type>();
    }
  } else {
    return use<Shifted<Target, Result, X, By, Policy>>;
  }
}
template <class Target, class Result, class X, class By, class Policy>
using ScaledDown = typename decltype(scale_down<Target, Result, X, By, Policy>())::type;

// Counts from a tensor, which are not negative.
template <bool Left>
struct ShiftEach {
  static constexpr int cost = 4;

  WEFT_FUSED static auto apply(auto x, auto counts) { return simd::shift_each_far<Left>(x, counts); }
};

template <class W, class Count>
consteval auto each_count() {
  if constexpr (Integer<W> && sizeof(LaneFor<Count>) <= sizeof(W)) {
    return use<Saturated<simd::BitsLane<W>, Count>>;
  } else {
    return finish<Into<simd::BitsLane<W>>, AllOf<u8>, Saturated<u8, Count>>();
  }
}
template <class W, class Count>
using EachCount = typename decltype(each_count<W, Count>())::type;

template <class W, class By>
struct ShiftAllLeft {
  WEFT_FUSED explicit ShiftAllLeft(const Param* params)
      : count(simd::shift_count<W, By::known>(smaller(By::count(params), shift_limit<W> - 1))),
        kept(simd::splat(static_cast<W>(By::count(params) < shift_limit<W> ? -1 : 0))) {}

  template <class V>
  WEFT_FUSED V apply(V x) const {
    const auto moved = (V)(simd::bits(x) << count);
    return By::most < shift_limit<W> ? moved : moved & kept;
  }

  simd::ShiftCount<W, By::known> count;
  simd::Reg<W> kept;
};

template <class By>
struct TwoToThe {
  WEFT_FUSED static unsigned value(const Param* params) { return 1U << smaller(By::count(params), 16); }
};

template <class L, class T, class X, class Count>
consteval auto integer_rule(ShiftLeft /*op*/, Into<L> /*target*/, T /*term*/, X /*x*/, Count /*count*/) {
  using W = ModularLane<L, T>;
  if constexpr (MaskTerm<X> && Count::known && Count::range.low >= 0 && Count::range.high < 62) {
    return use<Wrapped<L, Step<Multiply, X, Known<i64{1} << static_cast<int>(Count::range.low & 63)>>>>;
  } else if constexpr (Count::uniform && !Count::known && sizeof(W) == 2) {
    // One instruction for any count.
    return finish<Into<L>, T, Call<W, Multiply, Wrapped<W, X>, Splat<W, TwoToThe<CountIs<Count>>>>>();
  } else if constexpr (Count::uniform) {
    return finish<Into<L>, T, Call<W, ShiftAllLeft<W, CountIs<Count>>, Wrapped<W, X>>>();
  } else {
    return finish<Into<L>, T, Call<W, ShiftEach<true>, Wrapped<W, X>, EachCount<W, Count>>>();
  }
}

template <class Target, class T, class X, class Count>
consteval auto lower_shift_right() {
  if constexpr (Count::uniform) {
    return use<ScaledDown<Target, T, X, CountIs<Count>, PolicyOf<Mode::Down>>>;
  } else {
    return finish<Target, T, Call<LaneFor<X>, ShiftEach<false>, Natural<X>, EachCount<LaneFor<X>, Count>>>();
  }
}
template <class L, class T, class X, class Count>
consteval auto integer_rule(ShiftRight /*op*/, Into<L> /*target*/, T /*term*/, X /*x*/, Count /*count*/) {
  return lower_shift_right<Into<L>, T, X, Count>();
}
template <class L, class T, class X, class Count>
consteval auto saturating_rule(ShiftRight /*op*/, Into<L, true> /*target*/, T /*term*/, X /*x*/, Count /*count*/) {
  return lower_shift_right<Into<L, true>, T, X, Count>();
}

}  // namespace weft::detail::inline WEFT_ISA
