// Rounding to whole numbers, fma and sqrt.
#pragma once

#include <weft/expr/arithmetic.hpp>
#include <weft/simd/maths.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

// (value, rounding) for floats.
struct Round {};

struct FusedMultiplyAdd {
  WEFT_FUSED static auto apply(auto a, auto b, auto c) { return simd::fused_multiply_add(a, b, c); }
};

struct SquareRoot {
  static constexpr int cost = 8;

  WEFT_FUSED static auto apply(auto x) { return simd::square_root(x); }
};

template <class X, Rounding R>
WEFT_FUSED auto rounded(const X& x, R rounding) {
  if constexpr (ComplexNode<X>) {
    return refused_as_complex<X>();
  } else if constexpr (Exact<typename X::Value>) {
    return expression(x);
  } else {
    return expression(apply_node<Round, typename X::Value>(x, rounding_node(rounding)));
  }
}

template <class X>
WEFT_FUSED auto rounded_up(const X& x) {
  if constexpr (Exact<typename X::Value>) {
    return expression(x);
  } else {
    return -rounded(in_common<Negate>(x).node, down);
  }
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

WEFT_UNARY_FUNCTION(floor, rounded(x, down))
WEFT_UNARY_FUNCTION(ceil, rounded_up(x))
WEFT_UNARY_FUNCTION(round, rounded(x, nearest_away))
WEFT_UNARY_FUNCTION(sqrt, in_common<SquareRoot, float>(x))

template <Expression X, Rounding R>
WEFT_FUSED auto round(X&& x, R rounding) {
  return detail::rounded(detail::node_of(static_cast<X&&>(x)), rounding);
}

template <class A, class B, class C>
  requires detail::Operands<A, B, C>
WEFT_FUSED auto fma(A&& a, B&& b, C&& c) {
  using namespace detail;
  auto x = node_of(static_cast<A&&>(a));
  auto y = node_of(static_cast<B&&>(b));
  auto z = node_of(static_cast<C&&>(c));
  if constexpr (Exact<Common<NodeOf<A>, NodeOf<B>, NodeOf<C>>>) {
    return in_common<Add>(in_common<Multiply>(x, y).node, z);
  } else {
    return in_common<FusedMultiplyAdd>(x, y, z);
  }
}

}  // namespace WEFT_ISA
}  // namespace weft
