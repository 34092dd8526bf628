// Rules and idioms for integer quotients. They divide magnitudes, round by the remainder, then restore the sign.
#pragma once

#include <weft/plan/masks.hpp>
#include <weft/plan/offsets.hpp>
#include <weft/plan/shifts.hpp>

namespace weft::detail::inline WEFT_ISA {

template <Mode M, class U>
WEFT_FUSED U rounded_quotient(simd::ModeTag<M> /*mode*/, U quotient, U dividend, U divisor, simd::MaskOf<U> negative) {
  if constexpr (M == Mode::ToZero) return quotient;
  const U remainder = simd::subtract(dividend, simd::multiply(quotient, divisor));
  if constexpr (M == Mode::Down) return simd::subtract(quotient, (U)(negative & ~simd::equal(remainder, U{})));
  const U tie_goes_away = (M == Mode::NearestEven ? quotient : M == Mode::NearestUp ? (U)~negative : ~U{}) & 1;
  return simd::subtract(quotient,
                        (U)simd::less(simd::subtract(divisor, remainder), simd::add(remainder, tie_goes_away)));
}

// By a scalar that is no positive power of two: (x + increment) * multiplier >> (bits + shift), after Robison's
// "N-bit unsigned division via N-bit multiply-add".
template <class W, class X, class Divisor, class Policy>
class DivideByScalar {
  using U = UnsignedOf<W>;
  // The rounded-up multiplier is always close enough for dividends this small.
  static constexpr bool may_increment = !NotNegative<Divisor> || largest_magnitude(X::range) > Big(1)
                                                                                                   << (bits_of<W> - 1);

 public:
  static constexpr const char* idiom = "division by multiply and shift";
  static constexpr int cost = 5;

  WEFT_FUSED explicit DivideByScalar(const Param* params) : by_mode_(params) {
    const auto divisor = static_cast<W>(Divisor::value(params));
    const bool negative = Big(divisor) < 0;
    const U size = larger<U>(static_cast<U>(negative ? U{0} - static_cast<U>(divisor) : static_cast<U>(divisor)), 1);
    const int shift = 63 - __builtin_clzll(size);
    const auto scaled = static_cast<Wider<U>>((Wider<U>{1} << bits_of<U> << shift) - 1);
    const auto below = static_cast<U>(scaled / size);
    const auto error_above = static_cast<U>(size - 1 - scaled % size);
    const bool increments = may_increment && (error_above == 0 || error_above > U{1} << shift);
    shift_ = simd::shift_count<U, Divisor::known>(shift);
    multiplier_ = simd::splat(static_cast<U>(increments ? below : below + 1));
    increment_ = simd::splat(static_cast<U>(increments));
    size_ = simd::splat(size);
    reciprocal_ = simd::splat(1 / static_cast<double>(size));
    negative_ = simd::splat(static_cast<SignedOf<W>>(negative ? -1 : 0));
  }

  template <class V>
  WEFT_FUSED V apply(V x) const {
    const auto size = simd::bits(NotNegative<X> ? x : simd::absolute(x));
    const auto negative = (NotNegative<X> ? simd::MaskOf<V>{} : simd::is_negative(x)) ^
                          (NotNegative<Divisor> ? simd::MaskOf<V>{} : negative_);
    const auto floor = floor_of(size);
    return (V)simd::negate_where(negative, by_mode_([&](auto mode) WEFT_FUSED_LAMBDA {
                                   return rounded_quotient(mode, floor, size, size_, negative);
                                 }));
  }

 private:
  WEFT_FUSED simd::Reg<U> floor_of(simd::Reg<U> size) const {
    if constexpr (sizeof(U) == 8) {
      // No CPU has the high half of a 64-bit product in vectors. Most dividends are small enough for doubles, where
      // the added half keeps the quotient clear of whole numbers.
      if (!simd::any_lane(simd::as<i64>(~simd::equal(size >> 48, simd::Reg<U>{})))) [[likely]] {
        const auto raised = simd::opaque(simd::as<double>(size | 0x4330000000000000U) - (0x1p52 - 0.5));
        return simd::bits(simd::to_small_integer(simd::opaque(simd::multiply(raised, reciprocal_) - 0.5)));
      }
      only_if_reached();
    }
    const auto nudged = !may_increment         ? size
                        : Fits<X, SignedOf<W>> ? size + increment_
                                               : simd::add_saturated(size, increment_);
    return simd::multiply_high(nudged, multiplier_) >> shift_;
  }

  ByMode<Policy> by_mode_;
  simd::Reg<double> reciprocal_;
  simd::ShiftCount<U, Divisor::known> shift_;
  simd::Reg<U> multiplier_, increment_, size_;
  simd::Reg<SignedOf<W>> negative_;
};

// The same toward zero, with a signed product: Granlund and Montgomery's "Division by invariant integers using
// multiplication", figure 5.2.
template <class S, class X, class Divisor>
class TruncateByScalar : public OnPacks {
  using V = simd::Reg<S>;

 public:
  static constexpr const char* idiom = "division by multiply and shift";
  static constexpr int cost = 4;

  WEFT_FUSED explicit TruncateByScalar(const Param* params) {
    constexpr auto highest_dividend = static_cast<u64>(larger<Big>(X::range.high, 0));
    const auto divisor = static_cast<i64>(Divisor::value(params));
    const auto size = static_cast<u64>(larger<i64>(larger(divisor, -divisor), 1));
    const int shift = 63 - __builtin_clzll((size - 1) | 1);
    const u64 unit = u64{1} << (bits_of<S> - 1 + shift);
    const u64 full = 2 * unit / size;
    const u64 error = (full / 2 + 1) * size - unit;
    // With one bit fewer the multiplier fits the lane, if the divisor does, and is close enough for most divisors.
    fits_ = shift > 0 && (Fits<Divisor, S> || shift < bits_of<S> - 1) && error * highest_dividend < unit &&
            error * static_cast<u64>(larger<Big>(-X::range.low, 0)) <= unit;
    shift_ = simd::shift_count<S, Divisor::known>(fits_ && !simd::on_neon ? shift - 1 : shift);
    multiplier_ = simd::splat(static_cast<S>((fits_ ? full / 2 : full) + 1));
    negative_ = simd::splat(static_cast<S>(divisor < 0 ? -1 : 0));
  }

  template <int N>
  WEFT_FUSED simd::Pack<S, N> apply(const simd::Pack<S, N>& x) const {
    // NEON doubles the product. The multiplier is never the lowest value, so that does not saturate.
    auto high = simd::map(
        [this](V v) WEFT_FUSED_LAMBDA {
          return simd::on_neon ? simd::multiply_fractions(v, multiplier_) : simd::multiply_high(v, multiplier_);
        },
        x);
    if (!fits_) {
      only_if_reached();
      high = simd::map([](V v, V h) WEFT_FUSED_LAMBDA { return simd::add(v, simd::on_neon ? h >> 1 : h); }, x, high);
    }
    return simd::map(
        [this](V v, V h) WEFT_FUSED_LAMBDA {
          const V quotient =
              NotNegative<X> ? h >> shift_ : simd::add(h >> shift_, (V)(simd::bits(v) >> (bits_of<S> - 1)));
          return NotNegative<Divisor> ? quotient : simd::negate_where(negative_, quotient);
        },
        x, high);
  }

 private:
  bool fits_;
  simd::ShiftCount<S, Divisor::known> shift_;
  V multiplier_, negative_;
};

// Rounds down, for divisors that are not 0.
template <class U, int N>
WEFT_FUSED simd::Pack<U, N> divide_sizes(const simd::Pack<U, N>& x, const simd::Pack<U, N>& d) {
  if constexpr (sizeof(U) >= 8) {
    return simd::map([](auto a, auto b) WEFT_FUSED_LAMBDA { return a / b; }, x, d);
  } else {
    // The added half keeps the quotient clear of whole numbers, so even an approximate division truncates rightly.
    using F = std::conditional_t<sizeof(U) == 2, float, double>;
    const auto divide = [](auto a, auto b) WEFT_FUSED_LAMBDA { return simd::opaque(a + F{0.5}) / b; };
    auto quotient = simd::map(divide, simd::convert<F>(x), simd::convert<F>(d));
    if constexpr (sizeof(U) == 2) {
      return simd::convert<U>(simd::map(WEFT_CALL(simd::to_int32, simd::ModeTag<Mode::ToZero>{}), quotient));
    } else {
      return simd::convert<U>(
          simd::map([](auto q) WEFT_FUSED_LAMBDA { return simd::to_small_integer(simd::opaque(q - 0.5)); }, quotient));
    }
  }
}

template <class W, class Policy>
struct DivideEach : OnPacks {
  static constexpr const char* slow_path = "a division by elements; multiply by reciprocals, or divide by a scalar";
  static constexpr int cost = 20;

  WEFT_FUSED explicit DivideEach(const Param* params) : by_mode(params) {}

  template <int N>
  WEFT_FUSED simd::Pack<W, N> apply(const simd::Pack<W, N>& x, const simd::Pack<W, N>& d) const {
    using V = simd::Reg<W>;
    auto x_size = simd::map(WEFT_CALL(Magnitude::apply), x);
    auto d_size =
        simd::map([](V v) WEFT_FUSED_LAMBDA { return Magnitude::apply(v | ((V)simd::equal(v, V{}) & 1)); }, d);
    auto floor = divide_sizes(x_size, d_size);
    return by_mode([&](auto mode) WEFT_FUSED_LAMBDA {
      return simd::generate<N>([&](int i) WEFT_FUSED_LAMBDA {
        const auto negative = simd::is_negative(x[i]) ^ simd::is_negative(d[i]);
        const auto size = rounded_quotient(mode, floor[i], x_size[i], d_size[i], negative);
        return (V)simd::negate_where(negative, size) & (V)~simd::equal(d[i], V{});
      });
    });
  }

  ByMode<Policy> by_mode;
};

struct DivideBy255 : OnPacks {
  static constexpr const char* idiom = "rounding division by 255";
  static constexpr int cost = 2;
  static constexpr bool has_block_form = true;

  WEFT_FUSED static auto apply(const auto& x) { return simd::map_pairs(WEFT_CALL(simd::divide_by_255_rounded), x); }
  WEFT_FUSED static auto in_blocks(const auto& x) {
    return simd::saturate_in_blocks<u8>(simd::map(WEFT_CALL(simd::nearest_255th), x));
  }
};

template <class Scalar, int Value>
struct ScalarIs {
  WEFT_FUSED static bool holds(const Param* params) { return Big(+Scalar::value(params)) == Value; }
};

// With an odd divisor there are no ties, so the three are one.
template <class Policy>
concept Nearest = Policy::known && mode_in<Policy> != Mode::ToZero && mode_in<Policy> != Mode::Down;

// X / 255 to nearest, saturated to a byte.
template <class X>
using ByteQuotient = ConvertedTo<u8, DivideBy255,
                                 std::conditional_t<(X::range.high <= 255 * 255), Saturated<u16, X>,
                                                    Call<u16, Min, Saturated<u16, X>, Splat<u16, Known<255 * 255>>>>>;

// As in (x + 127) / 255.
template <class X, class D, class Policy>
concept RoundsByOffset = mode_in<Policy> == Mode::Down && D::known && D::range.low > 0 &&
                         Offset<X>&& OffsetOf<X>::known&& OffsetOf<X>::range.low == D::range.low >> 1;

// The same for a product of bytes, if plain scalars turn out to be those.
template <class X, class D, class Policy>
concept MayRoundByOffset =
    mode_in<Policy> == Mode::Down && D::uniform && within(Interval{255, 255}, D::range) && Offset<X> &&
    within(Interval{127, 127}, OffsetOf<X>::range) && WithoutOffset<X>::range.high >= 255 * 255;

template <class X, class D>
struct RoundsTo255ths {
  WEFT_FUSED static bool holds(const Param* params) {
    return ScalarIs<OffsetOf<X>, 127>::holds(params) && ScalarIs<D, 255>::holds(params);
  }
};

template <class Target, class T, class X, class D, class Policy>
consteval auto divide_in_general() {
  using W = typename LaneHolding<16, X, D, T>::type;
  using S = simd::MaskLane<W>;
  constexpr bool truncates =
      mode_in<Policy> == Mode::ToZero || (mode_in<Policy> == Mode::Down && NotNegative<X> && NotNegative<D>);
  if constexpr (D::uniform && truncates && sizeof(W) <= 4 && Fits<X, S> && (simd::on_neon || !NotNegative<X>)) {
    return finish<Target, T, Call<S, TruncateByScalar<S, X, D>, Wrapped<S, X>>>();
  } else if constexpr (D::uniform && Integer<W>) {
    return finish<Target, T, Call<W, DivideByScalar<W, X, D, Policy>, Wrapped<W, X>>>();
  } else {
    return finish<Target, T, Call<W, DivideEach<W, Policy>, Wrapped<W, X>, Wrapped<W, D>>>();
  }
}

template <class Target, class T, class X, class D, class Policy>
consteval auto divide_by_any() {
  using General = typename decltype(divide_in_general<Target, T, X, D, Policy>())::type;
  if constexpr (D::uniform && !D::known) {
    using By = DivisorIsPowerOfTwo<D>;
    return use<Branch<By, ScaledDown<Target, T, X, By, Policy>, General>>;
  } else {
    return use<General>;
  }
}

template <class Target, class T, class X, class D, class Asked>
consteval auto lower_quotient() {
  using Policy = std::conditional_t<NotNegative<D>, Simplest<X, Asked>, Asked>;
  constexpr bool gives_byte = std::same_as<Target, Into<u8, true>> || within(X::range, Interval{0, 255 * 255});
  if constexpr (PowerOfTwo<D>) {
    return use<ScaledDown<Target, T, X, DivisorIsPowerOfTwo<D>, Policy>>;
  } else if constexpr (RoundsByOffset<X, D, Policy> && gives_byte && D::range.low == 255) {
    return finish<Target, AllOf<u8>, ByteQuotient<WithoutOffset<X>>>();
  } else if constexpr (MayRoundByOffset<X, D, Policy> && gives_byte) {
    return use<Branch<RoundsTo255ths<X, D>, Finished<Target, AllOf<u8>, ByteQuotient<WithoutOffset<X>>>,
                      typename decltype(divide_by_any<Target, T, X, D, Policy>())::type>>;
  } else if constexpr (D::uniform && Nearest<Policy> && gives_byte && within(Interval{255, 255}, D::range)) {
    using Idiom = Finished<Target, AllOf<u8>, ByteQuotient<X>>;
    using Any = typename decltype(divide_by_any<Target, T, X, D, Policy>())::type;
    return use<std::conditional_t<D::known, Idiom, Branch<ScalarIs<D, 255>, Idiom, Any>>>;
  } else {
    return divide_by_any<Target, T, X, D, Policy>();
  }
}

template <Mode M, class L, class T, class X, class D, class Policy>
consteval auto integer_rule(Divide<M> /*op*/, Into<L> /*target*/, T /*term*/, X /*x*/, D /*d*/, Policy /*policy*/) {
  return lower_quotient<Into<L>, T, X, D, Policy>();
}
template <Mode M, class L, class T, class X, class D, class Policy>
consteval auto saturating_rule(Divide<M> /*op*/, Into<L, true> /*target*/, T /*term*/, X /*x*/, D /*d*/,
                               Policy /*policy*/) {
  return lower_quotient<Into<L, true>, T, X, D, Policy>();
}

// x - x / d * d, whose low bits are all that a remainder has.
template <class L, class T, class X, class D>
consteval auto integer_rule(Remainder /*op*/, Into<L> /*target*/, T /*term*/, X /*x*/, D /*d*/) {
  using Quotient = Step<Divide<Mode::ToZero>, X, D, PolicyOf<Mode::ToZero>>;
  using Rest = Step<Subtract, X, Step<Multiply, Quotient, D>>;
  using Result =
      std::conditional_t<D::uniform, Rest, Step<Select, Term<Equal, bool, no_limit, D, Known<0>>, Known<0>, Rest>>;
  return finish<Into<L>, T, Wrapped<ModularLane<L, T>, Result>>();
}

}  // namespace weft::detail::inline WEFT_ISA
