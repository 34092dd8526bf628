// Changes of rate by a whole factor.
#pragma once

#include <weft/expr/sourced.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

template <const SourceKind& Kind>
struct Resampling : KeepsRange {
  Index factor;
  int axis;

  WEFT_FUSED void describe(Source& source) const { set_kind(source, Kind, axis, factor); }
};

template <const SourceKind& Kind, int K, class X>
WEFT_FUSED auto resampled(X&& x, Index factor) {
  return expression(sourced<ValueOfOperand<X>>(Resampling<Kind>{{}, factor, axis_from_front<K, rank_v<X>>()},
                                               node_of(static_cast<X&&>(x))));
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

template <Expression X, int K = -1>
WEFT_FUSED auto repeat(X&& x, std::integral auto factor, detail::Axis<K> /*axis*/ = {}) {
  return detail::resampled<detail::repeat_kind, K>(static_cast<X&&>(x), static_cast<std::ptrdiff_t>(factor));
}

template <Expression X, int K = -1>
WEFT_FUSED auto decimate(X&& x, std::integral auto factor, detail::Axis<K> /*axis*/ = {}) {
  return detail::resampled<detail::decimate_kind, K>(static_cast<X&&>(x), static_cast<std::ptrdiff_t>(factor));
}

}  // namespace WEFT_ISA
}  // namespace weft
