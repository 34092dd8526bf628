// Sources whose values may lie in memory already, as an integer Fir's do. A job that reads them needs no schedule.
#pragma once

#include <weft/expr/rebuild.hpp>

namespace weft::detail::inline WEFT_ISA {

// Such settings have `ready`: a leaf of the values, whose address is null if they are still to be computed.
template <class Node>
inline constexpr bool has_ready_sources = false;
template <class Op, class V, class... Args>
inline constexpr bool has_ready_sources<Apply<Op, V, Args...>> = (has_ready_sources<Args> || ...);
template <class Node, class Extra>
inline constexpr bool has_ready_sources<With<Node, Extra>> = has_ready_sources<Node>;
template <class Tag, class X, class Body>
inline constexpr bool has_ready_sources<Let<Tag, X, Body>> = has_ready_sources<X> || has_ready_sources<Body>;
template <class Settings, class V, class Operand>
inline constexpr bool has_ready_sources<Sourced<Settings, V, Operand>> = requires { requires Settings::may_be_ready; };

// A rule for rebuilt(). The result has the node's values only if `are_ready` stays true.
struct ReadySources {
  bool& are_ready;

  template <class Node>
  WEFT_FUSED auto operator()(const Node& node) const {
    if constexpr (!has_ready_sources<Node>) {
      return node;
    } else if constexpr (requires { node.settings; }) {
      are_ready = are_ready && node.settings.ready.data != nullptr;
      return node.settings.ready;
    } else {
      return rebuilt(node, *this);
    }
  }
};

}  // namespace weft::detail::inline WEFT_ISA
