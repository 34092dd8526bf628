// Changes of size by any factor.
#pragma once

#include <weft/expr/axes.hpp>
#include <weft/expr/sourced.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

struct Resizing : KeepsRange {
  ResizeSettings settings;
  int axis;

  WEFT_FUSED void describe(Source& source) const { set_kind(source, resize_kind, axis, settings); }
};

// Along each axis whose bit is set, from the first.
template <unsigned Axes, bool IsFirst = true, class Node>
WEFT_FUSED auto resized(const Node& node, const Index* lengths, Interpolation interpolation) {
  if constexpr (Axes == 0) {
    return node;
  } else {
    constexpr int first = __builtin_ctz(Axes);
    constexpr unsigned later = Axes & (Axes - 1);
    const Resizing step = {{}, {lengths[first], interpolation, IsFirst, later == 0, {}}, first};
    return resized<later, false>(sourced<typename Node::Value>(step, node), lengths, interpolation);
  }
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

template <Expression X, int Axes, int... K>
WEFT_FUSED auto resize(X&& x, const Shape<Axes>& size, Interpolation interpolation, detail::AxisSet<K...> /*axes*/) {
  using namespace detail;
  static_assert(Axes == sizeof...(K), "weft: resize takes one length for each axis that is named");
  Index lengths[max_rank] = {};
  int next = 0;
  ((lengths[axis_from_front<K, rank_v<X>>()] = size[next++]), ...);
  return on_real_parts(node_of(static_cast<X&&>(x)), [&](const auto& node) WEFT_FUSED_LAMBDA {
    return resized<axis_bits<rank_v<X>>(axes<K...>)>(node, lengths, interpolation);
  });
}

template <Expression X, int Axes, int K>
WEFT_FUSED auto resize(X&& x, const Shape<Axes>& size, Interpolation interpolation, detail::Axis<K> /*axis*/) {
  return weft::resize(static_cast<X&&>(x), size, interpolation, axes<K>);
}

template <Expression X, int Axes>
WEFT_FUSED auto resize(X&& x, const Shape<Axes>& size, Interpolation interpolation = Interpolation::Linear) {
  static_assert(Axes <= rank_v<X>, "weft: resize was given more lengths than its operand has axes");
  return [&]<int... K>(std::integer_sequence<int, K...>) WEFT_FUSED_LAMBDA {
    return weft::resize(static_cast<X&&>(x), size, interpolation, axes<K...>);
  }(std::make_integer_sequence<int, Axes>());
}

}  // namespace WEFT_ISA
}  // namespace weft
