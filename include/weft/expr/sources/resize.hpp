// Changes of size by any factor.
#pragma once

#include <weft/expr/sourced.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

struct Resizing : KeepsRange {
  ResizeSettings settings;
  int axis;

  WEFT_FUSED void describe(Source& source) const { set_kind(source, resize_kind, axis, settings); }
};

template <int K, int Axes, class Node>
WEFT_FUSED auto resized_from_axis(const Node& node, const Shape<Axes>& size, Interpolation interpolation) {
  if constexpr (K == Axes) {
    return node;
  } else {
    const Resizing step = {{}, {size[K], interpolation, K + 1 == Axes, {}}, K};
    return resized_from_axis<K + 1>(sourced<typename Node::Value>(step, node), size, interpolation);
  }
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

template <Expression X, int Axes>
WEFT_FUSED auto resize(X&& x, const Shape<Axes>& size, Interpolation interpolation = Interpolation::Linear) {
  using namespace detail;
  static_assert(Axes <= rank_v<X>, "weft: resize was given more lengths than its operand has axes");
  return on_real_parts(node_of(static_cast<X&&>(x)), [&](const auto& node) WEFT_FUSED_LAMBDA {
    return resized_from_axis<0>(node, size, interpolation);
  });
}

}  // namespace WEFT_ISA
}  // namespace weft
