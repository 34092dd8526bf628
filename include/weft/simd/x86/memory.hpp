// x86 overrides for loads that widen, and for tables.
#pragma once

#include <weft/simd/x86/intrinsics.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

#ifdef __SSE4_1__
template <int Bytes>
WEFT_FUSED auto load_bytes(const void* from) {
  if constexpr (Bytes == 16) {
    return _mm_loadu_si128(static_cast<const __m128i_u*>(from));
  } else if constexpr (Bytes < 16) {
    IntegerOf<8 * Bytes, false> word = 0;
    __builtin_memcpy(&word, from, Bytes);
    return _mm_cvtsi64_si128(static_cast<long long>(word));
  } else {
    return _mm256_loadu_si256(static_cast<const __m256i_u*>(from));
  }
}

#if WEFT_REGISTER_BYTES == 64
WEFT_FUSED __m512i zero_extended(__m128i low) { return _mm512_zextsi128_si512(low); }
WEFT_FUSED __m512i zero_extended(__m256i low) { return _mm512_zextsi256_si512(low); }
#elif WEFT_REGISTER_BYTES == 32
WEFT_FUSED __m256i zero_extended(__m128i low) { return _mm256_zextsi128_si256(low); }
#endif

#define WEFT_LOAD(T, Bits, intrinsic)                                                           \
  WEFT_FUSED Reg<u##Bits> load_widened(As<u##Bits>, const T* from) {                            \
    return as<u##Bits>(WEFT_MM(intrinsic##Bits)(load_bytes<width<u##Bits> * sizeof(T)>(from))); \
  }

WEFT_LOAD(u8, 16, cvtepu8_epi)
WEFT_LOAD(u8, 32, cvtepu8_epi)
WEFT_LOAD(u8, 64, cvtepu8_epi)
WEFT_LOAD(i8, 16, cvtepi8_epi)
WEFT_LOAD(i8, 32, cvtepi8_epi)
WEFT_LOAD(i8, 64, cvtepi8_epi)
WEFT_LOAD(u16, 32, cvtepu16_epi)
WEFT_LOAD(u16, 64, cvtepu16_epi)
WEFT_LOAD(i16, 32, cvtepi16_epi)
WEFT_LOAD(i16, 64, cvtepi16_epi)
WEFT_LOAD(u32, 64, cvtepu32_epi)
WEFT_LOAD(i32, 64, cvtepi32_epi)

#undef WEFT_LOAD
#endif

#if defined(__F16C__) || WEFT_REGISTER_BYTES == 64
WEFT_FUSED Reg<float> load_widened(As<float> /*lane*/, const half* from) {
  return WEFT_MM(cvtph_ps)(load_bytes<register_bytes / 2>(from));
}
#endif

#if WEFT_REGISTER_BYTES == 64 && defined(__AVX512VBMI__)
template <class T>
inline constexpr u64 low_bytes = ~u64{0} / ((1U << sizeof(T)) - 1);

// Zero-extends every `Step`th byte of a followed by b, from byte `First` on, to lanes of T.
template <class T, int First, int Step>
WEFT_FUSED Reg<T> spread_bytes(Reg<u8> a, Reg<u8> b) {
  const Reg<T> index = tabulate<T>([](int i) { return First + i * Step; });
  return as<T>(_mm512_maskz_permutex2var_epi8(low_bytes<T>, raw(a), raw(index), raw(b)));
}
// The same from one register, whose end is followed by its start.
template <class T, int First, int Step>
WEFT_FUSED Reg<T> spread_bytes(Reg<u8> a) {
  const Reg<T> index = tabulate<T>([](int i) { return First + i * Step; });
  return as<T>(_mm512_maskz_permutexvar_epi8(low_bytes<T>, raw(index), raw(a)));
}

WEFT_FUSED Reg<u8> look_up_bytes(const u8* table, Reg<u8> index) {
  const auto half_at = [&](const u8* entries) WEFT_FUSED_LAMBDA {
    return _mm512_permutex2var_epi8(_mm512_loadu_si512(entries), raw(index), _mm512_loadu_si512(entries + 64));
  };
  return as<u8>(_mm512_mask_blend_epi8(_mm512_movepi8_mask(raw(index)), half_at(table), half_at(table + 128)));
}
#elif WEFT_REGISTER_BYTES > 16
// Sixteen entries at a time. Any other index saturates to a set top bit, for which the shuffle gives 0.
WEFT_FUSED Reg<u8> look_up_bytes(const u8* table, Reg<u8> index) {
  Reg<u8> found = {};
  WEFT_UNROLL
  for (int first = 0; first < 256; first += 16) {
#if WEFT_REGISTER_BYTES == 64
    const auto entries = _mm512_broadcast_i32x4(load_bytes<16>(table + first));
#else
    const auto entries = _mm256_broadcastsi128_si256(load_bytes<16>(table + first));
#endif
    found |= as<u8>(WEFT_MM(shuffle_epi8)(entries, WEFT_MM(adds_epu8)(raw(index), raw(splat(u8{0x70})))));
    index = opaque(index - 16);
  }
  return found;
}
#endif

}  // namespace weft::detail::inline WEFT_ISA::simd
