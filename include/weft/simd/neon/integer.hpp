// NEON overrides for integer lanes.
#pragma once

#include <arm_neon.h>

#include <weft/simd/register.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

#define WEFT_ANY_WIDTH(T, t)                                                            \
  WEFT_FUSED Reg<T> shift_each_rounded(Reg<T> a, Reg<UnsignedOf<T>> counts) {           \
    return vrshlq_##t(a, as<SignedOf<T>>(counts));                                      \
  }                                                                                     \
  WEFT_FUSED Reg<T> shift_left_saturated(Reg<T> a, Reg<UnsignedOf<T>> counts) {         \
    return vqshlq_##t(a, as<SignedOf<T>>(counts));                                      \
  }                                                                                     \
  WEFT_FUSED Reg<T> add_saturated(Reg<T> a, Reg<T> b) { return vqaddq_##t(a, b); }      \
  WEFT_FUSED Reg<T> subtract_saturated(Reg<T> a, Reg<T> b) { return vqsubq_##t(a, b); } \
  WEFT_FUSED Reg<T> shift_right_rounded(Reg<T> a, int count) {                          \
    return vrshlq_##t(a, splat(static_cast<SignedOf<T>>(-count)));                      \
  }

// T is a lane type, W the one twice as wide, and t and w their suffixes.
#define WEFT_WITH_WIDER(T, t, W, w)                                                                               \
  WEFT_ANY_WIDTH(T, t)                                                                                            \
  WEFT_FUSED Reg<T> minimum(Reg<T> a, Reg<T> b) { return vminq_##t(a, b); }                                       \
  WEFT_FUSED Reg<T> maximum(Reg<T> a, Reg<T> b) { return vmaxq_##t(a, b); }                                       \
  WEFT_FUSED Reg<UnsignedOf<T>> distance(Reg<T> a, Reg<T> b) { return as<UnsignedOf<T>>(vabdq_##t(a, b)); }       \
  WEFT_FUSED Reg<T> average_down(Reg<T> a, Reg<T> b) { return vhaddq_##t(a, b); }                                 \
  WEFT_FUSED Reg<T> average_up(Reg<T> a, Reg<T> b) { return vrhaddq_##t(a, b); }                                  \
  WEFT_FUSED Reg<W> widen_low(Reg<T> a) { return vmovl_##t(vget_low_##t(a)); }                                    \
  WEFT_FUSED Reg<W> widen_high(Reg<T> a) { return vmovl_high_##t(a); }                                            \
  WEFT_FUSED Reg<W> multiply_wide_low(Reg<T> a, Reg<T> b) { return vmull_##t(vget_low_##t(a), vget_low_##t(b)); } \
  WEFT_FUSED Reg<W> multiply_wide_high(Reg<T> a, Reg<T> b) { return vmull_high_##t(a, b); }                       \
  WEFT_FUSED Reg<W> add_pairs(Reg<W> total, Reg<T> a) { return vpadalq_##t(total, a); }                           \
  WEFT_FUSED Reg<T> narrow_saturated(As<T>, Reg<W> a, Reg<W> b) { return vqmovn_high_##w(vqmovn_##w(a), b); }     \
  template <int Count, bool Rounded>                                                                              \
  WEFT_FUSED Reg<T> shift_narrow(As<T>, Reg<W> a, Reg<W> b) {                                                     \
    if constexpr (Rounded) return vqrshrn_high_n_##w(vqrshrn_n_##w(a, Count), b, Count);                          \
    return vqshrn_high_n_##w(vqshrn_n_##w(a, Count), b, Count);                                                   \
  }

#define WEFT_TO_UNSIGNED(T, W, w)                                                                               \
  WEFT_FUSED Reg<T> narrow_saturated(As<T>, Reg<W> a, Reg<W> b) { return vqmovun_high_##w(vqmovun_##w(a), b); } \
  template <int Count, bool Rounded>                                                                            \
  WEFT_FUSED Reg<T> shift_narrow(As<T>, Reg<W> a, Reg<W> b) {                                                   \
    if constexpr (Rounded) return vqrshrun_high_n_##w(vqrshrun_n_##w(a, Count), b, Count);                      \
    return vqshrun_high_n_##w(vqshrun_n_##w(a, Count), b, Count);                                               \
  }

WEFT_WITH_WIDER(u8, u8, u16, u16)
WEFT_WITH_WIDER(i8, s8, i16, s16)
WEFT_WITH_WIDER(u16, u16, u32, u32)
WEFT_WITH_WIDER(i16, s16, i32, s32)
WEFT_WITH_WIDER(u32, u32, u64, u64)
WEFT_WITH_WIDER(i32, s32, i64, s64)
WEFT_ANY_WIDTH(u64, u64)
WEFT_ANY_WIDTH(i64, s64)
WEFT_TO_UNSIGNED(u8, i16, s16)
WEFT_TO_UNSIGNED(u16, i32, s32)
WEFT_TO_UNSIGNED(u32, i64, s64)

#undef WEFT_ANY_WIDTH
#undef WEFT_WITH_WIDER
#undef WEFT_TO_UNSIGNED

WEFT_FUSED Reg<i16> multiply_fractions(Reg<i16> a, Reg<i16> b) { return vqdmulhq_s16(a, b); }
WEFT_FUSED Reg<i32> multiply_fractions(Reg<i32> a, Reg<i32> b) { return vqdmulhq_s32(a, b); }
WEFT_FUSED Reg<i16> multiply_fractions_rounded(Reg<i16> a, Reg<i16> b) { return vqrdmulhq_s16(a, b); }
WEFT_FUSED Reg<i32> multiply_fractions_rounded(Reg<i32> a, Reg<i32> b) { return vqrdmulhq_s32(a, b); }

WEFT_FUSED Reg<u64> multiply_high(Reg<u64> a, Reg<u64> b) {
  return Reg<u64>{static_cast<u64>(u128{a[0]} * b[0] >> 64), static_cast<u64>(u128{a[1]} * b[1] >> 64)};
}

WEFT_FUSED Reg<u8> divide_by_255_rounded(Reg<u16> a, Reg<u16> b) {
  return vraddhn_high_u16(vraddhn_u16(a, vrshrq_n_u16(a, 8)), b, vrshrq_n_u16(b, 8));
}

WEFT_FUSED bool any_bit(Reg<i32> a) { return as<u64>(vpmaxq_u32(bits(a), bits(a)))[0] != 0; }

WEFT_FUSED Reg<u8> significant_bits(Reg<u8> a) { return 8 - vclzq_u8(a); }
WEFT_FUSED Reg<u16> significant_bits(Reg<u16> a) { return 16 - vclzq_u16(a); }
WEFT_FUSED Reg<u32> significant_bits(Reg<u32> a) { return 32 - vclzq_u32(a); }

WEFT_FUSED Reg<u8> look_up_in_four(const Reg<u8> (&parts)[4], Reg<u8> index) {
  const uint8x16x4_t table = {{parts[0], parts[1], parts[2], parts[3]}};
  return vqtbl4q_u8(table, index);
}

// One table lookup widens four bytes.
template <int Quarter>
WEFT_FUSED Reg<u32> widen_quarter(Reg<u8> a) {
  return as<u32>(vqtbl1q_u8(a, tabulate<u8>([](int i) { return i % 4 == 0 ? 4 * Quarter + i / 4 : 255; })));
}
template <int Eighth>
WEFT_FUSED Reg<u64> widen_eighth(Reg<u8> a) {
  return as<u64>(vqtbl1q_u8(a, tabulate<u8>([](int i) { return i % 8 == 0 ? 2 * Eighth + i / 8 : 255; })));
}

}  // namespace weft::detail::inline WEFT_ISA::simd
