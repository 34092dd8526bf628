// Quotients and remainders.
#pragma once

#include <weft/expr/arithmetic.hpp>
#include <weft/simd/maths.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

WEFT_LOCAL inline constexpr Fault zero_divisor = {ErrorCode::DivisionByZero,
                                                  "an integer expression is divided by the scalar 0"};

struct ByNonZero {
  template <class Divisor>
  WEFT_FUSED static const Fault* fault(const auto& /*dividend*/, const Divisor& divisor, const auto&... /*rounding*/) {
    if constexpr (is_uniform<Divisor>) return divisor.value == 0 ? &zero_divisor : nullptr;
    return nullptr;
  }
};

// (dividend, divisor, rounding) for integers.
template <Mode M>
struct Divide : ByNonZero {
  template <class B>
  static constexpr Between<B> range(Between<B> x, Between<B> d, Between<B> /*rounding*/) {
    if (d.low > 0)
      return {smaller(quotient(x.low, d.low, -1), quotient(x.low, d.high, -1)),
              larger(quotient(x.high, d.low, 1), quotient(x.high, d.high, 1))};
    // The divisor may be 1 or -1, or give 0.
    const Between<B> zero = {0, 0};
    return hull(hull(d.high > 0 ? x : zero, d.low < 0 ? Negate::range(x) : zero), zero);
  }

 private:
  // A bound of the rounded quotient: the lower for a `side` of -1, and the upper for 1.
  template <class B>
  static constexpr B quotient(B x, B d, int side) {
    const B truncated = x / d;
    if (M == Mode::ToZero || truncated * d == x) return truncated;
    const B floor = x < 0 ? truncated - 1 : truncated;
    return M == Mode::Down || side < 0 ? floor : floor + 1;
  }
};

struct Remainder : ByNonZero {
  template <class B>
  static constexpr Between<B> range(Between<B> x, Between<B> d) {
    const B limit = larger<B>(largest_magnitude(d) - 1, 0);
    return clamped(hull(x, Between<B>{0, 0}), Between<B>{-limit, limit});
  }
};

struct FloatDivide {
  WEFT_FUSED static auto apply(auto a, auto b) { return a / b; }
};

struct FloatRemainder {
  static constexpr int cost = 30;

  WEFT_FUSED static auto apply(auto a, auto b) { return simd::function_of<Function::Fmod>(a, b); }
};

struct ZeroCheck {
  bool is_zero;

  [[nodiscard]] WEFT_FUSED const Fault* fault() const { return is_zero ? &zero_divisor : nullptr; }
};

template <WholeComplexNode Z>
WEFT_FUSED auto norm_as_divisor(const Z& z) {
  auto size = apply_node<Norm, Whole>(z);
  if constexpr (is_uniform<Z>) {
    return With<decltype(size), ZeroCheck>{size, {part_of<0>(z).value == 0 && part_of<1>(z).value == 0}};
  } else {
    return size;
  }
}

template <class X, class Y, Rounding R>
WEFT_FUSED auto integer_quotient(const X& x, const Y& y, R rounding) {
  if constexpr (WholeComplexNode<Y>) {
    auto product = real_or_complex<Multiply, ComplexMultiply>(x, apply_node<Conjugate, WholeComplex>(y));
    return integer_quotient(product.node, norm_as_divisor(y), rounding);
  } else if constexpr (WholeComplexNode<X>) {
    return expression(
        each_part(x, [&](auto part) WEFT_FUSED_LAMBDA { return integer_quotient(part, y, rounding).node; }));
  } else if constexpr (AllExact<X, Y>) {
    return expression(apply_node<Divide<mode_of<R>>, Whole>(x, y, rounding_node(rounding)));
  } else {
    return refused_as_inexact<X, Y>();
  }
}

template <class X, class Y>
WEFT_FUSED auto any_quotient(const X& x, const Y& y) {
  if constexpr (OneOf<Common<X, Y>, Whole, WholeComplex>) {
    return integer_quotient(x, y, to_zero);
  } else {
    return real_or_complex<FloatDivide, ComplexDivide>(x, y);
  }
}

template <class X, class Y>
WEFT_FUSED auto remainder_of(const X& x, const Y& y) {
  if constexpr (AllExact<X, Y>) {
    return expression(apply_node<Remainder, Whole>(x, y));
  } else {
    return in_common<FloatRemainder>(x, y);
  }
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

WEFT_BINARY_FUNCTION(operator/, any_quotient(x, y))
WEFT_BINARY_FUNCTION(operator%, remainder_of(x, y))

template <class X, class Y, Rounding R>
  requires detail::Operands<X, Y>
WEFT_FUSED auto divide(X&& x, Y&& y, R rounding) {
  return detail::integer_quotient(detail::node_of(static_cast<X&&>(x)), detail::node_of(static_cast<Y&&>(y)), rounding);
}

}  // namespace WEFT_ISA
}  // namespace weft
