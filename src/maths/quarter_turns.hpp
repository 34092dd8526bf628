// An angle as a whole number of quarter turns and a rest of about an eighth of a turn at most.
#pragma once

#include <weft/simd/lookup.hpp>
#include <weft/simd/maths/two_parts.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

template <class V>
struct QuarterTurns {
  MaskOf<V> count;  // only its low two bits are right
  V rest;
};

// The binary digits of 2 / pi. Entry i is the 48 that start at byte i - lead after the point, as a fraction.
struct DigitsOfTwoOverPi {
  static constexpr int lead = 2;
  static constexpr int bytes_in_entry = 6;
  double entries[144] = {};

  consteval DigitsOfTwoOverPi() {
    constexpr u64 groups[] = {0xa2f9836e4e44, 0x1529fc2757d1, 0xf534ddc0db62, 0x95993c439041, 0xfe5163abdebb,
                              0xc561b7246e3a, 0x424dd2e00649, 0x2eea09d1921c, 0xfe1deb1cb129, 0xa73ee88235f5,
                              0x2ebb4484e99c, 0x7026b45f7e41, 0x3991d6398353, 0x39f49c845f8b, 0xbdf9283b1ff8,
                              0x97ffde05980f, 0xef2f118b5a0a, 0x6d1f6d367ecf, 0x27cb09b74f46, 0x3f669e5fea2d,
                              0x7527bac7ebe5, 0xf17b3d0739f7, 0x8a5292ea6bfb, 0x5fb11f8d5d08, 0x56033046fc7b};
    int first = -lead;
    for (double& entry : entries) {
      for (int at = first + bytes_in_entry - 1; at >= first; --at) {
        const u64 byte = at < 0 ? 0 : groups[at / 6] >> (40 - at % 6 * 8) & 0xff;
        entry = (entry + static_cast<double>(byte)) / 256;
      }
      ++first;
    }
  }
};
inline constexpr DigitsOfTwoOverPi two_over_pi;

// Payne and Hanek's method. For a large angle that was an F, the leading digits of 2 / pi add only whole turns. So they
// are skipped, and the angle is moved as far the other way, which leaves it a multiple of 4.
template <class F>
struct PastWholeTurns {
  using V = Reg<double>;
  using Digits = DigitsOfTwoOverPi;
  static constexpr int first_exponent = exponent_bias<V> + fraction_bits<Reg<F>> + 2 - 8 * Digits::lead;

  WEFT_FUSED explicit PastWholeTurns(V large)
      : first_entry(((bits(large) >> fraction_bits<V>)-first_exponent) >> 3),
        angle((V)(bits(large) - ((first_entry - Digits::lead) << (fraction_bits<V> + 3)))) {}

  // Each group holds the next 48 digits.
  template <int Group>
  [[nodiscard]] WEFT_FUSED V digits() const {
    const double* const from = two_over_pi.entries + Group * Digits::bytes_in_entry;
    return gather(from, Pack<u64, width<u64>>{{first_entry}})[0] * (1 / power_of_two<double>(48 * Group));
  }

  Reg<u64> first_entry;
  V angle;
};

WEFT_FUSED QuarterTurns<Reg<float>> quarter_turns_of_large(Reg<float> angles) {
  using V = Reg<double>;
  const auto of_half = [](V half) WEFT_FUSED_LAMBDA {
    const PastWholeTurns<float> past(half);
    const V leading = past.digits<0>();
    const V shifted = multiply_add(past.angle, leading, rounding_shift<V>);
    const V rest = multiply_add(past.angle, leading, rounding_shift<V> - shifted);
    return QuarterTurns<V>{(MaskOf<V>)shifted,
                           multiply_add(past.angle, past.digits<1>(), rest) * Constants<double>::half_pi[0]};
  };
  const auto low = of_half(to_double_low(angles));
  const auto high = of_half(to_double_high(angles));
  return {narrow(As<i32>{}, low.count, high.count), to_float(low.rest, high.rest)};
}

WEFT_FUSED QuarterTurns<Reg<double>> quarter_turns_of_large(Reg<double> angle) {
  using V = Reg<double>;
  constexpr ModeTag<Mode::NearestEven> nearest;
  const PastWholeTurns<double> past(angle);
  const TwoParts<V> first = exact_product(past.angle, past.digits<0>());
  const TwoParts<V> second = exact_product(past.angle, past.digits<1>());
  const TwoParts<V> third = exact_product(past.angle, past.digits<2>());

  // Nothing is rounded until the whole quarters are gone, since what they leave may be as little as 2^-62.
  const auto within_turn = [&](V x) WEFT_FUSED_LAMBDA { return multiply_add(round(nearest, x * 0.25), -4, x); };
  const V leading = within_turn(first.high) + within_turn(first.low);
  const V shifted = (leading + second.high) + rounding_shift<V>;
  const V count = shifted - rounding_shift<V>;
  const V second_whole = round(nearest, second.high);
  TwoParts<V> rest = {leading - (count - second_whole), multiply_add(past.angle, past.digits<3>(), third.low)};
  for (const V part : {second.high - second_whole, second.low, third.high}) {
    const auto [sum, error] = exact_sum(rest.high, part);
    rest = {sum, rest.low + error};
  }
  const auto& half_pi = Constants<double>::half_pi;
  return {(MaskOf<V>)shifted,
          multiply_add(rest.high, half_pi[0], multiply_add(rest.high, half_pi[1], rest.low * half_pi[0]))};
}

// Up to here, three parts of pi / 2 are enough.
template <class V>
inline constexpr double moderate_angle = std::same_as<LaneOf<V>, float> ? 0x1p17 : 0x1p40;

template <class V>
WEFT_FUSED QuarterTurns<V> quarter_turns_of_moderate(V angle) {
  const auto& half_pi = ConstantsOf<V>::half_pi;
  const V shifted = multiply_add(angle, 1 / Constants<double>::half_pi[0], rounding_shift<V>);
  const V count = shifted - rounding_shift<V>;
  const V rest = multiply_add(count, -half_pi[1], multiply_add(count, -half_pi[0], angle));
  return {(MaskOf<V>)shifted, multiply_add(count, -half_pi[2], rest)};
}

// For any angle that is not negative. Infinity leaves a rest of NaN.
template <class V>
WEFT_FUSED QuarterTurns<V> quarter_turns(V angle) {
  const auto large = less(spread<V>(moderate_angle<V>), angle);
  const QuarterTurns<V> moderate = quarter_turns_of_moderate(angle);
  QuarterTurns<V> others = quarter_turns_of_large(select(large, angle, spread<V>(moderate_angle<V>)));
  others.rest = (V)((MaskOf<V>)others.rest | ~is_finite(angle));
  return {select(large, others.count, moderate.count), select(large, others.rest, moderate.rest)};
}

}  // namespace weft::detail::inline WEFT_ISA::simd
