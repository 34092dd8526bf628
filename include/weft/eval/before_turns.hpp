// Moves the light steps that narrow a stack or an interleave on its way to a destination beneath it. Each operand's
// kernel then takes them while the values are in registers, and fewer bytes are moved into place.
#pragma once

#include <weft/expr/sources/interleave.hpp>
#include <weft/expr/sources/pad.hpp>
#include <weft/kernel/store.hpp>

namespace weft::detail::inline WEFT_ISA {

// Each step is compiled once more for each operand.
inline constexpr int most_moved_cost = 12;

// Whether a node is operands in turns, beneath only named borders and steps whose other operands are scalars.
template <class Node>
struct OverTurns {
  static constexpr bool holds = false;
  static constexpr int cost = 0;
};

template <class Node>
WEFT_FUSED auto beneath_turns(const Node& node, const auto& steps) {
  if constexpr (OverTurns<Node>::holds) {
    return OverTurns<Node>::with(node, steps);
  } else {
    return steps(node);
  }
}

template <InterleaveSettings Turns, class V, class Operands>
struct OverTurns<Sourced<Interleaving<Turns>, V, Operands>> {
  using Values = Sourced<Interleaving<Turns>, V, Operands>;
  static constexpr bool holds = !ComplexValue<V>;
  static constexpr int cost = 0;

  WEFT_FUSED static auto with(const Values& node, const auto& steps) {
    return sourced<Whole>(node.settings, rebuilt(node.operand, [&](const auto& each) WEFT_FUSED_LAMBDA {
                            return beneath_turns(each, steps);
                          }));
  }
};

template <Border B, int Axis, class V, class Operand>
struct OverTurns<Sourced<Padding<Fixed<B>, Axis>, V, Operand>> : OverTurns<Operand> {
  WEFT_FUSED static auto with(const auto& node, const auto& steps) {
    return sourced<Whole>(node.settings, beneath_turns(node.operand, steps));
  }
};

template <class Op, class V, class X, class... Scalars>
  requires(!Maps<Op> && (is_uniform<Scalars> && ...))
struct OverTurns<Apply<Op, V, X, Scalars...>> : OverTurns<X> {
  static constexpr int cost = OverTurns<X>::cost + cost_of<Op>;
  static constexpr bool holds = OverTurns<X>::holds && cost <= most_moved_cost;

  WEFT_FUSED static auto with(const auto& node, const auto& steps) {
    return beneath_turns(item<0>(node.args), [&](const auto& x) WEFT_FUSED_LAMBDA {
      return [&]<std::size_t... I>(std::index_sequence<I...>) WEFT_FUSED_LAMBDA {
        return steps(apply_node<Op, V>(x, item<I + 1>(node.args)...));
      }(std::index_sequence_for<Scalars...>());
    });
  }
};

WEFT_FUSED auto narrowed_before_turns(const auto& root) -> decltype(root) { return root; }

template <std::integral T, int Rank, class X>
  requires(OverTurns<X>::holds && std::same_as<typename X::Value, Whole> &&
           sizeof(T) < sizeof(typename Natural<WidestTerm<typename OverTurns<X>::Values>>::Lane))
WEFT_FUSED auto narrowed_before_turns(
    const Apply<Store, void, Apply<Together, Together, Leaf<T, Rank>>, Apply<Together, Together, X>>& root) {
  auto values = beneath_turns(item<0>(item<1>(root.args).args), [](const auto& x) WEFT_FUSED_LAMBDA { return x; });
  return apply_node<Store, void>(item<0>(root.args), apply_node<Together, Together>(values));
}

}  // namespace weft::detail::inline WEFT_ISA
