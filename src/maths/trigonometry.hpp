// sin and cos, and the way back from a point to its angle and its distance.
#pragma once

#include <weft/simd/maths.hpp>

#include "quarter_turns.hpp"

namespace weft::detail::inline WEFT_ISA::simd {

template <bool Cosine, class V>
WEFT_FUSED V sine_from(QuarterTurns<V> size, V x) {
  using C = ConstantsOf<V>;
  constexpr int top = bits_of<LaneOf<V>> - 1;
  const V r = size.rest;
  const V z = r * r;
  const V sine = multiply_add(r * z, polynomial(z, C::sin), r);
  const V cosine = multiply_add(z, polynomial(z, C::cos), 1);
  const auto count = bits(size.count);
  const auto odd = is_negative((MaskOf<V>)(count << top));
  const auto second_half = (MaskOf<V>)(count << (top - 1));
  if constexpr (Cosine) return flipped(select(odd, sine, cosine), second_half ^ odd);
  return flipped(select(odd, cosine, sine), second_half ^ (MaskOf<V>)x);
}

// Apart, so that the usual case needs no stack frame.
template <bool Cosine, class V>
[[gnu::noinline]] V sine_of_large(V x) {
  return sine_from<Cosine>(quarter_turns(absolute(x)), x);
}

template <bool Cosine, class V>
WEFT_FUSED V sine(V x) {
  if (seldom(is_beyond(x, moderate_angle<V>))) return sine_of_large<Cosine>(x);
  return sine_from<Cosine>(quarter_turns_of_moderate(absolute(x)), x);
}

template <class V>
WEFT_FUSED V angle(V y, V x) {
  using C = ConstantsOf<V>;
  const V rise = absolute(y);
  const V run = absolute(x);
  const auto steep = less(run, rise);
  const V quotient = select(steep, run, rise) / select(steep, rise, run);
  // Two zeros or two infinities have no quotient.
  const V slope = select(equal(rise, run), where(less(V{}, rise), spread<V>(1)), quotient);
  const V z = slope * slope;
  const V acute = multiply_add(slope * z, polynomial<1>(z, C::atan), slope);

  // It is measured from the nearest axis.
  const auto leftward = is_negative((MaskOf<V>)x);
  const V axis = select(steep, splat(C::half_pi[0]), where(leftward, splat(2 * C::half_pi[0])));
  return flipped(axis + flipped(acute, steep ^ (MaskOf<V>)x), (MaskOf<V>)y);
}

// The sides are scaled by a power of two, so that their squares neither overflow nor vanish.
template <class V>
WEFT_FUSED V hypotenuse(V x, V y) {
  const auto upright = less(absolute(x), absolute(y));
  const V longer = select(upright, y, x);
  const V shorter = select(upright, x, y);
  const V least = splat(std::numeric_limits<LaneOf<V>>::min());
  const V unit = minimum(maximum(where(infinity_bits<V>(), longer), least), 1 / least);
  const V per_unit = (V)subtract(pattern<V>(2 * bits_in<V>(1)), (MaskOf<V>)unit);
  const V a = longer * per_unit;
  const V b = shorter * per_unit;
  return select(is_infinite(x) | is_infinite(y), (V)infinity_bits<V>(), square_root(multiply_add(a, a, b * b)) * unit);
}

}  // namespace weft::detail::inline WEFT_ISA::simd
