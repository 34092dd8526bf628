// Addition, subtraction, multiplication and negation.
#pragma once

#include <weft/expr/complex.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

// A descriptor gives the range of an integer result, and the operation on registers. The same `apply` on a Big is its
// scalar meaning. The low bits of a Modular result depend only on the low bits of its operands.
struct Modular {};

struct Add : Modular {
  template <class B>
  static constexpr Between<B> range(Between<B> a, Between<B> b) {
    return {a.low + b.low, a.high + b.high};
  }
  WEFT_FUSED static auto apply(auto a, auto b) { return simd::add(a, b); }
};

struct Subtract : Modular {
  template <class B>
  static constexpr Between<B> range(Between<B> a, Between<B> b) {
    return {a.low - b.high, a.high - b.low};
  }
  WEFT_FUSED static auto apply(auto a, auto b) { return simd::subtract(a, b); }
};

struct Multiply : Modular {
  template <class B>
  static constexpr Between<B> range(Between<B> a, Between<B> b) {
    return product_of(a, b);
  }
  WEFT_FUSED static auto apply(auto a, auto b) { return simd::multiply(a, b); }
};

struct Negate : Modular {
  template <class B>
  static constexpr Between<B> range(Between<B> a) {
    return {-a.high, -a.low};
  }
  WEFT_FUSED static auto apply(auto a) { return simd::negate(a); }
};

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

WEFT_BINARY_FUNCTION(operator+, real_or_complex<Add, ComplexAdd>(x, y))
WEFT_BINARY_FUNCTION(operator-, real_or_complex<Subtract, ComplexSubtract>(x, y))
WEFT_BINARY_FUNCTION(operator*, real_or_complex<Multiply, ComplexMultiply>(x, y))
WEFT_UNARY_FUNCTION(operator-, real_or_complex<Negate, ComplexNegate>(x))
WEFT_UNARY_FUNCTION(operator+, expression(x))

}  // namespace WEFT_ISA
}  // namespace weft
