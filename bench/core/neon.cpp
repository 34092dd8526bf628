// Nine of the core workloads in hand-written NEON; empty for other targets. These mark what the hardware can do: they
// have no tails (n is a multiple of 64).
#ifdef __aarch64__
#include <arm_neon.h>

#include <cmath>

#include "harness/kernel.hpp"

namespace bench {
namespace {

// Calls step(out + i, i) for every multiple i of Lanes, Count times in each trip of the loop.
template <Index Lanes, Index Count, class T, class Step>
[[gnu::noinline, gnu::flatten]] void each(T* __restrict out, Index n, Step step) {
  for (Index i = 0; i < n; i += Lanes * Count) {
#pragma GCC unroll 8
    for (Index k = 0; k < Count; ++k) step(out + i + k * Lanes, i + k * Lanes);
  }
}

uint8x16_t divide_by_255(uint16x8_t low, uint16x8_t high) {
  return vraddhn_high_u16(vraddhn_u16(low, vrshrq_n_u16(low, 8)), high, vrshrq_n_u16(high, 8));
}

int16x8_t narrow(int32x4_t low, int32x4_t high) { return vqmovn_high_s32(vqmovn_s32(low), high); }

// a * b / 32768, saturated: the floor, plus one where it is negative and inexact.
int16x8_t multiply_q15(int16x8_t a, int16x8_t b) {
  const uint16x8_t floor = vreinterpretq_u16_s16(vqdmulhq_s16(a, b));
  const uint16x8_t inexact = vtstq_s16(vmulq_s16(a, b), vdupq_n_s16(0x7fff));
  return vreinterpretq_s16_u16(vsraq_n_u16(floor, vandq_u16(floor, inexact), 15));
}

KERNEL(mul_u8_255) {
  each<16, 4>(args.out<u8>(), args.n, [a = args.in<u8>(0), b = args.in<u8>(1)](u8* to, Index i) {
    const uint8x16_t x = vld1q_u8(a + i), y = vld1q_u8(b + i);
    vst1q_u8(to, divide_by_255(vmull_u8(vget_low_u8(x), vget_low_u8(y)), vmull_high_u8(x, y)));
  });
}

KERNEL(mul_q15) {
  each<8, 4>(args.out<i16>(), args.n, [a = args.in<i16>(0), b = args.in<i16>(1)](i16* to, Index i) {
    vst1q_s16(to, multiply_q15(vld1q_s16(a + i), vld1q_s16(b + i)));
  });
}

// Written for the scale 1/256 alone.
KERNEL(cast_mul) {
  each<16, 2>(args.out<i16>(), args.n, [a = args.in<u8>(0), b = args.in<i16>(1)](i16* to, Index i) {
    const uint8x16_t x = vld1q_u8(a + i);
    vst1q_s16(to, multiply_q15(vreinterpretq_s16_u16(vshll_n_u8(vget_low_u8(x), 7)), vld1q_s16(b + i)));
    vst1q_s16(to + 8, multiply_q15(vreinterpretq_s16_u16(vshll_high_n_u8(x, 7)), vld1q_s16(b + i + 8)));
  });
}

// One table lookup widens four bytes.
KERNEL(cast_mul_f32) {
  const float scale = args.params.scale;
  each<16, 2>(args.out<float>(), args.n, [=, a = args.in<u8>(0), b = args.in<float>(1)](float* to, Index i) {
    const uint8x16_t x = vld1q_u8(a + i);
    for (u32 k = 0; k < 16; k += 4) {
      const uint8x16_t positions = vreinterpretq_u8_u32(uint32x4_t{0, 1, 2, 3} + (0xffffff00 + k));
      const float32x4_t widened = vcvtq_f32_u32(vreinterpretq_u32_u8(vqtbl1q_u8(x, positions)));
      vst1q_f32(to + k, widened * vld1q_f32(b + i + k) * scale);
    }
  });
}

// The scales fold into one Q31 multiplier, so their product must be below 1.
KERNEL(qmul) {
  const Quant qa = args.params.quant_a, qb = args.params.quant_b, qo = args.params.quant_out;
  const int32x4_t multiplier = vdupq_n_s32(i32(std::lround(double(qa.scale) * qb.scale / qo.scale * 0x1p31)));
  const uint8x16_t zero_a = vdupq_n_u8(u8(qa.zero)), zero_b = vdupq_n_u8(u8(qb.zero));
  auto product = [=](uint16x8_t offset_a, uint16x8_t offset_b) {
    const int16x8_t x = vreinterpretq_s16_u16(offset_a), y = vreinterpretq_s16_u16(offset_b);
    const int32x4_t low = vmull_s16(vget_low_s16(x), vget_low_s16(y)), high = vmull_high_s16(x, y);
    return vqaddq_s16(narrow(vqrdmulhq_s32(low, multiplier), vqrdmulhq_s32(high, multiplier)),
                      vdupq_n_s16(i16(qo.zero)));
  };
  each<16, 2>(args.out<u8>(), args.n, [=, a = args.in<u8>(0), b = args.in<u8>(1)](u8* to, Index i) {
    const uint8x16_t x = vld1q_u8(a + i), y = vld1q_u8(b + i);
    const int16x8_t low =
        product(vsubl_u8(vget_low_u8(x), vget_low_u8(zero_a)), vsubl_u8(vget_low_u8(y), vget_low_u8(zero_b)));
    vst1q_u8(to, vqmovun_high_s16(vqmovun_s16(low), product(vsubl_high_u8(x, zero_a), vsubl_high_u8(y, zero_b))));
  });
}

KERNEL(f32_to_u8) {
  each<16, 2>(args.out<u8>(), args.n, [a = args.in<float>(0)](u8* to, Index i) {
    auto four = [&](Index k) {
      return vreinterpretq_u16_u32(vminq_u32(vcvtq_u32_f32(vld1q_f32(a + i + k)), vdupq_n_u32(255)));
    };
    auto eight = [&](Index k) { return vreinterpretq_u8_u16(vuzp1q_u16(four(k), four(k + 4))); };
    vst1q_u8(to, vuzp1q_u8(eight(0), eight(8)));
  });
}

KERNEL(blend) {
  const u8 *a = args.in<u8>(0), *b = args.in<u8>(1), *masks = args.in<u8>(2);
  each<16, 4>(args.out<u8>(), args.n, [=](u8* to, Index i) {
    const uint8x16_t x = vld1q_u8(a + i), y = vld1q_u8(b + i), mask = vld1q_u8(masks + i), rest = vmvnq_u8(mask);
    const uint16x8_t low = vmlal_u8(vmull_u8(vget_low_u8(x), vget_low_u8(mask)), vget_low_u8(y), vget_low_u8(rest));
    vst1q_u8(to, divide_by_255(low, vmlal_high_u8(vmull_high_u8(x, mask), y, rest)));
  });
}

KERNEL(mix4) {
  const Sources<i16> tracks = std::get<Sources<i16>>(args.sources);
  each<8, 2>(args.out<i16>(), args.n, [=, gain = args.params.gain](i16* to, Index i) {
    float32x4_t low{}, high{};
#pragma GCC unroll 4
    for (int k = 0; k < 4; ++k) {
      const int16x8_t x = vld1q_s16(tracks[k] + i);
      const float32x4_t low_term = vcvtq_f32_s32(vmovl_s16(vget_low_s16(x))) * gain[k];
      const float32x4_t high_term = vcvtq_f32_s32(vmovl_high_s16(x)) * gain[k];
      low = k == 0 ? low_term : low + low_term;
      high = k == 0 ? high_term : high + high_term;
    }
    vst1q_s16(to, narrow(vcvtnq_s32_f32(low), vcvtnq_s32_f32(high)));
  });
}

KERNEL(motion) {
  const u8 *a = args.in<u8>(0), *b = args.in<u8>(1), threshold = args.params.threshold;
  each<16, 4>(args.out<u8>(), args.n, [=](u8* to, Index i) {
    vst1q_u8(to, vcgtq_u8(vabdq_u8(vld1q_u8(a + i), vld1q_u8(b + i)), vdupq_n_u8(threshold)));
  });
}

}  // namespace
}  // namespace bench
#endif
