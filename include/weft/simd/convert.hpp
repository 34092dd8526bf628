// Conversions between packs of any two lane types.
#pragma once

#include <weft/simd/float16.hpp>
#include <weft/simd/pack.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// To and from Big, which has no vector form.
template <class To, class From, int N, class Function>
WEFT_FUSED Pack<To, N> convert_each(const Pack<From, N>& a, const Function& function) {
  Pack<To, N> result = {};
  for (int i = 0; i < N; ++i) {
    if constexpr (std::same_as<To, Big>) {
      result.reg[i] = function(a.reg[i / width<From>][i % width<From>]);
    } else {
      result.reg[i / width<To>][i % width<To>] = function(a.reg[i]);
    }
  }
  return result;
}

// Integers wrap. A floating result rounds once, to nearest even.
template <class To, class From, int N>
WEFT_FUSED Pack<To, N> convert(const Pack<From, N>& a) {
  if constexpr (std::same_as<To, From>) {
    return a;
  } else if constexpr (OneOf<Big, To, From>) {
    return convert_each<To>(a, [](From x) { return static_cast<To>(x); });
  } else if constexpr (std::same_as<To, double> && OneOf<From, float, i32>) {
    return map_halves(WEFT_CALL(to_double_low), WEFT_CALL(to_double_high), a);
  } else if constexpr (std::same_as<From, double>) {
    return map_pairs(WEFT_CALL(to_float), a);
  } else if constexpr (Real<To> && sizeof(From) > sizeof(To)) {
    return map_pairs(WEFT_CALL(longs_to_float), a);
  } else if constexpr (Real<To> && sizeof(From) < sizeof(To)) {
    return convert<To>(convert<std::conditional_t<sizeof(From) == 4, i64, i32>>(a));
  } else if constexpr (Real<To>) {
    return map(WEFT_CALL(to_real), a);
  } else if constexpr (sizeof(To) == sizeof(From)) {
    return as<To>(a);
  } else if constexpr (on_neon && std::same_as<From, u8> && sizeof(To) >= 4) {
    return [&]<int... I>(std::integer_sequence<int, I...>) WEFT_FUSED_LAMBDA {
      if constexpr (sizeof(To) == 4) {
        return Pack<To, N>{{as<To>(widen_quarter<I % 4>(a.reg[I / 4]))...}};
      } else {
        return Pack<To, N>{{as<To>(widen_eighth<I % 8>(a.reg[I / 8]))...}};
      }
    }(Upto<Pack<To, N>::count>());
  } else if constexpr (sizeof(To) > sizeof(From)) {
    return convert<To>(map_halves(WEFT_CALL(widen_low), WEFT_CALL(widen_high), a));
  } else {
    return convert<To>(map_pairs(WEFT_CALL(narrow, As<Narrower<From>>{}), a));
  }
}

// From one integer lane to another.
template <class To, class From, int N>
WEFT_FUSED Pack<To, N> saturate(const Pack<From, N>& a) {
  if constexpr (std::same_as<From, Big> || sizeof(To) >= sizeof(From)) {
    return convert<To>(map(WEFT_CALL(clamp_to<To>), a));
  } else if constexpr (2 * sizeof(To) == sizeof(From)) {
    return map_pairs(WEFT_CALL(narrow_saturated, As<To>{}), a);
  } else if constexpr (std::same_as<From, i32>) {
    return generate<N>([&](int i) WEFT_FUSED_LAMBDA {
      return narrow_saturated_twice(As<To>{}, a[4 * i], a[4 * i + 1], a[4 * i + 2], a[4 * i + 3]);
    });
  } else if constexpr (!is_signed<From>) {
    return convert<To>(map(WEFT_CALL(clamp_to<To>), a));
  } else if constexpr (on_x86 && !std::same_as<To, u16>) {
    // Saturating both halves of an int64 gives an int32 with its value, or one that is past int16 on the same side.
    const auto by_halves = [](auto x, auto y) WEFT_FUSED_LAMBDA {
      return as<i32>(narrow_saturated(As<i16>{}, as<i32>(x), as<i32>(y)));
    };
    return saturate<To>(map_pairs(by_halves, a));
  } else {
    return saturate<To>(saturate<Narrower<From>>(a));
  }
}

// For values that `To` holds. x86 narrows faster with saturation than without.
template <class To, class From, int N>
WEFT_FUSED Pack<To, N> convert_in_range(const Pack<From, N>& a) {
  if constexpr (on_x86 && !permutes_pairs && sizeof(To) < sizeof(From) && sizeof(From) <= 4 && !std::same_as<To, u16>) {
    return saturate<To>(as<SignedOf<From>>(a));
  } else {
    return convert<To>(a);
  }
}

// Rounds, then saturates. NaN gives 0.
template <class To, Mode M, Real From, int N>
WEFT_FUSED Pack<To, N> round_saturated(const Pack<From, N>& a) {
  constexpr ModeTag<M> mode;
  if constexpr (sizeof(To) > sizeof(From)) {
    return round_saturated<To, M>(convert<double>(a));
  } else if constexpr (sizeof(To) == sizeof(From)) {
    return map(WEFT_CALL(to_integer, As<To>{}, ModeTag<M>{}), a);
  } else if constexpr (on_neon) {
    return saturate<To>(round_saturated<IntegerOf<bits_of<From>, is_signed<To>>, M>(a));
  } else if constexpr (std::same_as<To, u32>) {
    return saturate<To>(round_saturated<u64, M>(a));
  } else {
    const auto limited = [](Reg<From> x) WEFT_FUSED_LAMBDA {
      const Reg<From> limit = splat(static_cast<From>(highest<To>));
      // On x86 whatever is too low, or NaN, becomes the lowest int32, and then saturates.
      if constexpr (!on_x86) x = at_least(x, splat(static_cast<From>(lowest<To>)));
      return is_signed<To> || !on_x86 ? number_at_most(x, limit) : at_most(x, limit);
    };
    if constexpr (std::same_as<From, float>) {
      return saturate<To>(map([&](auto x) WEFT_FUSED_LAMBDA { return to_int32(mode, limited(x)); }, a));
    } else {
      return saturate<To>(
          map_pairs([&](auto x, auto y) WEFT_FUSED_LAMBDA { return to_int32(mode, limited(x), limited(y)); }, a));
    }
  }
}

// The same for int24, which is left in lanes of int32.
template <Mode M>
WEFT_FUSED Reg<i32> round_to_int24(Reg<float> a) {
  const Reg<i32> lowest_value = splat(i32{-0x800000});
  if constexpr (on_x86) {
    return maximum(to_int32(ModeTag<M>{}, number_at_most(a, splat(float{0x7fffff}))), lowest_value);
  } else {
    return minimum(maximum(to_integer(As<i32>{}, ModeTag<M>{}, a), lowest_value), splat(i32{0x7fffff}));
  }
}

// Rounds, then wraps. Infinity and NaN give 0.
template <class To, Mode M, Real From, int N>
WEFT_FUSED Pack<To, N> round_wrapped(const Pack<From, N>& a) {
  if constexpr (sizeof(To) > sizeof(From)) {
    return round_wrapped<To, M>(convert<double>(a));
  } else if constexpr (std::same_as<From, float>) {
    return convert<To>(map(
        [](auto x) WEFT_FUSED_LAMBDA {
          // By their bits, so that NaN is large too.
          if (any_less(as<i32>(splat(0x1p30F)), as<i32>(absolute(x)))) [[unlikely]]
            return to_wrapped_integer(round(ModeTag<M>{}, x));
          return to_int32(ModeTag<M>{}, x);
        },
        a));
  } else {
    return convert<To>(map([](auto x) WEFT_FUSED_LAMBDA { return to_wrapped_integer(round(ModeTag<M>{}, x)); }, a));
  }
}

template <ShortFloat H, int N>
WEFT_FUSED Pack<float, N> decode(const Pack<u16, N>& codes) {
  return map_halves(WEFT_CALL(decode_low, As<H>{}), WEFT_CALL(decode_high, As<H>{}), codes);
}

// Rounds once from any lane.
template <ShortFloat H, class From, int N>
WEFT_FUSED Pack<u16, N> encode(const Pack<From, N>& a) {
  if constexpr (std::same_as<From, float>) {
    return map_pairs(WEFT_CALL(encode, As<H>{}), a);
  } else if constexpr (std::same_as<From, double>) {
    return encode<H>(map_pairs(WEFT_CALL(to_odd_float), a));
  } else if constexpr (std::same_as<H, half> || sizeof(From) <= 2) {
    // An integer that float rounds is past the largest half anyway.
    return encode<H>(convert<float>(a));
  } else if constexpr (sizeof(From) == 4) {
    return encode<H>(convert<double>(a));
  } else if constexpr (sizeof(From) == 8) {
    return encode<H>(map(WEFT_CALL(to_odd_double), a));
  } else {
    return encode<H>(convert_each<double>(a, [](Big x) {
      const Big size = absolute(x);
      const auto upper = static_cast<u64>(size >> 52 >> 24);
      const int dropped = upper != 0 ? 88 - __builtin_clzll(upper) : (size >> 52) != 0 ? 24 : 0;
      const Big kept = size >> dropped << dropped;
      const auto odd = static_cast<double>(kept == size ? kept : kept | Big(1) << dropped);
      return x < 0 ? -odd : odd;
    }));
  }
}

}  // namespace weft::detail::inline WEFT_ISA::simd
