// bit_width and isqrt.
#pragma once

#include <weft/expr/extremes.hpp>
#include <weft/simd/magnitudes.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

// A descriptor of one operand that is not negative, whose `apply` takes unsigned lanes of 32 bits or more.
struct OfMagnitude {
 protected:
  template <class B>
  static constexpr int bits_in(B value) {
    int bits = 0;
    for (; value > 0; value = value >> 1) ++bits;
    return bits;
  }
};

struct BitWidth : OfMagnitude {
  static constexpr int cost = 6;

  template <class B>
  static constexpr Between<B> range(Between<B> a) {
    return {0, bits_in(a.high)};
  }
  WEFT_FUSED static auto apply(auto a) { return simd::significant_bits(a); }
};

struct WholeRoot : OfMagnitude {
  static constexpr int cost = 12;

  template <class B>
  static constexpr Between<B> range(Between<B> a) {
    return {0, (B{1} << (bits_in(a.high) + 1) / 2) - 1};
  }
  WEFT_FUSED static auto apply(auto a) { return simd::whole_root(a); }
};

template <class Op, class X>
WEFT_FUSED auto of_magnitude(const X& x) {
  if constexpr (!AllExact<X>) {
    return refused_as_inexact<X>();
  } else if constexpr (std::same_as<Op, BitWidth>) {
    return expression(apply_node<Op, Whole>(apply_node<Abs, Whole>(x)));
  } else {
    return expression(apply_node<Op, Whole>(apply_node<Max, Whole>(x, Fixed<0>{})));
  }
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

WEFT_UNARY_FUNCTION(bit_width, of_magnitude<BitWidth>(x))
WEFT_UNARY_FUNCTION(isqrt, of_magnitude<WholeRoot>(x))

}  // namespace WEFT_ISA
}  // namespace weft
