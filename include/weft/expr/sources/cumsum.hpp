// Running sums.
#pragma once

#include <weft/expr/sourced.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

struct Accumulating {
  int axis;

  static constexpr Interval widest(Interval operand) { return product_of(operand, Interval{0, highest<Index>}); }
  // So that an integral image of bytes is taken to be int32.
  static constexpr Interval likely(Interval operand) { return product_of(operand, Interval{0, 2048}); }

  WEFT_FUSED void describe(Source& source) const { set_kind(source, cumsum_kind, axis, Index{0}); }
};

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

template <Expression X, int K = -1>
WEFT_FUSED auto cumsum(X&& x, detail::Axis<K> /*axis*/ = {}) {
  using namespace detail;
  return on_real_parts(node_of(static_cast<X&&>(x)), []<class Node>(const Node& node) WEFT_FUSED_LAMBDA {
    using V = std::conditional_t<Exact<typename Node::Value>, Whole, typename Node::Value>;
    return sourced<V>(Accumulating{axis_from_front<K, Node::needs.rank>()}, node);
  });
}

}  // namespace WEFT_ISA
}  // namespace weft
