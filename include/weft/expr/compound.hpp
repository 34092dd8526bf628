// Compound assignments.
#pragma once

#include <weft/expr/bitwise.hpp>
#include <weft/expr/division.hpp>

namespace weft::inline WEFT_ISA {

#define WEFT_COMPOUND(assignment, op)                                             \
  template <Expression Destination, Operand X>                                    \
  WEFT_FUSED Destination&& operator assignment(Destination && to, X && operand) { \
    detail::assign_or_raise(to, to op static_cast<X&&>(operand));                 \
    return static_cast<Destination&&>(to);                                        \
  }

WEFT_COMPOUND(+=, +)
WEFT_COMPOUND(-=, -)
WEFT_COMPOUND(*=, *)
WEFT_COMPOUND(/=, /)
WEFT_COMPOUND(%=, %)
WEFT_COMPOUND(&=, &)
WEFT_COMPOUND(|=, |)
WEFT_COMPOUND(^=, ^)
WEFT_COMPOUND(<<=, <<)
WEFT_COMPOUND(>>=, >>)

#undef WEFT_COMPOUND

}  // namespace weft::inline WEFT_ISA
