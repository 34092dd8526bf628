// x86 overrides for integer lanes.
#pragma once

#include <weft/simd/x86/intrinsics.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

#define WEFT_BINARY(R, name, T, intrinsic) \
  WEFT_FUSED Reg<R> name(Reg<T> a, Reg<T> b) { return as<R>(WEFT_MM(intrinsic)(raw(a), raw(b))); }

WEFT_BINARY(u8, add_saturated, u8, adds_epu8)
WEFT_BINARY(i8, add_saturated, i8, adds_epi8)
WEFT_BINARY(u16, add_saturated, u16, adds_epu16)
WEFT_BINARY(i16, add_saturated, i16, adds_epi16)
WEFT_BINARY(u8, subtract_saturated, u8, subs_epu8)
WEFT_BINARY(i8, subtract_saturated, i8, subs_epi8)
WEFT_BINARY(u16, subtract_saturated, u16, subs_epu16)
WEFT_BINARY(i16, subtract_saturated, i16, subs_epi16)
WEFT_BINARY(u8, average_up, u8, avg_epu8)
WEFT_BINARY(u16, average_up, u16, avg_epu16)
WEFT_BINARY(u16, multiply_high, u16, mulhi_epu16)
WEFT_BINARY(i16, multiply_high, i16, mulhi_epi16)
WEFT_BINARY(i32, multiply_add_pairs, i16, madd_epi16)
WEFT_BINARY(u64, sum_distances, u8, sad_epu8)
WEFT_BINARY(u64, multiply_low_halves, u64, mul_epu32)
#ifdef __SSE4_1__
WEFT_BINARY(i64, multiply_low_halves, i64, mul_epi32)
#endif

#if WEFT_REGISTER_BYTES == 64
WEFT_FUSED Reg<i16> signed_like(Reg<i16> a, Reg<i16> sign) {
  return as<i16>(_mm512_mask_sub_epi16(raw(a), _mm512_movepi16_mask(raw(sign)), raw(Reg<i16>{}), raw(a)));
}
#elif defined(__SSSE3__)
WEFT_BINARY(i16, signed_like, i16, sign_epi16)
#endif

#undef WEFT_BINARY

#if WEFT_REGISTER_BYTES == 64
// Only for a CPU with VNNI. It is assembly so that a file built without that flag can ask the CPU first.
WEFT_FUSED Reg<i32> accumulate_pairs_by_vnni(Reg<i32> sums, Reg<i16> a, Reg<i16> b) {
  asm("vpdpwssd {%2, %1, %0|%0, %1, %2}" : "+v"(sums) : "v"(a), "v"(b));
  return sums;
}
#ifdef __AVX512VNNI__
WEFT_FUSED Reg<i32> accumulate_pairs(Reg<i32> sums, Reg<i16> a, Reg<i16> b) {
  return as<i32>(_mm512_dpwssd_epi32(raw(sums), raw(a), raw(b)));
}
#endif
#endif

#ifdef __SSSE3__
WEFT_FUSED Reg<i16> multiply_fractions_rounded(Reg<i16> a, Reg<i16> b) {
  const auto product = as<i16>(WEFT_MM(mulhrs_epi16)(raw(a), raw(b)));
  // Only -1 * -1 gives the lowest value, by overflow.
  return product ^ as<i16>(product == lowest<i16>);
}
#endif

#define WEFT_MULTIPLY_HIGH(T)                                                                             \
  WEFT_FUSED Reg<T> multiply_high(Reg<T> a, Reg<T> b) {                                                   \
    const auto even = multiply_low_halves(as<Wider<T>>(a), as<Wider<T>>(b));                              \
    const auto odd = multiply_low_halves(as<Wider<T>>(as<u64>(a) >> 32), as<Wider<T>>(as<u64>(b) >> 32)); \
    return high_halves<T>(as<u64>(even), as<u64>(odd));                                                   \
  }

template <class T>
WEFT_FUSED Reg<T> high_halves(Reg<u64> even, Reg<u64> odd) {
#ifdef __SSE4_1__
  return shuffle(as<T>(even >> 32), as<T>(odd), [](int i) { return i + i % 2 * width<T>; });
#else
  return as<T>(even >> 32 | (odd & 0xffffffff00000000U));
#endif
}

WEFT_MULTIPLY_HIGH(u32)
#ifdef __SSE4_1__
WEFT_MULTIPLY_HIGH(i32)
#endif

#undef WEFT_MULTIPLY_HIGH

#define WEFT_PACK(T, W, intrinsic)                                                                                  \
  WEFT_FUSED Reg<T> pack_in_blocks(As<T>, Reg<W> a, Reg<W> b) { return as<T>(WEFT_MM(intrinsic)(raw(a), raw(b))); } \
  WEFT_FUSED Reg<T> narrow_saturated(As<T> lane, Reg<W> a, Reg<W> b) { return in_order<T>(pack_in_blocks(lane, a, b)); }
#define WEFT_PACK_TWICE(T, intrinsic)                                                                    \
  WEFT_FUSED Reg<T> narrow_saturated_twice(As<T>, Reg<i32> a, Reg<i32> b, Reg<i32> c, Reg<i32> d) {      \
    return in_order<T, 4>(                                                                               \
        WEFT_MM(intrinsic)(WEFT_MM(packs_epi32)(raw(a), raw(b)), WEFT_MM(packs_epi32)(raw(c), raw(d)))); \
  }

WEFT_PACK(i8, i16, packs_epi16)
WEFT_PACK(u8, i16, packus_epi16)
WEFT_PACK(i16, i32, packs_epi32)
#ifdef __SSE4_1__
WEFT_PACK(u16, i32, packus_epi32)
#endif
WEFT_PACK_TWICE(i8, packs_epi16)
WEFT_PACK_TWICE(u8, packus_epi16)

#undef WEFT_PACK
#undef WEFT_PACK_TWICE

// Before AVX-512, 64-bit lanes have no minimum. Their halves are taken apart and compared as 32-bit ones.
#if WEFT_REGISTER_BYTES < 64
WEFT_FUSED Reg<i32> narrow_saturated(As<i32> /*lane*/, Reg<i64> a, Reg<i64> b) {
  const auto low = as<i32>(WEFT_MM(shuffle_ps)(as<float>(a), as<float>(b), 0x88));
  const auto high = as<i32>(WEFT_MM(shuffle_ps)(as<float>(a), as<float>(b), 0xdd));
  return in_order<i32>(high == low >> 31 ? low : (high >> 31) ^ highest<i32>);
}
#endif

#if WEFT_REGISTER_BYTES > 16
#define WEFT_WIDEN(T, intrinsic)                                                                              \
  WEFT_FUSED Reg<Wider<T>> widen_low(Reg<T> a) { return as<Wider<T>>(WEFT_MM(intrinsic)(low_half(raw(a)))); } \
  WEFT_FUSED Reg<Wider<T>> widen_high(Reg<T> a) { return as<Wider<T>>(WEFT_MM(intrinsic)(high_half(raw(a)))); }

WEFT_WIDEN(u8, cvtepu8_epi16)
WEFT_WIDEN(i8, cvtepi8_epi16)
WEFT_WIDEN(u16, cvtepu16_epi32)
WEFT_WIDEN(i16, cvtepi16_epi32)
WEFT_WIDEN(u32, cvtepu32_epi64)
WEFT_WIDEN(i32, cvtepi32_epi64)

#undef WEFT_WIDEN

WEFT_FUSED Reg<u32> widen_quarter_in_blocks(Reg<u8> bytes, int quarter) {
  // A set top bit gives zero.
  const Reg<u32> index = tabulate<u32>([](int i) { return 0x80808000 + static_cast<u32>(i % 4); });
  return as<u32>(WEFT_MM(shuffle_epi8)(raw(bytes), raw(index + static_cast<u32>(4 * quarter))));
}

// A count past the lane shifts everything out.
#define WEFT_SHIFT(T, Bits, right)                                        \
  template <bool Left>                                                    \
  WEFT_FUSED Reg<T> shift_each_far(Reg<T> a, Reg<u##Bits> counts) {       \
    return as<T>(Left ? WEFT_MM(sllv_epi##Bits)(raw(a), raw(counts))      \
                      : WEFT_MM(right##_epi##Bits)(raw(a), raw(counts))); \
  }

WEFT_SHIFT(u32, 32, srlv)
WEFT_SHIFT(i32, 32, srav)
WEFT_SHIFT(u64, 64, srlv)
#if WEFT_REGISTER_BYTES == 64
WEFT_SHIFT(i64, 64, srav)
#endif

#undef WEFT_SHIFT

// Saturates.
WEFT_FUSED Reg<i16> multiply_add_byte_pairs(Reg<u8> bytes, Reg<i8> weights) {
  return as<i16>(WEFT_MM(maddubs_epi16)(raw(bytes), raw(weights)));
}
#endif

#if WEFT_REGISTER_BYTES < 64 || !defined(__AVX512VBMI__)
WEFT_FUSED Reg<u8> unzip_even(Reg<u8> a, Reg<u8> b) {
  return narrow_saturated(As<u8>{}, as<i16>(a) & 0xff, as<i16>(b) & 0xff);
}
WEFT_FUSED Reg<u8> unzip_odd(Reg<u8> a, Reg<u8> b) {
  return narrow_saturated(As<u8>{}, as<i16>(as<u16>(a) >> 8), as<i16>(as<u16>(b) >> 8));
}
WEFT_FUSED Reg<u16> unzip_odd(Reg<u16> a, Reg<u16> b) {
  return as<u16>(narrow_saturated(As<i16>{}, as<i32>(a) >> 16, as<i32>(b) >> 16));
}
WEFT_FUSED Reg<u16> unzip_even(Reg<u16> a, Reg<u16> b) {
#ifdef __SSE4_1__
  return narrow_saturated(As<u16>{}, as<i32>(a) & 0xffff, as<i32>(b) & 0xffff);
#else
  return unzip_odd(as<u16>(as<u32>(a) << 16), as<u16>(as<u32>(b) << 16));
#endif
}
#endif

#if WEFT_REGISTER_BYTES == 32
// GCC would permute each operand across its blocks, which is slow on AMD.
template <int Picks>
WEFT_FUSED Reg<u32> unzip_words(Reg<u32> a, Reg<u32> b) {
  const __m256 picked = _mm256_shuffle_ps((__m256)a, (__m256)b, Picks);
  return as<u32>(_mm256_permute4x64_epi64(raw(opaque((Reg<u32>)picked)), 0xd8));
}
WEFT_FUSED Reg<u32> unzip_even(Reg<u32> a, Reg<u32> b) { return unzip_words<0x88>(a, b); }
WEFT_FUSED Reg<u32> unzip_odd(Reg<u32> a, Reg<u32> b) { return unzip_words<0xdd>(a, b); }
#endif

#if WEFT_REGISTER_BYTES == 64 && !defined(WEFT_CHEAP_PAIR_PERMUTES)
// Merges the 16-byte blocks that the two unpack instructions leave.
template <int Half>
WEFT_FUSED Reg<u64> merge_blocks(__m512i low, __m512i high) {
  return shuffle(as<u64>(low), as<u64>(high), [](int i) { return 4 * Half + i / 4 * 2 + i % 2 + (i & 2) * 4; });
}
#define WEFT_ZIP(T, Bits, name, Half)                                                                              \
  WEFT_FUSED Reg<T> name(Reg<T> a, Reg<T> b) {                                                                     \
    return as<T>(                                                                                                  \
        merge_blocks<Half>(_mm512_unpacklo_epi##Bits(raw(a), raw(b)), _mm512_unpackhi_epi##Bits(raw(a), raw(b)))); \
  }

WEFT_ZIP(u8, 8, zip_low, 0)
WEFT_ZIP(u8, 8, zip_high, 1)
WEFT_ZIP(u16, 16, zip_low, 0)
WEFT_ZIP(u16, 16, zip_high, 1)
WEFT_ZIP(i16, 16, zip_low, 0)
WEFT_ZIP(i16, 16, zip_high, 1)

#undef WEFT_ZIP
#endif

#if WEFT_REGISTER_BYTES == 64
WEFT_FUSED bool any_bit(Reg<i32> a) { return _mm512_test_epi32_mask(raw(a), raw(a)) != 0; }
#ifdef __AVX512CD__
WEFT_FUSED Reg<u32> significant_bits(Reg<u32> a) { return 32 - as<u32>(_mm512_lzcnt_epi32(raw(a))); }
WEFT_FUSED Reg<u64> significant_bits(Reg<u64> a) { return 64 - as<u64>(_mm512_lzcnt_epi64(raw(a))); }
#endif
#elif WEFT_REGISTER_BYTES == 32
WEFT_FUSED bool any_bit(Reg<i32> a) { return _mm256_testz_si256(raw(a), raw(a)) == 0; }
#else
WEFT_FUSED bool any_bit(Reg<i32> a) { return _mm_movemask_epi8(raw(a == 0)) != 0xffff; }
#endif

#ifndef __SSE4_2__
// SSE2 compares no 64-bit lanes; the borrow of a subtraction does.
WEFT_FUSED Reg<i64> less(Reg<u64> a, Reg<u64> b) { return as<i64>((~a & b) | (~(a ^ b) & (a - b))) >> 63; }
WEFT_FUSED Reg<i64> less(Reg<i64> a, Reg<i64> b) { return less(as<u64>(a ^ lowest<i64>), as<u64>(b ^ lowest<i64>)); }
WEFT_FUSED Reg<i64> equal(Reg<u64> a, Reg<u64> b) {
  const auto halves = as<i32>(as<i32>(a) == as<i32>(b));
  return as<i64>(halves & shuffle(halves, halves, [](int i) { return i ^ 1; }));
}
WEFT_FUSED Reg<i64> equal(Reg<i64> a, Reg<i64> b) { return equal(as<u64>(a), as<u64>(b)); }
#endif

}  // namespace weft::detail::inline WEFT_ISA::simd
