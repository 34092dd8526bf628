// Another shape for the values of an expression, in row-major order.
#pragma once

#include <weft/expr/shaped.hpp>
#include <weft/expr/sourced.hpp>

namespace weft::detail::inline WEFT_ISA {

// Two sources, of which the first joins axes and the second splits them. A shape is too long for settings, so it is
// that of a table.
template <const SourceKind& Kind, int Rank, int NewRank>
struct Reshaping : KeepsRange {
  static constexpr int rank = Rank;

  Leaf<u8, NewRank> table;

  WEFT_FUSED void describe(Source& source) const { set_kind(source, Kind, 0, Index{0}); }
};

template <class Node, int Rank>
WEFT_FUSED auto reshaped_expression(const Node& node, const Shape<Rank>& shape) {
  using V = typename Node::Value;
  auto joined = sourced<V>(Reshaping<join_axes_kind, Node::needs.rank, Rank>{{}, unread_leaf(shape)}, node);
  return expression(sourced<V>(Reshaping<split_axes_kind, Rank, Rank>{{}, unread_leaf(shape)}, joined));
}

}  // namespace weft::detail::inline WEFT_ISA
