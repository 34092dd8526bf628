// expm1 and log1p, which keep the digits that a 1 beside them would round away.
#pragma once

#include <weft/simd/maths/exponential.hpp>
#include <weft/simd/maths/two_parts.hpp>

#include "logarithm.hpp"

namespace weft::detail::inline WEFT_ISA::simd {

// 2^n * excess + (2^n - 1), at half scale, since 2^n may overflow where the result does not.
template <class V>
WEFT_FUSED V exponential_less_one(V x) {
  using Limits = std::numeric_limits<LaneOf<V>>;
  const V highest = spread<V>((Limits::max_exponent + 0.25) * BaseE::log_of_two);
  const auto [n, excess] = BaseE::raised_to(maximum(minimum(x, highest), spread<V>(-40)));
  const V half = (V)subtract((MaskOf<V>)n.power(), pattern<V>(bits_in<V>(Limits::min())));
  const V result = 2 * multiply_add(half, excess, half - LaneOf<V>{0.5});
  return select(less(absolute(x), splat(Limits::epsilon() / 4)), x, result);
}

// Near 0, x itself is the logarithm's f. Elsewhere, what 1 + x has lost is added by the first term of its series.
template <class V>
WEFT_FUSED V logarithm_of_one_plus(V x) {
  const auto [sum, lost] = exact_sum(spread<V>(1), x);
  const auto [exponent, f] = factored(sum);
  const auto is_near = equal(exponent, V{});
  const V result = natural_logarithm(Factored<V>{exponent, select(is_near, x, f)}) + where(~is_near, lost / sum);
  const V with_sign = with_sign_of(result, x);
  return any_unusual(sum) ? with_rules_of_logarithm(with_sign, sum) : with_sign;
}

}  // namespace weft::detail::inline WEFT_ISA::simd
