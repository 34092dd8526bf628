// Portable ways to interleave, widen and narrow the lanes of registers. Lanes stay in element order.
#pragma once

#include <weft/simd/arithmetic.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// a0 b0 a1 b1 ..., from the low or the high halves.
template <class V>
WEFT_FUSED V zip_low(V a, V b) {
  return shuffle(a, b, [](int i) { return i / 2 + i % 2 * width<LaneOf<V>>; });
}
template <class V>
WEFT_FUSED V zip_high(V a, V b) {
  return shuffle(a, b, [](int i) { return (i + width<LaneOf<V>>) / 2 + i % 2 * width<LaneOf<V>>; });
}

// The even or the odd lanes of a followed by b.
template <class V>
WEFT_FUSED V unzip_even(V a, V b) {
  return shuffle(a, b, [](int i) { return 2 * i; });
}
template <class V>
WEFT_FUSED V unzip_odd(V a, V b) {
  return shuffle(a, b, [](int i) { return 2 * i + 1; });
}

template <class V>
WEFT_FUSED auto widen_low(V a) {
  return as<Wider<LaneOf<V>>>(zip_low(bits(a), bits(is_negative(a))));
}
template <class V>
WEFT_FUSED auto widen_high(V a) {
  return as<Wider<LaneOf<V>>>(zip_high(bits(a), bits(is_negative(a))));
}

template <int Quarter, class V>
WEFT_FUSED auto widen_quarter(V a) {
  const auto half_of_it = Quarter < 2 ? widen_low(a) : widen_high(a);
  return Quarter % 2 == 0 ? widen_low(half_of_it) : widen_high(half_of_it);
}

template <int Eighth, class V>
WEFT_FUSED auto widen_eighth(V a) {
  return Eighth % 2 == 0 ? widen_low(widen_quarter<Eighth / 2>(a)) : widen_high(widen_quarter<Eighth / 2>(a));
}

// Keeps the low half of each lane.
template <class T, class V>
WEFT_FUSED Reg<T> narrow(As<T> /*lane*/, V a, V b) {
  return as<T>(unzip_even(as<UnsignedOf<T>>(a), as<UnsignedOf<T>>(b)));
}

// Clamps to the values that T has too.
template <class T, class V>
WEFT_FUSED V clamp_to(V a) {
  using From = LaneOf<V>;
  if constexpr (is_signed<From> && (!is_signed<T> || sizeof(T) < sizeof(From))) {
    a = maximum(a, splat(static_cast<From>(lowest<T>)));
  }
  if constexpr (bits_of<T> - is_signed<T> < bits_of<From> - is_signed<From>) {
    a = minimum(a, splat(static_cast<From>(highest<T>)));
  }
  return a;
}

template <class T, class V>
WEFT_FUSED Reg<T> narrow_saturated(As<T> lane, V a, V b) {
  using From = LaneOf<V>;
  if constexpr (on_x86 && !permutes_pairs && OneOf<From, u16, u32>) {
    return narrow_saturated(lane, as<SignedOf<From>>(clamp_to<T>(a)), as<SignedOf<From>>(clamp_to<T>(b)));
  } else {
    return narrow(lane, clamp_to<T>(a), clamp_to<T>(b));
  }
}

template <class T, class V>
WEFT_FUSED Reg<T> narrow_saturated_twice(As<T> lane, V a, V b, V c, V d) {
  constexpr As<Narrower<LaneOf<V>>> middle;
  return narrow_saturated(lane, narrow_saturated(middle, a, b), narrow_saturated(middle, c, d));
}

// Shifts right, down or with ties up, then saturates.
template <int Count, bool Rounded, class T, class V>
WEFT_FUSED Reg<T> shift_narrow(As<T> lane, V a, V b) {
  if constexpr (Rounded) return narrow_saturated(lane, shift_right_rounded(a, Count), shift_right_rounded(b, Count));
  return narrow_saturated(lane, a >> Count, b >> Count);
}

// Exchanges the halves of each 32-bit lane.
WEFT_FUSED Reg<i32> swap_halves(Reg<i32> a) {
  return as<i32>(shuffle(as<u16>(a), as<u16>(a), [](int i) { return i ^ 1; }));
}

// The field of T that starts K fields into each wider lane, extended to the whole lane.
template <class T, int K, class V>
WEFT_FUSED auto field(V a) {
  constexpr int spare = bits_of<LaneOf<V>> - bits_of<T>;
  if constexpr (is_signed<T>) {
    return as<MaskLane<LaneOf<V>>>(bits(a) << (spare - K * bits_of<T>)) >> spare;
  } else {
    return bits(a) >> K * bits_of<T> & highest<T>;
  }
}

// Adds each two neighbouring lanes to a lane twice as wide.
template <class W, class V>
WEFT_FUSED W add_pairs(W total, V a) {
  return add(total, add(field<LaneOf<V>, 0>((W)a), field<LaneOf<V>, 1>((W)a)));
}

}  // namespace weft::detail::inline WEFT_ISA::simd
