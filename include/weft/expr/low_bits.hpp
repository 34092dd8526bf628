// ~a is negative, so it would saturate in an unsigned destination. Bitwise expressions of unsigned operands wrap
// instead.
#pragma once

#include <weft/expr/cast.hpp>
#include <weft/expr/extremes.hpp>
#include <weft/expr/lookup.hpp>

namespace weft::detail::inline WEFT_ISA {

struct BitPattern {
  bool is_unsigned = true;  // the node is made of unsigned operands, masks and scalars, by bitwise operations
  int width = 0;            // of the widest operand
  bool inverts = false;

  friend consteval BitPattern operator+(BitPattern a, BitPattern b) {
    return {a.is_unsigned && b.is_unsigned, larger(a.width, b.width), a.inverts || b.inverts};
  }
};

template <class T>
inline constexpr BitPattern pattern_of_type = {Integer<T> && !is_signed<T>, bits_of<T>};

// What an operation gives whatever its operands, if that is an element type.
template <class Op>
inline constexpr BitPattern pattern_of_result = {.is_unsigned = false};
template <class T>
inline constexpr BitPattern pattern_of_result<SaturateTo<T>> = pattern_of_type<T>;
template <class T>
inline constexpr BitPattern pattern_of_result<WrapTo<T>> = pattern_of_type<T>;
template <class T, ConvertPolicy Policy>
inline constexpr BitPattern pattern_of_result<RoundTo<T, Policy>> = pattern_of_type<T>;
template <class Saturating, class Wrapping>
inline constexpr BitPattern pattern_of_result<EitherCast<Saturating, Wrapping>> = pattern_of_result<Wrapping>;
template <class T>
inline constexpr BitPattern pattern_of_result<Lookup<T>> = pattern_of_type<T>;
template <class T>
inline constexpr BitPattern pattern_of_result<LookupByAxes<T>> = pattern_of_type<T>;

template <class Node>
consteval BitPattern pattern_of() {
  if constexpr (std::same_as<typename Node::Value, bool> || is_uniform<Node>) {
    return {};
  } else if constexpr (requires { typename Node::Stored; }) {
    return pattern_of_type<typename Node::Stored>;
  } else {
    return pattern_of_parts(std::type_identity<Node>{});
  }
}

template <class Node>
consteval BitPattern pattern_of_parts(std::type_identity<Node> /*node*/) {
  return {.is_unsigned = false};
}
template <class Op, class First, class... Rest>
consteval BitPattern pattern_of_parts(std::type_identity<Apply<Op, Whole, First, Rest...>> /*node*/) {
  if constexpr (OneOf<Op, And, Or, Xor, Not>) {
    return (pattern_of<First>() + ... + pattern_of<Rest>()) + BitPattern{.inverts = std::same_as<Op, Not>};
  } else if constexpr (OneOf<Op, ShiftLeft, ShiftRight>) {
    return pattern_of<First>();
  } else if constexpr (std::same_as<Op, Select>) {
    return (pattern_of<Rest>() + ...);
  } else if constexpr (OneOf<Op, Min, Max>) {
    // They order a complement as the negative number that it is.
    constexpr BitPattern both = (pattern_of<First>() + ... + pattern_of<Rest>());
    return both + BitPattern{.is_unsigned = !both.inverts};
  } else {
    return pattern_of_result<Op>;
  }
}
template <PackedMap M, class X>
consteval BitPattern pattern_of_parts(std::type_identity<Apply<Mapping<M>, Whole, X>> /*node*/) {
  return pattern_of<X>();
}
template <class Settings, class Operand>
consteval BitPattern pattern_of_parts(std::type_identity<Sourced<Settings, Whole, Operand>> /*node*/) {
  if constexpr (rearranges<Settings> || within(Settings::widest(values_of<u8>), values_of<u8>)) {
    return pattern_of<Operand>();
  } else {
    return {.is_unsigned = false};
  }
}
template <class Settings, class First, class... Rest>
consteval BitPattern pattern_of_parts(
    std::type_identity<Sourced<Settings, Whole, Apply<Several, Several, First, Rest...>>> /*node*/) {
  if constexpr (std::derived_from<Settings, MixesOperands> && !std::same_as<Settings, PaddingWithValue>) {
    return (pattern_of<First>() + ... + pattern_of<Rest>());
  } else {
    return pattern_of<First>() + BitPattern{.is_unsigned = rearranges<Settings>};
  }
}
template <class Node, class Extra>
consteval BitPattern pattern_of_parts(std::type_identity<With<Node, Extra>> /*node*/) {
  return pattern_of<Node>();
}
template <class Tag, class X, class Body>
consteval BitPattern pattern_of_parts(std::type_identity<Let<Tag, X, Body>> /*node*/) {
  return pattern_of<Body>();
}
template <class Function, class Definition, int Rank>
consteval BitPattern pattern_of_parts(
    std::type_identity<Variable<LetTag<Function, Definition>, Whole, Rank>> /*node*/) {
  return pattern_of<Definition>();
}

template <class T, class Node>
concept KeepsLowBits =
    pattern_of_type<T>.is_unsigned && std::same_as<typename Node::Value, Whole> && pattern_of<Node>().inverts &&
    pattern_of<Node>().is_unsigned && pattern_of<Node>().width == bits_of<T>;

// The cast that assignment makes.
template <class T, class Node>
WEFT_FUSED auto as_assigned(const Node& node) {
  if constexpr (KeepsLowBits<T, Node>) {
    return cast_node<T>(node, wrap, nearest_even);
  } else {
    return cast_node<T>(node, saturate, nearest_even);
  }
}

}  // namespace weft::detail::inline WEFT_ISA
