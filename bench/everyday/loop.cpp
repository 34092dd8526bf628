// The everyday expressions as plain loops, whose constants the compiler sees. These define the results.
#include <numeric>

#include "harness/loops.hpp"

namespace bench {
namespace {

KERNEL(brightness) {
  fill(args.out<u8>(), args.n, [a = args.in<u8>(0)](Index i) { return saturate<u8>(nearest(a[i] * 1.2f + 10)); });
}

KERNEL(contrast) {
  const u8* a = args.in<u8>(0);
  fill(args.out<u8>(), args.n, [=](Index i) { return saturate<u8>((((a[i] - 128) * 300) >> 8) + 128); });
}

KERNEL(add_u8) {
  const u8 *a = args.in<u8>(0), *b = args.in<u8>(1);
  fill(args.out<u8>(), args.n, [=](Index i) { return saturate<u8>(a[i] + b[i]); });
}

KERNEL(subtract_i16) {
  const i16 *a = args.in<i16>(0), *b = args.in<i16>(1);
  fill(args.out<i16>(), args.n, [=](Index i) { return saturate<i16>(a[i] - b[i]); });
}

KERNEL(average2) {
  const u8 *a = args.in<u8>(0), *b = args.in<u8>(1);
  fill(args.out<u8>(), args.n, [=](Index i) { return (a[i] + b[i] + 1) / 2; });
}

KERNEL(average3) {
  const u8 *a = args.in<u8>(0), *b = args.in<u8>(1), *c = args.in<u8>(2);
  fill(args.out<u8>(), args.n, [=](Index i) { return (a[i] + b[i] + c[i]) / 3; });
}

KERNEL(crossfade) {
  const u8 *a = args.in<u8>(0), *b = args.in<u8>(1);
  fill(args.out<u8>(), args.n, [=](Index i) { return (a[i] * 180 + b[i] * 76 + 128) >> 8; });
}

[[gnu::noinline]] void yuv_to_rgb(u8* __restrict rgb, const u8* ys, const u8* us, const u8* vs, Index n) {
  for (Index i = 0; i < n; ++i) {
    const int y = 298 * (ys[i] - 16) + 128, u = us[i] - 128, v = vs[i] - 128;
    rgb[3 * i] = saturate<u8>((y + 409 * v) >> 8);
    rgb[3 * i + 1] = saturate<u8>((y - 100 * u - 208 * v) >> 8);
    rgb[3 * i + 2] = saturate<u8>((y + 516 * u) >> 8);
  }
}
KERNEL(yuv_to_rgb) { yuv_to_rgb(args.out<u8>(), args.in<u8>(0), args.in<u8>(1), args.in<u8>(2), args.n); }

KERNEL(threshold) {
  fill(args.out<u8>(), args.n, [a = args.in<u8>(0)](Index i) { return a[i] > 100 ? 255 : 0; });
}

KERNEL(clamp_u8) {
  fill(args.out<u8>(), args.n, [a = args.in<u8>(0)](Index i) { return clamp<u8>(a[i], 16, 235); });
}

KERNEL(blur3) {
  fill(args.out<u8>(), args.n, [a = args.in<u8>(0)](Index i) { return (a[i] + 2 * a[i + 1] + a[i + 2] + 2) >> 2; });
}

KERNEL(q15_gain) {
  fill(args.out<i16>(), args.n, [a = args.in<i16>(0)](Index i) { return (a[i] * 23170 + 16384) >> 15; });
}

KERNEL(requantize) {
  fill(args.out<i8>(), args.n, [a = args.in<i32>(0)](Index i) {
    return saturate<i8>(i32((i64{a[i]} * 1518500250 + (i64{1} << 39)) >> 40) + 3);
  });
}

KERNEL(affine_i32) {
  const i32 *a = args.in<i32>(0), *b = args.in<i32>(1);
  fill(args.out<i32>(), args.n, [=](Index i) { return saturate<i32>(i64{a[i]} * 30000 + b[i] - 7); });
}

KERNEL(relu6) {
  fill(args.out<float>(), args.n, [a = args.in<float>(0)](Index i) { return clamp(a[i], 0.f, 6.f); });
}

KERNEL(pcm_to_float) {
  fill(args.out<float>(), args.n, [a = args.in<i16>(0)](Index i) { return a[i] / 32768.f; });
}

// One pass for each part keeps the roundings apart.
KERNEL(complex_mul) {
  const float *a = args.in<float>(0), *b = args.in<float>(1);
  float* const out = args.out<float>();
  for (Index i = 0; i < 2 * args.n; i += 2) out[i] = a[i] * b[i] - a[i + 1] * b[i + 1];
  for (Index i = 0; i < 2 * args.n; i += 2) out[i + 1] = a[i] * b[i + 1] + a[i + 1] * b[i];
}

// Spelled out, because std::complex's product tests for NaN and stays scalar. On x86, GCC 12 fuses a multiply into
// the sum here, whatever -ffp-contract says.
[[gnu::noinline]] void complex_mul(float* __restrict out, const float* a, const float* b, Index n) {
  for (Index i = 0; i < n; ++i) {
    const Index re = 2 * i, im = re + 1;
    out[re] = a[re] * b[re] - a[im] * b[im];
    out[im] = a[re] * b[im] + a[im] * b[re];
  }
}
VARIANT(complex_mul, one_pass) { complex_mul(args.out<float>(), args.in<float>(0), args.in<float>(1), args.n); }

KERNEL(count_above) {
  const u8* a = args.in<u8>(0);
  i32 count = 0;
  for (Index i = 0; i < args.n; ++i) count += a[i] > 100;
  *args.out<i64>() = count;
}

KERNEL(dot_i16) {
  const i16 *a = args.in<i16>(0), *b = args.in<i16>(1);
  i64 sum = 0;
  for (Index i = 0; i < args.n; ++i) sum += a[i] * b[i];
  *args.out<i64>() = sum;
}

// A single sum could not be vectorised, so this keeps 32 of them; n is a multiple of that.
KERNEL(dot_f32) {
  const float *a = args.in<float>(0), *b = args.in<float>(1);
  std::array<double, 32> sums{};
  for (Index i = 0; i < args.n; i += 32) {
    for (Index k = 0; k < 32; ++k) sums[k] += a[i + k] * b[i + k];
  }
  *args.out<float>() = float(std::accumulate(sums.begin(), sums.end(), 0.));
}

}  // namespace
}  // namespace bench
