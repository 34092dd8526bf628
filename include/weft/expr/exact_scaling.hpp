// An integer times a floating scalar may be scaled exactly on its way into an integer. So that a slice of such a
// product has the same values, the cast moves beneath whatever only rearranges it.
#pragma once

#include <weft/expr/rebuild.hpp>
#include <weft/expr/sources.hpp>

namespace weft::detail::inline WEFT_ISA {

template <class Function, class Definition>
struct LetTag;

// Whether a source hands on its operands' elements unchanged.
template <class Settings>
inline constexpr bool rearranges = OneOf<Settings, OwnStage, Taking, Joining, PaddingWithValue>;
template <int Rank>
inline constexpr bool rearranges<Reindexing<Rank>> = true;
template <const SourceKind& Kind>
inline constexpr bool rearranges<Resampling<Kind>> = true;
template <InterleaveSettings Turns>
inline constexpr bool rearranges<Interleaving<Turns>> = true;
template <const SourceKind& Kind, int Rank, int NewRank>
inline constexpr bool rearranges<Reshaping<Kind, Rank, NewRank>> = true;
template <class Fill, int Axis>
inline constexpr bool rearranges<Padding<Fill, Axis>> = true;

// Whether a node is such a product, or hands on the elements of one.
template <class Node>
inline constexpr bool is_scaled = false;
template <Real F, AllExact E>
inline constexpr bool is_scaled<Apply<Multiply, F, Apply<Promote, F, E>, Given<F>>> = true;
template <Real F, AllExact E>
inline constexpr bool is_scaled<Apply<Multiply, F, Given<F>, Apply<Promote, F, E>>> = true;
template <class Settings, class V, class Operand>
inline constexpr bool is_scaled<Sourced<Settings, V, Operand>> = rearranges<Settings> && is_scaled<Operand>;
template <class... Each>
inline constexpr bool is_scaled<Apply<Several, Several, Each...>> = (is_scaled<Each> || ...);
template <PackedMap M, class V, class X>
inline constexpr bool is_scaled<Apply<Mapping<M>, V, X>> = is_scaled<X>;
template <class Node, class Extra>
inline constexpr bool is_scaled<With<Node, Extra>> = is_scaled<Node>;
template <class Tag, class X, class Body>
inline constexpr bool is_scaled<Let<Tag, X, Body>> = is_scaled<Body>;
template <class Function, class Definition, class V, int Rank>
inline constexpr bool is_scaled<Variable<LetTag<Function, Definition>, V, Rank>> = is_scaled<Definition>;

template <class Settings>
WEFT_FUSED Settings with_fill_cast(const Settings& settings, const auto& /*cast*/) {
  return settings;
}
template <Real F, int Axis>
WEFT_FUSED auto with_fill_cast(const Padding<Given<F>, Axis>& settings, const auto& cast) {
  auto fill = cast.of_scalar(settings.fill.value);
  return Padding<decltype(fill), Axis>{{}, settings.before, settings.after, fill};
}

// The cast of a scaled node. A let has an overload of its own.
WEFT_FUSED auto cast_beneath(const auto& product, const auto& cast) { return cast.directly(product); }

template <class Settings, class V, class Operand>
WEFT_FUSED auto cast_beneath(const Sourced<Settings, V, Operand>& node, const auto& cast) {
  return sourced<Whole>(with_fill_cast(node.settings, cast), cast(node.operand));
}
template <PackedMap M, class V, class X>
WEFT_FUSED auto cast_beneath(const Apply<Mapping<M>, V, X>& node, const auto& cast) {
  return mapped<M>(cast(item<0>(node.args)));
}
// The positions of a take are integers already, and stay as they are.
template <class... Each, class Cast>
WEFT_FUSED auto cast_beneath(const Apply<Several, Several, Each...>& node, const Cast& cast) {
  return rebuilt(node, [&]<class X>(const X& each) WEFT_FUSED_LAMBDA {
    if constexpr (AllExact<X>) {
      return each;
    } else {
      return cast(each);
    }
  });
}
template <class Node, class Extra>
WEFT_FUSED auto cast_beneath(const With<Node, Extra>& node, const auto& cast) {
  return rebuilt(node, cast);
}
// The let that defines the variable finds the cast here, and applies it to the definition.
template <class Tag, class V, int Rank, class Cast>
WEFT_FUSED auto cast_beneath(const Variable<Tag, V, Rank>& variable, const Cast& cast) {
  return With<decltype(cast.directly(variable)), Cast>{cast.directly(variable), cast};
}

}  // namespace weft::detail::inline WEFT_ISA
