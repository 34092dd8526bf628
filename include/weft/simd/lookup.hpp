// Table lookups.
#pragma once

#include <weft/simd/memory.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// NEON and SSE2 have no gather, and x86's reads past the end of a table of narrow entries: each lane takes one load.
template <class Entry, class I, int N, class T = std::conditional_t<std::same_as<Entry, int24>, i32, Entry>>
WEFT_FUSED Pack<T, N> gather(const Entry* table, const Pack<I, N>& indices, Index stride = 1) {
  I positions[static_cast<std::size_t>(N)];
  store(positions, indices);
  return generate<N>([&](int i) WEFT_FUSED_LAMBDA {
    return [&]<int... K>(std::integer_sequence<int, K...>) WEFT_FUSED_LAMBDA {
      const auto entry = [&](int k) WEFT_FUSED_LAMBDA {
        Entry value;
        __builtin_memcpy(&value, table + stride * static_cast<Index>(positions[i * width<T> + k]), sizeof value);
        return T{value};
      };
      return Reg<T>{entry(K)...};
    }(Upto<lanes_in_use<T, N>>());
  });
}

// For a table of 256 entries.
template <class V>
WEFT_FUSED V look_up_bytes(const u8* table, V index) {
  return gather(table, Pack<u8, width<u8>>{{index}})[0];
}

}  // namespace weft::detail::inline WEFT_ISA::simd
