// Shared subexpressions.
#pragma once

#include <tuple>
#include <weft/expr/cast.hpp>
#include <weft/expr/rebuild.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

// The values for several destinations.
struct Together {};

template <class T>
inline constexpr bool is_tuple = false;
template <class... T>
inline constexpr bool is_tuple<std::tuple<T...>> = true;
template <class T>
concept Tuple = is_tuple<std::remove_cvref_t<T>>;

template <Tuple Values>
WEFT_FUSED auto node_of(Values&& values) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) WEFT_FUSED_LAMBDA {
    return apply_node<Together, Together>(node_of(std::get<I>(static_cast<Values&&>(values)))...);
  }(std::make_index_sequence<std::tuple_size_v<std::remove_cvref_t<Values>>>());
}

// A source is a pass of its own, which cannot see the shared value: beneath one, this puts its definition in its place.
// It does so too in a cast that may scale the definition exactly.
template <class Tag, class Definition, bool Beneath>
struct Substitute {
  const Definition& shared;

  template <class Node>
  WEFT_FUSED auto operator()(const Node& node) const {
    if constexpr (Beneath || Node::needs.sources > 0 || is_scaled<Definition>) {
      return rebuilt(node, *this);
    } else {
      return node;
    }
  }
  template <class V, int Rank>
    requires Beneath
  WEFT_FUSED auto operator()(const Variable<Tag, V, Rank>& /*variable*/) const {
    return shared;
  }
  template <class Op, class V, int Rank, class... Policies, class T, class O, class R>
  WEFT_FUSED auto operator()(
      const With<Apply<Op, Whole, Variable<Tag, V, Rank>, Policies...>, IntegerCast<T, O, R>>& use) const {
    return use.extra(shared);
  }
  WEFT_FUSED auto operand(const auto& node) const { return Substitute<Tag, Definition, true>{shared}(node); }
};

template <class Function, class Definition>
struct LetTag {};

template <class Tag, class Definition>
WEFT_FUSED auto let_node(const Definition& shared, const auto& body) {
  auto result = Substitute<Tag, Definition, false>{shared}(body);
  return Let<Tag, Definition, decltype(result)>{shared, result};
}

template <class Tag, class X, class Body>
WEFT_FUSED auto cast_beneath(const Let<Tag, X, Body>& node, const auto& cast) {
  return let_node<Tag>(node.shared, cast(node.body));
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

// `body` may return a tuple, for several destinations.
template <Expression X, class Function>
WEFT_FUSED auto let(X&& x, Function body) {
  using namespace detail;
  using Definition = NodeOf<X>;
  using Tag = LetTag<Function, Definition>;
  Definition shared = node_of(static_cast<X&&>(x));
  return expression(
      let_node<Tag>(shared, node_of(body(Expr<Variable<Tag, typename Definition::Value, Definition::needs.rank>>{}))));
}

}  // namespace WEFT_ISA
}  // namespace weft
