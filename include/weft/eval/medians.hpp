// The median of three is written max(min(a, b), min(max(a, b), c)), which names a and b twice. Nested, that multiplies
// a kernel's operands. Where the types have that form and the operands prove equal at assignment, each is read once.
#pragma once

#include <weft/expr/extremes.hpp>
#include <weft/expr/rebuild.hpp>

namespace weft::detail::inline WEFT_ISA {

struct Median {
  static constexpr int cost = 4;
  static constexpr const char* idiom = "median of three";

  template <class B>
  static constexpr Between<B> range(Between<B> a, Between<B> b, Between<B> c) {
    return Max::range(Min::range(a, b), Min::range(Max::range(a, b), c));
  }
  WEFT_FUSED static auto apply(auto a, auto b, auto c) {
    return Max::apply(Min::apply(a, b), Min::apply(Max::apply(a, b), c));
  }
};

template <class V, class A, class B, class C>
using MedianForm = Apply<Max, V, Apply<Min, V, A, B>, Apply<Min, V, Apply<Max, V, A, B>, C>>;

// Nodes of any other kind count as different.
WEFT_FUSED bool same_values(const auto& /*a*/, const auto& /*b*/) { return false; }
template <auto V>
WEFT_FUSED bool same_values(const Fixed<V>& /*a*/, const Fixed<V>& /*b*/) {
  return true;
}
template <class T, int Rank, int Count, int K>
WEFT_FUSED bool same_values(const Leaf<T, Rank, Count, K>& a, const Leaf<T, Rank, Count, K>& b) {
  return a.data == b.data && a.shape == b.shape && a.strides == b.strides;
}
template <class Op, class V, class... Args>
bool same_values(const Apply<Op, V, Args...>& a, const Apply<Op, V, Args...>& b) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) WEFT_FUSED_LAMBDA {
    return (same_values(item<I>(a.args), item<I>(b.args)) && ...);
  }(std::index_sequence_for<Args...>());
}

template <class Node>
inline constexpr bool has_median = false;
template <class Op, class V, class... Args>
inline constexpr bool has_median<Apply<Op, V, Args...>> = (has_median<Args> || ...);
template <class V, class A, class B, class C>
inline constexpr bool has_median<MedianForm<V, A, B, C>> =
    A::needs.params + B::needs.params + A::needs.sources + B::needs.sources == 0;

// The result has the node's values only if `proven` stays true.
struct WithMedians {
  bool& proven;

  template <class Node>
  WEFT_FUSED auto operator()(const Node& node) const {
    if constexpr (has_median<Node>) {
      return rebuilt(node, *this);
    } else {
      return node;
    }
  }
  template <class V, class A, class B, class C>
    requires has_median<MedianForm<V, A, B, C>>
  WEFT_FUSED auto operator()(const MedianForm<V, A, B, C>& node) const {
    const auto& lower = item<0>(node.args).args;
    const auto& rest = item<1>(node.args).args;
    const auto& upper = item<0>(rest).args;
    proven = proven && same_values(item<0>(lower), item<0>(upper)) && same_values(item<1>(lower), item<1>(upper));
    return apply_node<Median, V>((*this)(item<0>(lower)), (*this)(item<1>(lower)), (*this)(item<1>(rest)));
  }
};

}  // namespace weft::detail::inline WEFT_ISA
