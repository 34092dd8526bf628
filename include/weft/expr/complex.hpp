// Complex numbers, as a pack of real parts and a pack of imaginary ones.
#pragma once

#include <weft/expr/expression.hpp>
#include <weft/simd/arithmetic.hpp>
#include <weft/simd/pack.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

template <int N>
using Complexes = simd::Pack<c32, N>;
template <int N>
using Floats = simd::Pack<float, N>;

// A descriptor whose `apply` takes whole packs, each in its own lane type.
struct OnPacks {};

template <int N>
WEFT_FUSED Floats<N> plus(const Floats<N>& a, const Floats<N>& b) {
  return simd::map(WEFT_CALL(simd::add), a, b);
}
template <int N>
WEFT_FUSED Floats<N> minus(const Floats<N>& a, const Floats<N>& b) {
  return simd::map(WEFT_CALL(simd::subtract), a, b);
}
template <int N>
WEFT_FUSED Floats<N> times(const Floats<N>& a, const Floats<N>& b) {
  return simd::map(WEFT_CALL(simd::multiply), a, b);
}
template <int N>
WEFT_FUSED Floats<N> negated(const Floats<N>& a) {
  return simd::map(WEFT_CALL(simd::negate), a);
}

struct MakeComplex : OnPacks {
  template <int N>
  WEFT_FUSED static Complexes<N> apply(const Floats<N>& real, const Floats<N>& imaginary) {
    return {real, imaginary};
  }
};

struct RealPart : OnPacks {
  WEFT_FUSED static auto apply(const auto& z) { return z.real; }
};

struct ImaginaryPart : OnPacks {
  WEFT_FUSED static auto apply(const auto& z) { return z.imaginary; }
};

struct Conjugate : OnPacks {
  WEFT_FUSED static auto apply(const auto& z) { return MakeComplex::apply(z.real, negated(z.imaginary)); }
};

struct Norm : OnPacks {
  WEFT_FUSED static auto apply(const auto& z) { return plus(times(z.real, z.real), times(z.imaginary, z.imaginary)); }
};

struct ComplexNegate : OnPacks {
  WEFT_FUSED static auto apply(const auto& z) { return MakeComplex::apply(negated(z.real), negated(z.imaginary)); }
};

template <class P>
concept RealPack = std::same_as<typename P::Lane, float>;

// A real operand has no imaginary part at all, as in std::complex.
struct ComplexAdd : OnPacks {
  template <class A, class B>
  WEFT_FUSED static auto apply(const A& a, const B& b) {
    if constexpr (RealPack<A>) {
      return apply(b, a);
    } else if constexpr (RealPack<B>) {
      return A{plus(a.real, b), a.imaginary};
    } else {
      return A{plus(a.real, b.real), plus(a.imaginary, b.imaginary)};
    }
  }
};

struct ComplexSubtract : OnPacks {
  template <class A, class B>
  WEFT_FUSED static auto apply(const A& a, const B& b) {
    if constexpr (RealPack<B>) {
      return ComplexAdd::apply(a, negated(b));
    } else {
      return ComplexAdd::apply(a, ComplexNegate::apply(b));
    }
  }
};

struct ComplexMultiply : OnPacks {
  template <class A, class B>
  WEFT_FUSED static auto apply(const A& a, const B& b) {
    if constexpr (RealPack<A>) {
      return apply(b, a);
    } else if constexpr (RealPack<B>) {
      return A{times(a.real, b), times(a.imaginary, b)};
    } else {
      return A{minus(times(a.real, b.real), times(a.imaginary, b.imaginary)),
               plus(times(a.real, b.imaginary), times(a.imaginary, b.real))};
    }
  }
};

struct ComplexDivide : OnPacks {
  template <class A, class B>
  WEFT_FUSED static auto apply(const A& a, const B& b) {
    if constexpr (RealPack<B>) {
      const auto over = [](auto x, auto y) WEFT_FUSED_LAMBDA { return x / y; };
      return A{simd::map(over, a.real, b), simd::map(over, a.imaginary, b)};
    } else {
      return apply(ComplexMultiply::apply(a, Conjugate::apply(b)), Norm::apply(b));
    }
  }
};

struct ComplexEqual : OnPacks {
  WEFT_FUSED static auto apply(const auto& a, const auto& b) {
    return simd::map([](auto p, auto q, auto r, auto s)
                         WEFT_FUSED_LAMBDA { return simd::equal(p, q) & simd::equal(r, s); },
                     a.real, b.real, a.imaginary, b.imaginary);
  }
};

template <class Node>
WEFT_FUSED auto complex_or_float(const Node& node) {
  return promoted<std::conditional_t<std::same_as<typename Node::Value, c32>, c32, float>>(node);
}

// One of two descriptors: for real operands, or for complex ones.
template <class Op, class ComplexOp, class... Nodes>
WEFT_FUSED auto real_or_complex(const Nodes&... nodes) {
  if constexpr (std::same_as<Common<Nodes...>, c32>) {
    return expression(apply_node<ComplexOp, c32>(complex_or_float(nodes)...));
  } else {
    return in_common<Op>(nodes...);
  }
}

template <class Op, class V, class Z>
WEFT_FUSED auto of_complex(const Z& z) {
  return expression(apply_node<Op, V>(promoted<c32>(z)));
}

template <class Op, class X, class Y>
WEFT_FUSED auto from_floats(const X& x, const Y& y) {
  require_real<X, Y>();
  return expression(apply_node<Op, c32>(promoted<float>(x), promoted<float>(y)));
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

WEFT_BINARY_FUNCTION(complex, from_floats<MakeComplex>(x, y))
WEFT_UNARY_FUNCTION(real, of_complex<RealPart, float>(x))
WEFT_UNARY_FUNCTION(imag, of_complex<ImaginaryPart, float>(x))
WEFT_UNARY_FUNCTION(conj, of_complex<Conjugate, c32>(x))
WEFT_UNARY_FUNCTION(norm, of_complex<Norm, float>(x))

}  // namespace WEFT_ISA
}  // namespace weft
