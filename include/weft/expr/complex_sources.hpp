// Sources and sums of complex integers and of complex<double>: each is two real ones.
#pragma once

#include <weft/expr/reduce.hpp>

namespace weft::detail::inline WEFT_ISA {

template <class V>
concept TakenInParts = OneOf<V, WholeComplex, ComplexDouble>;

template <int K, class Settings>
WEFT_FUSED Settings settings_for_part(const Settings& settings) {
  return settings;
}
template <int K, ComplexNode Fill, int Axis>
WEFT_FUSED auto settings_for_part(const Padding<Fill, Axis>& settings) {
  auto fill = part_of<K>(settings.fill);
  return Padding<decltype(fill), Axis>{{}, settings.before, settings.after, fill};
}

// Positions serve both parts.
template <int K, class Node>
WEFT_FUSED auto operand_for_part(const Node& node) {
  if constexpr (ComplexNode<Node>) {
    return part_of<K>(node);
  } else {
    return node;
  }
}
template <int K, class... Each>
WEFT_FUSED auto operand_for_part(const Apply<Several, Several, Each...>& node) {
  return rebuilt(node, [](const auto& each) WEFT_FUSED_LAMBDA { return operand_for_part<K>(each); });
}

template <class V, class Settings, class Node>
  requires TakenInParts<V>
WEFT_FUSED auto sourced(const Settings& settings, const Node& operand) {
  using Each = PartValue<V>;
  return twin(sourced<Each>(settings_for_part<0>(settings), operand_for_part<0>(operand)),
              sourced<Each>(settings_for_part<1>(settings), operand_for_part<1>(operand)));
}

template <class V, int Rank, class Node>
  requires TakenInParts<V>
WEFT_FUSED auto sourced(const Filtering<c32, Rank>& settings, const Node& operand) {
  return filtered_by_parts<V>(settings, operand);
}

// Reductions over everything come here in place of eval/reduce.hpp's functions of the same names.

template <Reduction R, class Node>
  requires(R == Reduction::Mean && WholeComplexNode<Node>)
consteval auto result_type_of() {
  return ComplexDouble{};
}

template <Reduction R, class Node, class T>
  requires TakenInParts<typename Node::Value>
Result reduce_in_general(const Node& node, T& out, bool may_allocate) {
  PartsOf<typename T::value_type> parts = {};
  Result result = reduce_in_general<R>(part_of<0>(node), parts.part[0], may_allocate);
  if (result.ok()) result = reduce_in_general<R>(part_of<1>(node), parts.part[1], may_allocate);
  if (result.ok()) __builtin_memcpy(static_cast<void*>(&out), &parts, sizeof parts);
  return result;
}

}  // namespace weft::detail::inline WEFT_ISA
