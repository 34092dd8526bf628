// Borders.
#pragma once

#include <weft/expr/axes.hpp>
#include <weft/expr/sources/concat.hpp>

namespace weft {

WEFT_LOCAL inline constexpr std::integral_constant<detail::Border, detail::Border::Replicate> replicate;
WEFT_LOCAL inline constexpr std::integral_constant<detail::Border, detail::Border::Reflect> reflect;
WEFT_LOCAL inline constexpr std::integral_constant<detail::Border, detail::Border::Symmetric> symmetric;
WEFT_LOCAL inline constexpr std::integral_constant<detail::Border, detail::Border::Periodic> periodic;

namespace detail::inline WEFT_ISA {

// Fill is a scalar's node, or the Fixed kind of border.
template <class Fill, int Axis>
struct Padding : KeepsRange {
  Index before, after;
  Fill fill;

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
    PadSettings settings = {before, after, Border::Constant, {}};
    if constexpr (std::same_as<typename Fill::Value, Border>) {
      settings.border = fill.value;
    } else if constexpr (Exact<typename Fill::Value>) {
      settings.fill[0] = static_cast<u64>(fill.value);
      settings.fill[1] = Big(+fill.value) < 0 ? 1 : 0;
    } else if constexpr (Real<typename Fill::Value>) {
      settings.fill[0] = __builtin_bit_cast(u64, static_cast<double>(fill.value));
    } else {
      const auto parts = __builtin_bit_cast(ComplexParts, fill.value);
      settings.fill[0] = __builtin_bit_cast(u64, static_cast<double>(parts.real));
      settings.fill[1] = __builtin_bit_cast(u64, static_cast<double>(parts.imaginary));
    }
    set_kind(source, pad_kind, Axis, settings);
  }

  // A border that is narrower than its operand turns back only once.
  [[nodiscard]] WEFT_FUSED Index short_length(Index operand) const {
    return before >= 0 && after >= 0 && before < operand && after < operand ? before + operand + after : 0;
  }
  template <Real V>
  WEFT_FUSED void fill_short(V* out, const V* operand, Index length) const {
    const Index size = length - before - after;
    const auto beyond = [&](Index distance, const V* near_end, const V* far_end, Index inward) WEFT_FUSED_LAMBDA {
      if constexpr (std::same_as<typename Fill::Value, Border>) {
        if (Fill::value == Border::Periodic) return far_end[inward * (1 - distance)];
        const Index mirrored = Fill::value == Border::Reflect ? distance : distance - 1;
        return Fill::value == Border::Replicate ? *near_end : near_end[inward * mirrored];
      } else {
        return static_cast<V>(fill.value);
      }
    };
    for (Index k = 1; k <= before; ++k) out[before - k] = beyond(k, operand, operand + size - 1, 1);
    __builtin_memcpy(out + before, operand, static_cast<std::size_t>(size) * sizeof(V));
    for (Index k = 1; k <= after; ++k) out[before + size - 1 + k] = beyond(k, operand + size - 1, operand, -1);
  }
};

// The border is a second operand.
struct PaddingWithValue : MixesOperands {
  Index before, after;
  int axis;

  WEFT_FUSED void describe(Source& source) const {
    set_kind(source, pad_kind, axis, PadSettings{before, after, Border::Constant, {}});
  }
};

template <class T>
concept NamedBorder = std::convertible_to<T, Border>;

template <class V, class Settings, class Node>
WEFT_FUSED auto bordered(const Settings& settings, const Node& node) {
  return sourced<V>(settings, node);
}
// Named borders on two axes give the same in either order. With the later axis first, the other's are whole rows, and
// a repeating pattern is built once.
template <class V, Border A, int Later, Border B, int Earlier, class Node>
  requires(Earlier < Later)
WEFT_FUSED auto bordered(const Padding<Fixed<A>, Later>& settings,
                         const Sourced<Padding<Fixed<B>, Earlier>, V, Node>& node) {
  return sourced<V>(node.settings, bordered<V>(settings, node.operand));
}

// filter(node), for a filter along the axes whose bits are set. Named borders on other axes only copy values, so they
// move outside it: it then reads its operand where that lies.
template <unsigned Axes>
WEFT_FUSED auto filtered_within_borders(const auto& node, const auto& filter) {
  return filter(node);
}
template <unsigned Axes, Border B, int Axis, class V, class Operand>
WEFT_FUSED auto filtered_within_borders(const Sourced<Padding<Fixed<B>, Axis>, V, Operand>& node, const auto& filter) {
  const auto padded = [&]<class X>(const X& x)
                          WEFT_FUSED_LAMBDA { return sourced<typename X::Value>(node.settings, x); };
  if constexpr ((Axes >> Axis & 1U) == 0) {
    return padded(filtered_within_borders<Axes>(node.operand, filter));
  } else {
    return filtered_within_borders<Axes>(node.operand,
                                         [&](const auto& x) WEFT_FUSED_LAMBDA { return filter(padded(x)); });
  }
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

template <Expression X, class Fill, int K = -1>
  requires(detail::Scalar<Fill> || detail::NamedBorder<Fill>)
WEFT_FUSED auto pad(X&& x, std::integral auto before, std::integral auto after, Fill border,
                    detail::Axis<K> /*axis*/ = {}) {
  using namespace detail;
  const auto padded = [&]<class V, class Node>(std::type_identity<V>, const Node& fill) WEFT_FUSED_LAMBDA {
    Padding<Node, axis_from_front<K, rank_v<X>>()> settings{
        {}, static_cast<Index>(before), static_cast<Index>(after), fill};
    return expression(bordered<V>(settings, promoted<V>(node_of(static_cast<X&&>(x)))));
  };
  if constexpr (NamedBorder<Fill>) {
    return padded(std::type_identity<ValueOfOperand<X>>{}, Fixed<Fill::value>{});
  } else {
    constexpr bool masks = std::same_as<ValueOfOperand<X>, bool> && std::same_as<Fill, bool>;
    using V = std::conditional_t<masks, bool, Common<NodeOf<X>, NodeOf<Fill>>>;
    constexpr bool real_fill = std::same_as<V, c32> && !ComplexValue<ValueOfOperand<Fill>>;
    return padded(std::type_identity<V>{}, promoted<std::conditional_t<real_fill, float, V>>(node_of(border)));
  }
}

template <Expression X, class Value, int K = -1>
  requires(!detail::Scalar<Value> && !detail::NamedBorder<Value>)
WEFT_FUSED auto pad(X&& x, std::integral auto before, std::integral auto after, Value&& value,
                    detail::Axis<K> /*axis*/ = {}) {
  using namespace detail;
  if constexpr (!Expression<Value>) {
    static_assert(never<Value>,
                  "weft: a border is replicate, reflect, symmetric, periodic, a scalar or a tensor; write view(colour) "
                  "for an array");
    return stand_in<NodeOf<X>>();
  } else if constexpr (rank_v<X> < rank_v<Value>) {
    static_assert(never<Value>, "weft: pad's value has a higher rank than what it pads");
    return stand_in<NodeOf<X>>();
  } else {
    const PaddingWithValue settings = {
        {}, static_cast<Index>(before), static_cast<Index>(after), axis_from_front<K, rank_v<X>>()};
    return mixed(settings, node_of(static_cast<X&&>(x)), node_of(static_cast<Value&&>(value)));
  }
}

template <Expression X, class Fill, int K, int... Rest>
WEFT_FUSED auto pad(X&& x, std::integral auto before, std::integral auto after, Fill&& border,
                    detail::AxisSet<K, Rest...> /*axes*/) {
  static_assert(detail::axis_bits<rank_v<X>>(axes<K, Rest...>) != 0);
  using Plain = std::remove_cvref_t<Fill>;
  constexpr bool is_last =
      ((detail::axis_from_front<K, rank_v<X>>() > detail::axis_from_front<Rest, rank_v<X>>()) && ...);
  if constexpr (!is_last && (detail::Scalar<Plain> || detail::NamedBorder<Plain>)) {
    // The order changes no value. With the last axis first, the borders of the others are whole rows.
    return weft::pad(weft::pad(static_cast<X&&>(x), before, after, border, axes<Rest...>), before, after, border,
                     axis<K>);
  } else if constexpr (sizeof...(Rest) == 0) {
    return weft::pad(static_cast<X&&>(x), before, after, static_cast<Fill&&>(border), axis<K>);
  } else {
    // A temporary Tensor is only borrowed here, and the last step owns it.
    auto padded = weft::pad(static_cast<X&&>(x), before, after, border, axis<K>);
    return weft::pad(padded, before, after, static_cast<Fill&&>(border), axes<Rest...>);
  }
}

}  // namespace WEFT_ISA
}  // namespace weft
