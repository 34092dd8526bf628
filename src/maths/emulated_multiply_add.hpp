// The bits of a fused multiply-add, for a CPU that has none.
#pragma once

#include <weft/simd/maths/two_parts.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// Dekker's: each factor is cut into halves, whose products are exact.
template <class V>
WEFT_FUSED TwoParts<V> product_by_halves(V a, V b) {
  const auto halves = [](V x) WEFT_FUSED_LAMBDA {
    const V stretched = x * (0x1p27 + 1);
    const V high = stretched - (stretched - x);
    return TwoParts<V>{high, x - high};
  };
  const TwoParts<V> p = halves(a);
  const TwoParts<V> q = halves(b);
  const V product = a * b;
  return {product, (p.high * q.high - product) + p.high * q.low + p.low * q.high + p.low * q.low};
}

// The C library's fma is slow without the instruction. So where no step can overflow or underflow, doubles follow Boldo
// and Melquiond: the errors of the product and the sum are added, rounding to odd.
template <class V>
[[gnu::noinline]] V emulated_multiply_add(V a, V b, V c) {
  if constexpr (std::same_as<LaneOf<V>, double>) {
    const auto extreme = [](V x) WEFT_FUSED_LAMBDA {
      return ~(less(absolute(x), splat(0x1p400)) & (less(splat(0x1p-400), absolute(x)) | equal(x, V{})));
    };
    if (!any_lane(extreme(a) | extreme(b) | extreme(c))) {
      const TwoParts<V> product = product_by_halves(a, b);
      const TwoParts<V> sum = exact_sum(c, product.high);
      const auto [errors, lost] = exact_sum(sum.low, product.low);
      const V odd = made_odd(errors, ~equal(lost, V{}), is_negative(lost) ^ is_negative(errors));
      return select(equal(odd, V{}), sum.high, sum.high + odd);
    }
  }
  return fused_multiply_add(a, b, c);
}

}  // namespace weft::detail::inline WEFT_ISA::simd
