// The functions of analysis, and the tests for NaN and infinity.
#pragma once

#include <weft/expr/masks.hpp>
#include <weft/expr/maths.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

template <Function F, int Instructions>
struct Analytic {
  static constexpr int cost = Instructions;

  WEFT_FUSED static auto apply(auto... x) { return simd::function_of<F>(x...); }
};
using Exp = Analytic<Function::Exp, 25>;
using Exp2 = Analytic<Function::Exp2, 30>;
using Exp10 = Analytic<Function::Exp10, 30>;
using Expm1 = Analytic<Function::Expm1, 35>;
using Log = Analytic<Function::Log, 40>;
using Log2 = Analytic<Function::Log2, 40>;
using Log10 = Analytic<Function::Log10, 40>;
using Log1p = Analytic<Function::Log1p, 55>;
using Tanh = Analytic<Function::Tanh, 60>;
using Sigmoid = Analytic<Function::Sigmoid, 40>;
using Erf = Analytic<Function::Erf, 70>;
using Sin = Analytic<Function::Sin, 50>;
using Cos = Analytic<Function::Cos, 50>;
using Tan = Analytic<Function::Tan, 65>;
using Sinc = Analytic<Function::Sinc, 60>;
using Atan2 = Analytic<Function::Atan2, 70>;
using Hypot = Analytic<Function::Hypot, 40>;
using Pow = Analytic<Function::Pow, 130>;

struct Argument : OnPacks {
  static constexpr int cost = Atan2::cost;

  WEFT_FUSED static auto apply(const auto& z) { return simd::map(WEFT_CALL(Atan2::apply), z.imaginary, z.real); }
};

struct Polar : OnPacks {
  static constexpr int cost = Sin::cost + Cos::cost;

  WEFT_FUSED static auto apply(const auto& magnitude, const auto& angle) {
    return MakeComplex::apply(times(magnitude, simd::map(WEFT_CALL(Cos::apply), angle)),
                              times(magnitude, simd::map(WEFT_CALL(Sin::apply), angle)));
  }
};

struct ComplexExp : OnPacks {
  static constexpr int cost = Exp::cost + Polar::cost;

  template <class F, int N>
  WEFT_FUSED static auto apply(const simd::Pack<std::complex<F>, N>& z) {
    using V = simd::Reg<F>;
    // A magnitude that would overflow is applied as its root, twice.
    const auto is_large = [](V re)
                              WEFT_FUSED_LAMBDA { return simd::less(simd::splat(F{sizeof(F) == 4 ? 88 : 709}), re); };
    const auto size = simd::map(
        [&](V re) WEFT_FUSED_LAMBDA { return Exp::apply(simd::select(is_large(re), re * F{0.5}, re)); }, z.real);
    const auto scaled = [&](V unit, V factor, V re) WEFT_FUSED_LAMBDA {
      const V product =
          simd::multiply(simd::multiply(unit, factor), simd::select(is_large(re), factor, simd::splat(F{1})));
      // A real number keeps its imaginary 0, and e^-infinity is 0 at any angle.
      const auto vanishes = simd::is_nan(unit) & simd::is_infinite(re) & simd::less(re, V{});
      return simd::select(simd::equal(unit, V{}), unit, simd::where(~vanishes, product));
    };
    return MakeComplex::apply(simd::map(scaled, simd::map(WEFT_CALL(Cos::apply), z.imaginary), size, z.real),
                              simd::map(scaled, simd::map(WEFT_CALL(Sin::apply), z.imaginary), size, z.real));
  }
};

template <class X>
WEFT_FUSED auto exponential_of(const X& x) {
  if constexpr (ComplexNode<X>) {
    using V = Common<X, Given<c32>>;
    return expression(apply_node<ComplexExp, V>(promoted<V>(x)));
  } else {
    return in_common<Exp, float>(x);
  }
}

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

WEFT_UNARY_FUNCTION(exp, exponential_of(x))
WEFT_UNARY_FUNCTION(exp2, in_common<Exp2, float>(x))
WEFT_UNARY_FUNCTION(exp10, in_common<Exp10, float>(x))
WEFT_UNARY_FUNCTION(expm1, in_common<Expm1, float>(x))
WEFT_UNARY_FUNCTION(log, in_common<Log, float>(x))
WEFT_UNARY_FUNCTION(log2, in_common<Log2, float>(x))
WEFT_UNARY_FUNCTION(log10, in_common<Log10, float>(x))
WEFT_UNARY_FUNCTION(log1p, in_common<Log1p, float>(x))
WEFT_UNARY_FUNCTION(tanh, in_common<Tanh, float>(x))
WEFT_UNARY_FUNCTION(sigmoid, in_common<Sigmoid, float>(x))
WEFT_UNARY_FUNCTION(erf, in_common<Erf, float>(x))
WEFT_UNARY_FUNCTION(sin, in_common<Sin, float>(x))
WEFT_UNARY_FUNCTION(cos, in_common<Cos, float>(x))
WEFT_UNARY_FUNCTION(tan, in_common<Tan, float>(x))
WEFT_UNARY_FUNCTION(sinc, in_common<Sinc, float>(x))
WEFT_BINARY_FUNCTION(atan2, in_common<Atan2, float>(x, y))
WEFT_BINARY_FUNCTION(hypot, in_common<Hypot, float>(x, y))
WEFT_BINARY_FUNCTION(pow, in_common<Pow, double>(x, y))
WEFT_UNARY_FUNCTION(arg, real_of_complex<Argument>(promoted<Common<decltype(x), Given<c32>>>(x)))
WEFT_BINARY_FUNCTION(polar, from_reals<Polar, float>(x, y))
WEFT_UNARY_FUNCTION(isnan, classified<IsNan, Or>(x))
WEFT_UNARY_FUNCTION(isinf, classified<IsInfinite, Or>(x))
WEFT_UNARY_FUNCTION(isfinite, classified<IsFinite, And>(x))

}  // namespace WEFT_ISA
}  // namespace weft
