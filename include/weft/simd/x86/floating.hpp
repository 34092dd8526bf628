// x86 overrides for floating lanes.
#pragma once

#include <weft/simd/x86/intrinsics.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// The instructions give their second operand if either is NaN.
#if WEFT_REGISTER_BYTES == 64
#define WEFT_PASSING_NAN(F, extreme, p) _mm512_mask_##extreme##_##p(b, _mm512_cmp_##p##_mask(b, b, _CMP_ORD_Q), b, a)
#else
// All bits set is a NaN too.
#define WEFT_PASSING_NAN(F, extreme, p) as<F>(raw(WEFT_MM(extreme##_##p)(b, a)) | raw(b != b))
#endif
#define WEFT_EXTREMES(F, p)                                                                 \
  WEFT_FUSED Reg<F> at_most(Reg<F> a, Reg<F> limit) { return WEFT_MM(min_##p)(limit, a); }  \
  WEFT_FUSED Reg<F> at_least(Reg<F> a, Reg<F> limit) { return WEFT_MM(max_##p)(limit, a); } \
  WEFT_FUSED Reg<F> minimum(Reg<F> a, Reg<F> b) { return WEFT_PASSING_NAN(F, min, p); }     \
  WEFT_FUSED Reg<F> maximum(Reg<F> a, Reg<F> b) { return WEFT_PASSING_NAN(F, max, p); }

WEFT_EXTREMES(float, ps)
WEFT_EXTREMES(double, pd)

#undef WEFT_EXTREMES
#undef WEFT_PASSING_NAN

#if WEFT_REGISTER_BYTES == 64
// These keep their masks out of the vector registers.
#define WEFT_BY_MASK(F, I, p, epi)                                                                                 \
  WEFT_FUSED bool any_less(Reg<I> a, Reg<I> b) { return _mm512_cmpgt_##epi##_mask(raw(b), raw(a)) != 0; }          \
  WEFT_FUSED Reg<F> times_power_of_two(Reg<F> a, Reg<F> exponent) { return _mm512_scalef_##p(a, exponent); }       \
  WEFT_FUSED Reg<F> select_by_parity(Reg<I> count, Reg<F> odd, Reg<F> even) {                                      \
    return _mm512_mask_mov_##p(even, _mm512_test_##epi##_mask(raw(count), raw(opaque((Reg<F>)splat(I{1})))), odd); \
  }

WEFT_BY_MASK(float, i32, ps, epi32)
WEFT_BY_MASK(double, i64, pd, epi64)

#undef WEFT_BY_MASK
#else
WEFT_FUSED bool any_lane(Reg<i32> mask) { return WEFT_MM(movemask_ps)(as<float>(mask)) != 0; }
WEFT_FUSED bool any_lane(Reg<i64> mask) { return WEFT_MM(movemask_pd)(as<double>(mask)) != 0; }
#endif

#if WEFT_REGISTER_BYTES == 64
WEFT_FUSED Reg<float> number_at_most(Reg<float> a, Reg<float> limit) {
  return _mm512_maskz_min_ps(_mm512_cmpord_ps_mask(a, a), limit, a);
}
#endif

#if defined(__FMA__) || WEFT_REGISTER_BYTES == 64
WEFT_FUSED Reg<float> fused_multiply_add(Reg<float> a, Reg<float> b, Reg<float> c) {
  return WEFT_MM(fmadd_ps)(a, b, c);
}
WEFT_FUSED Reg<double> fused_multiply_add(Reg<double> a, Reg<double> b, Reg<double> c) {
  return WEFT_MM(fmadd_pd)(a, b, c);
}
#endif

#ifdef __SSE4_1__
// Without optimisation these intrinsics are macros, whose masks convert with a warning.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion"
#if WEFT_REGISTER_BYTES == 64
#define WEFT_ROUND_INTRINSIC(p) _mm512_roundscale_##p
#else
#define WEFT_ROUND_INTRINSIC(p) WEFT_MM(round_##p)
#endif
#define WEFT_ROUND(mode, flag)                                       \
  WEFT_FUSED Reg<float> round(ModeTag<Mode::mode>, Reg<float> a) {   \
    return WEFT_ROUND_INTRINSIC(ps)(a, flag | _MM_FROUND_NO_EXC);    \
  }                                                                  \
  WEFT_FUSED Reg<double> round(ModeTag<Mode::mode>, Reg<double> a) { \
    return WEFT_ROUND_INTRINSIC(pd)(a, flag | _MM_FROUND_NO_EXC);    \
  }

WEFT_ROUND(ToZero, _MM_FROUND_TO_ZERO)
WEFT_ROUND(Down, _MM_FROUND_TO_NEG_INF)
WEFT_ROUND(NearestEven, _MM_FROUND_TO_NEAREST_INT)

#undef WEFT_ROUND
#undef WEFT_ROUND_INTRINSIC
#pragma GCC diagnostic pop
#endif

// NaN and values out of range give the lowest integer.
WEFT_FUSED Reg<i32> to_int32(ModeTag<Mode::ToZero> /*mode*/, Reg<float> a) { return as<i32>(WEFT_MM(cvttps_epi32)(a)); }
WEFT_FUSED Reg<i32> to_int32(ModeTag<Mode::NearestEven> /*mode*/, Reg<float> a) {
  return as<i32>(WEFT_MM(cvtps_epi32)(a));
}
WEFT_FUSED Reg<i32> to_int32(ModeTag<Mode::ToZero> /*mode*/, Reg<double> a, Reg<double> b) {
  return as<i32>(join(WEFT_MM(cvttpd_epi32)(a), WEFT_MM(cvttpd_epi32)(b)));
}
WEFT_FUSED Reg<i32> to_int32(ModeTag<Mode::NearestEven> /*mode*/, Reg<double> a, Reg<double> b) {
  return as<i32>(join(WEFT_MM(cvtpd_epi32)(a), WEFT_MM(cvtpd_epi32)(b)));
}

#if WEFT_REGISTER_BYTES == 64
WEFT_FUSED Reg<double> to_real(Reg<i64> a) { return _mm512_cvtepi64_pd(raw(a)); }
WEFT_FUSED Reg<double> to_real(Reg<u64> a) { return _mm512_cvtepu64_pd(raw(a)); }
using HalfOfFloats = __m256;
#else
using HalfOfFloats = __m128;
#endif

WEFT_FUSED Reg<double> to_double_low(Reg<float> a) { return WEFT_MM(cvtps_pd)((HalfOfFloats)low_half(raw(a))); }
WEFT_FUSED Reg<double> to_double_high(Reg<float> a) { return WEFT_MM(cvtps_pd)((HalfOfFloats)high_half(raw(a))); }
WEFT_FUSED Reg<double> to_double_low(Reg<i32> a) { return WEFT_MM(cvtepi32_pd)(low_half(raw(a))); }
WEFT_FUSED Reg<double> to_double_high(Reg<i32> a) { return WEFT_MM(cvtepi32_pd)(high_half(raw(a))); }
WEFT_FUSED Reg<float> to_float(Reg<double> a, Reg<double> b) {
  using Half = decltype(low_half(raw(a)));
  return as<float>(join((Half)WEFT_MM(cvtpd_ps)(a), (Half)WEFT_MM(cvtpd_ps)(b)));
}

#if defined(__F16C__) || WEFT_REGISTER_BYTES == 64
WEFT_FUSED Reg<float> decode_low(As<half> /*format*/, Reg<u16> a) { return WEFT_MM(cvtph_ps)(low_half(raw(a))); }
WEFT_FUSED Reg<float> decode_high(As<half> /*format*/, Reg<u16> a) { return WEFT_MM(cvtph_ps)(high_half(raw(a))); }
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion"
WEFT_FUSED Reg<u16> encode(As<half> /*format*/, Reg<float> a, Reg<float> b) {
  return as<u16>(
      join(WEFT_MM(cvtps_ph)(a, _MM_FROUND_TO_NEAREST_INT), WEFT_MM(cvtps_ph)(b, _MM_FROUND_TO_NEAREST_INT)));
}
#pragma GCC diagnostic pop
#endif

}  // namespace weft::detail::inline WEFT_ISA::simd
