// Changes of rate by a whole factor.
#pragma once

#include <weft/expr/axes.hpp>
#include <weft/expr/mapping.hpp>
#include <weft/expr/rebuild.hpp>
#include <weft/expr/sources/pad.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

template <const SourceKind& Kind>
struct Resampling : KeepsRange {
  Index factor;
  int axis;

  WEFT_FUSED void describe(Source& source) const { set_kind(source, Kind, axis, factor); }
};

template <class T>
concept WholeFactor = std::integral<T> || is_constant<T>;

enum class RateChange : bool { Lower, Higher };

template <RateChange R, int Axis, class Node>
WEFT_FUSED auto resampled(const Node& node, std::integral auto factor) {
  using Settings = std::conditional_t<R == RateChange::Lower, Resampling<decimate_kind>, Resampling<repeat_kind>>;
  return sourced<typename Node::Value>(Settings{{}, static_cast<Index>(factor), Axis}, node);
}

consteval Map map_of_rate(RateChange rate, int slot, int factor) {
  Map map;
  (rate == RateChange::Lower ? map.on[slot].step : map.on[slot].repeat) = static_cast<i16>(factor);
  return map;
}

// Whether a chain leaves a slot alone, down to a stage whose kernel could skip positions along it.
template <class Node, int Slot>
inline constexpr bool passes_on_slot = false;

template <class Node>
concept SkipsInKernel = chain_of<Node>.holds && Node::needs.maps > 0;

template <class V, class Operand, int Slot>
inline constexpr bool passes_on_slot<Sourced<OwnStage, V, Operand>, Slot> = SkipsInKernel<Operand>;
template <Border B, int Axis, class V, class Operand, int Slot>
inline constexpr bool passes_on_slot<Sourced<Padding<Fixed<B>, Axis>, V, Operand>, Slot> =
    Operand::needs.rank - 1 - Axis != Slot && (passes_on_slot<Operand, Slot> || SkipsInKernel<Operand>);
template <class Op, class V, class... Args, int Slot>
inline constexpr bool passes_on_slot<Apply<Op, V, Args...>, Slot> =
    chain_of<Apply<Op, V, Args...>>.holds && chain_of<Apply<Op, V, Args...>>.from_memory.on[Slot] == AxisMap{} &&
    (passes_on_slot<Args, Slot> || ...);

template <RateChange R, int Axis, class Node, auto Factor>
WEFT_FUSED auto resampled(const Node& node, Constant<Factor> factor);

template <int Axis, auto Factor>
struct DecimateStage {
  WEFT_FUSED auto operator()(const auto& node) const { return rebuilt(node, *this); }
  WEFT_FUSED auto operand(const auto& node) const { return resampled<RateChange::Lower, Axis>(node, constant<Factor>); }
};

template <RateChange R, int Axis, class Node, auto Factor>
WEFT_FUSED auto resampled(const Node& node, Constant<Factor> /*factor*/) {
  static_assert(Factor >= 1, "weft: a factor is at least 1");
  constexpr bool fits = Factor >= 1 && Big(+Factor) < most_reach;
  constexpr Map map = map_of_rate(R, Node::needs.rank - 1 - Axis, fits ? static_cast<int>(Factor) : 1);
  constexpr Chain of_a_stage = {!OneOf<typename Node::Value, WholeComplex, ComplexDouble>, 1, !ComplexNode<Node>};
  if constexpr (R == RateChange::Lower && passes_on_slot<Node, Node::needs.rank - 1 - Axis>) {
    return DecimateStage<Axis, Factor>()(node);
  } else if constexpr (fits && takes_map(chain_of<Node>, map, 1)) {
    return mapped<map>(node);
  } else if constexpr (fits && R == RateChange::Higher && takes_map(of_a_stage, map, 1) && chain_of<Node>.cost != 1) {
    return mapped<map>(staged(node));
  } else {
    return resampled<R, Axis>(node, Factor);
  }
}

template <RateChange R, unsigned Axes, class Node>
WEFT_FUSED auto resampled_along(const Node& node, auto factor) {
  if constexpr (Axes == 0) {
    return expression(node);
  } else {
    return resampled_along<R, Axes&(Axes - 1)>(resampled<R, __builtin_ctz(Axes)>(node, factor), factor);
  }
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

template <Expression X, detail::OneOrMoreAxes Along = detail::Axis<-1>>
WEFT_FUSED auto repeat(X&& x, detail::WholeFactor auto factor, Along /*along*/ = {}) {
  using namespace detail;
  return resampled_along<RateChange::Higher, axis_bits<rank_v<X>>(Along{})>(node_of(static_cast<X&&>(x)), factor);
}

template <Expression X, detail::OneOrMoreAxes Along = detail::Axis<-1>>
WEFT_FUSED auto decimate(X&& x, detail::WholeFactor auto factor, Along /*along*/ = {}) {
  using namespace detail;
  return resampled_along<RateChange::Lower, axis_bits<rank_v<X>>(Along{})>(node_of(static_cast<X&&>(x)), factor);
}

}  // namespace WEFT_ISA
}  // namespace weft
