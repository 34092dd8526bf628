// Loads and stores that only some instruction sets have. The runtime's routines use them; kernels do not.
#pragma once

#include <weft/simd/memory.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

inline constexpr bool has_streaming_stores = on_x86;

using SixteenBytes [[gnu::vector_size(16)]] = u8;

// Byte i is table[index[i]], for indices below 16, and 0 for an index of 255.
#if defined(WEFT_NEON)
inline constexpr bool has_byte_lookup = true;
WEFT_FUSED SixteenBytes look_up_sixteen(SixteenBytes table, SixteenBytes index) {
  return (SixteenBytes)vqtbl1q_u8((uint8x16_t)table, (uint8x16_t)index);
}
#elif defined(WEFT_X86) && defined(__SSSE3__)
inline constexpr bool has_byte_lookup = true;
WEFT_FUSED SixteenBytes look_up_sixteen(SixteenBytes table, SixteenBytes index) {
  return (SixteenBytes)_mm_shuffle_epi8((__m128i)table, (__m128i)index);
}
#else
inline constexpr bool has_byte_lookup = false;
SixteenBytes look_up_sixteen(SixteenBytes table, SixteenBytes index);
#endif

// Only x86 with AVX-512 defines this.
template <class V>
Reg<i32> accumulate_pairs_by_vnni(Reg<i32> sums, V a, V b);

// To an aligned address, past the cache. Other threads are sure to see it only after a fence.
#ifdef WEFT_X86
WEFT_FUSED void store_streaming(void* to, Reg<u8> bytes) {
#if WEFT_REGISTER_BYTES == 64
  _mm512_stream_si512(static_cast<__m512i*>(to), raw(bytes));
#elif WEFT_REGISTER_BYTES == 32
  _mm256_stream_si256(static_cast<__m256i*>(to), raw(bytes));
#else
  _mm_stream_si128(static_cast<__m128i*>(to), raw(bytes));
#endif
}
WEFT_FUSED void fence_streaming_stores() { _mm_sfence(); }
#else
WEFT_FUSED void store_streaming(void* to, Reg<u8> bytes) { __builtin_memcpy(to, &bytes, sizeof bytes); }
WEFT_FUSED void fence_streaming_stores() {}
#endif

}  // namespace weft::detail::inline WEFT_ISA::simd
