// Which trees can loop on the dense path, and their windows and filters as plain memory.
#pragma once

#include <weft/expr/rebuild.hpp>
#include <weft/expr/reducing.hpp>
#include <weft/expr/sources/correlate.hpp>

namespace weft::detail::inline WEFT_ISA {

// A leaf, or other positions of one.
template <class Node>
inline constexpr bool is_view = false;
template <class T, int Rank, int Count, int K>
inline constexpr bool is_view<Leaf<T, Rank, Count, K>> = std::integral<T> || Real<T>;
template <class Node>
inline constexpr bool is_view<With<Node, Buffer>> = is_view<Node>;
template <class Settings, class V, class X>
  requires std::derived_from<Settings, Reindexing<Settings::rank>>
inline constexpr bool is_view<Sourced<Settings, V, X>> = is_view<X>;

// Other positions of a leaf that has a rigid axis broadcast along none. The library knows better.
WEFT_FUSED AxisBits rigid_once_rearranged(AxisBits rigid_axes) { return rigid_axes == 0 ? 0 : highest<AxisBits>; }

// An axis of length 0 stands for whatever is wrong, or is better left to the library.
template <class T, int Rank>
WEFT_FUSED Leaf<T, Rank + 1> windows_in(const Leaf<T, Rank>& leaf, int axis, Index size, Index step) {
  Leaf<T, Rank + 1> windows(leaf.data, {}, {}, true, rigid_once_rearranged(leaf.rigid_axes));
  WEFT_UNROLL
  for (int k = 0; k < Rank; ++k) {
    windows.shape[k] = leaf.shape[k];
    windows.strides[k] = leaf.strides[k];
    if (k != axis) continue;
    const bool valid = size >= 1 && size <= leaf.shape[k] && step >= 1 && step <= leaf.shape[k];
    windows.shape[k] = valid ? (leaf.shape[k] - size) / step + 1 : 0;
    windows.strides[k] = valid ? leaf.strides[k] * step : 0;
    windows.shape[Rank] = size;
    windows.strides[Rank] = leaf.strides[k];
  }
  return windows;
}

template <class T, int Rank, int Count, int K>
WEFT_FUSED Leaf<T, Rank> as_leaf(const Leaf<T, Rank, Count, K>& leaf) {
  return {leaf.data, leaf.shape, leaf.strides, true, leaf.rigid_axes};
}
template <class Node>
WEFT_FUSED auto as_leaf(const With<Node, Buffer>& owner) {
  return as_leaf(owner.node);
}
template <int Rank, int Axis, Index Size, Index Step, class V, class X>
WEFT_FUSED auto as_leaf(const Sourced<Windowing<Rank, Axis, Size, Step>, V, X>& node) {
  return windows_in(as_leaf(node.operand), Axis, node.settings.settings.end, node.settings.settings.step);
}
// Only new axes are followed. Cuts of windows are rare, and have many ways to be wrong.
template <int Rank, class V, class X>
WEFT_FUSED auto as_leaf(const Sourced<Reindexing<Rank>, V, X>& node) {
  auto leaf = as_leaf(node.operand);
  const ReindexSettings& reindex = node.settings.settings;
  Leaf<typename decltype(leaf)::Stored, Rank> arranged(leaf.data, {}, {}, true, rigid_once_rearranged(leaf.rigid_axes));
  WEFT_UNROLL
  for (int k = 0; k < Rank; ++k) {
    if (reindex.cut != Cut::Whole) continue;
    const bool is_new = reindex.origin[k] == ReindexSettings::no_origin;
    arranged.shape[k] = is_new ? 1 : leaf.shape[reindex.origin[k]];
    arranged.strides[k] = is_new ? 0 : leaf.strides[reindex.origin[k]];
  }
  return arranged;
}

template <class X>
using ElementsOfView = typename decltype(as_leaf(std::declval<X>()))::Stored;

// A correlate whose sums stay in floats of the samples' type, or may fit int32.
template <class Node>
inline constexpr bool is_looping_filter = false;
template <OneOf<float, double, i16> T, class V, class X>
  requires(is_view<X> && X::needs.sources == 0 && X::needs.rank <= 2)
inline constexpr bool is_looping_filter<Sourced<Filtering<T, 1>, V, X>> = std::same_as<ElementsOfView<X>, T>;

// Whether every source in a node is a loop over memory, or that memory if InBody.
template <class Node, bool InBody = false>
inline constexpr bool loops_over_memory =
    Node::needs.sources == 0 || (InBody ? is_view<Node> : is_looping_filter<Node>);
template <class Op, class V, class... Args, bool InBody>
inline constexpr bool loops_over_memory<Apply<Op, V, Args...>, InBody> = (loops_over_memory<Args, InBody> && ...);
template <class Node, class Extra, bool InBody>
inline constexpr bool loops_over_memory<With<Node, Extra>, InBody> = loops_over_memory<Node, InBody>;
template <class Tag, class X, class Body, bool InBody>
inline constexpr bool loops_over_memory<Let<Tag, X, Body>, InBody> =
    loops_over_memory<X, InBody> && loops_over_memory<Body, InBody>;
template <Reduction R, ReducedAxes Axes, Spelling S, class V, class X, bool InBody>
inline constexpr bool loops_over_memory<Sourced<Reducing<R, Axes, S>, V, X>, InBody> =
    MayLoop<Sourced<Reducing<R, Axes, S>, V, X>> && loops_over_memory<X, true>;

// A rule for rebuilt(): each filter becomes the sum of its windows times its taps.
struct FiltersAsLoops {
  template <class Node>
  WEFT_FUSED auto operator()(const Node& node) const {
    if constexpr (is_looping_filter<Node>) {
      using V = typename Node::Value;
      constexpr int rank = Node::needs.rank;
      auto taps = as_leaf(node.settings.table);
      auto windows = windows_in(as_leaf(node.operand), node.settings.axis, taps.shape[0], 1);
      return sourced<V>(Reducing<Reduction::Sum, ReducedAxes{rank + 1, 1U << rank, true}, Spelling::Correlate>{},
                        apply_node<Multiply, V>(windows, taps));
    } else if constexpr (Node::needs.sources == 0 || MayLoop<Node>) {
      return node;
    } else {
      return rebuilt(node, *this);
    }
  }
};

}  // namespace weft::detail::inline WEFT_ISA
