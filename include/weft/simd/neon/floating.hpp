// NEON overrides for floating lanes.
#pragma once

#include <arm_neon.h>

#include <weft/core/policy.hpp>
#include <weft/simd/register.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

#define WEFT_FLOATING(F, f)                                                                         \
  WEFT_FUSED Reg<F> minimum(Reg<F> a, Reg<F> b) { return vminq_##f(a, b); }                         \
  WEFT_FUSED Reg<F> maximum(Reg<F> a, Reg<F> b) { return vmaxq_##f(a, b); }                         \
  WEFT_FUSED Reg<F> square_root(Reg<F> a) { return vsqrtq_##f(a); }                                 \
  WEFT_FUSED Reg<F> fused_multiply_add(Reg<F> a, Reg<F> b, Reg<F> c) { return vfmaq_##f(c, a, b); } \
  WEFT_FUSED Reg<F> round(ModeTag<Mode::ToZero>, Reg<F> a) { return vrndq_##f(a); }                 \
  WEFT_FUSED Reg<F> round(ModeTag<Mode::Down>, Reg<F> a) { return vrndmq_##f(a); }                  \
  WEFT_FUSED Reg<F> round(ModeTag<Mode::NearestEven>, Reg<F> a) { return vrndnq_##f(a); }           \
  WEFT_FUSED Reg<F> round(ModeTag<Mode::NearestAway>, Reg<F> a) { return vrndaq_##f(a); }

// These round, saturate and turn NaN into 0 in one instruction.
#define WEFT_TO_INTEGER(T, F, t_f)                                                                      \
  WEFT_FUSED Reg<T> to_integer(As<T>, ModeTag<Mode::ToZero>, Reg<F> a) { return vcvtq_##t_f(a); }       \
  WEFT_FUSED Reg<T> to_integer(As<T>, ModeTag<Mode::Down>, Reg<F> a) { return vcvtmq_##t_f(a); }        \
  WEFT_FUSED Reg<T> to_integer(As<T>, ModeTag<Mode::NearestEven>, Reg<F> a) { return vcvtnq_##t_f(a); } \
  WEFT_FUSED Reg<T> to_integer(As<T>, ModeTag<Mode::NearestAway>, Reg<F> a) { return vcvtaq_##t_f(a); }

WEFT_FLOATING(float, f32)
WEFT_FLOATING(double, f64)
WEFT_TO_INTEGER(i32, float, s32_f32)
WEFT_TO_INTEGER(u32, float, u32_f32)
WEFT_TO_INTEGER(i64, double, s64_f64)
WEFT_TO_INTEGER(u64, double, u64_f64)

#undef WEFT_FLOATING
#undef WEFT_TO_INTEGER

WEFT_FUSED bool any_lane(Reg<i32> mask) { return as<u64>(vpmaxq_u32(bits(mask), bits(mask)))[0] != 0; }
WEFT_FUSED bool any_lane(Reg<i64> mask) { return any_lane(as<i32>(mask)); }

WEFT_FUSED Reg<double> to_real(Reg<i64> a) { return vcvtq_f64_s64(a); }
WEFT_FUSED Reg<double> to_real(Reg<u64> a) { return vcvtq_f64_u64(a); }

WEFT_FUSED Reg<double> to_double_low(Reg<float> a) { return vcvt_f64_f32(vget_low_f32(a)); }
WEFT_FUSED Reg<double> to_double_high(Reg<float> a) { return vcvt_high_f64_f32(a); }
WEFT_FUSED Reg<double> to_double_low(Reg<i32> a) { return vcvtq_f64_s64(vmovl_s32(vget_low_s32(a))); }
WEFT_FUSED Reg<double> to_double_high(Reg<i32> a) { return vcvtq_f64_s64(vmovl_high_s32(a)); }
WEFT_FUSED Reg<float> to_float(Reg<double> a, Reg<double> b) { return vcvt_high_f32_f64(vcvt_f32_f64(a), b); }

WEFT_FUSED Reg<float> decode_low(As<half>, Reg<u16> a) { return vcvt_f32_f16(vget_low_f16(vreinterpretq_f16_u16(a))); }
WEFT_FUSED Reg<float> decode_high(As<half>, Reg<u16> a) { return vcvt_high_f32_f16(vreinterpretq_f16_u16(a)); }
WEFT_FUSED Reg<u16> encode(As<half>, Reg<float> a, Reg<float> b) {
  return vreinterpretq_u16_f16(vcvt_high_f16_f32(vcvt_f16_f32(a), b));
}

}  // namespace weft::detail::inline WEFT_ISA::simd
