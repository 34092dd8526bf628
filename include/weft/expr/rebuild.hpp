// A node with its parts rewritten: by rule(part), and the operand of a source by rule.operand(part).
#pragma once

#include <weft/expr/node.hpp>

namespace weft::detail::inline WEFT_ISA {

WEFT_FUSED auto rebuilt(const auto& node, const auto& /*rule*/) { return node; }

template <class Op, class V, class... Args>
WEFT_FUSED auto rebuilt(const Apply<Op, V, Args...>& node, const auto& rule) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) WEFT_FUSED_LAMBDA {
    return apply_node<Op, V>(rule(item<I>(node.args))...);
  }(std::index_sequence_for<Args...>());
}

template <class Node, class Extra>
WEFT_FUSED auto rebuilt(const With<Node, Extra>& node, const auto& rule) {
  return With<decltype(rule(node.node)), Extra>{rule(node.node), node.extra};
}

template <class Tag, class X, class Body>
WEFT_FUSED auto rebuilt(const Let<Tag, X, Body>& node, const auto& rule) {
  return Let<Tag, decltype(rule(node.shared)), decltype(rule(node.body))>{rule(node.shared), rule(node.body)};
}

template <class Settings, class V, class X>
WEFT_FUSED auto rebuilt(const Sourced<Settings, V, X>& node, const auto& rule) {
  return Sourced<Settings, V, decltype(rule.operand(node.operand))>{node.settings, rule.operand(node.operand)};
}

}  // namespace weft::detail::inline WEFT_ISA
