// sin, cos, tan and sinc, and the way back from a point to its angle and its distance.
#pragma once

#include <weft/simd/maths.hpp>

#include "quarter_turns.hpp"

namespace weft::detail::inline WEFT_ISA::simd {

template <bool Cosine, class V>
WEFT_FUSED V sine_from(QuarterTurns<V> size, V x) {
  using C = ConstantsOf<V>;
  const V r = size.rest;
  const V z = r * r;
  const V sine = multiply_add(r * z, polynomial(z, C::sin), r);
  const V cosine = multiply_add(z, polynomial(z, C::cos), 1);
  const auto count = Cosine ? add(size.count, pattern<V>(1)) : size.count;
  const auto second_half = (MaskOf<V>)(bits(count) << (bits_of<LaneOf<V>> - 2));
  return flipped(select_by_parity(count, cosine, sine), Cosine ? second_half : second_half ^ (MaskOf<V>)x);
}

// Apart, so that the usual case needs no stack frame.
template <bool Cosine, class V>
[[gnu::noinline]] V sine_of_large(V x) {
  return sine_from<Cosine>(quarter_turns(absolute(x)), x);
}

template <bool Cosine, class V>
WEFT_FUSED V sine(V x) {
  if (any_beyond(x, moderate_angle<V>)) return sine_of_large<Cosine>(x);
  return sine_from<Cosine>(quarter_turns_of_moderate(absolute(x)), x);
}

// r + (sin r - r cos r) / cos r, in which the roundings touch only the smaller term.
template <class V>
WEFT_FUSED V tangent_from(QuarterTurns<V> size, V x) {
  using C = ConstantsOf<V>;
  const V r = size.rest;
  const V z = r * r;
  const V cosine_tail = polynomial(z, C::cos);
  const V of_rest = multiply_add(r * z, (polynomial(z, C::sin) - cosine_tail) / multiply_add(z, cosine_tail, 1), r);
  return flipped(select_by_parity(size.count, -1 / of_rest, of_rest), (MaskOf<V>)x);
}

template <class V>
[[gnu::noinline]] V tangent_of_large(V x) {
  return tangent_from(quarter_turns(absolute(x)), x);
}

template <class V>
WEFT_FUSED V tangent(V x) {
  if (any_beyond(x, moderate_angle<V>)) return tangent_of_large(x);
  return tangent_from(quarter_turns_of_moderate(absolute(x)), x);
}

// sin(pi x) / (pi x). Whole quarter turns go before pi comes in, so whole numbers give exactly 0.
template <class V>
WEFT_FUSED V cardinal_sine(V x) {
  constexpr auto pi = 2 * ConstantsOf<V>::half_pi[0];
  const V size = absolute(x);
  const V within_turn = size - 2 * round(ModeTag<Mode::NearestEven>{}, size * LaneOf<V>{0.5});
  const V shifted = 2 * within_turn + rounding_shift<V>;
  const V rest = within_turn - (shifted - rounding_shift<V>)*LaneOf<V>{0.5};
  const V quotient = sine_from<false>(QuarterTurns<V>{(MaskOf<V>)shifted, rest * pi}, V{}) / (size * pi);
  return select(less(size, splat(std::numeric_limits<LaneOf<V>>::epsilon())), spread<V>(1), quotient + 0);
}

template <class V>
WEFT_FUSED V angle(V y, V x) {
  using C = ConstantsOf<V>;
  const V rise = absolute(y);
  const V run = absolute(x);
  const auto steep = less(run, rise);
  const V quotient = select(steep, run, rise) / select(steep, rise, run);
  // Two zeros or two infinities have no quotient.
  const V slope = select(equal(rise, run), where(less(V{}, rise), opaque(spread<V>(1))), quotient);
  const V z = slope * slope;
  const V acute = multiply_add(slope * z, polynomial<1>(z, C::atan), slope);

  // It is measured from the nearest axis.
  const auto leftward = is_negative((MaskOf<V>)x);
  const V right_angle = opaque(splat(C::half_pi[0]));
  const V axis = select(steep, right_angle, where(leftward, right_angle + right_angle));
  return flipped(axis + flipped(acute, steep ^ (MaskOf<V>)x), (MaskOf<V>)y);
}

// The sides are scaled by a power of two, so that their squares neither overflow nor vanish.
template <class V>
WEFT_FUSED V hypotenuse(V x, V y) {
  const V run = absolute(x);
  const V rise = absolute(y);
  const auto steep = less(run, rise);
  const V longer = select(steep, rise, run);
  const V shorter = select(steep, run, rise);
  // The longer's exponent, with its last two bits made 01. That and its inverse are always normal.
  constexpr auto step = bits_in<V>(std::numeric_limits<LaneOf<V>>::min());
  const auto unit = ((MaskOf<V>)longer & pattern<V>((2 * exponent_bias<V> - 2) * step)) | pattern<V>(step);
  const V per_unit = (V)subtract(pattern<V>(2 * bits_in<V>(1)), unit);
  const V a = longer * per_unit;
  const V b = shorter * per_unit;
  const V infinity = opaque(splat(std::numeric_limits<LaneOf<V>>::infinity()));
  return select(equal(run, infinity) | equal(rise, infinity), infinity,
                square_root(multiply_add(a, a, b * b)) * (V)unit);
}

}  // namespace weft::detail::inline WEFT_ISA::simd
