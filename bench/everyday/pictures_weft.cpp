// Everyday expressions from video codecs and cameras, with plain scalars and no hints.
#include "harness/views.hpp"

namespace bench {
namespace {
using namespace weft;

KERNEL(average_down) {
  auto a = in<u8>(args, 0), b = in<u8>(args, 1);
  out<u8>(args) = (a + b) / 2;
}

KERNEL(average_quarter) {
  auto a = in<u8>(args, 0), b = in<u8>(args, 1);
  out<u8>(args) = (3 * a + b + 2) >> 2;
}

KERNEL(average4) {
  auto a = in<u8>(args, 0), b = in<u8>(args, 1), c = in<u8>(args, 2), d = view(args.in<u8>(0) + 1, Shape{args.n});
  out<u8>(args) = (a + b + c + d + 2) / 4;
}

KERNEL(add_residual) {
  auto a = in<u8>(args, 0);
  auto b = in<i16>(args, 0);
  out<u8>(args) = a + ((b + 32) >> 6);
}

KERNEL(bipredict) {
  auto a = in<i16>(args, 0), b = in<i16>(args, 1);
  out<u8>(args) = (a + b + 64) >> 7;
}

KERNEL(weighted_predict) {
  auto a = in<u8>(args, 0);
  out<u8>(args) = ((a * 83 + 32) >> 6) - 9;
}

KERNEL(six_tap) {
  const auto at = [&](Index shift) { return view(args.in<u8>(0) + shift, Shape{args.n}); };
  out<u8>(args) = (at(0) - 5 * at(1) + 20 * at(2) + 20 * at(3) - 5 * at(4) + at(5) + 16) >> 5;
}

KERNEL(deblock) {
  auto a = in<u8>(args, 0), b = in<u8>(args, 1), c = in<u8>(args, 2);
  out<u8>(args) = select(abs(a - b) < 20 && abs(c - b) < 9, (a + 2 * b + c + 2) >> 2, b);
}

KERNEL(alpha_blend) {
  auto a = in<u8>(args, 0), b = in<u8>(args, 1), c = in<u8>(args, 2);
  out<u8>(args) = (a * c + b * (255 - c) + 127) / 255;
}

KERNEL(screen) {
  auto a = in<u8>(args, 0), b = in<u8>(args, 1);
  out<u8>(args) = 255 - (255 - a) * (255 - b) / 255;
}

KERNEL(full_range) {
  auto a = in<u8>(args, 0);
  out<u8>(args) = (a - 16) * 255 / 219;
}

KERNEL(sharpen) {
  auto a = in<u8>(args, 0), b = in<u8>(args, 1);
  out<u8>(args) = a + (a - b) * 3 / 2;
}

KERNEL(chroma_u) {
  auto a = in<u8>(args, 0), b = in<u8>(args, 1), c = in<u8>(args, 2);
  out<u8>(args) = ((-38 * a - 74 * b + 112 * c + 128) >> 8) + 128;
}

KERNEL(in_range) {
  auto a = in<u8>(args, 0);
  out<u8>(args) = (a >= 50 && a <= 200) * 255;
}

KERNEL(key_out) {
  auto a = in<u8>(args, 0), b = in<u8>(args, 1), c = in<u8>(args, 2);
  out<u8>(args) = select(a == 0, b, c);
}

KERNEL(posterize) {
  auto a = in<u8>(args, 0);
  out<u8>(args) = a / 32 * 32 + 16;
}

KERNEL(rgb565) {
  auto a = in<u8>(args, 0), b = in<u8>(args, 1), c = in<u8>(args, 2);
  out<i16>(args) = cast<i16>((a >> 3) << 11 | (b >> 2) << 5 | c >> 3, wrap);
}

KERNEL(black_level) {
  auto a = in<i16>(args, 0);
  out<u8>(args) = max(a - 64, 0) * 273 >> 10;
}

auto pixels(const Args& args, auto* data, Index channels) { return view(data, Shape{args.n * 3 / channels, channels}); }

KERNEL(white_balance) {
  static constexpr i16 gains[] = {410, 256, 333};
  pixels(args, args.out<u8>(), 3) = (pixels(args, args.in<u8>(0), 3) * view(gains) + 128) >> 8;
}

KERNEL(tint_rgba) { pixels(args, args.out<u8>(), 4) = pixels(args, args.in<u8>(0), 4) * view(args.params.gain); }

KERNEL(gray) {
  auto [r, g, b] = channels<3>(pixels(args, args.in<u8>(0), 3));
  out<u8>(args) = (77 * r + 150 * g + 29 * b + 128) >> 8;
}

}  // namespace
}  // namespace bench
