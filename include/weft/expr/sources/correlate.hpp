// Filters.
#pragma once

#include <weft/expr/sourced.hpp>
#include <weft/simd/memory.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

// For a length of at least N.
template <int N, Real V>
WEFT_FUSED void filter_in_packs(V* out, const V* samples, const V* taps, Index count, Index length) {
  simd::cover(length, N, [&](Index i) WEFT_FUSED_LAMBDA {
    const auto products = [&](Index k) WEFT_FUSED_LAMBDA {
      return simd::map(WEFT_CALL(simd::multiply), simd::load<V, N>(samples + i + k),
                       simd::repeated<N>(simd::splat(taps[k])));
    };
    auto sums = products(0);
    for (Index k = 1; k < count; ++k) sums = simd::map(WEFT_CALL(simd::add), sums, products(k));
    simd::store(out + i, sums);
  });
}

template <Real V>
[[gnu::noinline]] void filter_short_row(V* out, const V* samples, const V* taps, Index count, Index length) {
  constexpr int width = simd::width<V>;
  if (length >= 4 * width) return filter_in_packs<4 * width>(out, samples, taps, count, length);
  filter_in_packs<width>(out, samples, taps, count, length);
}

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

  // With more products than this, the library's routines repay a schedule.
  [[nodiscard]] WEFT_FUSED Index short_length(Index operand) const {
    const Index count = table.shape[0];
    return count >= 1 && count <= operand && count * operand <= 2048 * simd::width<T> ? operand - count + 1 : 0;
  }
  WEFT_FUSED void fill_short(T* out, const T* operand, Index length) const
    requires(Rank == 1)
  {
    filter_short_row(out, operand, table.data, table.shape[0], length);
  }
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

template <Expression X, class Taps, int K = -1>
  requires(!detail::Stored<Taps>)
auto correlate(X&& /*x*/, Taps&& /*taps*/, detail::Axis<K> /*axis*/ = {}) {
  static_assert(detail::never<Taps>,
                "weft: taps are a Tensor or View; write eval(taps) for an expression, or view(taps) for an array");
  return detail::stand_in<detail::NodeOf<X>>();
}

}  // namespace WEFT_ISA
}  // namespace weft
