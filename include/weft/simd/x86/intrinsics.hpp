// One spelling for an x86 intrinsic at the register width in use.
#pragma once

// GCC 12 warns about the undefined operands inside its own AVX-512 intrinsics.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop

#include <weft/simd/register.hpp>

#if WEFT_REGISTER_BYTES == 64
#define WEFT_MM(name) _mm512_##name
#elif WEFT_REGISTER_BYTES == 32
#define WEFT_MM(name) _mm256_##name
#else
#define WEFT_MM(name) _mm_##name
#endif

// A permute of bytes or words from two registers is one micro-operation for AMD, and three for Intel.
#if WEFT_REGISTER_BYTES == 64 && defined(__AVX512VBMI__) && \
    (defined(__tune_znver3__) || defined(__tune_znver4__) || defined(__tune_znver5__))
#define WEFT_CHEAP_PAIR_PERMUTES 1
#endif

namespace weft::detail::inline WEFT_ISA::simd {

// The type that integer intrinsics take.
template <class V>
WEFT_FUSED auto raw(V v) {
  return as<long long>(v);
}

// Each half of a register, at the start of the next smaller one.
#if WEFT_REGISTER_BYTES == 64
WEFT_FUSED __m256i low_half(__m512i a) { return __builtin_shufflevector(a, a, 0, 1, 2, 3); }
WEFT_FUSED __m256i high_half(__m512i a) { return _mm512_extracti64x4_epi64(a, 1); }
WEFT_FUSED __m512i join(__m256i a, __m256i b) { return _mm512_inserti64x4(_mm512_castsi256_si512(a), b, 1); }
#elif WEFT_REGISTER_BYTES == 32
WEFT_FUSED __m128i low_half(__m256i a) { return _mm256_castsi256_si128(a); }
WEFT_FUSED __m128i high_half(__m256i a) { return _mm256_extracti128_si256(a, 1); }
WEFT_FUSED __m256i join(__m128i a, __m128i b) { return _mm256_set_m128i(b, a); }
#else
WEFT_FUSED __m128i low_half(__m128i a) { return a; }
WEFT_FUSED __m128i high_half(__m128i a) { return _mm_unpackhi_epi64(a, a); }
WEFT_FUSED __m128i join(__m128i a, __m128i b) { return _mm_unpacklo_epi64(a, b); }
#endif

// The pack instructions work within 16-byte blocks. This puts the results of packing `Sources` registers in order.
template <class T, int Sources = 2, class V>
WEFT_FUSED Reg<T> in_order(V packed) {
  constexpr int blocks = register_bytes / 16;
  const auto pieces = as<IntegerOf<128 / Sources, false>>(packed);
  return as<T>(shuffle(pieces, pieces, [](int i) { return i % blocks * Sources + i / blocks; }));
}

}  // namespace weft::detail::inline WEFT_ISA::simd
