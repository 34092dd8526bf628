// The expressions from audio and fixed-point code as plain loops. These define the results.
#include <algorithm>
#include <cstdlib>

#include "harness/loops.hpp"

namespace bench {
namespace {
using std::abs;

KERNEL(halve_sum) {
  fill_from(args.out<i16>(), args.n, [](i16 a, i16 b) { return (a + b) / 2; }, args.in<i16>(0), args.in<i16>(1));
}

KERNEL(mid_side) {
  fill_from(args.out<i16>(), args.n, [](i16 a, i16 b) { return (a - b) >> 1; }, args.in<i16>(0), args.in<i16>(1));
}

KERNEL(third) {
  fill_from(args.out<i16>(), args.n, [](i16 a) { return a / 3; }, args.in<i16>(0));
}

KERNEL(volume_percent) {
  fill_from(args.out<i16>(), args.n, [](i16 a) { return a * 70 / 100; }, args.in<i16>(0));
}

KERNEL(tenth_i32) {
  fill_from(args.out<i32>(), args.n, [](i32 a) { return a / 10; }, args.in<i32>(0));
}

KERNEL(remainder_i16) {
  fill_from(args.out<i16>(), args.n, [](i16 a) { return a % 12; }, args.in<i16>(0));
}

KERNEL(q15_product) {
  fill_from(
      args.out<i16>(), args.n, [](i16 a, i16 b) { return saturate<i16>((a * b + 16384) >> 15); }, args.in<i16>(0),
      args.in<i16>(1));
}

KERNEL(q15_fade) {
  fill_from(
      args.out<i16>(), args.n, [](i16 a, i16 b) { return (a * 9830 + b * 22938 + 16384) >> 15; }, args.in<i16>(0),
      args.in<i16>(1));
}

KERNEL(butterfly) {
  fill_from(
      args.out<i16>(), args.n, [](i16 a, i16 b, i16 c, i16 d) { return saturate<i16>((a * c - b * d) >> 15); },
      args.in<i16>(0), args.in<i16>(1), args.in<i16>(2), args.in<i16>(3));
}

KERNEL(q31_product) {
  fill_from(
      args.out<i32>(), args.n, [](i32 a, i32 b) { return saturate<i32>((i64{a} * b + (1 << 30)) >> 31); },
      args.in<i32>(0), args.in<i32>(1));
}

KERNEL(q16_product) {
  fill_from(
      args.out<i32>(), args.n, [](i32 a, i32 b) { return saturate<i32>(i64{a} * b >> 16); }, args.in<i32>(0),
      args.in<i32>(1));
}

KERNEL(high_product) {
  fill_from(args.out<i32>(), args.n, [](i32 a, i32 b) { return i64{a} * b >> 32; }, args.in<i32>(0), args.in<i32>(1));
}

KERNEL(round_to_i16) {
  fill_from(args.out<i16>(), args.n, [](i32 a) { return saturate<i16>((a + 128) >> 8); }, args.in<i32>(0));
}

KERNEL(noise_gate) {
  fill_from(args.out<i16>(), args.n, [](i16 a) { return abs(a) < 500 ? 0 : a; }, args.in<i16>(0));
}

KERNEL(float_to_pcm) {
  fill_from(args.out<i16>(), args.n, [](float a) { return nearest(clamp(a, -1.f, 1.f) * 32767); }, args.in<float>(0));
}

KERNEL(leaky_relu) {
  fill_from(args.out<float>(), args.n, [](float a) { return std::max(a, a * 0.1f); }, args.in<float>(0));
}

KERNEL(pan) {
  fill_channels<2>(args.out<float>(), args.n,
                   [a = args.in<float>(0), gain = args.params.gain](Index i, int c) { return a[i] * gain[c]; });
}

KERNEL(downmix) {
  fill(args.out<i16>(), args.n, [p = args.in<i16>(0)](Index i) { return (p[2 * i] + p[2 * i + 1]) >> 1; });
}

[[gnu::noinline]] void split_stereo(float* __restrict left, float* __restrict right, const i16* frames, Index n) {
  for (Index i = 0; i < n; ++i) {
    left[i] = frames[2 * i] / 32768.f;
    right[i] = frames[2 * i + 1] / 32768.f;
  }
}
KERNEL(split_stereo) { split_stereo(args.out<float>(), args.out<float>() + args.n, args.in<i16>(0), args.n); }

}  // namespace
}  // namespace bench
