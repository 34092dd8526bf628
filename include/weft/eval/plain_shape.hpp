// The shape of a small job, found without a description.
#pragma once

#include <weft/eval/dense_loops.hpp>

namespace weft::detail::inline WEFT_ISA {

// Whether a node's only sources are reductions of memory, whose shape ShapeGuesser finds.
template <class Node>
inline constexpr bool has_plain_shape = Node::needs.sources + Node::needs.maps + Node::needs.positions == 0;
template <class Op, class V, class... Args>
  requires(!Maps<Op>)
inline constexpr bool has_plain_shape<Apply<Op, V, Args...>> = (has_plain_shape<Args> && ...);
template <Reduction R, ReducedAxes Axes, class V, class X>
inline constexpr bool has_plain_shape<Sourced<Reducing<R, Axes>, V, X>> =
    X::needs.sources == 0 && has_plain_shape<X> && loops_over_memory<Sourced<Reducing<R, Axes>, V, X>>;

// The shape that such a node has if it has one. The dense path finds out if it has not.
template <int Rank>
struct ShapeGuesser : Walker {
  Shape<Rank>& shape;

  template <int Axes>
  WEFT_FUSED void meet(const Shape<Axes>& other) {
    WEFT_UNROLL
    for (int k = 0; k < Axes; ++k) shape[Rank - Axes + k] = other[k] != 1 ? other[k] : shape[Rank - Axes + k];
  }
  WEFT_FUSED void leaf(const auto& node) { meet(node.shape); }
  WEFT_FUSED void table(const auto& /*entries*/) {}
  template <Reduction R, ReducedAxes Axes, class V, class X>
  WEFT_FUSED void reduction(const Sourced<Reducing<R, Axes>, V, X>& node) {
    const Shape<Axes.rank> operand = ShapeGuesser<Axes.rank>::of(node.operand);
    Shape<Reducing<R, Axes>::rank> reduced;
    WEFT_UNROLL
    for (int k = 0, kept = 0; k < Axes.rank; ++k) {
      const bool is_reduced = Axes.has_slot(Axes.rank - 1 - k);
      if (!is_reduced || !Axes.drops) reduced[kept++] = is_reduced ? 1 : operand[k];
    }
    meet(reduced);
  }

  template <class Node>
  WEFT_FUSED static Shape<Rank> of(const Node& node) {
    Shape<Rank> shape;
    WEFT_UNROLL
    for (int k = 0; k < Rank; ++k) shape[k] = 1;
    Param unused[Node::needs.params + 1];
    ShapeGuesser guesser{{unused}, shape};
    walk(node, guesser);
    return shape;
  }
};

template <Reduction R, ReducedAxes Axes, Spelling S, class V, class X, int Rank>
WEFT_FUSED void walk(const Sourced<Reducing<R, Axes, S>, V, X>& node, ShapeGuesser<Rank>& guesser) {
  guesser.reduction(node);
}

}  // namespace weft::detail::inline WEFT_ISA
