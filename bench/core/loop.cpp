// The core workloads as plain loops. These define the results.
#include <algorithm>
#include <cstdlib>

#include "harness/loops.hpp"

namespace bench {
namespace {

KERNEL(mul_u8_255) {
  const u8 *a = args.in<u8>(0), *b = args.in<u8>(1);
  fill(args.out<u8>(), args.n, [=](Index i) { return u16(a[i] * b[i] + 127) / 255; });
}

KERNEL(mul_q15) {
  const i16 *a = args.in<i16>(0), *b = args.in<i16>(1);
  fill(args.out<i16>(), args.n, [=](Index i) { return saturate<i16>(a[i] * b[i] / 32768); });
}

KERNEL(cast_mul) {
  const u8* a = args.in<u8>(0);
  const i16* b = args.in<i16>(1);
  const float scale = args.params.power_of_two;
  fill(args.out<i16>(), args.n, [=](Index i) { return saturate<i16>(int(float(a[i] * b[i]) * scale)); });
}

KERNEL(cast_mul_f32) {
  const u8* a = args.in<u8>(0);
  const float *b = args.in<float>(1), scale = args.params.scale;
  fill(args.out<float>(), args.n, [=](Index i) { return float(a[i]) * b[i] * scale; });
}

KERNEL(qmul) {
  const u8 *a = args.in<u8>(0), *b = args.in<u8>(1);
  const Quant qa = args.params.quant_a, qb = args.params.quant_b, qo = args.params.quant_out;
  fill(args.out<u8>(), args.n, [=](Index i) {
    const float x = float(a[i] - qa.zero) * qa.scale, y = float(b[i] - qb.zero) * qb.scale;
    return saturate<u8>(nearest(x * y / qo.scale) + qo.zero);
  });
}

VARIANT(qmul, folded) {
  const u8 *a = args.in<u8>(0), *b = args.in<u8>(1);
  const Quant qa = args.params.quant_a, qb = args.params.quant_b, qo = args.params.quant_out;
  const float scale = qa.scale * qb.scale / qo.scale;
  fill(args.out<u8>(), args.n, [=](Index i) {
    return saturate<u8>(nearest(float(i16(a[i] - qa.zero) * i16(b[i] - qb.zero)) * scale) + qo.zero);
  });
}

// Holds only while the values fit an int, but vectorises where a clamp of the floats does not.
KERNEL(f32_to_u8) {
  const float* a = args.in<float>(0);
  fill(args.out<u8>(), args.n, [=](Index i) { return saturate<u8>(int(a[i])); });
}

KERNEL(mul_f16) {
  const f16 *a = args.in<f16>(0), *b = args.in<f16>(1);
  const float scale = args.params.scale;
  fill(args.out<f16>(), args.n, [=](Index i) { return float(a[i]) * float(b[i]) * scale; });
}

KERNEL(blend) {
  const u8 *a = args.in<u8>(0), *b = args.in<u8>(1), *mask = args.in<u8>(2);
  fill(args.out<u8>(), args.n, [=](Index i) { return u16(a[i] * mask[i] + b[i] * u8(255 - mask[i]) + 127) / 255; });
}

KERNEL(mix4) {
  const i16 *a = args.in<i16>(0), *b = args.in<i16>(1), *c = args.in<i16>(2), *d = args.in<i16>(3);
  fill(args.out<i16>(), args.n, [=, gain = args.params.gain](Index i) {
    return saturate<i16>(nearest(a[i] * gain[0] + b[i] * gain[1] + c[i] * gain[2] + d[i] * gain[3]));
  });
}

KERNEL(normalize) {
  for (Index c = 0; c < 3; ++c) {
    const u8* a = args.in<u8>(0) + c * args.n;
    const float mean = args.params.mean[c], inv_std = args.params.inv_std[c];
    fill(args.out<float>() + c * args.n, args.n, [=](Index i) { return (a[i] - mean) * inv_std; });
  }
}

KERNEL(motion) {
  const u8 *a = args.in<u8>(0), *b = args.in<u8>(1), threshold = args.params.threshold;
  fill(args.out<u8>(), args.n, [=](Index i) {
    const u8 x = a[i], y = b[i];
    return u8(std::max(x, y) - std::min(x, y)) > threshold ? 255 : 0;
  });
}

KERNEL(axpby) {
  const float *x = args.in<float>(0), *y = args.in<float>(1), p = args.params.gain[0], q = args.params.gain[1];
  fill(args.out<float>(), args.n, [=](Index i) { return x[i] * p + y[i] * q; });
}

KERNEL(luma) {
  const u8* rgb = args.in<u8>(0);
  fill(args.out<u8>(), args.n,
       [=](Index i) { return u16(77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2] + 128) >> 8; });
}

KERNEL(sobel) {
  const u8* image = args.in<u8>(0);
  const Index w = args.width;
  fill_rows(args.out<u8>(), args.height, w, w, [=](Index y, Index x) {
    const u8 *top = image + y * (w + 2) + x, *mid = top + w + 2, *low = mid + w + 2;
    const auto gx = i16(top[2] - top[0] + 2 * (mid[2] - mid[0]) + low[2] - low[0]);
    const auto gy = i16(low[0] - top[0] + 2 * (low[1] - top[1]) + low[2] - top[2]);
    return std::min(i16(std::abs(gx) + std::abs(gy)), i16(255));
  });
}

KERNEL(fir16) {
  fill(args.out<i16>(), args.n, [x = args.in<i16>(0), taps = args.params.taps](Index i) {
    i32 sum = 16384;
#pragma GCC unroll 16
    for (Index k = 0; k < 16; ++k) sum += x[i + k] * taps[k];
    return saturate<i16>(sum >> 15);
  });
}

KERNEL(iq_power) {
  const i16* iq = args.in<i16>(0);
  const float scale = args.params.scale;
  fill(args.out<float>(), args.n,
       [=](Index i) { return float(u32(iq[2 * i] * iq[2 * i]) + u32(iq[2 * i + 1] * iq[2 * i + 1])) * scale; });
}

KERNEL(energy) {
  const i16* a = args.in<i16>(0);
  i64 sum = 0;
  for (Index i = 0; i < args.n; ++i) sum += a[i] * a[i];
  *args.out<i64>() = sum;
}

// A 32-bit sum holds 8M differences, and lets the compiler use its instruction for them.
KERNEL(sad) {
  const u8 *a = args.in<u8>(0), *b = args.in<u8>(1);
  i32 sum = 0;
  for (Index i = 0; i < args.n; ++i) sum += std::abs(a[i] - b[i]);
  *args.out<i64>() = sum;
}

}  // namespace
}  // namespace bench
