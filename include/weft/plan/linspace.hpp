// The rule for a value that takes its shape from an operand that it never reads.
#pragma once

#include <weft/expr/linspace.hpp>
#include <weft/plan/lower.hpp>

namespace weft::detail::inline WEFT_ISA {

template <class T, class X, class Unread>
consteval auto floating_rule(ShapedLike /*op*/, T /*term*/, X /*x*/, Unread /*shape*/) {
  return use<Floating<X>>;
}

}  // namespace weft::detail::inline WEFT_ISA
