// Reductions along one axis, which stay lazy.
#pragma once

#include <weft/expr/masks.hpp>
#include <weft/expr/sources.hpp>
#include <weft/runtime/reduction.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

template <Reduction R>
struct Reducing {
  int axis;

  static constexpr Interval over(Interval operand, Big length) {
    if (R == Reduction::ArgMax) return {0, length};
    return R == Reduction::Sum ? product_of(operand, Interval{0, length}) : operand;
  }
  static constexpr Interval widest(Interval operand) { return over(operand, highest<Index>); }
  static constexpr Interval likely(Interval operand) { return over(operand, 4096); }

  WEFT_FUSED void describe(Source& source) const { set_kind(source, reduce_kind, axis, R); }
};

// What a reduction takes of its operand.
template <Reduction R, class Node>
WEFT_FUSED auto reducible(const Node& node) {
  if constexpr (R == Reduction::Any || R == Reduction::All) {
    return as_mask(node);
  } else {
    if constexpr (R != Reduction::Sum && R != Reduction::Mean) require_real<Node>();
    return node;
  }
}

template <Reduction R, class V>
consteval auto reduced_value() {
  if constexpr (R == Reduction::Any || R == Reduction::All) {
    return bool{};
  } else if constexpr (R == Reduction::Mean && Exact<V>) {
    return double{};
  } else {
    return std::conditional_t<R == Reduction::ArgMax || Exact<V>, Whole, V>{};
  }
}

template <Reduction R, int K, class X>
WEFT_FUSED auto reduced_along(X&& x) {
  return expression(sourced<decltype(reduced_value<R, ValueOfOperand<X>>())>(
      Reducing<R>{axis_from_front<K, rank_v<X>>()}, reducible<R>(node_of(static_cast<X&&>(x)))));
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

#define WEFT_ALONG_AXIS(name, R)                                                \
  template <Expression X, int K>                                                \
  WEFT_FUSED auto name(X&& x, detail::Axis<K> /*axis*/) {                       \
    return detail::reduced_along<detail::Reduction::R, K>(static_cast<X&&>(x)); \
  }

WEFT_ALONG_AXIS(sum, Sum)
WEFT_ALONG_AXIS(mean, Mean)
WEFT_ALONG_AXIS(reduce_min, Min)
WEFT_ALONG_AXIS(reduce_max, Max)
WEFT_ALONG_AXIS(argmax, ArgMax)
WEFT_ALONG_AXIS(any_of, Any)
WEFT_ALONG_AXIS(all_of, All)

#undef WEFT_ALONG_AXIS

}  // namespace WEFT_ISA
}  // namespace weft
