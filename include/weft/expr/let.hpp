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
template <Tuple Values>
WEFT_FUSED auto node_in(Values&& values) {
  return node_of(static_cast<Values&&>(values));
}

template <class Function, class Definition>
struct LetTag {};

// Tells apart the values of one let.
template <std::size_t I, class... Context>
struct Numbered {};

template <class Tag, class Definition>
using VariableOf = Variable<Tag, typename Definition::Value, Definition::needs.rank>;

// How often a tree uses a variable.
struct Mentions {
  int plain = 0;
  int mapped = 0;
  int beneath = 0;  // its sources

  [[nodiscard]] constexpr bool in_this_pass() const { return plain + mapped > 0; }
  [[nodiscard]] constexpr bool anywhere() const { return plain + mapped + beneath > 0; }
  friend consteval Mentions operator+(Mentions a, Mentions b) {
    return {a.plain + b.plain, a.mapped + b.mapped, a.beneath + b.beneath};
  }
};

template <class Node, class Tag>
inline constexpr Mentions mentions = {};
template <class Tag, class V, int Rank>
inline constexpr Mentions mentions<Variable<Tag, V, Rank>, Tag> = {.plain = 1};
template <class Op, class V, class... Args, class Tag>
inline constexpr Mentions mentions<Apply<Op, V, Args...>, Tag> = (mentions<Args, Tag> + ...);
template <Maps Op, class V, class X, class Tag>
inline constexpr Mentions mentions<Apply<Op, V, X>, Tag> = {.mapped = mentions<X, Tag>.plain + mentions<X, Tag>.mapped,
                                                            .beneath = mentions<X, Tag>.beneath};
template <class Node, class Extra, class Tag>
inline constexpr Mentions mentions<With<Node, Extra>, Tag> = mentions<Node, Tag>;
template <class Settings, class V, class Operand, class Tag>
inline constexpr Mentions mentions<Sourced<Settings, V, Operand>, Tag> = {
    .beneath = mentions<Operand, Tag>.anywhere() ? 1 : 0};

// A definition that is read only through maps reads its own variables through them too.
template <class Inner, class X, class Body, class Tag>
consteval Mentions mentions_in_let() {
  Mentions defining = mentions<X, Tag>;
  if constexpr (Body::needs.maps > 0) {
    constexpr Mentions inner = mentions<Body, Inner>;
    if (inner.mapped > 0) defining.mapped += inner.plain > 0 ? defining.plain : std::exchange(defining.plain, 0);
  }
  return std::same_as<Inner, Tag> ? defining : defining + mentions<Body, Tag>;
}
template <class Inner, class X, class Body, class Tag>
inline constexpr Mentions mentions<Let<Inner, X, Body>, Tag> = mentions_in_let<Inner, X, Body, Tag>();

template <class Tag, class Definition, class Body>
WEFT_FUSED auto let_node(const Definition& shared, const Body& body);

// A source is a pass of its own, which cannot see the shared value, so the let is repeated inside its operand. A cast
// that may scale the definition exactly takes the definition itself.
template <class Tag, class Definition>
struct LetBeneathSources {
  const Definition& shared;

  template <class Node>
  WEFT_FUSED auto operator()(const Node& node) const {
    if constexpr (mentions<Node, Tag>.beneath > 0 || (is_scaled<Definition> && mentions<Node, Tag>.anywhere())) {
      return rebuilt(node, *this);
    } else {
      return node;
    }
  }
  template <class Op, class V, int Rank, class... Policies, class T, class O, class R>
  WEFT_FUSED auto operator()(
      const With<Apply<Op, Whole, Variable<Tag, V, Rank>, Policies...>, IntegerCast<T, O, R>>& use) const {
    return use.extra(shared);
  }

  template <class Node>
  WEFT_FUSED auto operand(const Node& node) const {
    if constexpr (mentions<Node, Tag>.in_this_pass()) {
      return let_node<Tag>(shared, node);
    } else {
      return (*this)(node);
    }
  }
  template <class V, int Rank>
  WEFT_FUSED auto operand(const Variable<Tag, V, Rank>& /*variable*/) const {
    return shared;
  }
  template <class... Each>
  WEFT_FUSED auto operand(const Apply<Several, Several, Each...>& node) const {
    return rebuilt(node, [this](const auto& each) WEFT_FUSED_LAMBDA { return this->operand(each); });
  }
};

// A value that only sources use leaves the pass above them, so it need not broadcast there.
template <class Tag, class Definition, class Body>
WEFT_FUSED auto let_node(const Definition& shared, const Body& body) {
  if constexpr (Body::needs.sources == 0 && !is_scaled<Definition>) {
    return Let<Tag, Definition, Body>{shared, body};
  } else {
    auto result = LetBeneathSources<Tag, Definition>{shared}(body);
    if constexpr (mentions<Body, Tag>.anywhere() && !mentions<decltype(result), Tag>.anywhere()) {
      return result;
    } else {
      return Let<Tag, Definition, decltype(result)>{shared, result};
    }
  }
}

template <class... NoTags>
WEFT_FUSED auto nested_lets(const auto& body) {
  return body;
}
template <class Tag, class... Tags>
WEFT_FUSED auto nested_lets(const auto& body, const auto& first, const auto&... rest) {
  return let_node<Tag>(first, nested_lets<Tags...>(body, rest...));
}

template <std::size_t... I, class Function, class... Definitions>
WEFT_FUSED auto let_several(std::index_sequence<I...> /*values*/, Function body, const Definitions&... shared) {
  using All = Slots<Function, Definitions...>;
  return nested_lets<LetTag<Numbered<I, All>, Definitions>...>(
      node_of(body(Expr<VariableOf<LetTag<Numbered<I, All>, Definitions>, Definitions>>{}...)), shared...);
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
  return expression(let_node<Tag>(shared, node_of(body(Expr<VariableOf<Tag, Definition>>{}))));
}

// Several values, and then the function that takes them.
template <Expression X, Expression Y, class... Rest>
  requires(sizeof...(Rest) > 0)
WEFT_FUSED auto let(X&& x, Y&& y, Rest&&... rest) {
  using namespace detail;
  constexpr std::size_t count = sizeof...(Rest) + 1;
  using Arguments = std::tuple<X&&, Y&&, Rest&&...>;
  Arguments all(static_cast<X&&>(x), static_cast<Y&&>(y), static_cast<Rest&&>(rest)...);
  return [&]<std::size_t... I>(std::index_sequence<I...> values) WEFT_FUSED_LAMBDA {
    static_assert((Expression<std::tuple_element_t<I, Arguments>> && ...),
                  "weft: let takes tensors or expressions, and then a function; capture a scalar in that function");
    return expression(let_several(values, std::get<count>(all),
                                  node_of(static_cast<std::tuple_element_t<I, Arguments>>(std::get<I>(all)))...));
  }(std::make_index_sequence<count>());
}

}  // namespace WEFT_ISA
}  // namespace weft
