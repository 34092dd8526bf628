// The expressions from video codecs and cameras as plain loops. These define the results.
#include <algorithm>
#include <cstdlib>

#include "harness/loops.hpp"

namespace bench {
namespace {
using std::abs;

KERNEL(average_down) {
  fill_from(args.out<u8>(), args.n, [](u8 a, u8 b) { return (a + b) / 2; }, args.in<u8>(0), args.in<u8>(1));
}

KERNEL(average_quarter) {
  fill_from(args.out<u8>(), args.n, [](u8 a, u8 b) { return (3 * a + b + 2) >> 2; }, args.in<u8>(0), args.in<u8>(1));
}

KERNEL(average4) {
  fill_from(
      args.out<u8>(), args.n, [](u8 a, u8 b, u8 c, u8 d) { return (a + b + c + d + 2) / 4; }, args.in<u8>(0),
      args.in<u8>(1), args.in<u8>(2), args.in<u8>(0) + 1);
}

KERNEL(add_residual) {
  fill_from(
      args.out<u8>(), args.n, [](u8 a, i16 b) { return saturate<u8>(a + ((b + 32) >> 6)); }, args.in<u8>(0),
      args.in<i16>(0));
}

KERNEL(bipredict) {
  fill_from(
      args.out<u8>(), args.n, [](i16 a, i16 b) { return saturate<u8>((a + b + 64) >> 7); }, args.in<i16>(0),
      args.in<i16>(1));
}

KERNEL(weighted_predict) {
  fill_from(args.out<u8>(), args.n, [](u8 a) { return saturate<u8>(((a * 83 + 32) >> 6) - 9); }, args.in<u8>(0));
}

KERNEL(six_tap) {
  fill(args.out<u8>(), args.n, [p = args.in<u8>(0)](Index i) {
    return saturate<u8>((p[i] - 5 * p[i + 1] + 20 * p[i + 2] + 20 * p[i + 3] - 5 * p[i + 4] + p[i + 5] + 16) >> 5);
  });
}

KERNEL(deblock) {
  fill_from(
      args.out<u8>(), args.n,
      [](u8 a, u8 b, u8 c) { return (abs(a - b) < 20) & (abs(c - b) < 9) ? (a + 2 * b + c + 2) >> 2 : b; },
      args.in<u8>(0), args.in<u8>(1), args.in<u8>(2));
}

KERNEL(alpha_blend) {
  fill_from(
      args.out<u8>(), args.n, [](u8 a, u8 b, u8 c) { return (a * c + b * (255 - c) + 127) / 255; }, args.in<u8>(0),
      args.in<u8>(1), args.in<u8>(2));
}

KERNEL(screen) {
  fill_from(
      args.out<u8>(), args.n, [](u8 a, u8 b) { return 255 - (255 - a) * (255 - b) / 255; }, args.in<u8>(0),
      args.in<u8>(1));
}

KERNEL(full_range) {
  fill_from(args.out<u8>(), args.n, [](u8 a) { return saturate<u8>((a - 16) * 255 / 219); }, args.in<u8>(0));
}

KERNEL(sharpen) {
  fill_from(
      args.out<u8>(), args.n, [](u8 a, u8 b) { return saturate<u8>(a + (a - b) * 3 / 2); }, args.in<u8>(0),
      args.in<u8>(1));
}

KERNEL(chroma_u) {
  fill_from(
      args.out<u8>(), args.n, [](u8 a, u8 b, u8 c) { return ((-38 * a - 74 * b + 112 * c + 128) >> 8) + 128; },
      args.in<u8>(0), args.in<u8>(1), args.in<u8>(2));
}

KERNEL(in_range) {
  fill_from(args.out<u8>(), args.n, [](u8 a) { return (a >= 50) & (a <= 200) ? 255 : 0; }, args.in<u8>(0));
}

KERNEL(key_out) {
  fill_from(
      args.out<u8>(), args.n, [](u8 a, u8 b, u8 c) { return a == 0 ? b : c; }, args.in<u8>(0), args.in<u8>(1),
      args.in<u8>(2));
}

KERNEL(posterize) {
  fill_from(args.out<u8>(), args.n, [](u8 a) { return a / 32 * 32 + 16; }, args.in<u8>(0));
}

KERNEL(rgb565) {
  fill_from(
      args.out<i16>(), args.n, [](u8 a, u8 b, u8 c) { return (a >> 3) << 11 | (b >> 2) << 5 | c >> 3; }, args.in<u8>(0),
      args.in<u8>(1), args.in<u8>(2));
}

KERNEL(black_level) {
  fill_from(
      args.out<u8>(), args.n, [](i16 a) { return saturate<u8>(std::max(a - 64, 0) * 273 >> 10); }, args.in<i16>(0));
}

KERNEL(white_balance) {
  static constexpr int gains[] = {410, 256, 333};
  fill_channels<3>(args.out<u8>(), args.n,
                   [a = args.in<u8>(0)](Index i, int c) { return saturate<u8>((a[i] * gains[c] + 128) >> 8); });
}

KERNEL(tint_rgba) {
  fill_channels<4>(args.out<u8>(), args.n * 3 / 4, [a = args.in<u8>(0), gain = args.params.gain](Index i, int c) {
    return saturate<u8>(nearest(a[i] * gain[c]));
  });
}

KERNEL(gray) {
  fill(args.out<u8>(), args.n,
       [p = args.in<u8>(0)](Index i) { return (77 * p[3 * i] + 150 * p[3 * i + 1] + 29 * p[3 * i + 2] + 128) >> 8; });
}

}  // namespace
}  // namespace bench
