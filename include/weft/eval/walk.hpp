// Visits a tree's ports and params from left to right, the order in which terms number them.
#pragma once

#include <weft/core/policy.hpp>
#include <weft/expr/node.hpp>

namespace weft::detail::inline WEFT_ISA {

WEFT_LOCAL inline constexpr Fault unknown_policy = {ErrorCode::BadArgument,
                                                    "a policy is none of its type's enumerators"};

WEFT_LOCAL inline constexpr Fault scattered_rows = {ErrorCode::BadArgument,
                                                    "planes cannot be read here; assign them to a Tensor first"};

// The base of a visitor, which adds leaf(), table() and source(). It writes the params and keeps the first fault.
struct Walker {
  Param* param;
  const Fault* fault = nullptr;
  bool in_linspace = false;  // whose index has the length that was asked for

  WEFT_FUSED void note(const Fault* found) { fault = fault != nullptr ? fault : found; }
  // Equal values give equal params, so that equal passes can be recognised.
  template <class T>
  WEFT_FUSED void put(const T& value) {
    Param bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value);
    *param++ = bits;
  }
  WEFT_FUSED void position(int /*axis*/) {}
  // For a visitor that reads no rows from their addresses.
  WEFT_FUSED void scatter_last_leaf(const void* /*addresses*/) { note(&scattered_rows); }
};

template <class T, int Rank, int Count, int K>
WEFT_FUSED void walk(const Leaf<T, Rank, Count, K>& node, auto& visitor) {
  visitor.leaf(node);
}

template <class T>
WEFT_FUSED void walk(const Table<T>& node, auto& visitor) {
  visitor.table(node.entries);
  visitor.put(node.entries.data);
  visitor.put(node.entries.shape[0]);
  if constexpr (sizeof(T) == 1) {
    const Index size = visitor.fault == nullptr ? smaller<Index>(node.entries.shape[0], 256) : 0;
    auto* const padded = reinterpret_cast<u8*>(visitor.param);
    if (size > 0) {
      __builtin_memcpy(padded, node.entries.data, static_cast<std::size_t>(size));
      __builtin_memset(padded + size, padded[size - 1], static_cast<std::size_t>(256 - size));
    }
    visitor.param += 256 / sizeof(Param);
  }
}

template <class T>
WEFT_FUSED void walk(const Given<T>& node, auto& visitor) {
  visitor.put(node.value);
  if constexpr (std::same_as<T, RoundingPolicy>) visitor.note(node.value > T::NearestAway ? &unknown_policy : nullptr);
  if constexpr (std::same_as<T, ConvertPolicy>) visitor.note(node.value > T::Wrap ? &unknown_policy : nullptr);
}

template <auto V>
WEFT_FUSED void walk(const Fixed<V>& /*node*/, auto& /*visitor*/) {}

template <class Tag, class V, int Rank>
WEFT_FUSED void walk(const Variable<Tag, V, Rank>& /*node*/, auto& /*visitor*/) {}

template <int K>
WEFT_FUSED void walk(const Position<K>& /*node*/, auto& visitor) {
  visitor.position(K);
}

template <class Settings, class V, class Operand>
WEFT_FUSED void walk(const Sourced<Settings, V, Operand>& node, auto& visitor) {
  visitor.source(node);
}

template <class Node, class Extra>
WEFT_FUSED void walk(const With<Node, Extra>& node, auto& visitor) {
  if constexpr (requires { node.extra.fault(); }) visitor.note(node.extra.fault());
  walk(node.node, visitor);
}

template <class Tag, class X, class Body>
WEFT_FUSED void walk(const Let<Tag, X, Body>& node, auto& visitor) {
  walk(node.shared, visitor);
  walk(node.body, visitor);
}

template <class Op, std::size_t... I, class... Args>
WEFT_FUSED void walk(const ArgsOf<Op, std::index_sequence<I...>, Args...>& node, auto& visitor) {
  if constexpr (requires { Op::fault(node.args.Slot<I, Args>::item...); })
    visitor.note(Op::fault(node.args.Slot<I, Args>::item...));
  (walk(node.args.Slot<I, Args>::item, visitor), ...);
}

struct ShapedLike;

template <class V, class Values, class Unread>
WEFT_FUSED void walk(const Apply<ShapedLike, V, Values, Unread>& node, auto& visitor) {
  visitor.in_linspace = true;
  walk(item<0>(node.args), visitor);
  visitor.in_linspace = false;
  walk(item<1>(node.args), visitor);
}

}  // namespace weft::detail::inline WEFT_ISA
