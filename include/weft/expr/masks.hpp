// Comparisons, logic and select.
#pragma once

#include <weft/expr/bitwise.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

// A descriptor whose `apply` gives a mask.
struct Comparison {};

struct Less : Comparison {
  WEFT_FUSED static auto apply(auto a, auto b) { return simd::less(a, b); }
};

struct LessOrEqual : Comparison {
  WEFT_FUSED static auto apply(auto a, auto b) { return simd::less_or_equal(a, b); }
};

struct Equal : Comparison {
  WEFT_FUSED static auto apply(auto a, auto b) { return simd::equal(a, b); }
};

struct Select {
  template <class B>
  static constexpr Between<B> range(Between<B> /*mask*/, Between<B> a, Between<B> b) {
    return hull(a, b);
  }
};

template <class Op, class X, class Y>
WEFT_FUSED auto compared(const X& x, const Y& y) {
  using V = Common<X, Y>;
  if constexpr (std::same_as<Op, Equal> && ComplexValue<V>) {
    return apply_node<ComplexEqual, bool>(promoted<V>(x), promoted<V>(y));
  } else {
    require_real<X, Y>();
    return apply_node<Op, bool>(promoted<V>(x), promoted<V>(y));
  }
}

template <class Mask>
WEFT_FUSED auto inverted(const Mask& mask) {
  return apply_node<Not, bool>(mask);
}

// A number counts as `!= 0`.
template <class Node>
WEFT_FUSED auto as_mask(const Node& node) {
  if constexpr (std::same_as<typename Node::Value, bool>) {
    return node;
  } else {
    return inverted(compared<Equal>(node, Fixed<0>{}));
  }
}

template <class Mask, class X, class Y>
WEFT_FUSED auto selected(const Mask& mask, const X& x, const Y& y) {
  constexpr bool masks = std::same_as<typename X::Value, bool> && std::same_as<typename Y::Value, bool>;
  using V = std::conditional_t<masks, bool, Common<X, Y>>;
  return expression(apply_node<Select, V>(as_mask(mask), promoted<V>(x), promoted<V>(y)));
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

WEFT_BINARY_FUNCTION(operator==, expression(compared<Equal>(x, y)))
WEFT_BINARY_FUNCTION(operator!=, expression(inverted(compared<Equal>(x, y))))
WEFT_BINARY_FUNCTION(operator<, expression(compared<Less>(x, y)))
WEFT_BINARY_FUNCTION(operator>, expression(compared<Less>(y, x)))
WEFT_BINARY_FUNCTION(operator<=, expression(compared<LessOrEqual>(x, y)))
WEFT_BINARY_FUNCTION(operator>=, expression(compared<LessOrEqual>(y, x)))
WEFT_BINARY_FUNCTION(operator&&, on_bits<And>(as_mask(x), as_mask(y)))
WEFT_BINARY_FUNCTION(operator||, on_bits<Or>(as_mask(x), as_mask(y)))
WEFT_UNARY_FUNCTION(operator!, expression(inverted(as_mask(x))))

template <class Mask, class X, class Y>
  requires detail::Operands<Mask, X, Y>
WEFT_FUSED auto select(Mask&& mask, X&& x, Y&& y) {
  return detail::selected(detail::node_of(static_cast<Mask&&>(mask)), detail::node_of(static_cast<X&&>(x)),
                          detail::node_of(static_cast<Y&&>(y)));
}

}  // namespace WEFT_ISA
}  // namespace weft
