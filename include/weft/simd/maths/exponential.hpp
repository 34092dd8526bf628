// Powers of e, 2 and 10. Each is 2^n * e^r, for a whole n and an r of at most half of log 2.
#pragma once

#include <weft/simd/maths/polynomial.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// Whether one instruction multiplies by any power of two, which is as quick as testing for a rare one.
template <class V>
concept ScalesAtOnce = requires(V x) { times_power_of_two(x, x); };

// A whole number n, and the means to multiply by 2^n.
template <class V>
class BinaryExponent {
  using F = LaneOf<V>;
  static constexpr F shift = rounding_shift<V> + exponent_bias<V>;

 public:
  // The nearest to x, or to x * factor.
  WEFT_FUSED explicit BinaryExponent(V x) : shifted_(opaque(x + shift)) {}
  WEFT_FUSED BinaryExponent(V x, F factor) : shifted_(multiply_add(x, factor, shift)) {}

  [[nodiscard]] WEFT_FUSED V value() const { return shifted_ - shift; }

  // 2^n, if that is a normal number.
  [[nodiscard]] WEFT_FUSED V power() const { return (V)(bits(shifted_) << fraction_bits<V>); }

  // x * 2^n for an x near 1. It takes two steps, so that the result may overflow or be subnormal.
  [[nodiscard]] WEFT_FUSED V scale(V x) const {
    if constexpr (ScalesAtOnce<V>) return times_power_of_two(x, value());
    const auto first = (bits(shifted_) + exponent_bias<V>) >> 1 << fraction_bits<V>;
    const auto second = bits(power()) - first + bits(splat(F{1}));
    return multiply(multiply(x, (V)first), (V)second);
  }

 private:
  V shifted_;
};

// 2^n * (1 + excess)
template <class V>
struct Exponential {
  BinaryExponent<V> n;
  V excess;

  [[nodiscard]] WEFT_FUSED V if_normal() const { return multiply_add(n.power(), excess, n.power()); }
};

// e^r - 1 - r, plus something small.
template <class V>
WEFT_FUSED V exp_tail(V r, V small) {
  return multiply_add(r * r, polynomial(r, ConstantsOf<V>::exp), small);
}

struct BaseE {
  static constexpr double log_of_two = Constants<double>::ln2[0];

  template <class V>
  WEFT_FUSED static Exponential<V> raised_to(V x) {
    using C = ConstantsOf<V>;
    const BinaryExponent n(x, C::log2_e[0]);
    const V r = multiply_add(n.value(), -C::ln2[1], multiply_add(n.value(), -C::ln2[0], x));
    return {n, exp_tail(r, r)};
  }
};

struct BaseTwo {
  static constexpr double log_of_two = 1;

  template <class V>
  WEFT_FUSED static Exponential<V> raised_to(V x) {
    using C = ConstantsOf<V>;
    const BinaryExponent n(x);
    const V rest = x - n.value();
    const V r = rest * C::ln2[0];
    return {n, multiply_add(rest, C::ln2[0], r * r * polynomial(r, C::exp))};
  }
};

struct BaseTen {
  static constexpr double log_of_two = Constants<double>::log10_2[0];

  template <class V>
  WEFT_FUSED static Exponential<V> raised_to(V x) {
    using C = ConstantsOf<V>;
    const BinaryExponent n(x, static_cast<LaneOf<V>>(1 / log_of_two));
    const V rest = multiply_add(n.value(), -C::log10_2[1], multiply_add(n.value(), -C::log10_2[0], x));
    return {n, multiply_add(rest, C::ln10[0], exp_tail(rest * C::ln10[0], rest * C::ln10[1]))};
  }
};

// Up to the first exponent every result is a normal number, and past the second it is 0 or infinity.
template <class V>
inline constexpr int safe_exponent = exponent_bias<V> - 2;
template <class V>
inline constexpr int hopeless_exponent = exponent_bias<V> + fraction_bits<V> + 3;

template <class Base, class V>
WEFT_FUSED V exponential(V x) {
  if (ScalesAtOnce<V> || any_beyond(x, safe_exponent<V> * Base::log_of_two)) {
    constexpr double hopeless = hopeless_exponent<V> * Base::log_of_two;
    const auto [n, excess] = Base::raised_to(limited(x, hopeless));
    // A product that underflows is slow on x86, and masks are often written as -infinity.
    return n.scale(x < static_cast<LaneOf<V>>(-hopeless) ? V{} : excess + 1);
  }
  return Base::raised_to(x).if_normal();
}

}  // namespace weft::detail::inline WEFT_ISA::simd
