// Widening and narrowing in block order.
//
// x86's wider registers are 16-byte blocks, and its cheapest zips and packs stay within each. A pack that is widened
// that way has its elements out of order, until it is narrowed the same way.
#pragma once

#include <weft/simd/multiply.hpp>
#include <weft/simd/pack.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

inline constexpr bool has_blocks = on_x86 && register_bytes > 16;

// x86 overrides these, and no other back end calls them.
template <class T, class V>
Reg<T> pack_in_blocks(As<T> lane, V a, V b);
template <class V>
Reg<u32> widen_quarter_in_blocks(V bytes, int quarter);
template <class V, class Weights>
Reg<i16> multiply_add_byte_pairs(V bytes, Weights weights);

// a0 b0 a1 b1 ..., from the low or the high half of each block, as lanes twice as wide.
template <int Half, class V>
WEFT_FUSED auto zip_in_blocks(V a, V b) {
  using T = LaneOf<V>;
  return as<Wider<T>>(shuffle(a, b, [](int i) {
    constexpr int block = 16 / sizeof(T);
    return i / block * block + (i % block + Half * block) / 2 + i % 2 * width<T>;
  }));
}

// The even or the odd lanes of each block of a, then of the same block of b.
template <int Odd, class V>
WEFT_FUSED V unzip_in_blocks(V a, V b) {
  return shuffle(a, b, [](int i) {
    constexpr int block = 16 / sizeof(LaneOf<V>);
    return i / block * block + 2 * i % block + Odd + i % block / (block / 2) * width<LaneOf<V>>;
  });
}

// a0 b0 a1 b1 ..., as lanes twice as wide: in element order, and in block order.
template <class T, int N>
WEFT_FUSED Pack<Wider<T>, N> zip(const Pack<T, N>& a, const Pack<T, N>& b) {
  return map_halves([](auto x, auto y) WEFT_FUSED_LAMBDA { return as<Wider<T>>(zip_low(x, y)); },
                    [](auto x, auto y) WEFT_FUSED_LAMBDA { return as<Wider<T>>(zip_high(x, y)); }, a, b);
}
template <class T, int N>
WEFT_FUSED Pack<Wider<T>, N> zip_in_blocks(const Pack<T, N>& a, const Pack<T, N>& b) {
  return map_halves(WEFT_CALL(zip_in_blocks<0>), WEFT_CALL(zip_in_blocks<1>), a, b);
}

// Puts lanes that were widened once back in element order.
template <class T, int N>
WEFT_FUSED Pack<T, N> blocks_in_order(const Pack<T, N>& a) {
  return generate<N>([&](int i) WEFT_FUSED_LAMBDA {
    const auto low = as<u64>(a.reg[i / 2 * 2]);
    const auto high = as<u64>(a.reg[i / 2 * 2 + 1]);
    constexpr int count = width<u64>;
    return as<T>(i % 2 == 0 ? shuffle(low, high, [](int k) { return k / 4 * 2 + k % 2 + k / 2 % 2 * count; })
                            : shuffle(low, high,
                                      [](int k) { return (k + count) / 4 * 2 + k % 2 + (k + count) / 2 % 2 * count; }));
  });
}

template <class To, class From, int N>
WEFT_FUSED Pack<To, N> widen_in_blocks(const Pack<From, N>& a) {
  if constexpr (sizeof(To) == sizeof(From)) {
    return as<To>(a);
  } else if constexpr (std::same_as<From, u8> && sizeof(To) == 4) {
    return generate<N>([&](int i) WEFT_FUSED_LAMBDA { return as<To>(widen_quarter_in_blocks(a.reg[i / 4], i % 4)); });
  } else if constexpr (is_signed<From>) {
    return widen_in_blocks<To>(map([](auto x) WEFT_FUSED_LAMBDA { return x >> bits_of<From>; }, zip_in_blocks(a, a)));
  } else {
    return widen_in_blocks<To>(zip_in_blocks(a, repeated<N>(Reg<From>{})));
  }
}

template <class To, class From, int N>
WEFT_FUSED Pack<To, N> saturate_in_blocks(const Pack<From, N>& a) {
  if constexpr (!is_signed<From>) {
    return saturate_in_blocks<To>(as<SignedOf<From>>(map(WEFT_CALL(clamp_to<To>), a)));
  } else if constexpr (2 * sizeof(To) == sizeof(From)) {
    return map_pairs(WEFT_CALL(pack_in_blocks, As<To>{}), a);
  } else {
    return saturate_in_blocks<To>(saturate_in_blocks<Narrower<From>>(a));
  }
}

// As convert() for integers. InRange says that `To` holds the values.
template <class To, bool InRange, class From, int N>
WEFT_FUSED Pack<To, N> convert_in_blocks(const Pack<From, N>& a) {
  if constexpr (sizeof(To) >= sizeof(From)) {
    return widen_in_blocks<To>(a);
  } else if constexpr (InRange) {
    return saturate_in_blocks<To>(as<SignedOf<From>>(a));
  } else {
    return as<To>(convert_in_blocks<UnsignedOf<To>, true>(map(WEFT_CALL((field<UnsignedOf<To>, 0>)), a)));
  }
}

}  // namespace weft::detail::inline WEFT_ISA::simd
