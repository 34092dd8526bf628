// The functions of analysis, and the tests for NaN and infinity.
#pragma once

#include <weft/expr/masks.hpp>
#include <weft/expr/maths.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

using Exp2 = Analytic<Function::Exp2, 30>;
using Exp10 = Analytic<Function::Exp10, 30>;
using Log2 = Analytic<Function::Log2, 40>;
using Sigmoid = Analytic<Function::Sigmoid, 40>;
using Erf = Analytic<Function::Erf, 70>;
using Hypot = Analytic<Function::Hypot, 40>;

// A descriptor whose `apply` gives a mask from one floating operand.
struct Classification {};

struct IsNan : Classification {
  WEFT_FUSED static auto apply(auto x) { return simd::is_nan(x); }
};

struct IsInfinite : Classification {
  WEFT_FUSED static auto apply(auto x) { return simd::is_infinite(x); }
};

struct IsFinite : Classification {
  WEFT_FUSED static auto apply(auto x) { return simd::is_finite(x); }
};

// `Join` makes one answer of a complex number's two.
template <class Op, class Join, class X>
WEFT_FUSED auto classified(const X& x) {
  if constexpr (Exact<typename X::Value>) {
    return classified<Op, Join>(promoted<float>(x));
  } else if constexpr (Real<typename X::Value>) {
    return expression(apply_node<Op, bool>(x));
  } else {
    return on_bits<Join>(classified<Op, Join>(real(expression(x)).node).node,
                         classified<Op, Join>(imag(expression(x)).node).node);
  }
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

WEFT_UNARY_FUNCTION(exp2, in_floating<Exp2>(x))
WEFT_UNARY_FUNCTION(exp10, in_floating<Exp10>(x))
WEFT_UNARY_FUNCTION(log2, in_floating<Log2>(x))
WEFT_UNARY_FUNCTION(sigmoid, in_floating<Sigmoid>(x))
WEFT_UNARY_FUNCTION(erf, in_floating<Erf>(x))
WEFT_BINARY_FUNCTION(hypot, in_floating<Hypot>(x, y))
WEFT_UNARY_FUNCTION(isnan, classified<IsNan, Or>(x))
WEFT_UNARY_FUNCTION(isinf, classified<IsInfinite, Or>(x))
WEFT_UNARY_FUNCTION(isfinite, classified<IsFinite, And>(x))

}  // namespace WEFT_ISA
}  // namespace weft
