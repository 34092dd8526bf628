// Rounding to whole numbers, fma, and the functions of analysis.
#pragma once

#include <weft/expr/arithmetic.hpp>
#include <weft/simd/maths.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

// (value, rounding) for floats.
struct Round {};

struct FusedMultiplyAdd {
  WEFT_FUSED static auto apply(auto a, auto b, auto c) { return simd::fused_multiply_add(a, b, c); }
};

struct SquareRoot {
  static constexpr int cost = 8;

  WEFT_FUSED static auto apply(auto x) { return simd::square_root(x); }
};

template <Function F, int Instructions>
struct Analytic {
  static constexpr int cost = Instructions;

  WEFT_FUSED static auto apply(auto... x) { return simd::function_of<F>(x...); }
};
using Exp = Analytic<Function::Exp, 35>;
using Log = Analytic<Function::Log, 50>;
using Log10 = Analytic<Function::Log10, 50>;
using Tanh = Analytic<Function::Tanh, 60>;
using Sin = Analytic<Function::Sin, 60>;
using Cos = Analytic<Function::Cos, 60>;
using Atan2 = Analytic<Function::Atan2, 70>;
using Pow = Analytic<Function::Pow, 200>;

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

template <class X, Rounding R>
WEFT_FUSED auto rounded(const X& x, R rounding) {
  require_real<X>();
  if constexpr (Exact<typename X::Value>) {
    return expression(x);
  } else {
    return expression(apply_node<Round, typename X::Value>(x, rounding_node(rounding)));
  }
}

template <class X>
WEFT_FUSED auto rounded_up(const X& x) {
  if constexpr (Exact<typename X::Value>) {
    return expression(x);
  } else {
    return -rounded(in_common<Negate>(x).node, down);
  }
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

WEFT_UNARY_FUNCTION(floor, rounded(x, down))
WEFT_UNARY_FUNCTION(ceil, rounded_up(x))
WEFT_UNARY_FUNCTION(round, rounded(x, nearest_away))
WEFT_UNARY_FUNCTION(sqrt, in_floating<SquareRoot>(x))
WEFT_UNARY_FUNCTION(exp, in_floating<Exp>(x))
WEFT_UNARY_FUNCTION(log, in_floating<Log>(x))
WEFT_UNARY_FUNCTION(log10, in_floating<Log10>(x))
WEFT_UNARY_FUNCTION(tanh, in_floating<Tanh>(x))
WEFT_UNARY_FUNCTION(sin, in_floating<Sin>(x))
WEFT_UNARY_FUNCTION(cos, in_floating<Cos>(x))
WEFT_BINARY_FUNCTION(atan2, in_floating<Atan2>(x, y))
WEFT_BINARY_FUNCTION(pow, in_floating<Pow>(x, y))
WEFT_UNARY_FUNCTION(arg, real_of_complex<Argument>(promoted<Common<decltype(x), Given<c32>>>(x)))
WEFT_BINARY_FUNCTION(polar, from_floats<Polar>(x, y))

template <Expression X, Rounding R>
WEFT_FUSED auto round(X&& x, R rounding) {
  return detail::rounded(detail::node_of(static_cast<X&&>(x)), rounding);
}

template <class A, class B, class C>
  requires detail::Operands<A, B, C>
WEFT_FUSED auto fma(A&& a, B&& b, C&& c) {
  using namespace detail;
  auto x = node_of(static_cast<A&&>(a));
  auto y = node_of(static_cast<B&&>(b));
  auto z = node_of(static_cast<C&&>(c));
  if constexpr (Exact<Common<NodeOf<A>, NodeOf<B>, NodeOf<C>>>) {
    return in_common<Add>(in_common<Multiply>(x, y).node, z);
  } else {
    return in_common<FusedMultiplyAdd>(x, y, z);
  }
}

}  // namespace WEFT_ISA
}  // namespace weft
