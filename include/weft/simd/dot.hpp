// The steps of a matrix product. The library's routines use them; kernels do not. Those that not every CPU has are
// assembly, so that a file built without their flags can ask the CPU first.
#pragma once

#include <weft/simd/floating.hpp>
#include <weft/simd/multiply.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

template <class V>
WEFT_FUSED V accumulate_scaled(V sums, V a, LaneOf<V> factor) {
#ifdef WEFT_NEON
  // GCC would spend an instruction on repeating the factor. Here and below, `volatile` keeps it from loading every
  // row's factor early, which leaves too few registers for the sums.
  if constexpr (sizeof factor == 4) {
    asm volatile("fmla %0.4s, %1.4s, %2.s[0]" : "+w"(sums) : "w"(a), "w"(factor));
  } else {
    asm volatile("fmla %0.2d, %1.2d, %2.d[0]" : "+w"(sums) : "w"(a), "w"(factor));
  }
  return sums;
#else
  return fused_multiply_add(a, splat(factor), sums);
#endif
}

// accumulate_quads adds to each lane the products of its four bytes with the four in `factors`. The instructions take
// bytes of opposite signs on x86, and of one sign on Arm.
inline constexpr bool may_have_quads = on_neon || (on_x86 && register_bytes > 16);
inline constexpr bool quads_mix_signs = on_x86;

#if defined(WEFT_X86) && WEFT_REGISTER_BYTES > 16
#if WEFT_REGISTER_BYTES == 64
#define WEFT_VNNI(name, sums, a, b) asm(name " {%2, %1, %0|%0, %1, %2}" : "+v"(sums) : "v"(a), "v"(b))
#else
#define WEFT_VNNI(name, sums, a, b) asm("%{vex%} " name " {%2, %1, %0|%0, %1, %2}" : "+x"(sums) : "x"(a), "x"(b))
#endif

template <class V>
WEFT_FUSED Reg<i32> accumulate_quads(Reg<i32> sums, V bytes, u32 factors) {
  const Reg<u32> repeated = splat(factors);
  if constexpr (is_signed<LaneOf<V>>) {
    WEFT_VNNI("vpdpbusd", sums, repeated, bytes);
  } else {
    WEFT_VNNI("vpdpbusd", sums, bytes, repeated);
  }
  return sums;
}

// Adds to each lane the products of its two int16 with the two in `factors`. AtOnce is for a CPU with the above.
template <bool AtOnce>
WEFT_FUSED Reg<i32> accumulate_shorts(Reg<i32> sums, Reg<i16> shorts, u32 factors) {
  const Reg<i16> repeated = as<i16>(splat(factors));
  if constexpr (!AtOnce) return accumulate_pairs(sums, shorts, repeated);
  WEFT_VNNI("vpdpwssd", sums, shorts, repeated);
  return sums;
}

#undef WEFT_VNNI
#elif defined(WEFT_NEON)
// Clang forgets a directive at the end of its statement, and before version 17 does not know this extension by name.
#if defined(__ARM_FEATURE_DOTPROD)
#define WEFT_WITH_DOT ""
#else
#define WEFT_WITH_DOT ".arch armv8.2-a+dotprod\n"
#endif

template <class V>
WEFT_FUSED Reg<i32> accumulate_quads(Reg<i32> sums, V bytes, u32 factors) {
  const auto in_first_lane = __builtin_bit_cast(float, factors);
  if constexpr (is_signed<LaneOf<V>>) {
    asm volatile(WEFT_WITH_DOT "sdot %0.4s, %1.16b, %2.4b[0]" : "+w"(sums) : "w"(bytes), "w"(in_first_lane));
  } else {
    asm volatile(WEFT_WITH_DOT "udot %0.4s, %1.16b, %2.4b[0]" : "+w"(sums) : "w"(bytes), "w"(in_first_lane));
  }
  return sums;
}

#undef WEFT_WITH_DOT

// Arm has no products of pairs, so this takes one int16 for each lane.
template <bool AtOnce>
WEFT_FUSED Reg<i32> accumulate_shorts(Reg<i32> sums, int16x4_t shorts, i16 factor) {
#ifdef __clang__
  return vmlal_n_s16(sums, shorts, factor);
#else
  asm volatile("smlal %0.4s, %1.4h, %2.h[0]" : "+w"(sums) : "w"(shorts), "x"(__builtin_bit_cast(__fp16, factor)));
  return sums;
#endif
}
#else
template <class V>
Reg<i32> accumulate_quads(Reg<i32> sums, V bytes, u32 factors);

template <bool AtOnce>
WEFT_FUSED Reg<i32> accumulate_shorts(Reg<i32> sums, Reg<i16> shorts, u32 factors) {
  return accumulate_pairs(sums, shorts, as<i16>(splat(factors)));
}
#endif

}  // namespace weft::detail::inline WEFT_ISA::simd
