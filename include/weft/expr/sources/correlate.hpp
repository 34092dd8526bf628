// Filters.
#pragma once

#include <weft/expr/sources/pad.hpp>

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

// Part K of complex taps, as real ones.
template <int K, class T, int Rank>
WEFT_FUSED Filtering<T, Rank> taps_of_part(const Filtering<std::complex<T>, Rank>& settings) {
  Leaf<T, Rank> taps(reinterpret_cast<const T*>(settings.table.data), settings.table.shape, {});
  if (taps.data != nullptr) taps.data += K;
  for (int k = 0; k < Rank; ++k) taps.strides[k] = 2 * settings.table.strides[k];
  return {taps, settings.axis};
}

// Complex taps that the library has no routine for: each of their parts is a real filter of each part of the operand.
template <class V, class Settings, class Node>
WEFT_FUSED auto filtered_by_parts(const Settings& settings, const Node& operand) {
  using Each = PartValue<V>;
  const auto by = [&](const auto& taps, const auto& part)
                      WEFT_FUSED_LAMBDA { return expression(sourced<Each>(taps, promoted<Each>(part))); };
  const auto joined = [](const auto& re, const auto& im) WEFT_FUSED_LAMBDA {
    if constexpr (std::same_as<V, c32>) {
      return complex(re, im).node;
    } else {
      return twin(re.node, im.node);
    }
  };
  auto real_taps = taps_of_part<0>(settings);
  auto imaginary_taps = taps_of_part<1>(settings);
  if constexpr (ComplexNode<Node>) {
    auto re = part_of<0>(operand);
    auto im = part_of<1>(operand);
    return joined(by(real_taps, re) - by(imaginary_taps, im), by(imaginary_taps, re) + by(real_taps, im));
  } else {
    return joined(by(real_taps, operand), by(imaginary_taps, operand));
  }
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

template <Expression X, detail::Stored Taps, int K = -rank_v<Taps>>
WEFT_FUSED auto correlate(X&& x, Taps&& taps, detail::Axis<K> /*axis*/ = {}) {
  using namespace detail;
  using T = StorageOf<typename std::remove_cvref_t<Taps>::value_type>;
  static_assert(!Quantized<typename std::remove_cvref_t<Taps>::value_type> &&
                    (Integer<T> || Real<T> || ComplexInteger<T> || std::same_as<T, c32>),
                "weft: taps are integers, complex integers, float, double or std::complex<float>; assign others to "
                "such a Tensor first");
  static_assert(rank_v<Taps> <= 2, "weft: taps have rank 1 or 2");
  constexpr int first = axis_from_front<K, rank_v<X>>();
  static_assert(first + rank_v<Taps> <= rank_v<X>, "weft: taps of rank 2 need the axis named and the one after it");
  using V = Common<NodeOf<X>, NodeOf<Taps&>>;
  Filtering<T, rank_v<Taps>> settings{leaf_of(view(taps)), first};
  auto result = filtered_within_borders<(rank_v<Taps> == 1 ? 1U : 3U) << first>(
      node_of(static_cast<X&&>(x)), [&](const auto& operand) WEFT_FUSED_LAMBDA {
        if constexpr (ComplexInteger<T>) {
          return filtered_by_parts<V>(settings, operand);
        } else {
          return sourced<V>(settings, promoted<V>(operand));
        }
      });
  return expression(owning(static_cast<Taps&&>(taps), result));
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
