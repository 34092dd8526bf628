// Finds the few values that are above a limit.
#pragma once

#include <weft/simd/mask_bits.hpp>

#include "../rows.hpp"
#include "table.hpp"

namespace weft::detail::inline WEFT_ISA::vector_routines {

template <class T>
Index list_above(const std::byte* values, Index& next, Index end, const std::byte* limit, Index* listed, Index enough) {
  constexpr int together = 4;
  static_assert(together * lanes<T> <= OrderRoutines::most_beyond_enough);
  constexpr int bits_per_lane = simd::mask_bits_per_byte * static_cast<int>(sizeof(T));
  constexpr u64 one_per_lane = ~u64{0} / ((u64{1} << bits_per_lane) - 1);
  const T most = get<T>(limit);
  const auto value_at = [values](Index i) WEFT_FUSED_LAMBDA { return get<Reg<T>>(values + i * size_of<T>); };
  const auto above = [&](Index i) WEFT_FUSED_LAMBDA {
    return simd::as<u8>(~simd::less_or_equal(value_at(i), simd::splat(most)));
  };
  Index count = 0;
  Index i = next;
  for (; i + together * lanes<T> <= end && count < enough; i += together * lanes<T>) {
    if (simd::mask_bits(above(i) | above(i + lanes<T>) | above(i + 2 * lanes<T>) | above(i + 3 * lanes<T>)) == 0)
      continue;
    for (Index first = i; first < i + together * lanes<T>; first += lanes<T>) {
      // Most registers have none or one, which takes no branch.
      u64 found = simd::mask_bits(above(first)) & one_per_lane;
      do {
        listed[count] = first + __builtin_ctzll(found | u64{1} << 63) / bits_per_lane;
        count += found != 0 ? 1 : 0;
        found &= found - 1;
      } while (found != 0);
    }
  }
  for (; i < end && count < enough; ++i) {
    listed[count] = i;
    count += get<T>(values + i * size_of<T>) <= most ? 0 : 1;
  }
  next = i;
  return count;
}

}  // namespace weft::detail::inline WEFT_ISA::vector_routines
