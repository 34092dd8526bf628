// The jobs that are typed as in NumPy, as careful loops. They add floats in float, and take no care of NaN.
#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
#include <numbers>

#include "harness/loops.hpp"
#include "natural/inputs.hpp"

namespace bench {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

// e^x for x <= 0, within a relative 3e-7, and 0 below -87. Adding 1.5 * 2^23 leaves the nearest integer in the low
// bits.
float decay(float x) {
  const float v = most(x, -87.f), biased = v * std::numbers::log2e_v<float> + 0x1.8p23f, n = biased - 0x1.8p23f;
  const float r = v - n * .693359375f + n * 2.12194440e-4f;
  const float p = 1 + r * (.9999997f + r * (.4999915f + r * (.16667636f + r * (.04189793f + r * .00829031f))));
  const u32 kept = x < -87 ? 0 : ~u32{0};
  return std::bit_cast<float>((std::bit_cast<u32>(p) + (std::bit_cast<u32>(biased) << 23)) & kept);
}

// Combines at(0) to at(n - 1) in 16 lanes, for n a multiple of 16.
float fold(Index n, float start, auto at, auto combine) {
  float lanes[16];
  std::fill_n(lanes, 16, start);
  for (Index i = 0; i < n; i += 16) {
#pragma GCC unroll 1
    for (Index j = 0; j < 16; ++j) lanes[j] = combine(lanes[j], at(i + j));
  }
  for (Index j = 0; j < 4; ++j)
    lanes[j] = combine(combine(lanes[j], lanes[j + 8]), combine(lanes[j + 4], lanes[j + 12]));
  return combine(combine(lanes[0], lanes[2]), combine(lanes[1], lanes[3]));
}

KERNEL(weighted_windows) {
  const Index w = args.width, pitch = w + 4;
  const float *in = args.in<float>(2), *weights = patch_weights.data();
  fill_rows(args.out<float>(), args.height, w, w, [=](Index y, Index x) {
    return total_of<5>([=](Index row) {
      return total_of<5>([=](Index k) { return in[(y + row) * pitch + x + k] * weights[5 * row + k]; });
    });
  });
}

[[gnu::noinline]] void add_neighbours(float* __restrict totals, float* __restrict weights, const float* neighbours,
                                      const float* centre, float nearness, float falloff, Index width) {
  for (Index x = 0; x < width; ++x) {
    const float d = neighbours[x] - centre[x], weight = nearness * decay(-falloff * d * d);
    totals[x] += weight * neighbours[x];
    weights[x] += weight;
  }
}

KERNEL(bilateral) {
  const Index w = args.width, pitch = w + 4;
  float *totals = static_cast<float*>(args.scratch[0]), *weights = static_cast<float*>(args.scratch[1]);
  for (Index y = 0; y < args.height; ++y) {
    const float* corner = args.in<float>(2) + y * pitch;
    std::fill_n(totals, w, 0);
    std::fill_n(weights, w, 0);
    for (Index k = 0; k < 25; ++k) {
      add_neighbours(totals, weights, corner + k / 5 * pitch + k % 5, corner + 2 * pitch + 2,
                     patch_weights[static_cast<std::size_t>(k)], falloff_of(args), w);
    }
    fill_from(args.out<float>() + y * w, w, std::divides(), totals, weights);
  }
}

KERNEL(colour_matrix) {
  const u8* in = args.in<u8>(0);
  const float* weights = colour_weights.data();
  fill_channels<3>(args.out<u8>(), args.n, [=](Index i, Index c) {
    return saturate<u8>(nearest(total_of<3>([=](Index k) { return float(in[i - c + k]) * weights[3 * c + k]; })));
  });
}

KERNEL(nearest_centre) {
  const float *points = args.in<float>(2), *centre = centres.data();
  fill(args.out<i32>(), args.n, [=](Index i) {
    float closest = infinity;
    i32 which = 0;
#pragma GCC unroll 8
    for (Index k = 0; k < centre_count; ++k) {
      const float distance = total_of<3>([=](Index c) {
        const float d = points[3 * i + c] - centre[3 * k + c];
        return d * d;
      });
      which = pick(distance < closest, i32(k), which);
      closest = least(closest, distance);
    }
    return which;
  });
}

KERNEL(max_pool) {
  const Index w = args.width;
  const float* in = args.in<float>(2);
  fill_rows(args.out<float>(), pooled_planes * args.height, w, w, [=](Index y, Index x) {
    const float* at = in + 4 * y * w + 2 * x;
    return most(at[0], at[1], at[2 * w], at[2 * w + 1]);
  });
}

template <class T, class... Rows>
void fill_with_most(T* out, Index n, const Rows*... rows) {
  fill_from(out, n, [](Rows... values) { return most(values...); }, rows...);
}

// Each axis goes from runs of 4 to runs of 17. A ring keeps the last 16 rows of runs of 4.
KERNEL(dilate17) {
  const Index w = args.width;
  u8 *ring = static_cast<u8*>(args.scratch[0]), *line = static_cast<u8*>(args.scratch[1]);
  u8* fours = static_cast<u8*>(args.scratch[2]);
  auto row = [&](Index y) { return args.in<u8>(0) + clamp<Index>(y, 0, args.height - 1) * w; };
  auto slot = [&](Index y) { return ring + (y & 15) * w; };
  for (Index y = -12; y < args.height; ++y) {
    fill_with_most(slot(y + 4), w, row(y + 4), row(y + 5), row(y + 6), row(y + 7));
    if (y < 0) continue;
    fill_with_most(line + 8, w, slot(y - 8), slot(y - 4), slot(y), slot(y + 4), row(y + 8));
    std::fill_n(line, 8, line[8]);
    std::fill_n(line + w + 8, 8, line[w + 7]);
    fill_with_most(fours, w + 12, line, line + 1, line + 2, line + 3);
    fill_with_most(args.out<u8>() + y * w, w, fours, fours + 4, fours + 8, fours + 12, line + 16);
  }
}

void make_opaque(u8* out, const u8* in, Index pixels) {
  fill_channels<4>(out, pixels, [=](Index i, int c) { return c == 3 ? 255 : in[(i - c) / 4 * 3 + c]; });
}

KERNEL(add_alpha) { make_opaque(args.out<u8>(), args.in<u8>(0), args.n); }

// One shuffle for four pixels, which is the faster where there are no interleaving loads.
VARIANT(add_alpha, shuffled) {
  using Bytes [[gnu::vector_size(16)]] = u8;
  const u8* in = args.in<u8>(0);
  u8* out = args.out<u8>();
  Index left = args.n;
  for (; left >= 6; left -= 4, in += 12, out += 16) {
    Bytes pixels;
    std::memcpy(&pixels, in, sizeof pixels);
    pixels = __builtin_shufflevector(pixels, ~Bytes{}, 0, 1, 2, 16, 3, 4, 5, 16, 6, 7, 8, 16, 9, 10, 11, 16);
    std::memcpy(out, &pixels, sizeof pixels);
  }
  make_opaque(out, in, left);
}

// Runs of 4, 16, 64 and then 240, on tiles that stay in the cache.
KERNEL(moving_peak) {
  static_assert(peak_window == 176 + 64);
  constexpr Index tile = 2048;
  float *a = static_cast<float*>(args.scratch[0]), *b = static_cast<float*>(args.scratch[1]);
  for (Index first = 0; first < args.n; first += tile) {
    const Index n = least(tile, args.n - first);
    const float* in = args.in<float>(2) + first;
    fill_from(a, n + 236, [](auto... x) { return most(std::abs(x)...); }, in, in + 1, in + 2, in + 3);
    fill_with_most(b, n + 224, a, a + 4, a + 8, a + 12);
    fill_with_most(a, n + 176, b, b + 16, b + 32, b + 48);
    fill_with_most(args.out<float>() + first, n, a, a + 64, a + 128, a + 176);
  }
}

KERNEL(masked_softmax) {
  const Index w = args.width;
  float *kept = static_cast<float*>(args.scratch[0]), *powers = static_cast<float*>(args.scratch[1]);
  for (Index y = 0; y < args.height; ++y) {
    fill_from(
        kept, w, [](u8 mask, float x) { return mask > 127 ? x : -infinity; }, args.in<u8>(0) + y * w,
        args.in<float>(2) + y * w);
    const float top = fold(w, -infinity, [=](Index x) { return kept[x]; }, [](float a, float b) { return most(a, b); });
    fill(powers, w, [=](Index x) { return decay(kept[x] - top); });
    const float scale = 1 / fold(w, 0, [=](Index x) { return powers[x]; }, std::plus());
    fill(args.out<float>() + y * w, w, [=](Index x) { return powers[x] * scale; });
  }
}

// A ring keeps the last 8 rows as floats.
KERNEL(runtime_blur) {
  const Index w = args.width;
  const float* taps = blur_taps.data();
  float *ring = static_cast<float*>(args.scratch[0]), *line = static_cast<float*>(args.scratch[1]);
  for (Index y = -6; y < args.height; ++y) {
    std::copy_n(args.in<u8>(0) + clamp<Index>(y + 3, 0, args.height - 1) * w, w, ring + ((y + 6) & 7) * w);
    if (y < 0) continue;
    fill(line + 3, w,
         [=](Index x) { return total_of<7>([=](Index k) { return ring[((y + k) & 7) * w + x] * taps[k]; }); });
    std::fill_n(line, 3, line[3]);
    std::fill_n(line + w + 3, 3, line[w + 2]);
    fill(args.out<u8>() + y * w, w,
         [=](Index x) { return saturate<u8>(nearest(total_of<7>([=](Index k) { return line[x + k] * taps[k]; }))); });
  }
}

[[gnu::noinline]] void limit(float* __restrict left, float* __restrict right, const float* in, float ceiling, Index n) {
  for (Index i = 0; i < n; ++i) {
    const float gain = ceiling / most(std::abs(in[i]), std::abs(in[n + i]), ceiling);
    left[i] = in[i] * gain;
    right[i] = in[n + i] * gain;
  }
}

KERNEL(linked_peak) {
  limit(args.out<float>(), args.out<float>() + args.width, args.in<float>(2), ceiling_of(args), args.width);
}

KERNEL(channel_meters) {
  const Index w = args.width;
  for (Index c = 0; c < args.height; ++c) {
    const float* in = args.in<float>(2) + c * w;
    args.out<float>()[c] = fold(w, 0, [=](Index i) { return in[i] * in[i]; }, std::plus()) / float(w);
  }
}

}  // namespace
}  // namespace bench
