// Complex numbers, as a pack of real parts and a pack of imaginary ones. Complex integers use the same descriptors, and
// become integer terms in plan/complex_integers.hpp.
#pragma once

#include <weft/expr/expression.hpp>
#include <weft/simd/scaling.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

// A descriptor whose `apply` takes whole packs, each in its own lane type.
struct OnPacks {};

template <class P>
concept RealPack = Real<typename P::Lane>;

template <RealPack P>
WEFT_FUSED P plus(const P& a, const P& b) {
  return simd::map(WEFT_CALL(simd::add), a, b);
}
template <RealPack P>
WEFT_FUSED P minus(const P& a, const P& b) {
  return simd::map(WEFT_CALL(simd::subtract), a, b);
}
template <RealPack P>
WEFT_FUSED P times(const P& a, const P& b) {
  return simd::map(WEFT_CALL(simd::multiply), a, b);
}
template <RealPack P>
WEFT_FUSED P negated(const P& a) {
  return simd::map(WEFT_CALL(simd::negate), a);
}

struct MakeComplex : OnPacks {
  template <class T, int N>
  WEFT_FUSED static simd::Pack<std::complex<T>, N> apply(const simd::Pack<T, N>& real,
                                                         const simd::Pack<T, N>& imaginary) {
    return {real, imaginary};
  }
};

struct Conjugate : OnPacks {
  WEFT_FUSED static auto apply(const auto& z) { return MakeComplex::apply(z.real, negated(z.imaginary)); }
};

struct Norm : OnPacks {
  WEFT_FUSED static auto apply(const auto& z) { return plus(times(z.real, z.real), times(z.imaginary, z.imaginary)); }
};

struct ComplexAbs : OnPacks {
  static constexpr int cost = 10;

  template <class F, int N>
  WEFT_FUSED static auto apply(const simd::Pack<std::complex<F>, N>& z) {
    using Limits = simd::Scales<F>;
    const auto is_unsafe = [](auto norm) WEFT_FUSED_LAMBDA {
      return simd::less(norm, simd::splat(Limits::small * Limits::small)) |
             simd::less(simd::splat(Limits::large * Limits::large), norm);
    };
    auto norm = Norm::apply(z);
    if (simd::any_set(simd::map(is_unsafe, norm))) [[unlikely]]
      return simd::map(WEFT_CALL(simd::scaled_magnitude), z.real, z.imaginary);
    return simd::map(WEFT_CALL(simd::square_root), norm);
  }
};

struct ComplexNegate : OnPacks {
  WEFT_FUSED static auto apply(const auto& z) { return MakeComplex::apply(negated(z.real), negated(z.imaginary)); }
};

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
  static constexpr int cost = 12;

  template <class A, class B>
  WEFT_FUSED static auto apply(const A& a, const B& b) {
    if constexpr (RealPack<B>) {
      const auto over = [](auto x, auto y) WEFT_FUSED_LAMBDA { return x / y; };
      return A{simd::map(over, a.real, b), simd::map(over, a.imaginary, b)};
    } else {
      if (simd::any_set(simd::map([](auto x, auto y) WEFT_FUSED_LAMBDA { return x | y; }, extremes(a), extremes(b))))
          [[unlikely]]
        return without_bounds(a, b);
      return apply(ComplexMultiply::apply(a, Conjugate::apply(b)), Norm::apply(b));
    }
  }

 private:
  template <class P>
  WEFT_FUSED static auto extremes(const P& z) {
    if constexpr (RealPack<P>) {
      return simd::map(WEFT_CALL(simd::is_extreme), z);
    } else {
      return simd::map([](auto x, auto y) WEFT_FUSED_LAMBDA { return simd::is_extreme(x) | simd::is_extreme(y); },
                       z.real, z.imaginary);
    }
  }

  // (p * c + q * d) / (c * c + d * d), without the second product if there is no q.
  template <class V, std::same_as<V>... Q>
  [[gnu::noinline]] static V projection(V c, V d, V p, Q... q) {
    using U = simd::Unbounded<simd::LaneOf<V>>;
    return ((U(p) * U(c)) + ... + (U(q) * U(d))) / (U(c) * U(c) + U(d) * U(d));
  }

  template <class A, class B>
  WEFT_FUSED static B without_bounds(const A& a, const B& b) {
    const auto project = WEFT_CALL(projection);
    if constexpr (RealPack<A>) {
      return {simd::map(project, b.real, b.imaginary, a), simd::map(project, negated(b.imaginary), b.real, a)};
    } else {
      return {simd::map(project, b.real, b.imaginary, a.real, a.imaginary),
              simd::map(project, negated(b.imaginary), b.real, a.real, a.imaginary)};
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

// One of two descriptors: for real operands, or for complex ones.
template <class Op, class ComplexOp, class... Nodes>
WEFT_FUSED auto real_or_complex(const Nodes&... nodes) {
  using V = Common<Nodes...>;
  if constexpr (ComplexValue<V>) {
    return expression(apply_node<ComplexOp, V>(complex_operand<PartValue<V>>(nodes)...));
  } else if constexpr (Exact<V>) {
    return Expr<Apply<Op, V, Nodes...>>{{Op{}, nodes...}};
  } else {
    return in_common<Op>(nodes...);
  }
}

// A real operand of a function of complex numbers is the real part of one.
template <class Z>
using ComplexFor = ComplexOf<RealValue<Z>>;

template <class Op, class Z, class V = ComplexFor<Z>>
WEFT_FUSED auto real_of_complex(const Z& z) {
  return expression(apply_node<Op, PartValue<V>>(promoted<V>(z)));
}

// A complex number whose parts have the operands' common type, or I if they are both integers.
template <class Op, class I, class X, class Y>
WEFT_FUSED auto from_reals(const X& x, const Y& y) {
  if constexpr (AllReal<X, Y>) {
    using F = CommonOr<I, X, Y>;
    return expression(apply_node<Op, ComplexOf<F>>(promoted<F>(x), promoted<F>(y)));
  } else {
    return refused_as_complex<X, Y>();
  }
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

WEFT_BINARY_FUNCTION(complex, from_reals<MakeComplex, Whole>(x, y))
WEFT_UNARY_FUNCTION(real, expression(part_of<0>(promoted<ComplexFor<decltype(x)>>(x))))
WEFT_UNARY_FUNCTION(imag, expression(part_of<1>(promoted<ComplexFor<decltype(x)>>(x))))
WEFT_UNARY_FUNCTION(conj,
                    expression(apply_node<Conjugate, ComplexFor<decltype(x)>>(promoted<ComplexFor<decltype(x)>>(x))))
WEFT_UNARY_FUNCTION(norm, real_of_complex<Norm>(x))

}  // namespace WEFT_ISA
}  // namespace weft
