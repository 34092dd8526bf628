// Slices, flips, permutations and windows of any expression.
#pragma once

#include <tuple>
#include <weft/core/constant.hpp>
#include <weft/expr/axes.hpp>
#include <weft/expr/rebuild.hpp>
#include <weft/expr/sourced.hpp>
#include <weft/runtime/reindex.hpp>
#include <weft/tensor/slicing.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

template <int Rank>
struct Reindexing : KeepsRange {
  static_assert(Rank <= max_rank, "weft: a rank is 1 to 6, and this would add a seventh axis");
  static constexpr int rank = Rank;

  ReindexSettings settings;
  int axis;

  WEFT_FUSED void describe(Source& source) const { set_kind(source, reindex_kind, axis, settings); }
};

template <int Rank, class Node>
WEFT_FUSED auto reindexed(const Node& node, int along, ReindexSettings settings) {
  settings.rank = Rank;
  return sourced<typename Node::Value>(Reindexing<Rank>{{}, settings, along}, node);
}

// Without the axes whose bits are set, which have length 1.
template <unsigned Bits, class Node>
WEFT_FUSED auto without_axes(const Node& node, int along = 0, ReindexSettings settings = {}) {
  for (int from = 0, to = 0; from < Node::needs.rank; ++from) {
    if ((Bits >> from & 1U) == 0) settings.origin[to++] = static_cast<i8>(from);
  }
  return reindexed<Node::needs.rank - __builtin_popcount(Bits)>(node, along, settings);
}

WEFT_FUSED ReindexSettings cut_by(std::integral auto position) {
  return {.begin = static_cast<Index>(position), .cut = Cut::Single};
}
WEFT_FUSED ReindexSettings cut_by(FromEnd position) {
  return {.begin = position.distance, .cut = Cut::Single, .begin_from_end = 1};
}
WEFT_FUSED ReindexSettings cut_by(Range kept) {
  return {.begin = kept.begin, .end = kept.end, .step = kept.step, .cut = Cut::Range};
}
WEFT_FUSED ReindexSettings cut_by(RelativeRange kept) {
  ReindexSettings settings = cut_by(Range{kept.begin.distance, kept.end.distance, kept.step});
  settings.begin_from_end = kept.begin.from_end;
  settings.end_from_end = kept.end.from_end;
  return settings;
}

// Cuts one axis for each argument, from axis K on, and keeps the rank.
template <int K>
WEFT_FUSED auto cut_axes(const auto& node) {
  return node;
}
template <int K, class Node, class First>
WEFT_FUSED auto cut_axes(const Node& node, First first, auto... rest) {
  if constexpr (OneOf<First, WholeAxis, NewAxis>) {
    return cut_axes<K + axes_named<First>>(node, rest...);
  } else {
    return cut_axes<K + 1>(reindexed<Node::needs.rank>(node, K, cut_by(first)), rest...);
  }
}

template <class Node, Slicer... Slicers>
WEFT_FUSED auto sliced_expression(const Node& node, Slicers... slicers) {
  constexpr int rank = sliced_rank<Node::needs.rank, Slicers...>();
  auto cut = cut_axes<0>(node, slicers...);
  if constexpr (((IndexSlicer<Slicers> || std::same_as<Slicers, NewAxis>) || ...)) {
    ReindexSettings settings;
    i8 from = 0;
    int to = 0;
    const auto place = [&]<class S>(S /*slicer*/) WEFT_FUSED_LAMBDA {
      if constexpr (!IndexSlicer<S>)
        settings.origin[to++] = std::same_as<S, NewAxis> ? ReindexSettings::no_origin : from;
      if constexpr (!std::same_as<S, NewAxis>) ++from;
    };
    (place(slicers), ...);
    while (to < rank) place(all);
    return expression(reindexed<rank>(cut, 0, settings));
  } else {
    return expression(cut);
  }
}

template <class Node, std::integral... Order>
WEFT_FUSED auto permuted_expression(const Node& node, Order... order) {
  static_assert(sizeof...(Order) == Node::needs.rank, "weft: permute takes each axis once");
  // An axis too far out for the settings stays out of range.
  const auto narrow = [](Index k) { return static_cast<i8>(larger<Index>(smaller<Index>(k, 127), -128)); };
  return expression(
      reindexed<Node::needs.rank>(node, 0, {.origin = {narrow(static_cast<Index>(order))...}, .cut = Cut::Permute}));
}

template <class Node, int... K>
WEFT_FUSED auto channels_of_node(const Node& node, std::integer_sequence<int, K...> /*channels*/) {
  constexpr int last = Node::needs.rank - 1;
  static_assert(last >= 1, "weft: channels splits a last axis; view interleaved samples as Shape{frames, channels}");
  return std::tuple(
      expression(without_axes<1U << last>(node, last, {.begin = K, .end = sizeof...(K), .cut = Cut::Channel}))...);
}

// Size and Step are 0 unless both are known when compiling.
template <int Rank, int Axis, Index Size, Index Step>
struct Windowing : Reindexing<Rank> {};

template <class T>
concept WindowLength = std::integral<T> || is_constant<T>;

template <int Axis, class Node, class Size, class Step>
WEFT_FUSED auto windowed(const Node& node, Size size, Step step) {
  constexpr int rank = Node::needs.rank + 1;
  ReindexSettings settings = {
      .end = static_cast<Index>(size), .step = static_cast<Index>(step), .cut = Cut::Windows, .rank = rank};
  settings.origin[(rank - 1) % max_rank] = Axis;
  const Reindexing<rank> reindexing = {{}, settings, Axis};
  if constexpr (is_constant<Size> && is_constant<Step>) {
    static_assert(Size::value >= 1 && Step::value >= 1, "weft: windows needs a size and a step of at least 1");
    return sourced<typename Node::Value>(Windowing<rank, Axis, Size::value, Step::value>{reindexing}, node);
  } else {
    return sourced<typename Node::Value>(Windowing<rank, Axis, 0, 0>{reindexing}, node);
  }
}

// The axes are counted in an operand of that Rank, before any has been added.
template <int Rank, int K>
WEFT_FUSED auto windowed_along(const auto& node, auto size, auto step, Axis<K> /*axis*/) {
  return windowed<axis_from_front<K, Rank>()>(node, size, step);
}
template <int Rank, int K, int... Rest>
WEFT_FUSED auto windowed_along(const auto& node, auto size, auto step, AxisSet<K, Rest...> /*axes*/) {
  static_assert(axis_bits<Rank>(axes<K, Rest...>) != 0);
  auto first = windowed_along<Rank>(node, size, step, axis<K>);
  if constexpr (sizeof...(Rest) == 0) {
    return first;
  } else {
    return windowed_along<Rank>(first, size, step, axes<Rest...>);
  }
}

// Whether a node has only scalars, tables and its leaves' elements at its own position.
template <class Node>
inline constexpr bool is_pointwise = is_uniform<Node>;
template <class T, int Rank, int Count, int K>
inline constexpr bool is_pointwise<Leaf<T, Rank, Count, K>> = true;
template <class T>
inline constexpr bool is_pointwise<Table<T>> = true;
template <class Node, class Extra>
inline constexpr bool is_pointwise<With<Node, Extra>> = is_pointwise<Node>;
template <class Op, class V, class... Args>
inline constexpr bool is_pointwise<Apply<Op, V, Args...>> =
    Apply<Op, V, Args...>::needs.maps == 0 && (is_pointwise<Args> && ...);

// A rule for rebuilt().
template <int Slot>
struct FlipLeaves {
  WEFT_FUSED auto operator()(const auto& node) const { return rebuilt(node, *this); }
  template <class T, int Rank, int Count, int K>
    requires(Slot < Rank)
  WEFT_FUSED auto operator()(const Leaf<T, Rank, Count, K>& leaf) const {
    const auto layout = flipped(leaf.shape, leaf.strides, leaf.rigid_axes, Rank - 1 - Slot);
    return Leaf<T, Rank, Count, K>(leaf.data + layout.offset, layout.shape, layout.strides, leaf.adjacent,
                                   leaf.rigid_axes);
  }
};

// An expression that is no tensor or view.
template <class X>
concept Computed = Expression<X> && !Stored<X>;

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

template <detail::Computed X, int K>
WEFT_FUSED auto flip(X&& x, detail::Axis<K> /*axis*/) {
  using namespace detail;
  constexpr int along = axis_from_front<K, rank_v<X>>();
  constexpr int slot = rank_v<X> - 1 - along;
  constexpr Needs needs = NodeOf<X>::needs;
  // Along the rows, pixels or many operands take longer to reverse than the result does.
  if constexpr (is_pointwise<NodeOf<X>> && (slot > 0 || (needs.channels == 0 && needs.ports <= 3))) {
    return expression(FlipLeaves<slot>()(node_of(static_cast<X&&>(x))));
  } else {
    return expression(reindexed<rank_v<X>>(node_of(static_cast<X&&>(x)), along, {.cut = Cut::Flip}));
  }
}

template <int Count, detail::Computed X>
WEFT_FUSED auto channels(X&& x) {
  static_assert(Count >= 2 && Count <= 4, "weft: channels splits 2, 3 or 4 channels; use slice for other counts");
  return detail::channels_of_node(detail::node_of(static_cast<X&&>(x)), std::make_integer_sequence<int, Count>());
}

template <Expression X, detail::WindowLength Step = Constant<1>, detail::OneOrMoreAxes Along = detail::Axis<-1>>
WEFT_FUSED auto windows(X&& x, detail::WindowLength auto size, Step step = {}, Along along = {}) {
  using namespace detail;
  return expression(windowed_along<rank_v<X>>(node_of(static_cast<X&&>(x)), size, step, along));
}
template <Expression X>
WEFT_FUSED auto windows(X&& x, detail::WindowLength auto size, detail::OneOrMoreAxes auto along) {
  return weft::windows(static_cast<X&&>(x), size, constant<1>, along);
}

}  // namespace WEFT_ISA
}  // namespace weft
