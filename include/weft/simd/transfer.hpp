// Loads and stores that only some instruction sets have. The runtime's routines use them; kernels do not.
#pragma once

#include <weft/simd/memory.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

inline constexpr bool has_masked_moves = on_x86 && register_bytes == 64;
inline constexpr bool has_streaming_stores = on_x86;

#if defined(WEFT_X86) && WEFT_REGISTER_BYTES == 64
// Bit i of a mask stands for byte i. Other bytes are not touched, and load as zero.
WEFT_FUSED u64 first_bytes(Index count) { return count >= 64 ? ~u64{0} : (u64{1} << count) - 1; }
WEFT_FUSED Reg<u8> load_masked(const void* from, u64 mask) { return as<u8>(_mm512_maskz_loadu_epi8(mask, from)); }
WEFT_FUSED void store_masked(void* to, Reg<u8> bytes, u64 mask) { _mm512_mask_storeu_epi8(to, mask, raw(bytes)); }
#else
u64 first_bytes(Index count);
Reg<u8> load_masked(const void* from, u64 mask);
void store_masked(void* to, Reg<u8> bytes, u64 mask);
#endif

using SixteenBytes [[gnu::vector_size(16)]] = u8;

// Byte i is table[index[i]], for indices below 16.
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
