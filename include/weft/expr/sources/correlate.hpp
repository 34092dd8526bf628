// Filters.
#pragma once

#include <weft/expr/sourced.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

template <class T, int Rank>
struct Filtering {
  Leaf<T, Rank> table;  // the taps
  int axis;

  static constexpr Interval widest(Interval operand) {
    return product_of(product_of(operand, values_of<T>), Interval{0, highest<Index>});
  }
  // Taps of either sign are common, whatever their type.
  static constexpr Interval likely(Interval operand) { return product_of(operand, Interval{-2, 2}); }

  WEFT_FUSED void describe(Source& source) const { set_kind(source, correlate_kind, axis, Index{0}); }
};

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

template <Expression X, detail::Stored Taps, int K = -rank_v<Taps>>
WEFT_FUSED auto correlate(X&& x, Taps&& taps, detail::Axis<K> /*axis*/ = {}) {
  using namespace detail;
  using T = StorageOf<typename std::remove_cvref_t<Taps>::value_type>;
  static_assert(
      !Quantized<typename std::remove_cvref_t<Taps>::value_type> && (Integer<T> || Real<T> || std::same_as<T, c32>),
      "weft: taps are integers, float, double or std::complex<float>; assign others to such a Tensor first");
  static_assert(rank_v<Taps> <= 2, "weft: taps have rank 1 or 2");
  constexpr int first = axis_from_front<K, rank_v<X>>();
  static_assert(first + rank_v<Taps> <= rank_v<X>, "weft: taps of rank 2 need the axis named and the one after it");
  using V = Common<NodeOf<X>, NodeOf<Taps&>>;
  Filtering<T, rank_v<Taps>> settings{leaf_of(view(taps)), first};
  return expression(owning(static_cast<Taps&&>(taps), sourced<V>(settings, promoted<V>(node_of(static_cast<X&&>(x))))));
}

}  // namespace WEFT_ISA
}  // namespace weft
