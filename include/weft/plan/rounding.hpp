// Rounding policies in plans, and the primitives that divide by a power of two.
#pragma once

#include <weft/plan/lower.hpp>
#include <weft/simd/multiply.hpp>

namespace weft::detail::inline WEFT_ISA {

// Policy is a Known or a Parameter that holds a RoundingPolicy.
template <class Policy>
inline constexpr Mode mode_in = Mode::AtRunTime;
template <RoundingPolicy P>
inline constexpr Mode mode_in<Known<P>> = static_cast<Mode>(P);

template <Mode M>
using PolicyOf = Known<static_cast<RoundingPolicy>(M)>;

// Calls function(ModeTag) for the policy's value.
template <class Policy>
struct ByMode {
  RoundingPolicy policy;

  WEFT_FUSED explicit ByMode(const Param* params) : policy(Policy::value(params)) {}

  WEFT_FUSED auto operator()(const auto& function) const {
    if constexpr (Policy::known) {
      return function(simd::ModeTag<mode_in<Policy>>{});
    } else {
      return with_mode(policy, function);
    }
  }
};

using simd::shift_limit;

// What to add before a shift right, which rounds down, so that it rounds as the policy says.
template <class W, class Policy>
class Bias {
 public:
  using V = simd::Reg<W>;

  WEFT_FUSED Bias(const Param* params, int count) {
    using enum RoundingPolicy;
    using U = simd::BitsLane<W>;
    const RoundingPolicy policy = Policy::value(params);
    const auto unit = static_cast<U>(U{1} << count);
    const auto all = [](auto value) WEFT_FUSED_LAMBDA { return simd::splat(static_cast<W>(value)); };
    const int rounds = count > 0 ? 1 : 0;
    const int to_even = policy == NearestEven ? rounds : 0;
    dropped_ = all(unit - 1);
    always_ = policy == ToZero || policy == Down ? V{} : all((unit >> 1) - static_cast<U>(to_even));
    if_negative_ = policy == ToZero ? dropped_ : all(policy == NearestAway ? -rounds : 0);
    if_odd_ = all(to_even);
  }

  // From the sign of the dividend, and the quotient rounded down.
  [[nodiscard]] WEFT_FUSED V operator()(simd::MaskOf<V> negative, V floor) const {
    constexpr Mode mode = mode_in<Policy>;
    if constexpr (mode == Mode::NearestUp) return always_;
    if constexpr (mode == Mode::ToZero) return (V)negative & if_negative_;
    if constexpr (mode == Mode::NearestEven) return simd::add(always_, floor & if_odd_);
    return simd::add(always_, ((V)negative & if_negative_) | (mode == Mode::AtRunTime ? floor & if_odd_ : V{}));
  }

  // The same rounding with no room to add: the bits that the shift drops carry into the quotient.
  [[nodiscard]] WEFT_FUSED V rounded(simd::MaskOf<V> negative, V floor, V low_bits, const auto& count) const {
    return simd::add(floor, (V)(simd::bits(simd::add(low_bits & dropped_, (*this)(negative, floor))) >> count));
  }

 private:
  V dropped_, always_, if_negative_, if_odd_;
};

// X / 2^count. `By` gives the count, and the `most` that it may be.
template <class W, class X, class By, class Policy>
class RoundingShift : public OnPacks {
  static constexpr Mode mode = mode_in<Policy>;
  static constexpr int last = shift_limit<W> - 1;
  static constexpr bool has_room = mode == Mode::ToZero || std::same_as<W, Big> ||
                                   X::range.high + (Big(1) << smaller(By::most, last) >> 1) <= values_of<W>.high;
  // With no room to add half, ties go up by keeping one more bit and halving upward.
  static constexpr bool halves = mode == Mode::NearestUp && !has_room && !simd::on_neon;

 public:
  static constexpr const char* idiom = mode == Mode::Down ? "shift" : "rounding shift";
  static constexpr int cost = 2;

  WEFT_FUSED explicit RoundingShift(const Param* params)
      : count_(simd::shift_count<W, By::known>(larger(smaller(By::count(params), last) - halves, 0))),
        excess_(smaller(larger(By::count(params) - last, 0), last)),
        rounds_(simd::splat(static_cast<W>(By::count(params) > 0 ? -1 : 0))),
        bias_(params, smaller(By::count(params), last)) {}

  template <int N>
  WEFT_FUSED auto apply(simd::Pack<W, N> x) const {
    if constexpr (By::most > last && !(mode == Mode::Down && is_signed<W>)) {
      if (excess_ > 0) [[unlikely]]
        x = simd::map([this](auto v) WEFT_FUSED_LAMBDA { return shortened(v); }, x);
    }
    return simd::map([this](auto v) WEFT_FUSED_LAMBDA { return shifted(v); }, x);
  }

 private:
  using V = simd::Reg<W>;

  // Takes off the part of a count that the lane cannot shift by, and keeps a trace of the bits that go.
  WEFT_FUSED V shortened(V x) const {
    const V kept = x >> excess_;
    return kept | ((V)~simd::equal((V)(simd::bits(kept) << excess_), x) & 1);
  }

  WEFT_FUSED V shifted(V x) const {
    if constexpr (mode == Mode::Down) {
      return x >> count_;
    } else if constexpr (mode == Mode::NearestUp && simd::on_neon && Integer<W>) {
      return simd::shift_right_rounded(x, count_);
    } else if constexpr (halves) {
      const V twice = x >> count_;
      return simd::subtract(twice, By::known ? twice >> 1 : twice >> 1 & rounds_);
    } else {
      const auto negative = NotNegative<X> ? simd::MaskOf<V>{} : simd::is_negative(x);
      if constexpr (has_room) return simd::add(x, bias_(negative, x >> count_)) >> count_;
      return bias_.rounded(negative, x >> count_, x, count_);
    }
  }

  simd::ShiftCount<W, By::known> count_;
  int excess_;
  V rounds_;
  Bias<W, Policy> bias_;
};

// A * B / 2^count without leaving their lane H: A is shifted up until the count is that of a Q15 or Q31 product.
template <class H, class A, class By, class Policy, bool Aligned>
class FractionMultiply {
  static constexpr Mode mode = mode_in<Policy>;
  WEFT_LOCAL static constexpr int fraction_bits = bits_of<H> - 1;
  static constexpr bool fixed = Aligned || By::known;
  static constexpr bool by_magnitudes = simd::on_x86 && mode == Mode::ToZero && NotNegative<A>;

 public:
  static constexpr const char* idiom = "rounding multiply-high";
  static constexpr int cost = 3;

  WEFT_FUSED explicit FractionMultiply(const Param* params)
      : lift_(simd::shift_count<H, fixed>((Aligned ? 0 : (fraction_bits - By::count(params)) & fraction_bits) +
                                          by_magnitudes)),
        bias_(params, fraction_bits) {}

  template <class V>
  WEFT_FUSED V apply(V a, V b) const {
    if constexpr (by_magnitudes) {
      const auto size = simd::multiply_high(simd::bits(a) << lift_, simd::bits(simd::absolute(b)));
      return simd::signed_like((V)size, b);
    }
    if constexpr (!Aligned) a = (V)(simd::bits(a) << lift_);
    if constexpr (mode == Mode::NearestUp) return simd::multiply_fractions_rounded(a, b);
    const V floor = simd::multiply_fractions(a, b);
    if constexpr (mode == Mode::Down) return floor;
    const V low = simd::multiply(a, b);
    if constexpr (mode != Mode::ToZero) {
      return bias_.rounded(simd::is_negative(floor), floor, low, fraction_bits);
    } else if constexpr (simd::on_neon) {
      return simd::add(floor, (V)(simd::bits(floor & ~simd::equal(low & highest<H>, V{})) >> fraction_bits));
    } else {
      return simd::add(floor, (V)simd::minimum(simd::bits(floor) >> fraction_bits, simd::bits(simd::add(low, low))));
    }
  }

 private:
  simd::ShiftCount<H, fixed> lift_;
  Bias<H, Policy> bias_;
};

struct MultiplyHigh {
  static constexpr const char* idiom = "multiply-high";

  WEFT_FUSED static auto apply(auto a, auto b) { return simd::multiply_high(a, b); }
};

template <Mode M>
struct Average {
  static constexpr const char* idiom = "halving add";

  template <class V>
  WEFT_FUSED static V apply(V a, V b) {
    if constexpr (M == Mode::NearestUp) return simd::average_up(a, b);
    const V floor = simd::average_down(a, b);
    if constexpr (M == Mode::Down) return floor;
    return simd::add(floor, (a ^ b) & (V)(simd::bits(floor) >> (bits_of<simd::LaneOf<V>> - 1)));
  }
};

template <class L, int Count, bool Rounded>
struct ShiftNarrow : OnPacks {
  static constexpr const char* idiom = Rounded ? "rounding shift and narrow" : "shift and narrow";

  WEFT_FUSED static auto apply(const auto& x) {
    return simd::map_pairs(WEFT_CALL((simd::shift_narrow<Count, Rounded>), simd::As<L>{}), x);
  }
};

// The instruction holds its count, so a count that is known only at run time picks among them inside the loop.
template <class L, class W, class X, class By, class Policy>
class ShiftNarrowByAny : public OnPacks {
  static constexpr bool rounded = mode_in<Policy> == Mode::NearestUp;

 public:
  static constexpr const char* idiom = ShiftNarrow<L, 1, rounded>::idiom;
  static constexpr int cost = 2;

  WEFT_FUSED explicit ShiftNarrowByAny(const Param* params)
      : count_(By::count(params)),
        dropped_(simd::splat(static_cast<W>((1 << smaller(count_, bits_of<L>)) - 1))),
        general_(params) {}

  template <int N>
  WEFT_FUSED simd::Pack<L, N> apply(simd::Pack<W, N> x) const {
#define WEFT_COUNT(count) \
  case count:             \
    return by<count>(x);
#define WEFT_FOUR_COUNTS(after) WEFT_COUNT(after + 1) WEFT_COUNT(after + 2) WEFT_COUNT(after + 3) WEFT_COUNT(after + 4)
    if (count_ < 1 || count_ > bits_of<L>) [[unlikely]]
      return simd::saturate<L>(general_.apply(x));
    if constexpr (mode_in<Policy> == Mode::ToZero) {
      x = simd::map([this](auto v) WEFT_FUSED_LAMBDA { return simd::add(v, dropped_ & simd::is_negative(v)); }, x);
    }
    switch (count_) {
      WEFT_FOUR_COUNTS(0)
      WEFT_FOUR_COUNTS(4) WEFT_FOUR_COUNTS(8) WEFT_FOUR_COUNTS(12) default : __builtin_unreachable();
    }
#undef WEFT_FOUR_COUNTS
#undef WEFT_COUNT
  }

 private:
  template <int Count, int N>
  WEFT_FUSED static simd::Pack<L, N> by(const simd::Pack<W, N>& x) {
    if constexpr (Count > bits_of<L>) {
      __builtin_unreachable();
    } else {
      return ShiftNarrow<L, Count, rounded>::apply(x);
    }
  }

  int count_;
  simd::Reg<W> dropped_;
  RoundingShift<W, X, By, Policy> general_;
};

}  // namespace weft::detail::inline WEFT_ISA
