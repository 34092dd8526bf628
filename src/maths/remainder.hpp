// C's fmod.
#pragma once

#include <weft/simd/maths/polynomial.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// What a rounded quotient leaves is exact in a fused multiply-add. Each round takes off a significand's worth of bits,
// so one is enough unless the quotient is huge.
template <class V>
WEFT_FUSED V truncated_remainder(V x, V y) {
  constexpr auto stride = power_of_two<LaneOf<V>>(exponent_bias<V> * 3 / 4);
  const auto is_valid = is_finite(x) & less(V{}, absolute(y));
  const V divisor = select(is_valid, absolute(y), spread<V>(1));
  V rest = where(is_valid, absolute(x));
  for (auto is_left = ~less(rest, divisor); any_lane(is_left); is_left = ~less(absolute(rest), divisor)) {
    V multiple = divisor;
    V quotient = rest / multiple;
    while (any_beyond(quotient, std::numeric_limits<LaneOf<V>>::max())) {
      multiple = select(is_infinite(quotient), multiple * stride, multiple);
      quotient = rest / multiple;
    }
    rest = select(is_left, multiply_add(-round(ModeTag<Mode::ToZero>{}, quotient), multiple, rest), rest);
  }
  const V size = absolute(rest + where(less(rest, V{}), divisor));
  return (V)((MaskOf<V>)with_sign_of(size, x) | ~is_valid);
}

}  // namespace weft::detail::inline WEFT_ISA::simd
