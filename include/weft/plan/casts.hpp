// Rules and idioms for conversions between integers, floats and stored formats.
#pragma once

#include <weft/plan/rounding_shifts.hpp>

namespace weft::detail::inline WEFT_ISA {

// Integer to integer

template <class To, class L, class T, class X>
consteval auto integer_rule(SaturateTo<To> /*op*/, Into<L> /*target*/, T /*term*/, X /*x*/, auto /*policy*/) {
  return finish<Into<L>, T, Saturated<To, X>>();
}

template <class To, class L, class T, class X>
consteval auto integer_rule(WrapTo<To> /*op*/, Into<L> /*target*/, T /*term*/, X /*x*/, auto /*policy*/) {
  if constexpr (sizeof(L) <= sizeof(To)) {
    return use<Wrapped<L, X>>;
  } else {
    return finish<Into<L>, T, Wrapped<To, X>>();
  }
}

// int24

template <class L, class T, class X>
consteval auto integer_rule(Unpack24 /*op*/, Into<L> /*target*/, T /*term*/, X /*elements*/) {
  return finish<Into<L>, T, Floating<X>>();
}
template <class T, class X>
consteval auto floating_rule(Pack24 /*op*/, T /*term*/, X /*x*/) {
  return use<Wrapped<i32, X>>;
}

struct KeepLow24 {
  WEFT_FUSED static auto apply(auto x) { return simd::as<i32>(simd::bits(x) << 8) >> 8; }
};

template <class L, class T, class X, class Policy>
consteval auto integer_rule(FitInt24 /*op*/, Into<L> /*target*/, T /*term*/, X /*x*/, Policy /*policy*/) {
  using Saturating = Wrapped<i32, Step<Min, Step<Max, X, Known<-0x800000>>, Known<0x7fffff>>>;
  using Wrapping = Call<i32, KeepLow24, Wrapped<i32, X>>;
  if constexpr (Fits<X, int24>) {
    return use<Wrapped<L, X>>;
  } else if constexpr (Policy::known) {
    return finish<Into<L>, T,
                  std::conditional_t<Policy::value(nullptr) == ConvertPolicy::Wrap, Wrapping, Saturating>>();
  } else {
    return finish<Into<L>, T, Branch<Either<Policy, X, X>, Saturating, Wrapping>>();
  }
}

// To floats

template <class F>
struct ToReal : OnPacks {
  WEFT_FUSED static auto apply(const auto& x) { return simd::convert<F>(x); }
};

template <class F>
struct PartsToReal : OnPacks {
  WEFT_FUSED static auto apply(const auto& z) {
    return MakeComplex::apply(simd::convert<F>(z.real), simd::convert<F>(z.imaginary));
  }
};

// Without AVX-512, x86 converts only signed lanes. Of the values up to 2^31, that misreads just the last one's sign.
struct MagnitudeToFloat {
  WEFT_FUSED static auto apply(auto x) { return simd::absolute(simd::to_real(simd::as<i32>(x))); }
};
template <class X>
concept JustPastInt32 = Exact<typename X::Value> && NotNegative<X> && X::range.high == Big(1) << 31;

// In the lane that converts to floats fastest.
template <class X>
struct LowerConvertible : LowerFloating<X> {};
template <class X>
  requires Exact<typename X::Value>
struct LowerConvertible<X> : LowerWrapped<typename LaneHolding<32, X>::type, X> {};
template <class X>
using Convertible = typename LowerConvertible<X>::type;

template <OneOf<Promote, ToFloating> Op, class T, class X>
consteval auto floating_rule(Op /*op*/, T /*term*/, X /*x*/) {
  using V = typename T::Value;
  if constexpr (std::same_as<V, float> && simd::on_x86 && simd::register_bytes < 64 && JustPastInt32<X>) {
    return use<Call<V, MagnitudeToFloat, Convertible<X>>>;
  } else if constexpr (Real<V>) {
    return use<Call<V, ToReal<V>, Convertible<X>>>;
  } else if constexpr (ComplexValue<typename X::Value>) {
    return use<Call<V, PartsToReal<PartValue<V>>, Floating<X>>>;
  } else {
    return use<Call<V, MakeComplex, Floating<X>, Splat<PartValue<V>, Known<0>>>>;
  }
}

template <class F, class X>
using AsReal = Floating<Term<ToFloating, F, no_limit, X>>;

// From floats

template <class Policy>
struct RoundToWhole : OnPacks {
  static constexpr int cost = 2;

  WEFT_FUSED explicit RoundToWhole(const Param* params) : by_mode(params) {}

  WEFT_FUSED auto apply(const auto& x) const {
    return by_mode([&](auto mode) WEFT_FUSED_LAMBDA { return simd::map(WEFT_CALL(simd::round, decltype(mode){}), x); });
  }

  ByMode<Policy> by_mode;
};

template <class T, class X, class Policy>
consteval auto floating_rule(Round /*op*/, T /*term*/, X /*x*/, Policy /*policy*/) {
  return use<Call<typename T::Value, RoundToWhole<Policy>, Floating<X>>>;
}

template <class To, ConvertPolicy Overflows, Mode M>
struct RoundToInteger : OnPacks {
  static constexpr const char* idiom = "rounding conversion";
  static constexpr int cost = Overflows == ConvertPolicy::Wrap ? 8 : 2;

  WEFT_FUSED static auto apply(const auto& x) {
    if constexpr (Overflows == ConvertPolicy::Wrap) {
      return simd::round_wrapped<To, M>(x);
    } else {
      return simd::round_saturated<To, M>(x);
    }
  }
};

template <class To, ConvertPolicy Overflows, class Policy, class Plan>
using RoundedTo = std::conditional_t<
    Policy::known, Call<To, RoundToInteger<To, Overflows, mode_in<Policy>>, Plan>,
    Call<To, RoundToInteger<To, Overflows, Mode::ToZero>, Call<typename Plan::Lane, RoundToWhole<Policy>, Plan>>>;

// An integer expression times a floating scalar.
template <class X>
concept ScaledInteger = Is<X, Multiply> && Multiplier<X>::uniform && Is<Multiplicand<X>, Promote> &&
                        Exact<typename Multiplicand<X>::First::Value>;

template <class To, ConvertPolicy Overflows, class L, class T, class X, class Policy>
consteval auto integer_rule(RoundTo<To, Overflows> /*op*/, Into<L> /*target*/, T /*term*/, X /*x*/, Policy /*policy*/) {
  using General = RoundedTo<To, Overflows, Policy, Floating<X>>;
  if constexpr (ScaledInteger<X>) {
    using E = typename Multiplicand<X>::First;
    using By = ScaleIsPowerOfTwo<Multiplier<X>>;
    using Shift = ScaledDown<Into<To, Overflows == ConvertPolicy::Saturate>, Shrunk<E>, E, By, Policy>;
    return finish<Into<L>, T, Branch<By, Shift, General>>();
  } else {
    return finish<Into<L>, T, General>();
  }
}

template <Mode M>
struct RoundToInt24 {
  static constexpr const char* idiom = "rounding conversion";
  static constexpr int cost = 4;

  WEFT_FUSED static auto apply(auto x) { return simd::round_to_int24<M>(x); }
};

// Floats need not saturate to int32 first.
template <class L, class T, class X>
  requires(Is<X, RoundTo<i32, ConvertPolicy::Saturate>> && std::same_as<typename X::First::Value, float> &&
           X::Second::known)
consteval auto integer_rule(FitInt24 /*op*/, Into<L> /*target*/, T /*term*/, X /*x*/,
                            Known<ConvertPolicy::Saturate> /*policy*/) {
  return finish<Into<L>, T, Call<i32, RoundToInt24<mode_in<typename X::Second>>, Floating<typename X::First>>>();
}

// The two-byte floats

template <class H>
struct Decoding : OnPacks {
  WEFT_FUSED static auto apply(const auto& codes) { return simd::decode<H>(codes); }
};

template <class H>
struct Encoding : OnPacks {
  WEFT_FUSED static auto apply(const auto& x) { return simd::encode<H>(x); }
};

template <class H, class T, class X>
consteval auto floating_rule(Decode<H> /*op*/, T /*term*/, X /*codes*/) {
  return use<Call<float, Decoding<H>, Wrapped<u16, X>>>;
}
template <class H, class T, int At>
consteval auto floating_rule(Decode<H> /*op*/, T /*term*/, Input<At, u16> codes) {
  return use<Load<float, decltype(codes), H>>;
}

template <class H, class L, class T, class X>
consteval auto integer_rule(Encode<H> /*op*/, Into<L> /*target*/, T /*term*/, X /*x*/) {
  return finish<Into<L>, T, Call<u16, Encoding<H>, Natural<X>>>();
}

}  // namespace weft::detail::inline WEFT_ISA
