// Portable rounding and conversion of floating registers.
#pragma once

#include <limits>
#include <weft/simd/lanes.hpp>
#include <weft/simd/scalar_fma.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

template <Real F>
consteval F power_of_two(int exponent) {
  F value = 1;
  for (int i = 0; i < exponent; ++i) value *= 2;
  return value;
}

// For a magnitude that is not negative, or has that sign already.
template <class V>
WEFT_FUSED V with_sign_of(V magnitude, V sign) {
  return (V)((MaskOf<V>)magnitude | ((MaskOf<V>)sign & lowest<MaskLane<LaneOf<V>>>));
}

template <class V>
WEFT_FUSED V where(MaskOf<V> mask, V a) {
  return (V)(mask & (MaskOf<V>)a);
}

template <class Mask>
WEFT_FUSED bool any_lane(Mask mask) {
  u64 any = 0;
  for (int i = 0; i < width<u64>; ++i) any |= as<u64>(mask)[i];
  return any != 0;
}

template <class V>
WEFT_FUSED bool any_less(V a, V b) {
  return any_lane(less(a, b));
}

template <class V>
WEFT_FUSED V select_by_parity(MaskOf<V> count, V odd, V even) {
  return select(is_negative((MaskOf<V>)(bits(count) << (bits_of<LaneOf<V>> - 1))), odd, even);
}

// NaN gives 0.
template <class V>
WEFT_FUSED V number_at_most(V a, V limit) {
  return where(equal(a, a), at_most(a, limit));
}

// To a whole number. A zero result keeps the sign of `a`.
template <Mode M, class V>
WEFT_FUSED V round(ModeTag<M> /*mode*/, V a) {
  using F = LaneOf<V>;
  if constexpr (M == Mode::NearestEven) {
    const V whole_from = splat(power_of_two<F>(std::numeric_limits<F>::digits - 1));
    const V size = absolute(a);
    return select(less(size, whole_from), with_sign_of(opaque(size + whole_from) - whole_from, a), a);
  } else if constexpr (M == Mode::Down) {
    const V nearest = opaque(round(ModeTag<Mode::NearestEven>{}, a));
    return nearest - where(less(a, nearest), splat(F{1}));
  } else if constexpr (M == Mode::ToZero) {
    return with_sign_of(round(ModeTag<Mode::Down>{}, absolute(a)), a);
  } else if constexpr (M == Mode::NearestUp) {
    const V below = opaque(round(ModeTag<Mode::Down>{}, a));
    return with_sign_of(below + where(less_or_equal(splat(F{0.5}), opaque(a - below)), splat(F{1})), a);
  } else {
    constexpr F almost_half = F{0.5} - std::numeric_limits<F>::epsilon() / 4;
    return round(ModeTag<Mode::ToZero>{}, opaque(a + with_sign_of(splat(almost_half), a)));
  }
}

// To the floating lane of the same width, rounding once.
template <class V>
WEFT_FUSED auto to_real(V a) {
  if constexpr (sizeof(LaneOf<V>) == 4) {
    return __builtin_convertvector(a, Reg<float>);
  } else {
    // Each half goes into the fraction of a power of two, which is then taken away exactly.
    constexpr bool with_sign = is_signed<LaneOf<V>>;
    const auto high = as<double>(bits(a) >> 32 ^ (0x4530000000000000U + (with_sign ? 0x80000000U : 0)));
    const auto low = as<double>((bits(a) & highest<u32>) | 0x4330000000000000U);
    return opaque(high - (0x1p84 + 0x1p52 + (with_sign ? 0x1p63 : 0))) + low;
  }
}

template <int First, class V, int... I>
WEFT_FUSED Reg<double> to_double(V a, std::integer_sequence<int, I...> /*lanes*/) {
  return __builtin_convertvector(__builtin_shufflevector(a, a, (First + I)...), Reg<double>);
}
// From floats or int32.
template <class V>
WEFT_FUSED Reg<double> to_double_low(V a) {
  return to_double<0>(a, Upto<width<double>>());
}
template <class V>
WEFT_FUSED Reg<double> to_double_high(V a) {
  return to_double<width<double>>(a, Upto<width<double>>());
}

template <class V, int... I>
WEFT_FUSED Reg<float> to_float(V a, V b, std::integer_sequence<int, I...> /*lanes*/) {
  return __builtin_convertvector(__builtin_shufflevector(a, b, I...), Reg<float>);
}
template <class V>
WEFT_FUSED Reg<float> to_float(V a, V b) {
  return to_float(a, b, Upto<width<float>>());
}

// Makes a rounded value odd if it was inexact. Rounding that again, to a much narrower format, is as good as once.
template <class V>
WEFT_FUSED V made_odd(V rounded, MaskOf<V> inexact, MaskOf<V> too_large) {
  return (V)(add((MaskOf<V>)rounded, inexact & too_large) | (inexact & 1));
}

WEFT_FUSED Reg<float> to_odd_float(Reg<double> a, Reg<double> b) {
  const Reg<float> rounded = opaque(to_float(a, b));
  const Reg<double> low = to_double_low(rounded);
  const Reg<double> high = to_double_high(rounded);
  return made_odd(rounded, ~narrow(As<i32>{}, equal(low, a), equal(high, b)),
                  narrow(As<i32>{}, less(absolute(a), absolute(low)), less(absolute(b), absolute(high))));
}

// From 64-bit integers: those past 2^53 keep their low eleven bits only as a trace.
template <class V>
WEFT_FUSED Reg<double> to_odd_double(V a) {
  const auto exact = equal(bits(absolute(a)) >> 53, Reg<u64>{});
  return to_real(select(exact, a, (a | ((a & 0x7ff) + 0x7ff)) & ~LaneOf<V>{0x7ff}));
}

template <class V>
WEFT_FUSED Reg<float> longs_to_float(V a, V b) {
  if constexpr (on_x86 && register_bytes == 64) {
    return [&]<int... I>(std::integer_sequence<int, I...> /*lanes*/) WEFT_FUSED_LAMBDA {
      using Half [[gnu::vector_size(register_bytes / 2)]] = float;
      return __builtin_shufflevector(__builtin_convertvector(a, Half), __builtin_convertvector(b, Half), I...);
    }(Upto<width<float>>());
  } else {
    return to_float(to_odd_double(a), to_odd_double(b));
  }
}

template <class V>
WEFT_FUSED V fused_multiply_add(V a, V b, V c) {
  if constexpr (std::same_as<LaneOf<V>, float> && has_fused_multiply_add) {
    for (int i = 0; i < width<float>; ++i) c[i] = __builtin_fmaf(a[i], b[i], c[i]);
    return c;
  } else if constexpr (std::same_as<LaneOf<V>, float>) {
    // The product is exact in double, and the sum's error comes from Knuth's two-sum.
    const auto odd_sum = [](Reg<double> product, Reg<double> addend) WEFT_FUSED_LAMBDA {
      const auto sum = opaque(product + addend);
      const auto part = opaque(sum - product);
      const auto error = opaque(product - opaque(sum - part)) + opaque(addend - part);
      return made_odd(sum, less(Reg<double>{}, absolute(error)), is_negative(as<i64>(error) ^ as<i64>(sum)));
    };
    return to_float(odd_sum(multiply(to_double_low(a), to_double_low(b)), to_double_low(c)),
                    odd_sum(multiply(to_double_high(a), to_double_high(b)), to_double_high(c)));
  } else {
    // No wider lane exists to do it in.
#if defined(__x86_64__) && !defined(__FMA__)
    for (int i = 0; i < width<double>; ++i) c[i] = scalar_fma(a[i], b[i], c[i]);
#else
    for (int i = 0; i < width<double>; ++i) c[i] = __builtin_fma(a[i], b[i], c[i]);
#endif
    return c;
  }
}

// For values that int32 holds once rounded.
template <Mode M, class V>
WEFT_FUSED Reg<i32> to_int32(ModeTag<M> mode, V a) {
  if constexpr (M == Mode::ToZero) {
    return __builtin_convertvector(a, Reg<i32>);
  } else {
    return to_int32(ModeTag<Mode::ToZero>{}, round(mode, a));
  }
}

// To nearest, for magnitudes below 2^51.
WEFT_FUSED Reg<i64> to_small_integer(Reg<double> a) {
  const Reg<double> shift = splat(0x1.8p52);
  return subtract(as<i64>(opaque(a + shift)), as<i64>(shift));
}

template <Mode M, class V>
WEFT_FUSED Reg<i32> to_int32(ModeTag<M> mode, V a, V b) {
  if constexpr (on_x86) {
    return to_int32(ModeTag<Mode::ToZero>{}, round(mode, a), round(mode, b));
  } else {
    return narrow(As<i32>{}, to_small_integer(round(mode, a)), to_small_integer(round(mode, b)));
  }
}

// A whole number modulo 2^32 or 2^64, as the lane's width says. Infinity and NaN give 0.
template <class V>
WEFT_FUSED MaskOf<V> to_wrapped_integer(V whole) {
  using F = LaneOf<V>;
  const auto multiples = [](V a, F unit) WEFT_FUSED_LAMBDA {
    return opaque(round(ModeTag<Mode::NearestEven>{}, multiply(a, splat(1 / unit))));
  };
  constexpr F modulus = power_of_two<F>(bits_of<F>);
  V rest = opaque(whole - multiply(multiples(whole, modulus), splat(modulus)));
  rest = where(equal(rest, rest), rest);
  if constexpr (std::same_as<F, float>) {
    return to_int32(ModeTag<Mode::ToZero>{}, select(less(rest, splat(modulus / 2)), rest, -rest));
  } else {
    const V high = multiples(rest, 0x1p32);
    const V low = opaque(rest - multiply(high, splat(0x1p32)));
    return add(as<i64>(bits(to_small_integer(high)) << 32), to_small_integer(low));
  }
}

// To the integer lane T of the same width, saturating. NaN gives 0.
template <class T, Mode M, class V>
WEFT_FUSED Reg<T> to_integer(As<T> lane, ModeTag<M> mode, V a) {
  using F = LaneOf<V>;
  if constexpr (on_neon) {
    return to_integer(lane, ModeTag<Mode::ToZero>{}, round(mode, a));
  } else {
    const V limit = splat(power_of_two<F>(bits_of<T> - is_signed<T>));
    const V low = at_least(a, splat(static_cast<F>(lowest<T>)));
    if constexpr (std::same_as<T, i32>) {
      return to_int32(mode, where(less(a, limit), low)) | as<T>(bits(less_or_equal(limit, a)) >> 1);
    } else {
      return select(less_or_equal(limit, a), splat(highest<T>), as<T>(to_wrapped_integer(round(mode, low))));
    }
  }
}

}  // namespace weft::detail::inline WEFT_ISA::simd
