// Comparisons, logic and select.
#pragma once

#include <limits>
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

// Which float takes the place of an integer that lies between two. With Neither, no float equals it.
enum class Neighbour : u8 { Lower, Neither, Higher };

template <Real F>
[[gnu::noinline]] F neighbour_of_large(i128 whole, Neighbour side) {
  const F nearest = static_cast<F>(whole);
  const auto back = static_cast<i128>(nearest);
  if (back == whole) return nearest;
  if (side != Neighbour::Neither && (back > whole) == (side == Neighbour::Higher)) return nearest;
  const auto bits = __builtin_bit_cast(SignedOf<F>, nearest);
  const SignedOf<F> outward = (whole > 0) == (side == Neighbour::Higher) ? 1 : -1;
  return __builtin_bit_cast(F, side == Neighbour::Neither ? highest<SignedOf<F>> : bits + outward);
}

// An operand of a comparison in V. Other integers stay as they are, for plan/comparisons.hpp, which knows their ranges.
template <class V, Neighbour Side, class Node>
WEFT_FUSED auto comparable(const Node& node) {
  using F = RealValue<Given<V>>;
  if constexpr (Exact<F> || !Exact<RealValue<Node>>) {
    return promoted<V>(node);
  } else if constexpr (is_uniform<Node> && !ComplexNode<Node>) {
    constexpr i128 limit = i128{1} << std::numeric_limits<F>::digits;
    const i128 whole = +node.value;
    const bool converts = -limit <= whole && whole <= limit;
    return promoted<V>(Given<F>{converts ? static_cast<F>(node.value) : neighbour_of_large<F>(whole, Side)});
  } else {
    return promoted<std::conditional_t<ComplexValue<V>, WholeComplex, Whole>>(node);
  }
}

template <class Op, class X, class Y>
WEFT_FUSED auto compared(const X& x, const Y& y) {
  using enum Neighbour;
  using V = Common<X, Y>;
  if constexpr (std::same_as<Op, Equal>) {
    return apply_node<std::conditional_t<ComplexValue<V>, ComplexEqual, Equal>, bool>(comparable<V, Neither>(x),
                                                                                      comparable<V, Neither>(y));
  } else if constexpr (ComplexValue<V>) {
    return refused_as_complex<X, Y>().node;
  } else {
    constexpr bool strict = std::same_as<Op, Less>;
    return apply_node<Op, bool>(comparable<V, (strict ? Lower : Higher)>(x),
                                comparable<V, (strict ? Higher : Lower)>(y));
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
