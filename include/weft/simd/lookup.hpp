// Table lookups.
#pragma once

#include <weft/simd/memory.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// NEON and SSE2 have no gather, and x86's reads past the end of a table of narrow entries: each lane takes one load.
template <int N, class Where>
WEFT_FUSED auto load_each(const Where& address_of) {
  using Entry = std::remove_cvref_t<decltype(*address_of(0))>;
  using T = std::conditional_t<std::same_as<Entry, int24>, i32, Entry>;
  return generate<N>([&](int i) WEFT_FUSED_LAMBDA {
    return [&]<int... K>(std::integer_sequence<int, K...>) WEFT_FUSED_LAMBDA {
      const auto entry = [&](int k) WEFT_FUSED_LAMBDA {
        Entry value;
        __builtin_memcpy(&value, address_of(i * width<T> + k), sizeof value);
        return T{value};
      };
      return Reg<T>{entry(K)...};
    }(Upto<lanes_in_use<T, N>>());
  });
}

template <class Entry, class I, int N>
WEFT_FUSED auto gather(const Entry* table, const Pack<I, N>& indices, Index stride = 1) {
  I positions[static_cast<std::size_t>(N)];
  store(positions, indices);
  return load_each<N>([&](int i) WEFT_FUSED_LAMBDA { return table + stride * static_cast<Index>(positions[i]); });
}

// For a table of 256 entries.
template <class V>
WEFT_FUSED V look_up_bytes(const u8* table, V index) {
  return gather(table, Pack<u8, width<u8>>{{index}})[0];
}

}  // namespace weft::detail::inline WEFT_ISA::simd
