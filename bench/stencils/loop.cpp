// The stencils as careful loops: the narrowest lanes, equal taps added first, and separable masks split.
#include <cstdlib>

#include "harness/loops.hpp"

namespace bench {
namespace {

// out[y][x] = pixel(at), where at(dy, dx) is the same channel of a neighbour, in an image with this margin.
template <Index Margin, Index Channels = 1, class Out, class In>
void fill_from_neighbours(const Args& args, Out* out, const In* image, auto pixel) {
  const Index length = Channels * args.width, pitch = length + 2 * Margin * Channels;
  fill_rows(out, args.height, length, length, [=](Index y, Index x) {
    return pixel([=](Index dy, Index dx) { return image[(y + Margin + dy) * pitch + x + (Margin + dx) * Channels]; });
  });
}

KERNEL(blobs5) {
  fill_from_neighbours<2>(args, args.out<i16>(), args.in<u8>(0), [](auto at) {
    const int near = at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1);
    const int far = at(-2, 0) + at(2, 0) + at(0, -2) + at(0, 2) + at(-1, -1) + at(-1, 1) + at(1, -1) + at(1, 1);
    return 16 * at(0, 0) - 2 * near - far;
  });
}

KERNEL(scharr_i16) {
  fill_from_neighbours<1>(args, args.out<i32>(), args.in<i16>(0), [](auto at) {
    const int falling = at(1, 1) - at(-1, -1), rising = at(-1, 1) - at(1, -1);
    return most(std::abs(3 * (falling + rising) + 10 * (at(0, 1) - at(0, -1))),
                std::abs(3 * (falling - rising) + 10 * (at(1, 0) - at(-1, 0))));
  });
}

KERNEL(emboss_rgb) {
  fill_from_neighbours<1, 3>(args, args.out<u8>(), args.in<u8>(0), [](auto at) {
    return saturate<u8>(i16(2 * (at(1, 1) - at(-1, -1)) + at(0, 0) + at(0, 1) + at(1, 0) - at(0, -1) - at(-1, 0)));
  });
}

KERNEL(blur_rgba) {
  const Index length = 4 * args.width, pitch = length + 8;
  u16* const columns = static_cast<u16*>(args.scratch[0]);
  for (Index y = 0; y < args.height; ++y) {
    const u8* top = args.in<u8>(0) + y * pitch;
    fill(columns, pitch, [=](Index x) { return top[x] + 2 * top[x + pitch] + top[x + 2 * pitch]; });
    fill(args.out<u8>() + y * length, length,
         [=](Index x) { return u16(columns[x] + 2 * columns[x + 4] + columns[x + 8] + 8) >> 4; });
  }
}

KERNEL(erode_cross) {
  fill_from_neighbours<1>(args, args.out<u8>(), args.in<u8>(0),
                          [](auto at) { return least(at(-1, 0), at(0, -1), at(0, 0), at(0, 1), at(1, 0)); });
}

KERNEL(census) {
  fill_from_neighbours<1>(args, args.out<u8>(), args.in<u8>(0), [](auto at) {
    auto bit = [=](Index dy, Index dx, u8 value) { return at(dy, dx) < at(0, 0) ? value : u8{0}; };
    return bit(-1, -1, 1) | bit(-1, 0, 2) | bit(-1, 1, 4) | bit(0, -1, 8) | bit(0, 1, 16) | bit(1, -1, 32) |
           bit(1, 0, 64) | bit(1, 1, 128);
  });
}

KERNEL(wave_step) {
  const Index w = args.width, pitch = w + 2;
  const float *now = args.in<float>(2) + pitch + 1, *before = args.in<float>(3), speed = args.params.gain[1];
  fill_rows(args.out<float>(), args.height, w, w, [=](Index y, Index x) {
    const float* at = now + y * pitch + x;
    return 2 * at[0] - before[y * w + x] + speed * (at[-pitch] + at[pitch] + at[-1] + at[1] - 4 * at[0]);
  });
}

KERNEL(half_pixel_down) {
  const Index w = args.width;
  const u8* in = args.in<u8>(0);
  fill(args.out<u8>(), args.n, [=](Index i) {
    const u8* at = in + i;
    return saturate<u8>(i16(i16(at[0] + at[5 * w] - 5 * (at[w] + at[4 * w]) + 20 * (at[2 * w] + at[3 * w]) + 16) >> 5));
  });
}

KERNEL(halve_stereo) {
  const i16* in = args.in<i16>(0);
  fill_channels<2>(args.out<i16>(), args.n, [=](Index i, int channel) {
    const i16* at = in + 2 * i - channel;
    return saturate<i16>((16 * at[6] + 9 * (at[4] + at[8]) - at[0] - at[12] + 16) >> 5);
  });
}

KERNEL(smooth7) {
  const float* in = args.in<float>(2);
  fill(args.out<float>(), args.n, [=](Index i) {
    const float* at = in + i;
    return -2 / 21.f * (at[0] + at[6]) + 3 / 21.f * (at[1] + at[5]) + 6 / 21.f * (at[2] + at[4]) + 7 / 21.f * at[3];
  });
}

}  // namespace
}  // namespace bench
