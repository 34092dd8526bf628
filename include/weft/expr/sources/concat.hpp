// Joining along an axis.
#pragma once

#include <weft/expr/sourced.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

// For the settings of a source each of whose values is a value of one of its operands.
struct MixesOperands {
  static constexpr Interval widest(Interval first, auto... rest) {
    ((first = hull(first, rest)), ...);
    return first;
  }
  static constexpr Interval likely(auto... each) { return widest(each...); }
};

// Such a source, in the operands' common type.
template <class... Nodes>
WEFT_FUSED auto mixed(const auto& settings, const Nodes&... nodes) {
  using V = std::conditional_t<(std::same_as<typename Nodes::Value, bool> && ...), bool, Common<Nodes...>>;
  return expression(sourced<V>(settings, apply_node<Several, Several>(promoted<V>(nodes)...)));
}

struct Joining : MixesOperands {
  int axis;

  WEFT_FUSED void describe(Source& source) const { set_kind(source, concat_kind, axis, Index{0}); }
};

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

template <int K, Expression First, Expression... Rest>
WEFT_FUSED auto concat(detail::Axis<K> /*axis*/, First&& first, Rest&&... rest) {
  using namespace detail;
  static_assert(((rank_v<Rest> == rank_v<First>) && ...), "weft: concat takes operands of one rank; add a new_axis");
  return mixed(Joining{{}, axis_from_front<K, rank_v<First>>()}, node_of(static_cast<First&&>(first)),
               node_of(static_cast<Rest&&>(rest))...);
}

}  // namespace WEFT_ISA
}  // namespace weft
