// What the maths functions are made of. Each step is one correctly rounded operation, so every CPU gives the same bits.
#pragma once

#include <bit>
#include <weft/simd/floating.hpp>
#include <weft/simd/maths/constants.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

template <class V>
using ConstantsOf = Constants<LaneOf<V>>;

template <class V>
inline constexpr int fraction_bits = std::numeric_limits<LaneOf<V>>::digits - 1;
template <class V>
inline constexpr int exponent_bias = std::numeric_limits<LaneOf<V>>::max_exponent - 1;

// Adding this rounds to a whole number, and leaves that in the sum's low bits.
template <class V>
inline constexpr LaneOf<V> rounding_shift = 3 * power_of_two<LaneOf<V>>(fraction_bits<V> - 1);

// A register as it is, or a number in every lane.
template <class V, class X>
WEFT_FUSED V spread(X x) {
  if constexpr (std::same_as<X, V>) {
    return x;
  } else {
    return splat(static_cast<LaneOf<V>>(x));
  }
}

template <class V>
constexpr BitsLane<LaneOf<V>> bits_in(double number) {
  return __builtin_bit_cast(BitsLane<LaneOf<V>>, static_cast<LaneOf<V>>(number));
}

// The same bits in every lane. They pass as a float, which GCC loads in one instruction where an integer takes three.
template <class V>
WEFT_FUSED MaskOf<V> pattern(BitsLane<LaneOf<V>> value) {
  return (MaskOf<V>)opaque((V)splat(value));
}

// Only the library needs this, and defines it.
template <class V>
V emulated_multiply_add(V a, V b, V c);

// a * b + c, rounded once.
template <class V, class B, class C>
WEFT_FUSED V multiply_add(V a, B b, C c) {
  if constexpr (has_fused_multiply_add) {
    return fused_multiply_add(a, spread<V>(b), spread<V>(c));
  } else {
    return emulated_multiply_add(a, spread<V>(b), spread<V>(c));
  }
}

// x to a power of two.
template <unsigned Power, class V>
WEFT_FUSED V by_squaring(V x) {
  if constexpr (Power == 1) {
    return x;
  } else {
    const V root = by_squaring<Power / 2>(x);
    return root * root;
  }
}

// Estrin's scheme, in which few steps wait for one another.
template <unsigned Terms, class V>
WEFT_FUSED V estrin(V x, const LaneOf<V>* coefficients) {
  if constexpr (Terms == 1) {
    return splat(*coefficients);
  } else {
    // One or two highest terms would not repay another squaring.
    constexpr unsigned low = std::bit_floor(Terms > 4 ? Terms - 3 : Terms - 1);
    return multiply_add(estrin<Terms - low>(x, coefficients + low), by_squaring<low>(x), estrin<low>(x, coefficients));
  }
}

// The lowest `Careful` terms are added by Horner's rule, which rounds less.
template <unsigned Careful = 0, unsigned First = 0, class V, std::size_t Terms>
WEFT_FUSED V polynomial(V x, const LaneOf<V> (&coefficients)[Terms]) {
  if constexpr (First == Careful) {
    return estrin<Terms - First>(x, coefficients + First);
  } else {
    return multiply_add(polynomial<Careful, First + 1>(x, coefficients), x, coefficients[First]);
  }
}

// These read bits, which -ffast-math cannot reason away. In their order NaN lies above infinity.
template <class V>
WEFT_FUSED MaskOf<V> magnitude_bits(V x) {
  return (MaskOf<V>)absolute(x);
}
template <class V>
WEFT_FUSED MaskOf<V> infinity_bits() {
  return splat(MaskLane<LaneOf<V>>{2 * exponent_bias<V> + 1} << fraction_bits<V>);
}
template <class V>
WEFT_FUSED MaskOf<V> is_nan(V x) {
  return less(infinity_bits<V>(), magnitude_bits(x));
}
template <class V>
WEFT_FUSED MaskOf<V> is_infinite(V x) {
  return equal(magnitude_bits(x), infinity_bits<V>());
}
template <class V>
WEFT_FUSED MaskOf<V> is_finite(V x) {
  return less(magnitude_bits(x), infinity_bits<V>());
}

// Guards the code for unusual lanes. That code must leave the other lanes as they would be without it.
WEFT_FUSED bool seldom(bool condition) { return __builtin_expect(condition, false); }

// NaN is beyond every limit.
template <class V>
WEFT_FUSED bool any_beyond(V x, double limit) {
  return seldom(any_less(pattern<V>(bits_in<V>(limit)), magnitude_bits(x)));
}

// -x where the top bit of `flips` is set.
template <class V>
WEFT_FUSED V flipped(V x, MaskOf<V> flips) {
  return (V)((MaskOf<V>)x ^ (flips & pattern<V>(BitsLane<LaneOf<V>>{1} << (bits_of<LaneOf<V>> - 1))));
}

// NaN passes.
template <class V>
WEFT_FUSED V limited(V x, double limit) {
  if constexpr (on_x86) return at_least(at_most(x, spread<V>(limit)), spread<V>(-limit));
  return maximum(minimum(x, spread<V>(limit)), spread<V>(-limit));
}

}  // namespace weft::detail::inline WEFT_ISA::simd
