// Makes a costly part of a kernel a stage of its own: if a source reads a part of the same type, as in e / sum(e), so
// that the schedule can compute the two once; or if it reads only reductions, so that it is not computed along their
// axes.
#pragma once

#include <weft/expr/division.hpp>
#include <weft/expr/maths.hpp>
#include <weft/expr/rebuild.hpp>
#include <weft/expr/reduce.hpp>
#include <weft/plan/plan.hpp>

namespace weft::detail::inline WEFT_ISA {

// What a node costs above its sources, whether it reads only reductions and scalars, whether a source beneath it
// reads a Part, and whether it holds a shared part.
template <class Node>
struct Subtree {
  static constexpr int cost = 0;
  static constexpr bool reduced = is_uniform<Node>;
  template <class Part>
  static constexpr bool feeds_a_source = false;
  template <class Root>
  static constexpr bool has_shared = false;
};

// Less than this, and computing it again is as quick as storing and loading it.
inline constexpr int least_shared_cost = 8;

template <class Node, class Root>
concept SharedPart = Real<typename Node::Value> && Node::needs.ports > 0 && Subtree<Node>::cost >= least_shared_cost &&
                     (Subtree<Node>::reduced || Subtree<Root>::template feeds_a_source<Node>);

template <int Cost, class... Each>
struct Subtrees {
  static constexpr int cost = (Cost + ... + Subtree<Each>::cost);
  static constexpr bool reduced = (Subtree<Each>::reduced && ...);
  template <class Part>
  static constexpr bool feeds_a_source = (Subtree<Each>::template feeds_a_source<Part> || ...);
  template <class Root>
  static constexpr bool has_shared = ((SharedPart<Each, Root> || Subtree<Each>::template has_shared<Root>) || ...);
};
template <class Op, class V, class... Args>
struct Subtree<Apply<Op, V, Args...>>
    : Subtrees<OneOf<Op, SquareRoot, FloatDivide> ? least_shared_cost : cost_of<Op>, Args...> {};
template <class Node, class Extra>
struct Subtree<With<Node, Extra>> : Subtrees<0, Node> {};
template <class Tag, class X, class Body>
struct Subtree<Let<Tag, X, Body>> : Subtrees<0, X, Body> {};
template <class Settings, class V, class Operand>
struct Subtree<Sourced<Settings, V, Operand>> {
  static constexpr int cost = 0;
  static constexpr bool reduced =
      requires { typename Settings::Summing; } || requires { requires Settings::keeps_axes; };
  template <class Part>
  static constexpr bool feeds_a_source = std::same_as<Part, Operand> || Subtree<Operand>::template feeds_a_source<Part>;
  template <class Root>
  static constexpr bool has_shared = Subtree<Operand>::template has_shared<Root>;
};

template <class Root>
concept HasSharedParts = Root::needs.sources > 0 && Subtree<Root>::template has_shared<Root>;

// The parts of a stage that reads only reductions stay in it.
template <class Root>
struct StageSharedParts {
  template <class Node>
  WEFT_FUSED auto operator()(const Node& node) const {
    if constexpr (SharedPart<Node, Root>) {
      return Sourced<OwnStage, typename Node::Value, decltype(operand(node))>{{}, operand(node)};
    } else {
      return operand(node);
    }
  }
  template <class Node>
  WEFT_FUSED auto operand(const Node& node) const {
    if constexpr (Subtree<Node>::template has_shared<Root> && !(Subtree<Node>::reduced && Subtree<Node>::cost > 0)) {
      return rebuilt(node, *this);
    } else {
      return node;
    }
  }
};

template <class Root>
WEFT_FUSED auto with_shared_parts_staged(const Root& root) {
  return StageSharedParts<Root>().operand(root);
}

}  // namespace weft::detail::inline WEFT_ISA
