// Filters, borders, resampling and positions.
#pragma once

#include <weft/expr/arithmetic.hpp>

namespace weft {

inline constexpr std::integral_constant<detail::Border, detail::Border::Replicate> replicate;
inline constexpr std::integral_constant<detail::Border, detail::Border::Reflect> reflect;

namespace detail::inline WEFT_ISA {

// A source's settings describe it to the library. For integers they also give the widest range that the result may
// have, and a likely one, from the operand's.
struct KeepsRange {
  static constexpr Interval widest(Interval operand) { return operand; }
  static constexpr Interval likely(Interval operand) { return operand; }
};

template <SourceKind Kind>
struct Resampling : KeepsRange {
  Index factor;
  int axis;

  WEFT_FUSED void describe(Source& source) const {
    source.kind = Kind;
    source.axis = axis;
    source.factor = factor;
  }
};

// Fill is a scalar's node, or the Fixed kind of border.
template <class Fill>
struct Padding : KeepsRange {
  Index before, after;
  Fill fill;
  int axis;

  static constexpr Interval widest(Interval operand) {
    if constexpr (!Exact<typename Fill::Value>) {
      return operand;
    } else if constexpr (Fill::needs.params == 0) {
      return hull(operand, Interval{+Fill::value, +Fill::value});
    } else {
      return hull(operand, values_of<decltype(Fill::value)>);
    }
  }

  WEFT_FUSED void describe(Source& source) const {
    source.kind = SourceKind::Pad;
    source.axis = axis;
    source.before = before;
    source.after = after;
    source.border = Border::Constant;
    if constexpr (std::same_as<typename Fill::Value, Border>) {
      source.border = fill.value;
    } else if constexpr (Exact<typename Fill::Value>) {
      source.fill.integer = +fill.value;
    } else if constexpr (Real<typename Fill::Value>) {
      source.fill.real = static_cast<double>(fill.value);
    } else {
      const auto parts = __builtin_bit_cast(ComplexParts, fill.value);
      source.fill.real = static_cast<double>(parts.real);
      source.fill.imaginary = static_cast<double>(parts.imaginary);
    }
  }
};

template <class T, int Rank, int Count, int K>
WEFT_FUSED void describe_port(Port& port, const Leaf<T, Rank, Count, K>& leaf) {
  port.data = reinterpret_cast<std::byte*>(const_cast<T*>(leaf.data));
  port.source = nullptr;
  port.rank = Rank;
  port.bytes = sizeof(T);
  port.lane = lane_type_of<T>();
  port.access = Access::Elements;
  port.channels = leaf.adjacent ? Count : 1;
  port.channel = leaf.adjacent ? K : 0;
  WEFT_UNROLL
  for (int k = 0; k < Rank; ++k) {
    port.shape[k] = leaf.shape[k];
    port.strides[k] = leaf.strides[k];
  }
}

template <class T, int Rank>
struct Filtering {
  Leaf<T, Rank> taps;
  int axis;

  static constexpr Interval widest(Interval operand) {
    return product_of(product_of(operand, values_of<T>), Interval{0, highest<Index>});
  }
  // Taps of either sign are common, whatever their type.
  static constexpr Interval likely(Interval operand) { return product_of(operand, Interval{-2, 2}); }

  WEFT_FUSED void describe(Source& source) const {
    source.kind = SourceKind::Correlate;
    source.axis = axis;
    describe_port(source.taps, taps);
  }
};

template <class V, class Settings, class Node>
WEFT_FUSED Sourced<Settings, V, Node> sourced(const Settings& settings, const Node& operand) {
  return {settings, operand};
}

template <SourceKind Kind, int K, class X>
WEFT_FUSED auto resampled(X&& x, Index factor) {
  return expression(sourced<ValueOfOperand<X>>(Resampling<Kind>{{}, factor, axis_from_front<K, rank_v<X>>()},
                                               node_of(static_cast<X&&>(x))));
}

template <class T>
concept NamedBorder = std::convertible_to<T, Border>;

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

template <int K>
WEFT_FUSED auto index() {
  static_assert(K >= -max_rank && K < max_rank, "weft: a rank is 1 to 6, so index<k> needs -6 <= k < 6");
  return detail::expression(detail::Position<K>{});
}

template <Expression X, int K = -1>
WEFT_FUSED auto repeat(X&& x, std::integral auto factor, detail::Axis<K> /*axis*/ = {}) {
  return detail::resampled<detail::SourceKind::Repeat, K>(static_cast<X&&>(x), static_cast<std::ptrdiff_t>(factor));
}

template <Expression X, int K = -1>
WEFT_FUSED auto decimate(X&& x, std::integral auto factor, detail::Axis<K> /*axis*/ = {}) {
  return detail::resampled<detail::SourceKind::Decimate, K>(static_cast<X&&>(x), static_cast<std::ptrdiff_t>(factor));
}

template <Expression X, class Fill, int K = -1>
  requires(detail::Scalar<Fill> || detail::NamedBorder<Fill>)
WEFT_FUSED auto pad(X&& x, std::integral auto before, std::integral auto after, Fill border,
                    detail::Axis<K> /*axis*/ = {}) {
  using namespace detail;
  const auto padded = [&]<class V, class Node>(V /*value*/, const Node& fill) WEFT_FUSED_LAMBDA {
    Padding<Node> settings{
        {}, static_cast<Index>(before), static_cast<Index>(after), fill, axis_from_front<K, rank_v<X>>()};
    return expression(sourced<V>(settings, promoted<V>(node_of(static_cast<X&&>(x)))));
  };
  if constexpr (NamedBorder<Fill>) {
    return padded(ValueOfOperand<X>{}, Fixed<Fill::value>{});
  } else {
    constexpr bool masks = std::same_as<ValueOfOperand<X>, bool> && std::same_as<Fill, bool>;
    using V = std::conditional_t<masks, bool, Common<NodeOf<X>, NodeOf<Fill>>>;
    constexpr bool real_fill = std::same_as<V, c32> && !std::same_as<ValueOfOperand<Fill>, c32>;
    return padded(V{}, promoted<std::conditional_t<real_fill, float, V>>(node_of(border)));
  }
}

template <Expression X, detail::Stored Taps, int K = -rank_v<Taps>>
WEFT_FUSED auto correlate(X&& x, Taps&& taps, detail::Axis<K> /*axis*/ = {}) {
  using namespace detail;
  using T = StorageOf<typename std::remove_cvref_t<Taps>::value_type>;
  static_assert(!Quantized<typename std::remove_cvref_t<Taps>::value_type> && (Integer<T> || Real<T>),
                "weft: taps are integers, float or double; assign others to such a Tensor first");
  static_assert(rank_v<Taps> <= 2, "weft: taps have rank 1 or 2");
  constexpr int first = axis_from_front<K, rank_v<X>>();
  static_assert(first + rank_v<Taps> <= rank_v<X>, "weft: taps of rank 2 need the axis named and the one after it");
  using V = Common<NodeOf<X>, NodeOf<Taps&>>;
  Filtering<T, rank_v<Taps>> settings{leaf_of(view(taps)), first};
  return expression(owning(static_cast<Taps&&>(taps), sourced<V>(settings, promoted<V>(node_of(static_cast<X&&>(x))))));
}

}  // namespace WEFT_ISA
}  // namespace weft
