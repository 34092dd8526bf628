// Chosen positions of an axis.
#pragma once

#include <weft/expr/sourced.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

struct Taking {
  int axis;

  static constexpr Interval widest(Interval values, Interval /*positions*/) { return values; }
  static constexpr Interval likely(Interval values, Interval /*positions*/) { return values; }

  WEFT_FUSED void describe(Source& source) const { set_kind(source, take_kind, axis, Index{0}); }
};

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

template <Expression X, Expression Positions, int K = -1>
WEFT_FUSED auto take(X&& x, Positions&& positions, detail::Axis<K> /*axis*/ = {}) {
  using namespace detail;
  static_assert(rank_v<Positions> == 1, "weft: take needs positions of rank 1");
  if constexpr (AllExact<NodeOf<Positions>>) {
    return expression(sourced<ValueOfOperand<X>>(
        Taking{axis_from_front<K, rank_v<X>>()},
        apply_node<Several, Several>(node_of(static_cast<X&&>(x)), node_of(static_cast<Positions&&>(positions)))));
  } else {
    return refused_as_inexact<NodeOf<X>, NodeOf<Positions>>();
  }
}

}  // namespace WEFT_ISA
}  // namespace weft
