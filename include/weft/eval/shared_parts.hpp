// Makes a costly part of a kernel a stage of its own: if another pass has a part of the same type, as in e / sum(e), so
// that the schedule can compute the two once; or if it reads only reductions, so that it is not computed along their
// axes.
#pragma once

#include <weft/expr/division.hpp>
#include <weft/expr/maths.hpp>
#include <weft/expr/rebuild.hpp>
#include <weft/expr/reduce.hpp>
#include <weft/plan/bind.hpp>

namespace weft::detail::inline WEFT_ISA {

// Less than this, and computing it again is as quick as storing and loading it.
inline constexpr int least_shared_cost = 8;

// What a node costs above its sources, whether it reads only reductions and scalars, how many of its variables are
// defined outside it, whether it holds a Part above its sources, and whether it holds a shared part anywhere.
template <class Node>
struct Subtree {
  static constexpr int cost = 0;
  static constexpr bool reduced = is_uniform<Node>;
  static constexpr int free_variables = 0;
  template <class Part>
  static constexpr bool holds = false;
  template <class Root>
  static constexpr bool has_shared = false;

  // The operands of all its sources.
  static consteval auto passes() { return List<>{}; }
};

template <class Tag, class V, int Rank>
struct Subtree<Variable<Tag, V, Rank>> : Subtree<void> {
  static constexpr int free_variables = 1;
};

template <class Node, class Part>
concept Holds = std::is_same_v<Node, Part> || Subtree<Node>::template holds<Part>;

// Passes of one type count once: they are likely to be one stage.
template <class Part, class... Passes>
consteval int passes_with(List<Passes...> all) {
  int count = 0;
  int place = 0;
  ((count += place_in<Passes>(all) == place++ && Holds<Passes, Part> ? 1 : 0), ...);
  return count;
}
template <class Part, class Root>
inline constexpr int passes_holding = passes_with<Part>(List<Root>{} + Subtree<Root>::passes());

// An index would take other lengths in a pass of its own.
template <class Node>
concept CostlyPart = Real<typename Node::Value> && Subtree<Node>::cost >= least_shared_cost && Node::needs.ports > 0 &&
                     Node::needs.positions == 0 && Subtree<Node>::free_variables == 0;

// A mean of floats is the rounded form of the one that a variance of them takes, so the two are one stage.
template <class Node, class Root>
inline constexpr bool rounds_a_shared_mean = false;
template <ReducedAxes Axes, class X, class Root>
inline constexpr bool rounds_a_shared_mean<Sourced<Reducing<Reduction::Mean, Axes>, float, X>, Root> =
    passes_holding<Sourced<Reducing<Reduction::Mean, Axes>, double, X>, Root> > 0;

template <class Node, class Root>
concept SharedPart = rounds_a_shared_mean<Node, Root> ||
                     (CostlyPart<Node> && (Subtree<Node>::reduced || passes_holding<Node, Root> > 1));

template <int Cost, class... Each>
struct Subtrees {
  static constexpr int cost = (Cost + ... + Subtree<Each>::cost);
  static constexpr bool reduced = (Subtree<Each>::reduced && ...);
  static constexpr int free_variables = (Subtree<Each>::free_variables + ...);
  template <class Part>
  static constexpr bool holds = (Holds<Each, Part> || ...);
  template <class Root>
  static constexpr bool has_shared = ((SharedPart<Each, Root> || Subtree<Each>::template has_shared<Root>) || ...);

  static consteval auto passes() { return (Subtree<Each>::passes() + ...); }
};
template <class Op, class V, class... Args>
struct Subtree<Apply<Op, V, Args...>>
    : Subtrees<OneOf<Op, SquareRoot, FloatDivide> ? least_shared_cost : cost_of<Op>, Args...> {};
template <class Node, class Extra>
struct Subtree<With<Node, Extra>> : Subtrees<0, Node> {};
template <class Tag, class X, class Body>
struct Subtree<Let<Tag, X, Body>> : Subtrees<0, X, Body> {
  static constexpr int free_variables =
      Subtrees<0, X, Body>::free_variables - mentions<Body, Tag>.plain - mentions<Body, Tag>.mapped;
};

template <class Settings, class... Operands>
struct SourceSubtree : Subtree<void> {
  static constexpr bool reduced = requires { requires Settings::keeps_axes; };
  template <class Root>
  static constexpr bool has_shared = (Subtree<Operands>::template has_shared<Root> || ...);

  static consteval auto passes() { return (List<Operands...>{} + ... + Subtree<Operands>::passes()); }
};
template <class Settings, class V, class Operand>
struct Subtree<Sourced<Settings, V, Operand>> : SourceSubtree<Settings, Operand> {};
template <class Settings, class V, class... Each>
struct Subtree<Sourced<Settings, V, Apply<Several, Several, Each...>>> : SourceSubtree<Settings, Each...> {};

// Within a stage that so many `Passes` share, only a part that more of them do is staged again.
template <class Root, int Passes = 1, bool InReduced = false>
struct StageSharedParts {
  template <class Node>
  static consteval bool stages() {
    if constexpr (InReduced || !SharedPart<Node, Root>) {
      return false;
    } else {
      return Subtree<Node>::reduced || passes_holding<Node, Root> > Passes;
    }
  }

  template <class Node>
  WEFT_FUSED auto operator()(const Node& node) const {
    if constexpr (rounds_a_shared_mean<Node, Root>) {
      return staged(promoted<float>((*this)(sourced<double>(node.settings, node.operand))));
    } else if constexpr (stages<Node>()) {
      return staged(operand(node));
    } else if constexpr (Subtree<Node>::template has_shared<Root>) {
      return rebuilt(node, *this);
    } else {
      return node;
    }
  }

  // It is a pass already.
  template <class Node>
  WEFT_FUSED static auto operand(const Node& node) {
    if constexpr (!Subtree<Node>::template has_shared<Root>) {
      return node;
    } else if constexpr (CostlyPart<Node>) {
      return rebuilt(node, StageSharedParts<Root, passes_holding<Node, Root>, Subtree<Node>::reduced>());
    } else {
      return rebuilt(node, StageSharedParts<Root>());
    }
  }
  template <class... Each>
  WEFT_FUSED static auto operand(const Apply<Several, Several, Each...>& node) {
    return rebuilt(node, [](const auto& each) WEFT_FUSED_LAMBDA { return operand(each); });
  }
};

template <class Root>
concept HasSharedParts = Root::needs.sources > 0 && Subtree<Root>::template has_shared<Root>;

// Calls use(root), with its shared parts staged.
template <class Root>
WEFT_FUSED auto with_shared_parts_staged(const Root& root, const auto& use) {
  if constexpr (HasSharedParts<Root>) {
    return use(StageSharedParts<Root>::operand(root));
  } else {
    return use(root);
  }
}

}  // namespace weft::detail::inline WEFT_ISA
