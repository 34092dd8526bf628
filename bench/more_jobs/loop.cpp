// The further jobs as careful loops: row buffers, the narrowest lanes, and constant taps written into the code.
#include <algorithm>
#include <numeric>

#include "harness/rows.hpp"
#include "more_jobs/inputs.hpp"

namespace bench {
namespace {

// The sum of term(k) for k below Count, in order and unrolled.
template <Index Count>
[[gnu::always_inline]] inline auto unrolled_sum(auto term) {
  if constexpr (Count == 1) {
    return term(0);
  } else {
    return unrolled_sum<Count - 1>(term) + term(Count - 1);
  }
}

KERNEL(box7_u16) {
  const Index h = args.height, w = args.width;
  u32* const columns = static_cast<u32*>(args.scratch[0]) + 16;
  for (Index y = 0; y < h; ++y) {
    std::array<const u16*, 7> rows{};
    for (Index k = 0; k < 7; ++k) rows[k] = words(args) + (h - 1 - std::abs(h - 1 - std::abs(y + k - 3))) * w;
    fill(columns, w, [=](Index x) { return unrolled_sum<7>([&](Index k) { return rows[k][x]; }); });
    for (Index k = 1; k <= 3; ++k) {
      columns[-k] = columns[k];
      columns[w - 1 + k] = columns[w - 1 - k];
    }
    fill(args.out<u16>() + y * w, w,
         [=](Index x) { return (unrolled_sum<7>([&](Index k) { return columns[x + k - 3]; }) + 24) / 49; });
  }
}

KERNEL(sharpen_rgb) {
  const Index length = 3 * args.width;
  for (Index y = 0; y < args.height; ++y) {
    const auto [above, row, below] = rows_around<1>(args.in<u8>(0), y, args.height, length);
    auto sharpened = [a = above, b = row, c = below](Index left, Index x, Index right) {
      return saturate<u8>(i16(5 * b[x] - a[x] - c[x] - b[left] - b[right]));
    };
    u8* const out = args.out<u8>() + y * length;
    fill(out + 3, length - 6, [=](Index x) { return sharpened(x, x + 3, x + 6); });
    for (Index first = 0, last = length - 1; first < 3; ++first, --last) {
      out[first] = sharpened(first, first, first + 3);
      out[last] = sharpened(last - 3, last, last);
    }
  }
}

[[gnu::noinline]] void keep_even_pixels(u8* __restrict out, const u8* in, Index count) {
  // Four bytes at a time, of which the next pixel overwrites one.
  for (Index x = 0; x < count - 1; ++x) std::copy_n(in + 6 * x, 4, out + 3 * x);
  std::copy_n(in + 6 * (count - 1), 3, out + 3 * (count - 1));
}

KERNEL(halve_rgb) {
  const Index length = 3 * args.width;
  u8* const means = static_cast<u8*>(args.scratch[0]);
  for (Index y = 0; y < args.height / 2; ++y) {
    const u8 *a = args.in<u8>(0) + 2 * y * length, *b = a + length;
    fill(means, length - 3, [=](Index x) { return u16(a[x] + a[x + 3] + b[x] + b[x + 3] + 2) >> 2; });
    keep_even_pixels(args.out<u8>() + y * length / 2, means, args.width / 2);
  }
}

KERNEL(green_slope) {
  const Index w = args.width;
  u8* const ring = static_cast<u8*>(args.scratch[0]);
  i16* const columns = static_cast<i16*>(args.scratch[1]);
  for (Index y = 0; y < args.height; ++y) {
    const u8* pixels = args.in<u8>(0) + 3 * y * w;
    fill(ring + y % 3 * w, w, [=](Index x) { return pixels[3 * x + 1]; });
    if (y < 2) continue;
    const u8 *a = ring + (y - 2) % 3 * w, *b = ring + (y - 1) % 3 * w, *c = ring + y % 3 * w;
    fill(columns, w, [=](Index x) { return 3 * (a[x] + c[x]) + 10 * b[x]; });
    // Lanes of 32 bits, since the result may pass 16.
    fill(args.out<i16>() + (y - 2) * (w - 4), w - 4,
         [=](Index x) { return saturate<i16>(columns[x] - columns[x + 4] + 8 * (columns[x + 3] - columns[x + 1])); });
  }
}

KERNEL(unsharp_f32) {
  const Index w = args.width;
  float* const columns = static_cast<float*>(args.scratch[0]) + 16;
  for (Index y = 0; y < args.height; ++y) {
    const auto rows = rows_around<3>(args.in<float>(2), y, args.height, w);
    fill(columns, w, [=](Index x) { return unrolled_sum<7>([&](Index k) { return rows[k][x] * gaussian7[k]; }); });
    std::fill_n(columns - 3, 3, columns[0]);
    std::fill_n(columns + w, 3, columns[w - 1]);
    fill(args.out<float>() + y * w, w, [=](Index x) {
      const float blurred = unrolled_sum<7>([&](Index k) { return columns[x + k - 3] * gaussian7[k]; });
      return rows[3][x] + 1.5f * (rows[3][x] - blurred);
    });
  }
}

KERNEL(diffuse_f64) {
  const Index h = args.height, w = args.width;
  double* const zeros = static_cast<double*>(args.scratch[0]);
  std::fill_n(zeros, w, 0.);
  for (Index y = 0; y < h; ++y) {
    std::array<const double*, 5> rows{};
    for (Index k = 0; k < 5; ++k) rows[k] = y + k < 2 || y + k - 2 >= h ? zeros : field.data() + (y + k - 2) * w;
    const double* const row = rows[2];
    auto step = [=](Index x, auto across) {
      return row[x] + .1 * (unrolled_sum<5>([&](Index k) { return rows[k][x] * second_difference[k]; }) +
                            unrolled_sum<5>([&](Index k) { return across(x + k - 2) * second_difference[k]; }));
    };
    double* const out = args.out<double>() + y * w;
    fill(out + 2, w - 4, [=](Index x) { return step(x + 2, [=](Index i) { return row[i]; }); });
    for (const Index x : {Index{0}, Index{1}, w - 2, w - 1}) {
      out[x] = step(x, [=](Index i) { return i < 0 || i >= w ? 0. : row[i]; });
    }
  }
}

// One dot product of 32 for each output, on a channel that has been made dense.
KERNEL(stereo_third) {
  std::array<i16, 32> taps{};
  std::ranges::copy(stereo_taps, taps.begin());
  i16* const plane = static_cast<i16*>(args.scratch[0]);
  for (Index channel = 0; channel < 2; ++channel) {
    const i16* const in = args.in<i16>(0) + channel;
    fill(plane, args.n + 31, [=](Index i) { return in[2 * i]; });
    for (Index i = 0; i < args.n / 3; ++i) {
      i32 total = 16384;
      for (Index k = 0; k < 32; ++k) total += plane[3 * i + k] * taps[k];
      args.out<i16>()[2 * i + channel] = saturate<i16>(total >> 15);
    }
  }
}

// In float and in lanes, which is less exact than weft's sum in double. `n` is a multiple of 32.
[[gnu::noinline]] float mean_of(Index n, auto term) {
  std::array<float, 32> sums{};
  for (Index i = 0; i < n; i += 32) {
    for (Index k = 0; k < 32; ++k) sums[k] += term(i + k);
  }
  return std::accumulate(sums.begin(), sums.end(), 0.f) / float(n);
}

KERNEL(layer_norm) {
  const Index w = args.width;
  const float *gain = args.in<float>(3), *bias = gain + w;
  for (Index y = 0; y < args.height; ++y) {
    const float* row = args.in<float>(2) + y * w;
    const float mean = mean_of(w, [=](Index x) { return row[x]; });
    const float variance = mean_of(w, [=](Index x) { return (row[x] - mean) * (row[x] - mean); });
    const float scale = 1 / std::sqrt(variance + variance_floor);
    fill(args.out<float>() + y * w, w, [=](Index x) { return (row[x] - mean) * scale * gain[x] + bias[x]; });
  }
}

[[gnu::noinline]] void column_means(float* __restrict means, Index height, Index width, auto term) {
  std::fill_n(means, width, 0.f);
  for (Index y = 0; y < height; ++y) {
    for (Index x = 0; x < width; ++x) means[x] += term(y, x);
  }
  for (Index x = 0; x < width; ++x) means[x] /= float(height);
}

KERNEL(column_norm) {
  const Index h = args.height, w = args.width;
  const float* in = args.in<float>(2);
  float *means = static_cast<float*>(args.scratch[0]), *scales = static_cast<float*>(args.scratch[1]);
  auto centred = [=](Index y, Index x) { return in[y * w + x] - means[x]; };
  column_means(means, h, w, [=](Index y, Index x) { return in[y * w + x]; });
  column_means(scales, h, w, [=](Index y, Index x) { return centred(y, x) * centred(y, x); });
  for (Index x = 0; x < w; ++x) scales[x] = 1 / std::sqrt(scales[x] + variance_floor);
  fill_rows(args.out<float>(), h, w, w, [=](Index y, Index x) { return centred(y, x) * scales[x]; });
}

KERNEL(stretch_rows) {
  const Index w = args.width;
  for (Index y = 0; y < args.height; ++y) {
    const i16* row = args.in<i16>(0) + y * w;
    i16 low = row[0], high = row[0];
    for (Index x = 0; x < w; ++x) {
      low = row[x] < low ? row[x] : low;
      high = row[x] > high ? row[x] : high;
    }
    const float scale = 255.f / float(high - low);
    fill(args.out<u8>() + y * w, w, [=](Index x) { return nearest(float(row[x] - low) * scale); });
  }
}

}  // namespace
}  // namespace bench
