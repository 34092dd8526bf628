// Sums and products together with their rounding errors.
#pragma once

#include <weft/simd/maths/polynomial.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// A number as the sum of two, of which `low` is much the smaller.
template <class V>
struct TwoParts {
  V high;
  V low;
};

template <class V>
WEFT_FUSED TwoParts<V> exact_product(V a, V b) {
  const V product = multiply(a, b);
  return {product, multiply_add(a, b, -product)};
}

template <class V>
WEFT_FUSED TwoParts<V> exact_sum(V a, V b) {
  const V sum = a + b;
  const V from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

}  // namespace weft::detail::inline WEFT_ISA::simd
