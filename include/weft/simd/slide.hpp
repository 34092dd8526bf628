// Moves of lanes along a pack, across its registers.
#pragma once

#include <weft/simd/native.hpp>
#include <weft/simd/pack.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// Elements Offset to Offset + N of a row. It starts with `first`, and goes on for Halo more, with which `last` ends.
template <int Offset, int Halo, class T, int N>
WEFT_FUSED Pack<T, N> slid(const Pack<T, N>& first, Reg<T> last) {
  return generate<N>([&](int i) WEFT_FUSED_LAMBDA {
    const auto onward = [](int k) { return k + Offset; };
    if (i + 1 < Pack<T, N>::count) return shuffle(first[i], first[i + 1], onward);
    if (Offset == Halo) return last;
    if (on_neon) return shuffle(first[i], shuffle(last, last, [](int k) { return k + width<T> - Halo; }), onward);
    return shuffle(first[i], last, [](int k) { return k + Offset + (k + Offset < width<T> ? 0 : width<T> - Halo); });
  });
}

}  // namespace weft::detail::inline WEFT_ISA::simd
