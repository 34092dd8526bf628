// Rules and idioms for integer sums, products, bit operations and extremes.
#pragma once

#include <weft/expr/magnitudes.hpp>
#include <weft/plan/lower.hpp>
#include <weft/simd/multiply.hpp>

namespace weft::detail::inline WEFT_ISA {

// Low bits need no wider lane than the one wanted, and a whole value none wider than its own.
template <class L, class T>
using ModularLane = std::conditional_t<sizeof(L) <= sizeof(LaneFor<T>), L, LaneFor<T>>;

template <class L, class T, class... Args>
consteval auto integer_rule(Modular /*op*/, Into<L> /*target*/, T /*term*/, Args... /*operands*/) {
  using W = ModularLane<L, T>;
  return finish<Into<L>, T, Call<W, typename T::Op, Wrapped<W, Args>...>>();
}

// GCC would turn 255 - x into AVX-512's logic instruction, and make it wait for the turn before.
template <class L, class T, auto V, class B>
  requires(simd::has_masked_moves && sizeof(ModularLane<L, T>) <= 8)
consteval auto integer_rule(Subtract /*op*/, Into<L> /*target*/, T /*term*/, Known<V> /*a*/, B /*b*/) {
  using W = ModularLane<L, T>;
  return finish<Into<L>, T, Call<W, Subtract, Splat<W, Known<V>, true>, Wrapped<W, B>>>();
}

// Any other descriptor with a range and an `apply`: in a lane that holds its operands and its result.
template <class L, class T, class... Args>
consteval auto integer_rule(AnyOp /*op*/, Into<L> /*target*/, T /*term*/, Args... /*operands*/) {
  if constexpr (requires { typename T::Op::Lane; }) {
    using W = typename T::Op::Lane;
    return finish<Into<L>, T, Call<W, typename T::Op, Wrapped<W, Args>...>>();
  } else {
    using W = LaneFor<T, Args...>;
    return finish<Into<L>, T, Call<W, typename T::Op, Wrapped<W, Args>...>>();
  }
}

// Products

struct WideningMultiply : OnPacks {
  static constexpr const char* idiom = "widening multiply";
  static constexpr bool has_block_form = true;

  WEFT_FUSED static auto apply(const auto& a, const auto& b) {
    return simd::map_halves(WEFT_CALL(simd::multiply_wide_low), WEFT_CALL(simd::multiply_wide_high), a, b);
  }
  WEFT_FUSED static auto in_blocks(const auto& a, const auto& b) {
    return simd::zip_in_blocks(simd::map(WEFT_CALL(simd::multiply), a, b),
                               simd::map(WEFT_CALL(simd::multiply_high), a, b));
  }
};

// x86 multiplies 32-bit values where they lie in 64-bit lanes, so operands may widen as they load.
struct MultiplyLowHalves {
  static constexpr const char* idiom = "widening multiply";

  WEFT_FUSED static auto apply(auto a, auto b) { return simd::multiply_low_halves(a, b); }
};

struct MultiplyAddPairs {
  static constexpr const char* idiom = "pairwise multiply-add";

  WEFT_FUSED static auto apply(auto a, auto b) { return simd::multiply_add_pairs(simd::as<i16>(a), simd::as<i16>(b)); }
};

// An int16 in the low half of each 32-bit lane, and 0 in the high half.
template <class T>
struct PairedWithZero : std::type_identity<Call<i32, Convert<i32, u16, true>, Wrapped<i16, T>>> {};
template <auto At>
struct PairedWithZero<Input<At, i16>> : std::type_identity<Load<i32, Input<At, i16>, u16>> {};
template <auto At>
struct PairedWithZero<Input<At, u8>> : std::type_identity<Load<i32, Input<At, u8>>> {};

// A product's factors, with any scalar second.
template <class T>
using Multiplicand = std::conditional_t<T::First::uniform, typename T::Second, typename T::First>;
template <class T>
using Multiplier = std::conditional_t<T::First::uniform, typename T::First, typename T::Second>;

template <class T>
concept PowerOfTwo = T::known && T::range.low > 0 && (T::range.low & (T::range.low - 1)) == 0;

template <class L, class T>
using Factor = typename std::conditional_t<T::known && !PowerOfTwo<T> && Integer<L>,
                                           std::type_identity<Splat<L, T, true>>, LowerWrapped<L, T>>::type;

template <class L, class T, class A, class B>
consteval auto integer_rule(Multiply /*op*/, Into<L> /*target*/, T /*term*/, A /*a*/, B /*b*/) {
  using Own = ModularLane<L, T>;
  // Only NEON multiplies bytes.
  using W = std::conditional_t<sizeof(Own) == 1 && !simd::on_neon, IntegerOf<16, is_signed<Own>>, Own>;
  using H = typename LaneHolding<smaller(bits_of<W>, 128) / 2, A, B>::type;
  constexpr bool widens =
      2 * sizeof(H) == sizeof(W) && Integer<W> && (simd::on_neon || sizeof(H) > 1) && !PowerOfTwo<A> && !PowerOfTwo<B>;
  if constexpr (widens && simd::has_blocks && std::same_as<H, i16> && (A::uniform || B::uniform)) {
    return finish<
        Into<L>, T,
        Call<i32, MultiplyAddPairs, typename PairedWithZero<Multiplicand<T>>::type, Splat<i32, Multiplier<T>>>>();
  } else if constexpr (widens && simd::on_x86 && sizeof(H) == 4) {
    return finish<Into<L>, T, Call<Wider<H>, MultiplyLowHalves, Wrapped<Wider<H>, A>, Wrapped<Wider<H>, B>>>();
  } else if constexpr (widens) {
    return finish<Into<L>, T, Call<Wider<H>, WideningMultiply, Wrapped<H, A>, Wrapped<H, B>>>();
  } else {
    return finish<Into<L>, T, Call<W, Multiply, Factor<W, A>, Factor<W, B>>>();
  }
}

template <class T>
concept MaskTerm = std::same_as<typename T::Value, bool> && !T::uniform;

// A product with a mask keeps the other factor or clears it.
template <class L, class T, class A, class B>
  requires(MaskTerm<A> || MaskTerm<B>)
consteval auto integer_rule(Multiply /*op*/, Into<L> /*target*/, T /*term*/, A /*a*/, B /*b*/) {
  using W = simd::MaskLane<ModularLane<L, T>>;
  using Plan = Call<W, And, MaskFor<W, std::conditional_t<MaskTerm<A>, A, B>>,
                    Wrapped<W, std::conditional_t<MaskTerm<A>, B, A>>>;
  return finish<Into<L>, T, Plan>();
}

// Sums

// a0 b0 a1 b1 ...: a pack that holds two lanes for each element.
struct Zip : OnPacks {
  static constexpr bool has_block_form = true;

  WEFT_FUSED static auto apply(const auto& a, const auto& b) { return simd::zip(a, b); }
  WEFT_FUSED static auto in_blocks(const auto& a, const auto& b) { return simd::zip_in_blocks(a, b); }
};

template <class A, class B>
struct Zipped : std::type_identity<Call<i32, Zip, Wrapped<i16, A>, Wrapped<i16, B>>> {};
// The two channels of a pixel are in that order already.
template <int At>
struct Zipped<Input<At, i16, 2, 0>, Input<At, i16, 2, 1>> : std::type_identity<Load<i32, Input<At, i32>>> {};

// So are the parts of a complex number, or in the other order.
template <int At, int K>
using ShortPart = Step<StoredPart<i16, K>, Input<At, std::complex<i16>>>;
struct SwapHalves {
  WEFT_FUSED static auto apply(auto pairs) { return simd::swap_halves(pairs); }
};
template <int At>
struct Zipped<ShortPart<At, 0>, ShortPart<At, 1>> : std::type_identity<Load<i32, Input<At, i32>>> {};
template <int At>
struct Zipped<ShortPart<At, 1>, ShortPart<At, 0>>
    : std::type_identity<Call<i32, SwapHalves, Load<i32, Input<At, i32>>>> {};

template <class T>
concept ShortProduct = Is<T, Multiply> && Fits<typename T::First, i16> && Fits<typename T::Second, i16>;

template <class L, class T, class A, class B>
consteval auto integer_rule(Add /*op*/, Into<L> target, T term, A a, B b) {
  if constexpr (simd::on_x86 && sizeof(ModularLane<L, T>) == 4 && ShortProduct<A> && ShortProduct<B>) {
    return finish<Into<L>, T,
                  Call<i32, MultiplyAddPairs, typename Zipped<Multiplicand<A>, Multiplicand<B>>::type,
                       typename Zipped<Multiplier<A>, Multiplier<B>>::type>>();
  } else {
    return integer_rule(Modular{}, target, term, a, b);
  }
}

// a0 * b0 - a1 * b1 is a0 * b0 + a1 * ~b1 + a1, and ~b1 fits where -b1 might not.
struct MultiplySubtractPairs {
  static constexpr const char* idiom = "pairwise multiply-add";
  static constexpr int cost = 4;

  WEFT_FUSED static auto apply(auto a, auto b) { return simd::add(MultiplyAddPairs::apply(a, b ^ -0x10000), a >> 16); }
};

template <class L, class T, ShortProduct A, ShortProduct B>
  requires(simd::on_x86 && sizeof(ModularLane<L, T>) == 4)
consteval auto integer_rule(Subtract /*op*/, Into<L> /*target*/, T /*term*/, A /*a*/, B /*b*/) {
  return finish<Into<L>, T,
                Call<i32, MultiplySubtractPairs, typename Zipped<Multiplicand<A>, Multiplicand<B>>::type,
                     typename Zipped<Multiplier<A>, Multiplier<B>>::type>>();
}

// In a longer sum, two such products are brought together: (r + a) + b is r + (a + b), and (a + r) + b is (a + b) + r.
template <class T>
concept HasOneShortProduct =
    (Is<T, Add> || Is<T, Subtract>) && ShortProduct<typename T::First> != ShortProduct<typename T::Second>;

template <class Op, class L, class T, class Sum, class B>
consteval auto regrouped() {
  using W = ModularLane<L, T>;
  using Inner = typename Sum::Op;
  if constexpr (ShortProduct<typename Sum::First>) {
    return finish<Into<L>, T,
                  Call<W, Inner, Wrapped<W, Step<Op, typename Sum::First, B>>, Wrapped<W, typename Sum::Second>>>();
  } else {
    using Pair = Step<std::conditional_t<std::same_as<Op, Inner>, Add, Subtract>, typename Sum::Second, B>;
    return finish<Into<L>, T, Call<W, Inner, Wrapped<W, typename Sum::First>, Wrapped<W, Pair>>>();
  }
}

template <class L, class T, HasOneShortProduct Sum, ShortProduct B>
  requires(simd::on_x86 && sizeof(ModularLane<L, T>) == 4)
consteval auto integer_rule(Add /*op*/, Into<L> /*target*/, T /*term*/, Sum /*a*/, B /*b*/) {
  return regrouped<Add, L, T, Sum, B>();
}
template <class L, class T, HasOneShortProduct Sum, ShortProduct B>
  requires(simd::on_x86 && sizeof(ModularLane<L, T>) == 4)
consteval auto integer_rule(Subtract /*op*/, Into<L> /*target*/, T /*term*/, Sum /*a*/, B /*b*/) {
  return regrouped<Subtract, L, T, Sum, B>();
}

struct SaturatingAdd {
  static constexpr const char* idiom = "saturating add";

  WEFT_FUSED static auto apply(auto a, auto b) { return simd::add_saturated(a, b); }
};

struct SaturatingSubtract {
  static constexpr const char* idiom = "saturating subtract";

  WEFT_FUSED static auto apply(auto a, auto b) { return simd::subtract_saturated(a, b); }
};

template <class L>
struct AllOf {
  static constexpr Interval range = values_of<L>;
};

// So small that an operand which saturates int16 still saturates a byte with it added.
inline constexpr Interval small_offsets = {-0x7f00, 0x7f00};
template <class T>
concept SmallOffset = within(T::range, small_offsets);

// Saturates in a lane that holds the operands and the target, if that is narrower than the exact result's.
template <class Primitive, class L, class T, class A, class B>
consteval auto saturate_early() {
  using H = LaneFor<A, B, AllOf<L>>;
  if constexpr (sizeof(H) < sizeof(LaneFor<T>) && (sizeof(L) > 1 || sizeof(H) <= 2 || !SmallOffset<B>)) {
    return finish<Into<L, true>, AllOf<H>, Call<H, Primitive, Wrapped<H, A>, Wrapped<H, B>>>();
  } else if constexpr (sizeof(L) == 1 && sizeof(LaneFor<T>) > 2 && SmallOffset<B>) {
    return finish<Into<L, true>, AllOf<i16>, Call<i16, Primitive, Saturated<i16, A>, Wrapped<i16, B>>>();
  } else if constexpr (sizeof(L) == 1 && sizeof(LaneFor<T>) > 2 && SmallOffset<A>) {
    return finish<Into<L, true>, AllOf<i16>, Call<i16, Primitive, Wrapped<i16, A>, Saturated<i16, B>>>();
  } else {
    return finish<Into<L, true>, T, Natural<T>>();
  }
}

template <class L, class T, class A, class B>
consteval auto saturating_rule(Add /*op*/, Into<L, true> /*target*/, T /*term*/, A /*a*/, B /*b*/) {
  return saturate_early<SaturatingAdd, L, T, A, B>();
}
template <class L, class T, class A, class B>
consteval auto saturating_rule(Subtract /*op*/, Into<L, true> /*target*/, T /*term*/, A /*a*/, B /*b*/) {
  return saturate_early<SaturatingSubtract, L, T, A, B>();
}
template <class L, class T, class A>
consteval auto saturating_rule(Negate /*op*/, Into<L, true> /*target*/, T /*term*/, A /*a*/) {
  return saturate_early<SaturatingSubtract, L, T, Known<0>, A>();
}

// Magnitudes and extremes

struct Distance {
  static constexpr const char* idiom = "absolute difference";

  WEFT_FUSED static auto apply(auto a, auto b) { return simd::distance(a, b); }
};

struct Magnitude {
  WEFT_FUSED static auto apply(auto a) { return simd::bits(simd::absolute(a)); }
};

// A difference whose operands fit a narrower lane than it does.
template <class T>
concept WideningDifference =
    Is<T, Subtract> && sizeof(LaneFor<typename T::First, typename T::Second>) < sizeof(LaneFor<T>);

template <class L, class T, class X>
consteval auto integer_rule(Abs /*op*/, Into<L> /*target*/, T /*term*/, X /*x*/) {
  if constexpr (NotNegative<X>) {
    return use<Wrapped<L, X>>;
  } else if constexpr (WideningDifference<X>) {
    using H = LaneFor<typename X::First, typename X::Second>;
    return finish<Into<L>, T,
                  Call<UnsignedOf<H>, Distance, Wrapped<H, typename X::First>, Wrapped<H, typename X::Second>>>();
  } else {
    return finish<Into<L>, T, Call<simd::BitsLane<LaneFor<X>>, Magnitude, Natural<X>>>();
  }
}

template <class L, class T, class X>
consteval auto integer_rule(OfMagnitude /*op*/, Into<L> /*target*/, T /*term*/, X /*x*/) {
  using W = simd::BitsLane<typename LaneHolding<simd::on_neon && Is<T, BitWidth> ? 8 : 32, X>::type>;
  return finish<Into<L>, T, Call<W, typename T::Op, Wrapped<W, X>>>();
}

template <class Op>
concept Extreme = OneOf<Op, Min, Max>;

// Saturation keeps order, so it may come first. That pays if at most one operand needs narrowing.
template <Extreme Op, class L, bool S, class T, class A, class B>
consteval auto lower_extreme(Into<L, S> /*target*/) {
  using R = std::conditional_t<S && sizeof(L) <= sizeof(LaneFor<T>), L, LaneFor<T>>;
  using W = LaneFor<A, B>;
  if constexpr (sizeof(R) < sizeof(W) && sizeof(L) < sizeof(W) && (B::uniform || Fits<A, R> || Fits<B, R>)) {
    constexpr bool redundant = std::same_as<Op, Min> ? B::range.low >= highest<R> : B::range.high <= lowest<R>;
    using Plan = std::conditional_t<redundant, Saturated<R, A>, Call<R, Op, Saturated<R, A>, Saturated<R, B>>>;
    return finish<Into<L, S>, std::conditional_t<Fits<T, R>, T, AllOf<R>>, Plan>();
  } else {
    return finish<Into<L, S>, T, Call<W, Op, Wrapped<W, A>, Wrapped<W, B>>>();
  }
}

template <Extreme Op, class L, class T, class A, class B>
consteval auto integer_rule(Op /*op*/, Into<L> target, T /*term*/, A /*a*/, B /*b*/) {
  return lower_extreme<Op, L, false, T, A, B>(target);
}
template <Extreme Op, class L, class T, class A, class B>
consteval auto saturating_rule(Op /*op*/, Into<L, true> target, T /*term*/, A /*a*/, B /*b*/) {
  return lower_extreme<Op, L, true, T, A, B>(target);
}

}  // namespace weft::detail::inline WEFT_ISA
