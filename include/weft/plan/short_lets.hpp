// A let of a few integer steps is written out where it is used, so that idioms see through it. The compiler still
// computes it once wherever the uses want the same lane.
#pragma once

#include <weft/plan/bind.hpp>

namespace weft::detail::inline WEFT_ISA {

inline constexpr int most_steps_written_out = 4;

template <class T>
inline constexpr int steps_in = 0;
template <class Op, class V, int Limit, class... Args>
inline constexpr int steps_in<Term<Op, V, Limit, Args...>> =
    ((keeps_low_bits<Op> || std::derived_from<Op, Comparison> || OneOf<Op, ShiftRight, Abs, Min, Max>
          ? 1
          : most_steps_written_out + 1) +
     ... + steps_in<Args>);
template <class Tag, class X, class Body>
inline constexpr int steps_in<Sharing<Tag, X, Body>> = most_steps_written_out + 1;
template <class Policy, class Saturating, class Wrapping>
inline constexpr int steps_in<Either<Policy, Saturating, Wrapping>> = most_steps_written_out + 1;

// Whether the body surely reads the variable. If it does, it describes the definition's ports too.
template <class Node, class Tag>
inline constexpr bool mentions = false;
template <class Tag, class V, int Rank>
inline constexpr bool mentions<Variable<Tag, V, Rank>, Tag> = true;
template <class Op, class V, class... Args, class Tag>
inline constexpr bool mentions<Apply<Op, V, Args...>, Tag> = (mentions<Args, Tag> || ...);
template <class Node, class Extra, class Tag>
inline constexpr bool mentions<With<Node, Extra>, Tag> = mentions<Node, Tag>;
template <class Inner, class X, class Body, class Tag>
inline constexpr bool mentions<Let<Inner, X, Body>, Tag> =
    mentions<X, Tag> || (!std::same_as<Inner, Tag> && mentions<Body, Tag>);

template <class Tag, class X>
struct WrittenOut {};
template <class Tag, class X, class Outer>
struct FindShared<Tag, List<WrittenOut<Tag, X>, Outer>> : std::type_identity<X> {};

template <class X, class C, int AtPort, int AtParam>
using DefinitionOf = Bound<X, typename C::template Lifting<false>, AtPort, AtParam>;

template <class Tag, class X, class Body, class C, int AtPort, int AtParam>
  requires(Exact<typename X::Value> && mentions<Body, Tag> &&
           steps_in<DefinitionOf<X, C, AtPort, AtParam>> <= most_steps_written_out)
struct Bind<Let<Tag, X, Body>, C, AtPort, AtParam>
    : Bind<Body, typename C::template Knowing<WrittenOut<Tag, DefinitionOf<X, C, AtPort, AtParam>>>,
           AtPort + X::needs.ports, AtParam + X::needs.params> {};

}  // namespace weft::detail::inline WEFT_ISA
