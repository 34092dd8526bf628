// Floating arithmetic that cannot overflow or underflow on the way, with the bits of plain arithmetic where that would
// not either.
#pragma once

#include <limits>
#include <weft/simd/maths.hpp>
#include <weft/simd/pack.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

template <Real F>
struct Scales {
  static constexpr int fraction_bits = std::numeric_limits<F>::digits - 1;
  static constexpr int bias = std::numeric_limits<F>::max_exponent - 1;

  static consteval F two_to(int exponent) {
    return __builtin_bit_cast(F, static_cast<UnsignedOf<F>>(exponent + bias) << fraction_bits);
  }
  // Between these, two products and their sum or difference are normal numbers, or zero.
  static constexpr F small = two_to(-(bias - 1 - 2 * fraction_bits) / 2);
  static constexpr F large = two_to(bias / 2 - 3);
};

// Whether any lane of a mask is set.
template <class T, int N>
WEFT_FUSED bool any_set(const Pack<T, N>& masks) {
  Reg<T> all = masks[0];
  WEFT_UNROLL
  for (int i = 1; i < Pack<T, N>::count; ++i) all |= masks[i];
  return any_lane(all);
}

// Where a number is neither zero nor of a moderate size.
template <class V>
WEFT_FUSED MaskOf<V> is_extreme(V x) {
  using Limits = Scales<LaneOf<V>>;
  // Zero becomes NaN, which is less than nothing.
  const auto just_below = (V)(bits(absolute(x)) - 1);
  return less(just_below, splat(Limits::small)) | less(splat(Limits::large), just_below);
}

// sqrt(x * x + y * y). A square that still underflows is too small to change the sum.
template <class V>
WEFT_FUSED V scaled_magnitude(V x, V y) {
  using F = LaneOf<V>;
  using Limits = Scales<F>;
  constexpr F up = Limits::two_to(Limits::bias * 3 / 4 + 5);
  constexpr F down = Limits::two_to(-Limits::bias / 2 - 7);
  const V size = at_least(absolute(x), absolute(y));
  const auto pick = [&](F if_small, F if_large) WEFT_FUSED_LAMBDA {
    return select(less(size, splat(Limits::small)), splat(if_small),
                  select(less(splat(Limits::large), size), splat(if_large), splat(F{1})));
  };
  x = multiply(x, pick(up, down));
  y = multiply(y, pick(up, down));
  return multiply(opaque(square_root(add(multiply(x, x), multiply(y, y)))), pick(1 / up, 1 / down));
}

// digits * 2^exponent, for sums of two products and their quotients.
template <Real F>
class Unbounded {
  using Limits = Scales<F>;
  using I = SignedOf<F>;

 public:
  WEFT_FUSED explicit Unbounded(Reg<F> x) {
    constexpr I all_ones = 2 * Limits::bias + 1;
    constexpr I lift = Limits::fraction_bits;
    const Reg<I> subnormal = less(absolute(x), splat(Limits::two_to(1 - Limits::bias))) & lift;
    const auto normal = as<I>(multiply(x, two_to(subnormal)));
    const Reg<I> field = normal >> Limits::fraction_bits & all_ones;
    const Reg<I> zero = equal(field, Reg<I>{});
    const Reg<I> in_first_octave = (normal & ~(all_ones << Limits::fraction_bits)) | as<I>(splat(F{1}));
    digits_ = as<F>(select(zero | equal(field, splat(all_ones)), normal, in_first_octave));
    exponent_ = select(zero, splat(I{-8 * Limits::bias}), field - I{Limits::bias} - subnormal);
  }

  WEFT_FUSED Unbounded operator-() const { return {-digits_, exponent_}; }
  WEFT_FUSED Unbounded operator*(const Unbounded& other) const {
    return {multiply(digits_, other.digits_), exponent_ + other.exponent_};
  }
  WEFT_FUSED Unbounded operator+(const Unbounded& other) const {
    const Reg<I> common = maximum(exponent_, other.exponent_);
    return {aligned_to(common) + other.aligned_to(common), common};
  }
  // Each side takes half of the exponent, so that the division alone rounds, even to a subnormal.
  WEFT_FUSED Reg<F> operator/(const Unbounded& other) const {
    constexpr I limit = 2 * (Limits::bias - Limits::fraction_bits - 4);
    const Reg<I> exponent = minimum(maximum(exponent_ - other.exponent_, splat(I{-limit})), splat(limit));
    const Reg<I> upper = exponent >> 1;
    return multiply(digits_, two_to(upper)) / multiply(other.digits_, two_to(upper - exponent));
  }

 private:
  WEFT_FUSED Unbounded(Reg<F> digits, Reg<I> exponent) : digits_(digits), exponent_(exponent) {}

  WEFT_FUSED static Reg<F> two_to(Reg<I> exponent) {
    return as<F>(bits(exponent + I{Limits::bias}) << Limits::fraction_bits);
  }
  // A term that lies very far below the other changes nothing, wherever it lies.
  [[nodiscard]] WEFT_FUSED Reg<F> aligned_to(Reg<I> exponent) const {
    return multiply(digits_, two_to(maximum(exponent_ - exponent, splat(I{-Limits::bias / 2}))));
  }

  Reg<F> digits_;
  Reg<I> exponent_;
};

}  // namespace weft::detail::inline WEFT_ISA::simd
