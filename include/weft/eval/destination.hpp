// From a destination and a source to the root of a tree, and the checks that their types allow.
#pragma once

#include <weft/eval/planes.hpp>
#include <weft/expr/complex_sources.hpp>
#include <weft/expr/low_bits.hpp>
#include <weft/expr/per_channel.hpp>
#include <weft/kernel/store.hpp>
#include <weft/plan/complex_integers.hpp>

namespace weft::detail::inline WEFT_ISA {

template <class D>
inline constexpr bool is_per_channel = false;
template <class Code, int Rank, class ZeroPoints, class Scales>
inline constexpr bool is_per_channel<PerChannel<Code, Rank, ZeroPoints, Scales>> = true;

template <class D>
inline constexpr bool is_writable =
    requires(D& destination) { requires !std::is_const_v<std::remove_pointer_t<decltype(destination.data())>>; };
template <class Code, int Rank, class ZeroPoints, class Scales>
inline constexpr bool is_writable<const PerChannel<Code, Rank, ZeroPoints, Scales>> = !std::is_const_v<Code>;
template <class Code, int Rank, class ZeroPoints, class Scales>
inline constexpr bool is_writable<PerChannel<Code, Rank, ZeroPoints, Scales>> = !std::is_const_v<Code>;

template <class T>
inline constexpr bool is_writable<const Planes<T>> = !std::is_const_v<T>;
template <class T>
inline constexpr bool is_writable<Planes<T>> = !std::is_const_v<T>;

template <class D>
WEFT_FUSED auto output_of(const D& destination) {
  if constexpr (is_per_channel<D>) {
    return item<0>(destination.node.args);
  } else {
    return leaf_of(destination);
  }
}

template <class Code, class Node, class ZeroPoint, class Scale>
WEFT_FUSED auto quantized(const Node& node, const ZeroPoint& zero_point, const Scale& scale) {
  require_real<Node>();
  using F = std::conditional_t<std::same_as<typename Node::Value, double>, double, float>;
  using Steps = std::conditional_t<std::same_as<Code, u16>, i32, i16>;
  auto steps = cast_node<Steps>(apply_node<Unscale, F>(promoted<F>(node), scale), saturate, nearest_even);
  if constexpr (!has_zero_point<Code>) {
    // The zero point can only be 0, but is still to be checked.
    return apply_node<Or, Whole>(steps, zero_point);
  } else {
    return cast_node<Code>(apply_node<Add, Whole>(steps, zero_point), saturate, nearest_even);
  }
}

template <class Node>
WEFT_FUSED auto packed_as_int24(const Node& node) {
  return apply_node<Pack24, int24>(cast_node<int24>(node, saturate, nearest_even));
}
template <class Elements>
WEFT_FUSED auto packed_as_int24(const Apply<Unpack24, Whole, Elements>& node) {
  return item<0>(node.args);
}

template <ComplexInteger Z, class Node>
WEFT_FUSED auto joined_parts(const Node& node) {
  using Join = JoinParts<typename Z::value_type>;
  if constexpr (requires { requires std::same_as<typename Node::Stored, Z>; }) {
    return node;
  } else if constexpr (WholeComplexNode<Node>) {
    return apply_node<Join, Z>(node);
  } else if constexpr (ComplexNode<Node>) {
    // Shared, or each part would compute all of it.
    auto body = apply_node<Join, Z>(cast_node<Z>(Variable<Join, typename Node::Value, 0>{}, saturate, nearest_even));
    return Let<Join, Node, decltype(body)>{node, body};
  } else {
    return apply_node<Join, Z>(cast_node<Z>(node, saturate, nearest_even));
  }
}

template <class Node>
consteval void refuse_higher_rank() {
  static_assert(Node::needs.sources > 0,
                "weft: the expression has a higher rank than its destination; reshape or slice one of them");
  static_assert(Node::needs.sources == 0,
                "weft: the expression has a higher rank than its destination; a reduction keeps its axes unless it "
                "has drop, as in sum(x, axis<1>, drop)");
}

// The raw elements to store for a node's values.
template <class D, class Node>
WEFT_FUSED auto stored(const D& destination, const Node& node) {
  using Output = decltype(output_of(destination));
  using Raw = typename Output::Stored;
  if constexpr (Node::needs.rank > Output::needs.rank) {
    refuse_higher_rank<Node>();
    return stored(destination, Fixed<0>{});
  } else if constexpr (is_per_channel<D>) {
    return quantized<Raw>(node, item<1>(destination.node.args), item<2>(destination.node.args));
  } else if constexpr (Quantized<typename D::value_type>) {
    return quantized<Raw>(node, zero_point_node<Raw>(destination.quantization()),
                          scale_node<Raw>(destination.quantization()));
  } else if constexpr (ShortFloat<typename D::value_type>) {
    return encoded<typename D::value_type>(node);
  } else if constexpr (std::same_as<Raw, int24>) {
    return packed_as_int24(node);
  } else if constexpr (ComplexInteger<Raw>) {
    return joined_parts<Raw>(node);
  } else {
    return as_assigned<Raw>(node);
  }
}

template <class Node, class... D>
WEFT_FUSED auto all_stored(const Node& node, const D&... destinations) {
  static_assert(sizeof...(D) == 1, "weft: several destinations take a tuple of as many values");
  return apply_node<Together, Together>(stored(destinations, node)...);
}
template <class... Nodes, class... D>
WEFT_FUSED auto all_stored(const Apply<Together, Together, Nodes...>& node, const D&... destinations) {
  static_assert(sizeof...(D) == sizeof...(Nodes), "weft: give as many values as destinations");
  return [&]<std::size_t... I>(std::index_sequence<I...>) WEFT_FUSED_LAMBDA {
    return apply_node<Together, Together>(stored(destinations, item<I>(node.args))...);
  }(std::index_sequence_for<Nodes...>());
}
template <class Tag, class X, class Body, class... D>
  requires std::same_as<typename Body::Value, Together>
WEFT_FUSED auto all_stored(const Let<Tag, X, Body>& node, const D&... destinations) {
  return let_node<Tag>(node.shared, all_stored(node.body, destinations...));
}

template <class Source, class... D>
WEFT_FUSED auto root_of(Source&& source, D&... destinations) {
  static_assert((is_writable<D> && ...),
                "weft: the destination is read-only; assign to a Tensor or a View of elements that are not const");
  static_assert(((rank_v<D&> == rank_v<typename FirstTwo<D...>::First&>) && ...),
                "weft: several destinations need one rank");
  return apply_node<Store, void>(apply_node<Together, Together>(output_of(destinations)...),
                                 all_stored(node_in(static_cast<Source&&>(source)), destinations...));
}

}  // namespace weft::detail::inline WEFT_ISA
