// Joining along an axis.
#pragma once

#include <weft/expr/sourced.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

struct Joining {
  int axis;

  static constexpr Interval widest(Interval first, auto... rest) {
    ((first = hull(first, rest)), ...);
    return first;
  }
  static constexpr Interval likely(auto... each) { return widest(each...); }

  WEFT_FUSED void describe(Source& source) const { set_kind(source, concat_kind, axis, Index{0}); }
};

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

template <int K, Expression First, Expression... Rest>
WEFT_FUSED auto concat(detail::Axis<K> /*axis*/, First&& first, Rest&&... rest) {
  using namespace detail;
  static_assert(((rank_v<Rest> == rank_v<First>) && ...), "weft: concat takes operands of one rank; add a new_axis");
  constexpr bool masks = (std::same_as<ValueOfOperand<First>, bool> && ... && std::same_as<ValueOfOperand<Rest>, bool>);
  using V = std::conditional_t<masks, bool, Common<NodeOf<First>, NodeOf<Rest>...>>;
  return expression(sourced<V>(Joining{axis_from_front<K, rank_v<First>>()},
                               apply_node<Several, Several>(promoted<V>(node_of(static_cast<First&&>(first))),
                                                            promoted<V>(node_of(static_cast<Rest&&>(rest)))...)));
}

}  // namespace WEFT_ISA
}  // namespace weft
