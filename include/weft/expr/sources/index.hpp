// Positions.
#pragma once

#include <weft/expr/sourced.hpp>

namespace weft {
inline namespace WEFT_ISA {

template <int K>
WEFT_FUSED auto index() {
  static_assert(K >= -max_rank && K < max_rank, "weft: a rank is 1 to 6, so index<k> needs -6 <= k < 6");
  return detail::expression(detail::Position<K>{});
}

}  // namespace WEFT_ISA
}  // namespace weft
