// The whole jobs as careful loops: row buffers, the narrowest lanes, and constant taps written into the code.
#include <algorithm>
#include <cstring>

#include "harness/rows.hpp"
#include "jobs/inputs.hpp"
#include "jobs/pixels.hpp"

namespace bench {
namespace {

// 1 4 6 4 1 down and across, with the border replicated, at every Step-th row and column.
template <Index Step>
void binomial(const Args& args) {
  const Index w = args.width;
  u16* const columns = static_cast<u16*>(args.scratch[0]) + 32;
  for (Index y = 0; y < args.height / Step; ++y) {
    const auto r = rows_around<2>(args.in<u8>(0), Step * y, args.height, w);
    fill(columns, w, [=](Index x) { return r[0][x] + r[4][x] + 4 * (r[1][x] + r[3][x]) + 6 * r[2][x]; });
    columns[-2] = columns[-1] = columns[0];
    columns[w] = columns[w + 1] = columns[w - 1];
    fill(args.out<u8>() + y * (w / Step), w / Step, [=](Index x) {
      const u16* at = columns + Step * x;
      return u16(at[-2] + at[2] + 4 * (at[-1] + at[1]) + 6 * at[0] + 128) >> 8;
    });
  }
}

KERNEL(gaussian5) { binomial<1>(args); }

KERNEL(pyr_down) { binomial<2>(args); }

// pixel(above, row, below, left, x, right) everywhere, with the border replicated.
void fill_from_neighbours(const Args& args, auto pixel) {
  const Index w = args.width;
  for (Index y = 0; y < args.height; ++y) {
    const auto rows = rows_around<1>(args.in<u8>(0), y, args.height, w);
    u8* const out = args.out<u8>() + y * w;
    out[0] = pixel(rows[0], rows[1], rows[2], 0, 0, 1);
    fill(out + 1, w - 2, [=](Index x) { return pixel(rows[0], rows[1], rows[2], x, x + 1, x + 2); });
    out[w - 1] = pixel(rows[0], rows[1], rows[2], w - 2, w - 1, w - 1);
  }
}

KERNEL(edges) { fill_from_neighbours(args, edge_at); }

KERNEL(median3) { fill_from_neighbours(args, median_at); }

[[gnu::noinline]] void gradient_products(float* __restrict xx, float* __restrict yy, float* __restrict xy,
                                         const float* a, Index pitch) {
  const float *b = a + pitch, *c = b + pitch;
  for (Index x = 0; x < pitch - 2; ++x) {
    const float gx = a[x + 2] - a[x] + 2 * (b[x + 2] - b[x]) + c[x + 2] - c[x];
    const float gy = c[x] - a[x] + 2 * (c[x + 1] - a[x + 1]) + c[x + 2] - a[x + 2];
    xx[x] = gx * gx;
    yy[x] = gy * gy;
    xy[x] = gx * gy;
  }
}

// The input has a margin of 2. Each product lives in a ring of three rows.
KERNEL(harris) {
  const Index w = args.width, pitch = w + 4;
  auto ring = [&](std::size_t k) { return static_cast<float*>(args.scratch[k]); };
  float *products_xx = ring(0), *products_yy = ring(1), *products_xy = ring(2);
  for (Index y = 0; y < args.height + 2; ++y) {
    const Index slot = y % 3 * pitch;
    gradient_products(products_xx + slot, products_yy + slot, products_xy + slot, args.in<float>(2) + y * pitch, pitch);
    if (y < 2) continue;
    fill(args.out<float>() + (y - 2) * w, w, [=](Index x) {
      auto box = [=](const float* a) {
        const float *b = a + pitch, *c = b + pitch;
        return a[x] + a[x + 1] + a[x + 2] + b[x] + b[x + 1] + b[x + 2] + c[x] + c[x + 1] + c[x + 2];
      };
      const float xx = box(products_xx), yy = box(products_yy), xy = box(products_xy);
      return xx * yy - xy * xy - .04f * (xx + yy) * (xx + yy);
    });
  }
}

[[gnu::noinline]] void double_chroma(u8* __restrict us, u8* __restrict vs, const u8* pairs, Index width) {
  for (Index x = 0; x < width / 2; ++x) {
    us[2 * x] = us[2 * x + 1] = pairs[2 * x];
    vs[2 * x] = vs[2 * x + 1] = pairs[2 * x + 1];
  }
}

[[gnu::noinline]] void to_rgb(u8* __restrict out, const u8* luma, const u8* us, const u8* vs, Index width) {
  for (Index x = 0; x < width; ++x) {
    const int y = 298 * (luma[x] - 16) + 128, u = us[x] - 128, v = vs[x] - 128;
    out[3 * x] = saturate<u8>((y + 409 * v) >> 8);
    out[3 * x + 1] = saturate<u8>((y - 100 * u - 208 * v) >> 8);
    out[3 * x + 2] = saturate<u8>((y + 516 * u) >> 8);
  }
}

KERNEL(nv12_to_rgb) {
  const Index w = args.width;
  u8 *us = static_cast<u8*>(args.scratch[0]), *vs = static_cast<u8*>(args.scratch[1]);
  for (Index y = 0; y < args.height; ++y) {
    if (y % 2 == 0) double_chroma(us, vs, args.in<u8>(1) + y / 2 * w, w);
    to_rgb(args.out<u8>() + 3 * y * w, args.in<u8>(0) + y * w, us, vs, w);
  }
}

KERNEL(softmax) {
  const Index w = args.width;
  for (Index y = 0; y < args.height; ++y) {
    const float* in = args.in<float>(2) + y * w;
    float* out = args.out<float>() + y * w;
    const float top = *std::max_element(in, in + w);
    double total = 0;
    for (Index x = 0; x < w; ++x) total += out[x] = std::exp(in[x] - top);
    for (Index x = 0; x < w; ++x) out[x] /= float(total);
  }
}

[[gnu::noinline]] void depthwise_row(i8* __restrict out, const i8* in, const i8* weights, const i32* biases,
                                     const float* scales, Index width) {
  for (Index x = 0; x < width; ++x, in += depth, out += depth) {
    for (Index c = 0; c < depth; ++c) {
      i32 total = biases[c];
      for (Index k = 0; k < 9; ++k)
        total += i16(in[(k / 3 * (width + 2) + k % 3) * depth + c] * weights[k * depth + c]);
      out[c] = saturate<i8>(nearest(float(total) * scales[c]));
    }
  }
}

KERNEL(depthwise3) {
  const Index w = args.width;
  for (Index y = 0; y < args.height; ++y) {
    depthwise_row(args.out<i8>() + y * w * depth, depthwise_image(args) + y * (w + 2) * depth, depthwise_weights(args),
                  depthwise_biases.data(), depthwise_scales.data(), w);
  }
}

// In the compiler's own vectors, since it will not reorder a floating sum.
KERNEL(channel_filter) {
  using Floats [[gnu::vector_size(32)]] = float;
  std::array<float, 2 * channel_tap_count> taps{};
  for (std::size_t k = 0; k < taps.size(); ++k) taps[k] = channel_taps[k / 2];
  const float* in = args.in<float>(2);
  float* out = args.out<float>();
  for (Index i = 0; i < args.n; ++i, in += 8, out += 2) {
    Floats sums[2] = {};
    for (std::size_t k = 0; k < taps.size() / 8; ++k) {
      Floats samples, weights;
      std::memcpy(&samples, in + 8 * k, sizeof samples);
      std::memcpy(&weights, &taps[8 * k], sizeof weights);
      sums[k % 2] += samples * weights;
    }
    const Floats total = sums[0] + sums[1];
    out[0] = total[0] + total[2] + total[4] + total[6];
    out[1] = total[1] + total[3] + total[5] + total[7];
  }
}

[[gnu::noinline]] void mix_to_pcm(i16* __restrict out, const float* a, const float* b, Mix mix, int frames) {
  auto pcm = [](float sample) { return saturate<i16>(nearest(sample * 32767.f)); };
  for (int i = 0; i < frames; ++i) {
    const float ramp = mix.start + mix.step * float(i);
    out[2 * i] = pcm(a[i] * ramp + b[i] * mix.gain);
    out[2 * i + 1] = pcm(a[frames + i] * ramp + b[frames + i] * mix.gain);
  }
}

KERNEL(audio_block) { mix_to_pcm(args.out<i16>(), args.in<float>(2), args.in<float>(3), mix_of(args), int(args.n)); }

}  // namespace
}  // namespace bench
