// The stages that a stencil or filter reads are computed by one kernel, with an output for each, so that what they
// have in common is loaded and computed once.
#pragma once

#include <weft/eval/shared_parts.hpp>
#include <weft/kernel/variants.hpp>

namespace weft::detail::inline WEFT_ISA {

inline constexpr int most_siblings = 4;

template <class Node>
using LaneOfStage = typename Natural<LikelyTerm<Node>>::Lane;

// The operands of the stages that a tree reads.
template <class Node>
struct StagesRead : std::type_identity<List<>> {};
template <class Node>
using StagesReadBy =
    typename std::conditional_t<(Node::needs.stages > 0), StagesRead<Node>, std::type_identity<List<>>>::type;

template <class V, class Operand>
struct StagesRead<Sourced<OwnStage, V, Operand>> : std::type_identity<List<Operand>> {};
template <class Op, class V, class... Args>
struct StagesRead<Apply<Op, V, Args...>> : std::type_identity<decltype((StagesReadBy<Args>{} + ...))> {};
template <class Node, class Extra>
struct StagesRead<With<Node, Extra>> : StagesRead<Node> {};
template <class Tag, class X, class Body>
struct StagesRead<Let<Tag, X, Body>> : std::type_identity<decltype(StagesReadBy<X>{} + StagesReadBy<Body>{})> {};

// Whether a Part is anywhere in a tree.
template <class Node, class Part>
inline constexpr bool contains = std::is_same_v<Node, Part>;
template <class Op, class V, class... Args, class Part>
inline constexpr bool contains<Apply<Op, V, Args...>, Part> =
    std::is_same_v<Apply<Op, V, Args...>, Part> || (contains<Args, Part> || ...);
template <class Node, class Extra, class Part>
inline constexpr bool contains<With<Node, Extra>, Part> =
    std::is_same_v<With<Node, Extra>, Part> || contains<Node, Part>;
template <class Tag, class X, class Body, class Part>
inline constexpr bool contains<Let<Tag, X, Body>, Part> =
    std::is_same_v<Let<Tag, X, Body>, Part> || contains<X, Part> || contains<Body, Part>;
template <class Settings, class V, class Operand, class Part>
inline constexpr bool contains<Sourced<Settings, V, Operand>, Part> = contains<Operand, Part>;

// Whether a stage may be another's sibling without feeding it.
template <class A, class B>
concept Independent = A::needs.rank == B::needs.rank && !(B::needs.sources > 0 && contains<B, A>) &&
                      !(A::needs.sources > 0 && contains<A, B>);

// It has one kernel, and a lane that is known when compiling. One that reads only reductions has a shape of its own.
template <class Node>
concept MayBeSibling = !Subtree<Node>::reduced && Node::needs.positions + Node::needs.loop_depth == 0 &&
                       !ComplexNode<Node> && !LikelyTerm<Node>::guesses && !LikelyTerm<Node>::checked &&
                       !is_plain_input<LikelyTerm<Node>> && !std::same_as<LaneOfStage<Node>, Big>;

template <class... Chosen>
consteval auto siblings_among(List<> /*stages*/, List<Chosen...> /*chosen*/) {
  return std::conditional_t<(sizeof...(Chosen) > 1), List<Chosen...>, List<>>{};
}
template <class Next, class... Rest, class... Chosen>
consteval auto siblings_among(List<Next, Rest...> /*stages*/, List<Chosen...> chosen) {
  if constexpr (sizeof...(Chosen) < most_siblings && !OneOf<Next, Chosen...> && MayBeSibling<Next> &&
                (Independent<Next, Chosen> && ...)) {
    return siblings_among(List<Rest...>{}, List<Chosen..., Next>{});
  } else {
    return siblings_among(List<Rest...>{}, chosen);
  }
}

template <class Node>
struct Siblings : std::type_identity<List<>> {};
template <class Node>
  requires(Node::needs.maps > 0 && Node::needs.stages > 1)
struct Siblings<Node> : std::type_identity<decltype(siblings_among(StagesReadBy<Node>{}, List<>{}))> {};

// The purpose of a group of siblings.
template <class... Lanes>
struct ToTiles {
  static constexpr int outputs = sizeof...(Lanes);
  static constexpr int unlisted_outputs = outputs;
  static constexpr Access output_access = Access::Elements;

  template <class Values, int... At>
  static auto sink(std::integer_sequence<int, At...>)
      -> StoreSink<typename LowerBundle<Values, Input<At, Lanes>...>::type, Input<At, Lanes>...>;

  template <class T>
  struct For {
    using Sink = decltype(sink<T>(simd::Upto<outputs>()));
    using Lane = void;
  };

  static void describe_outputs(Port* ports) {
    ((ports->lane = lane_type_of<Lanes>(), ports->bytes = sizeof(Lanes), ++ports), ...);
  }
};

}  // namespace weft::detail::inline WEFT_ISA
