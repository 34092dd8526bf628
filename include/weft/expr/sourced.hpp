// What the nodes of all sources share.
#pragma once

#include <weft/expr/arithmetic.hpp>
#include <weft/runtime/sources.hpp>

namespace weft::detail::inline WEFT_ISA {

// A source's settings have describe(), which names its kind to the library, and may hold a `table` that it reads. For
// integers they also give the widest range that the result may have, and a likely one, from the operand's.
// They may offer a way with no schedule for one short row: fill_short() writes short_length() elements, or that is 0.
struct KeepsRange {
  static constexpr Interval widest(Interval operand) { return operand; }
  static constexpr Interval likely(Interval operand) { return operand; }
};

// The settings of an element-wise expression that is computed apart from its reader.
struct OwnStage : KeepsRange {};

template <class V, class Settings, class Node>
WEFT_FUSED Sourced<Settings, V, Node> sourced(const Settings& settings, const Node& operand) {
  return {settings, operand};
}

// make(node), for a source that takes no std::complex<float> either: that becomes two real ones.
template <class Node>
WEFT_FUSED auto on_real_parts(const Node& node, const auto& make) {
  if constexpr (std::same_as<typename Node::Value, c32>) {
    return complex(expression(make(part_of<0>(node))), expression(make(part_of<1>(node))));
  } else {
    return expression(make(node));
  }
}

template <class T, int Rank, int Count, int K>
WEFT_FUSED void describe_port(Port& port, const Leaf<T, Rank, Count, K>& leaf) {
  port.data = reinterpret_cast<std::byte*>(const_cast<T*>(leaf.data));
  port.source = nullptr;
  port.rank = Rank;
  port.bytes = sizeof(T);
  port.lane = lane_type_of<T>();
  port.is_mask = std::same_as<T, bool>;
  port.is_scattered = false;
  port.loop = {};
  port.access = Access::Elements;
  port.channels = leaf.adjacent ? Count : 1;
  port.channel = leaf.adjacent ? K : 0;
  WEFT_UNROLL
  for (int k = 0; k < Rank; ++k) {
    port.shape[k] = leaf.shape[k];
    port.strides[k] = leaf.strides[k];
  }
}

}  // namespace weft::detail::inline WEFT_ISA
