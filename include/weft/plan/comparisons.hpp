// An integer and a float compare by value. As they are bound, that becomes a comparison of floats in which nothing
// rounds.
#pragma once

#include <limits>
#include <weft/plan/bind.hpp>
#include <weft/plan/masks.hpp>

namespace weft::detail::inline WEFT_ISA {

template <class X, class F>
concept ConvertsExactly = largest_magnitude(X::range) <= Big(1) << std::numeric_limits<F>::digits;

template <class F, class X>
using TermIn = std::conditional_t<std::same_as<typename X::Value, F>, X, Term<Promote, F, no_limit, X>>;

// A wider integer is cut into pieces that F holds, each with the sign of the whole. They are taken from the float one
// by one, from the top: a difference is exact whenever the lower pieces could change the answer.
template <class F>
inline constexpr int piece_bits = std::numeric_limits<F>::digits - 10;
template <class F>
using PieceUnit = Known<i64{1} << piece_bits<F>>;

template <class F, class X>
using LowestPiece = Step<Remainder, X, PieceUnit<F>>;
template <class F, class X>
using UpperPieces = Step<Divide<Mode::ToZero>, X, PieceUnit<F>, Known<RoundingPolicy::ToZero>>;

// y - x * 2^Shift
template <class F, class Y, class X, int Shift>
struct LessPieces {
  using type = Term<Subtract, F, no_limit, Y, TermIn<F, Step<ShiftLeft, X, Known<Shift>>>>;
};
template <class F, class Y, class X, int Shift>
  requires(!ConvertsExactly<X, F>)
struct LessPieces<F, Y, X, Shift>
    : LessPieces<F, typename LessPieces<F, Y, UpperPieces<F, X>, Shift + piece_bits<F>>::type, LowestPiece<F, X>,
                 Shift> {};

template <class Op, bool Swapped, class A, class B>
using InOrder = std::conditional_t<Swapped, Term<Op, bool, no_limit, B, A>, Term<Op, bool, no_limit, A, B>>;

// Whether the params are all the facts that a term's range needs.
template <class T>
inline constexpr bool varies_by_scalars = T::uniform || !(T::varies || T::checked);
template <class Op, class V, int Limit, class... Args>
inline constexpr bool varies_by_scalars<Term<Op, V, Limit, Args...>> = (varies_by_scalars<Args> && ...);

// X is the integer, which is Op's second operand if they are Swapped.
template <class Op, bool Swapped, class X, class Y>
struct ByValue {
  using F = typename Y::Value;
  using Rounded = InOrder<Op, Swapped, TermIn<F, X>, Y>;

  // Whether the scalars keep either side below the integers that F rounds. Then Rounded is right too.
  static constexpr bool may_hold = Y::uniform || (X::varies && varies_by_scalars<X>);
  WEFT_FUSED static bool holds(const Param* params) {
    constexpr i64 limit = i64{1} << std::numeric_limits<F>::digits;
    if constexpr (Y::uniform) {
      if (const F y = Y::value(params); -F{limit} < y && y < F{limit}) return true;
    }
    if constexpr (X::varies && varies_by_scalars<X>) {
      Between<std::conditional_t<X::small, i64, Big>> actual;
      return measure_term<X>({params, nullptr}, actual) && largest_magnitude(actual) <= limit;
    }
    return false;
  }
};

template <class Op, bool Swapped, class X, class Y>
consteval auto compare_by_value() {
  using Tag = ByValue<Op, Swapped, X, Y>;
  using Value = Shared<Tag, X>;
  using F = std::conditional_t<lane_bits(X::range) <= 32, typename Y::Value, double>;
  if constexpr (ConvertsExactly<X, typename Y::Value>) {
    return typename Tag::Rounded{};
  } else if constexpr (ConvertsExactly<X, F>) {
    return Sharing<Tag, X, InOrder<Op, Swapped, TermIn<F, Value>, TermIn<F, Y>>>{};
  } else {
    using Rest = typename LessPieces<F, TermIn<F, Y>, UpperPieces<F, Value>, piece_bits<F>>::type;
    return Sharing<Tag, X, InOrder<Op, Swapped, TermIn<F, LowestPiece<F, Value>>, Rest>>{};
  }
}

template <class Op, class X, class Y, class C, int AtPort, int AtParam>
  requires(std::derived_from<Op, Comparison> && AllExact<X> != AllExact<Y>)
struct Bind<Apply<Op, bool, X, Y>, C, AtPort, AtParam> {
  using Exactly = typename C::template Lifting<false>;
  using A = Bound<X, Exactly, AtPort, AtParam>;
  using B = Bound<Y, Exactly, AtPort + X::needs.ports, AtParam + X::needs.params>;
  static constexpr bool swapped = AllExact<Y>;
  using type =
      decltype(compare_by_value<Op, swapped, std::conditional_t<swapped, B, A>, std::conditional_t<swapped, A, B>>());
};

template <class L, class Op, bool Swapped, class X, class Y, class Body>
  requires ByValue<Op, Swapped, X, Y>::may_hold
struct LowerWrapped<L, Sharing<ByValue<Op, Swapped, X, Y>, X, Body>> {
  using Tag = ByValue<Op, Swapped, X, Y>;
  using type = Branch<Tag, Wrapped<L, typename Tag::Rounded>, Share<Tag, Natural<X>, Wrapped<L, Body>>>;
};
template <class Op, bool Swapped, class X, class Y, class Body>
  requires ByValue<Op, Swapped, X, Y>::may_hold
struct LowerMask<Sharing<ByValue<Op, Swapped, X, Y>, X, Body>> {
  using Tag = ByValue<Op, Swapped, X, Y>;
  using type = Branch<Tag, Mask<typename Tag::Rounded>, Share<Tag, Natural<X>, MaskFor<typename Y::Value, Body>>>;
};

}  // namespace weft::detail::inline WEFT_ISA
