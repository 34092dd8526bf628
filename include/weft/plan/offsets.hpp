// The guess that a scalar added to a quotient is small, as a zero point or a mid-grey is. The sum may then be taken
// after the quotient has been narrowed.
#pragma once

#include <weft/plan/arithmetic.hpp>
#include <weft/plan/bind.hpp>

namespace weft::detail::inline WEFT_ISA {

template <class T>
concept ScaledDownTerm = OneOf<typename T::Op, ShiftRight, ShiftRightRounded> || is_division<typename T::Op>;

template <OneOf<Add, Subtract> Op, Tier Rung, std::size_t I, class A, class B, int At, Integer T, i128 Low, i128 High>
  requires(Rung.guess != Guess::AnyOfCap && (ScaledDownTerm<A> || ScaledDownTerm<B>))
struct Guessed<Op, Rung, I, NotScalars<A, B>, Parameter<At, T, Low, High>> {
  static constexpr Interval usual = clamped(scalar_guess<Op>(Rung, I, NotScalars<A, B>::range), values_of<T>);
  static constexpr Interval range = clamped(usual, small_offsets);
  using type = Parameter<At, T, static_cast<i128>(range.low), static_cast<i128>(range.high)>;
};

}  // namespace weft::detail::inline WEFT_ISA
