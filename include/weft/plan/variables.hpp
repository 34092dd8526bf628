// Binds a let and its variable. The value is computed once and recalled, or else its definition is written out where it
// is used: under a map, which must reach the loads, and where it is a few integer steps that idioms should see through.
// The compiler still computes equal terms once.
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

// A variable in a Scope: the term that it is under the let's own Mapping, and where its definition X lies.
template <class Tag, class Here, class Through, class X, int AtPort, int AtParam>
struct Defined {};

template <class Tag, class C, class Scope>
struct FindVariable {
  static_assert(never<Tag>, "weft: a let variable has a value only inside the expression that its function returns");
};
template <class Tag, class C, class Other, class Outer>
struct FindVariable<Tag, C, List<Other, Outer>> : FindVariable<Tag, C, Outer> {};
template <class Tag, class C, class Here, class Through, class X, int AtPort, int AtParam, class Outer>
struct FindVariable<Tag, C, List<Defined<Tag, Here, Through, X, AtPort, AtParam>, Outer>>
    : std::conditional_t<
          std::is_same_v<Through, typename C::Mapped>, std::type_identity<Here>,
          Bind<X, Context<C::tier, typename C::Groups, false, Outer, typename C::Mapped>, AtPort, AtParam>> {};

template <class Tag, class V, int Rank, class C, int AtPort, int AtParam>
struct Bind<Variable<Tag, V, Rank>, C, AtPort, AtParam> : FindVariable<Tag, C, typename C::Variables> {};

template <class Tag, class Body>
consteval bool is_only_mapped() {
  if constexpr (Body::needs.maps > 0) return mentions<Body, Tag>.mapped > 0 && mentions<Body, Tag>.plain == 0;
  return false;
}

// Only a body that surely reads the variable describes the definition's ports.
template <class Tag, class Definition, class Body>
consteval bool is_short() {
  if constexpr (Exact<typename Definition::Value>) {
    return mentions<Body, Tag>.plain > 0 && steps_in<Definition> <= most_steps_written_out;
  }
  return false;
}

// A Let, once it is known whether only maps read its variable.
template <class Tag, class X, class Body, bool OnlyMapped>
struct LetOfUse : Let<Tag, X, Body> {};

template <class Tag, class X, class Body, bool OnlyMapped, class C, int AtPort, int AtParam>
struct Bind<LetOfUse<Tag, X, Body, OnlyMapped>, C, AtPort, AtParam> {
  using Definition = Bound<X, typename C::template Lifting<false>, AtPort, AtParam>;
  static constexpr bool written_out = OnlyMapped || is_short<Tag, Definition, Body>();
  using Here = std::conditional_t<written_out, Definition, Shared<Tag, Definition>>;
  using Inner = typename C::template Knowing<Defined<Tag, Here, typename C::Mapped, X, AtPort, AtParam>>;
  using Result = Bound<Body, Inner, AtPort + X::needs.ports, AtParam + X::needs.params>;
  using type = std::conditional_t<written_out, Result, Sharing<Tag, Definition, Result>>;
};

template <class Tag, class X, class Body, class C, int AtPort, int AtParam>
struct Bind<Let<Tag, X, Body>, C, AtPort, AtParam>
    : Bind<LetOfUse<Tag, X, Body, is_only_mapped<Tag, Body>()>, C, AtPort, AtParam> {};

}  // namespace weft::detail::inline WEFT_ISA
