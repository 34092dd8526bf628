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

// `cost` is roughly in instructions. The long functions are called, not copied into each loop.
#define WEFT_FUNCTION(Name, instructions, placement, ...)          \
  struct Name {                                                    \
    static constexpr int cost = instructions;                      \
    placement static auto apply(auto... x) { return __VA_ARGS__; } \
  };
#define WEFT_XSIMD(function) simd::from_batch(xsimd::function(simd::to_batch(x)...))

WEFT_FUNCTION(SquareRoot, 8, WEFT_FUSED, WEFT_XSIMD(sqrt))
WEFT_FUNCTION(Exp, 35, WEFT_FUSED, simd::exponential(x...))
WEFT_FUNCTION(Log, 50, [[gnu::noinline]], simd::logarithm(x...))
WEFT_FUNCTION(Log10, 50, [[gnu::noinline]], simd::logarithm<true>(x...))
WEFT_FUNCTION(Tanh, 60, [[gnu::noinline]], WEFT_XSIMD(tanh))
WEFT_FUNCTION(Sin, 60, [[gnu::noinline]], WEFT_XSIMD(sin))
WEFT_FUNCTION(Cos, 60, [[gnu::noinline]], WEFT_XSIMD(cos))
WEFT_FUNCTION(Atan2, 70, [[gnu::noinline]], simd::angle(x...))
WEFT_FUNCTION(Pow, 200, WEFT_FUSED, simd::power(x...))

#undef WEFT_FUNCTION
#undef WEFT_XSIMD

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
WEFT_UNARY_FUNCTION(arg, of_complex<Argument, float>(x))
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
