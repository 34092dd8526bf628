// Sums and products together with their rounding errors.
#pragma once

#include <weft/simd/maths/polynomial.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// A number as the sum of two doubles, of which `low` is much the smaller.
struct TwoDoubles {
  Reg<double> high;
  Reg<double> low;
};

WEFT_FUSED TwoDoubles exact_product(Reg<double> a, Reg<double> b) {
  const Reg<double> product = a * b;
  return {product, multiply_add(a, b, -product)};
}

WEFT_FUSED TwoDoubles exact_sum(Reg<double> a, Reg<double> b) {
  const Reg<double> sum = a + b;
  const Reg<double> from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

}  // namespace weft::detail::inline WEFT_ISA::simd
