// The median of three is written max(min(a, b), min(max(a, b), c)), which names a and b twice. Nested, that multiplies
// a kernel's operands. Where the types have that form and the operands prove equal at assignment, each is read once.
#pragma once

#include <weft/expr/extremes.hpp>
#include <weft/expr/rebuild.hpp>
#include <weft/plan/bind.hpp>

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

// Leaves of one type under minima, maxima and medians, as in a sorting network. `type` is theirs, or else void.
template <class Node>
struct NetworkOf : std::type_identity<void> {};
template <class T, int Rank>
struct NetworkOf<Leaf<T, Rank>> : std::type_identity<Leaf<T, Rank>> {};
template <OneOf<Min, Max, Median> Op, class V, class A, class... Rest>
  requires(std::same_as<typename NetworkOf<A>::type, typename NetworkOf<Rest>::type> && ...)
struct NetworkOf<Apply<Op, V, A, Rest...>> : NetworkOf<A> {};

// Networks of one size but different forms are seldom combined unless they rank the same operands.
template <class First, class Other>
concept MayReread = !std::is_void_v<typename NetworkOf<First>::type> && !std::same_as<First, Other> &&
                    std::same_as<typename NetworkOf<First>::type, typename NetworkOf<Other>::type> &&
                    First::needs.ports == Other::needs.ports && First::needs.ports >= 6;

// The elements of the port so many before the next one.
template <class T, int Rank, int Back>
struct Reread {
  using Value = ValueOf<T>;
  static constexpr Needs needs = {.rank = Rank};
};
template <class T, int Rank, int Back>
WEFT_FUSED void walk(const Reread<T, Rank, Back>& /*node*/, auto& /*visitor*/) {}
template <class T, int Rank, int Back, class C, int AtPort, int AtParam>
struct Bind<Reread<T, Rank, Back>, C, AtPort, AtParam> : std::type_identity<Input<AtPort - Back, T>> {};

template <int K, class Node>
WEFT_FUSED const auto& leaf_at(const Node& node) {
  return node;
}
template <int K, std::size_t I = 0, class Op, class V, class... Args>
WEFT_FUSED const auto& leaf_at(const Apply<Op, V, Args...>& node) {
  if constexpr (K < needs_before<Args...>(I + 1).ports) {
    return leaf_at<K - needs_before<Args...>(I).ports>(item<I>(node.args));
  } else {
    return leaf_at<K, I + 1>(node);
  }
}

// A network whose leaves become those of `first`, which comes just before it, from leaf K on.
template <int K, class First, class T, int Rank>
WEFT_FUSED auto rereading(const First& first, const Leaf<T, Rank>& leaf, bool& proven) {
  proven = proven && same_values(leaf_at<K>(first), leaf);
  return Reread<T, Rank, First::needs.ports - K>{};
}
template <int K, class First, class Op, class V, class... Args>
WEFT_FUSED auto rereading(const First& first, const Apply<Op, V, Args...>& node, bool& proven) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) WEFT_FUSED_LAMBDA {
    return apply_node<Op, V>(rereading<K + needs_before<Args...>(I).ports>(first, item<I>(node.args), proven)...);
  }(std::index_sequence_for<Args...>());
}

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
    return median_of<V>((*this)(item<0>(lower)), (*this)(item<1>(lower)), (*this)(item<1>(rest)));
  }

  template <class V, class A, class B, class C>
  [[nodiscard]] WEFT_FUSED auto median_of(const A& a, const B& b, const C& c) const {
    if constexpr (MayReread<A, B> && MayReread<A, C>) {
      return apply_node<Median, V>(a, rereading<0>(a, b, proven), rereading<0>(a, c, proven));
    } else {
      return apply_node<Median, V>(a, b, c);
    }
  }
};

}  // namespace weft::detail::inline WEFT_ISA
