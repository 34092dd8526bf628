// Loads in which each element stands several times in a row.
#pragma once

#include <weft/simd/interleave.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// a0 b0 a1 b1 ...
template <class T, int N>
WEFT_FUSED Pack<T, 2 * N> alternated(const Pack<T, N>& a, const Pack<T, N>& b) {
  return generate<2 * N>([&](int i) WEFT_FUSED_LAMBDA {
    return as<T>(i % 2 == 0 ? zip_low(bits(a[i / 2]), bits(b[i / 2])) : zip_high(bits(a[i / 2]), bits(b[i / 2])));
  });
}

// Element i * Ways + j is channel K of pixel i at from(j). A pixel has one channel, or Ways of them in up to 8 bytes.
template <class T, int N, int Ways, int Count, int K>
WEFT_FUSED Pack<T, N> load_in_turns(const auto& from) {
  constexpr int each = N / Ways;
  if constexpr (on_neon && Count == 2) {
    const auto transposed = [](auto a, auto b) WEFT_FUSED_LAMBDA {
      return shuffle(a, b, [](int i) { return i / 2 * 2 + K + i % 2 * width<T>; });
    };
    return map(transposed, load<T, N>(from(0)), load<T, N>(from(1)));
  } else if constexpr (Count > 1 || (!on_neon && Ways * sizeof(T) <= 8)) {
    using Bits = BitsLane<T>;
    using Wide = IntegerOf<Ways * bits_of<T>, false>;
    const auto placed = [&](int j) WEFT_FUSED_LAMBDA {
      if constexpr (Count > 1) {
        return map([j](auto x) WEFT_FUSED_LAMBDA { return field<Bits, K>(x) << j * bits_of<T>; },
                   load<Wide, each>(from(j)));
      } else {
        return map([j](auto x) WEFT_FUSED_LAMBDA { return x << j * bits_of<T>; },
                   load_as<Wide, each>(recast<const Bits>(from(j))));
      }
    };
    return [&]<int... J>(std::integer_sequence<int, J...>) WEFT_FUSED_LAMBDA {
      const auto joined = map([](auto... parts) WEFT_FUSED_LAMBDA { return (parts | ...); }, placed(J)...);
      return generate<N>([&](int i) WEFT_FUSED_LAMBDA { return as<T>(joined.reg[i]); });
    }(Upto<Ways>());
  } else {
    const auto way = [&](int j) WEFT_FUSED_LAMBDA { return load<T, each>(from(j)); };
    if constexpr (Ways == 2) {
      return alternated(way(0), way(1));
    } else {
      return alternated(alternated(way(0), way(2)), alternated(way(1), way(3)));
    }
  }
}

}  // namespace weft::detail::inline WEFT_ISA::simd
