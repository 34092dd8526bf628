// Order statistics: medians, and the positions of values in order.
#pragma once

#include <weft/eval/reduce.hpp>
#include <weft/runtime/products.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

struct TakingMedians : KeepsRange {
  unsigned axes;  // a bit for each, from the front

  WEFT_FUSED void describe(Source& source) const { set_kind(source, median_kind, 0, Index{axes}); }
};

template <ReducedAxes Axes, class Node>
WEFT_FUSED auto median_along(const Node& node) {
  if constexpr (ComplexNode<Node>) {
    return refused_as_complex<Node>().node;
  } else {
    auto medians = sourced<ReducedValue<Reduction::Max, Node>>(TakingMedians{{}, Axes.bits}, node);
    if constexpr (Axes.drops) {
      return without_axes<Axes.bits>(medians);
    } else {
      return medians;
    }
  }
}

template <class X>
Tensor<Index> ranked(const X& x, Index count, bool largest_first) {
  static_assert(rank_v<const X&> == 1, "weft: top_k and argsort take rank 1; slice or reshape the operand");
  require_real<NodeOf<const X&>>();
  Tensor<Index> positions(count);
  if constexpr (AllReal<NodeOf<const X&>>) {
    raise_unless_ok(with_description<ToTile>(
        node_of(x), [&](Pass& pass) { return rank_values(pass, positions.data(), count, largest_first); }));
  }
  return positions;
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

template <Expression X, detail::OneOrMoreAxes Along, std::same_as<detail::DropAxes>... Drop>
  requires(sizeof...(Drop) <= 1)
WEFT_FUSED auto median(X&& x, Along /*along*/, Drop... /*drop*/) {
  using namespace detail;
  return expression(
      median_along<axes_to_reduce<rank_v<X>, Along, sizeof...(Drop) == 1>()>(node_of(static_cast<X&&>(x))));
}

template <Expression X>
[[nodiscard]] auto median(const X& x) {
  using namespace detail;
  constexpr int rank = rank_v<const X&>;
  return weft::reduce_max(expression(median_along<ReducedAxes{rank, (1U << rank) - 1, false}>(node_of(x))));
}

template <Expression X>
[[nodiscard]] Tensor<std::ptrdiff_t> top_k(const X& x, std::ptrdiff_t k) {
  const std::ptrdiff_t size = weft::shape_of(x)[0];
  if (k < 0 || k > size) detail::refuse("top_k cannot choose %d of %d elements", k, size);
  return detail::ranked(x, k, true);
}

template <Expression X>
[[nodiscard]] Tensor<std::ptrdiff_t> argsort(const X& x) {
  return detail::ranked(x, weft::shape_of(x)[0], false);
}

}  // namespace WEFT_ISA
}  // namespace weft
