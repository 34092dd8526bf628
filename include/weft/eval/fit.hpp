// Where no type was asked for, an integer that does not fit 64 bits is an error, and does not saturate.
#pragma once

#include <weft/eval/reduce.hpp>

namespace weft::detail::inline WEFT_ISA {

template <class Node>
consteval bool may_not_fit() {
  if constexpr (WholeComplexNode<Node>) {
    return may_not_fit<Apply<Part<0>, Whole, Node>>() || may_not_fit<Apply<Part<1>, Whole, Node>>();
  } else if constexpr (std::same_as<typename Node::Value, Whole>) {
    return std::same_as<LaneFor<WidestTerm<Node>>, Big>;
  } else {
    return false;
  }
}

[[gnu::noinline]] inline bool reaches_a_limit(const i64* values, Index count) {
  for (Index i = 0; i < count; ++i) {
    if (values[i] == lowest<i64> || values[i] == highest<i64>) return true;
  }
  return false;
}

template <class Node>
void require_extremes_fit(const Node& node) {
  if constexpr (WholeComplexNode<Node>) {
    require_extremes_fit(part_of<0>(node));
    require_extremes_fit(part_of<1>(node));
  } else {
    i64 extreme = 0;
    Result result = reduce_in_general<Reduction::Max>(node, extreme, true);
    if (result.ok()) result = reduce_in_general<Reduction::Min>(node, extreme, true);
    if (result.code() == ErrorCode::TooWide) {
      result = failure(ErrorCode::TooWide,
                       "a value does not fit int64_t; ask for a type, as in eval<double>(x), or cast it first");
    }
    raise_unless_ok(result);
  }
}

// `values` came from x, by assignment. Only one at a limit can have saturated, and only then is x computed again.
template <class T, int Rank, class X>
WEFT_FUSED void require_fit(const Tensor<T, Rank>& values, const X& x) {
  if constexpr (may_not_fit<NodeOf<const X&>>()) {
    const Index count = values.size() * (ComplexInteger<T> ? 2 : 1);
    if (reaches_a_limit(reinterpret_cast<const i64*>(values.data()), count)) require_extremes_fit(node_of(x));
  }
}

}  // namespace weft::detail::inline WEFT_ISA
