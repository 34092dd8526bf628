// abs, min, max and clamp.
#pragma once

#include <weft/expr/maths.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

struct Abs {
  template <class B>
  static constexpr Between<B> range(Between<B> a) {
    return {larger<B>(larger<B>(a.low, -a.high), 0), largest_magnitude(a)};
  }
  WEFT_FUSED static auto apply(auto a) { return simd::absolute(a); }
};

struct Min {
  template <class B>
  static constexpr Between<B> range(Between<B> a, Between<B> b) {
    return {smaller(a.low, b.low), smaller(a.high, b.high)};
  }
  WEFT_FUSED static auto apply(auto a, auto b) { return simd::minimum(a, b); }
};

struct Max {
  template <class B>
  static constexpr Between<B> range(Between<B> a, Between<B> b) {
    return {larger(a.low, b.low), larger(a.high, b.high)};
  }
  WEFT_FUSED static auto apply(auto a, auto b) { return simd::maximum(a, b); }
};

template <class X>
WEFT_FUSED auto magnitude_of(const X& x) {
  if constexpr (WholeComplexNode<X>) {
    return sqrt(real_of_complex<Norm>(x));
  } else if constexpr (ComplexNode<X>) {
    return real_of_complex<ComplexAbs>(x);
  } else {
    return in_common<Abs>(x);
  }
}

// A scalar goes second, where x86 tests it for NaN outside the loop.
template <class Op, class X, class Y>
WEFT_FUSED auto extreme(const X& x, const Y& y) {
  if constexpr (is_uniform<X>) {
    return in_common<Op>(y, x);
  } else {
    return in_common<Op>(x, y);
  }
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

WEFT_UNARY_FUNCTION(abs, magnitude_of(x))
WEFT_BINARY_FUNCTION(min, extreme<Min>(x, y))
WEFT_BINARY_FUNCTION(max, extreme<Max>(x, y))

template <class X, class Low, class High>
  requires detail::Operands<X, Low, High>
WEFT_FUSED auto clamp(X&& x, Low&& low, High&& high) {
  using namespace detail;
  return extreme<Min>(extreme<Max>(node_of(static_cast<X&&>(x)), node_of(static_cast<Low&&>(low))).node,
                      node_of(static_cast<High&&>(high)));
}
template <class X, class Low, class High>
  requires detail::Operands<X, Low, High> && detail::NamedTensor<X>
WEFT_FUSED auto clamp(X&& tensor WEFT_LIFETIMEBOUND, Low&& low, High&& high) {
  return clamp(detail::expression(detail::node_of(tensor)), static_cast<Low&&>(low), static_cast<High&&>(high));
}

// Without these, the standard library's would win for const operands of one type.
template <Expression E>
WEFT_FUSED auto min(const E& x, const E& y) {
  return min<const E&, const E&>(x, y);
}
template <Expression E>
WEFT_FUSED auto max(const E& x, const E& y) {
  return max<const E&, const E&>(x, y);
}
template <Expression E>
WEFT_FUSED auto clamp(const E& x, const E& low, const E& high) {
  return clamp<const E&, const E&, const E&>(x, low, high);
}

}  // namespace WEFT_ISA
}  // namespace weft
