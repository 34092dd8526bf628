// The gathers as careful loops, in passes over a row so that only the one that fetches is scalar.
#include <cstring>

#include "gathers/inputs.hpp"
#include "harness/loops.hpp"

namespace bench {
namespace {

template <class T>
T unaligned(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

// One row of a bilinear warp, with the border replicated. A Word holds two grey pixels, or one of RGB.
template <int Channels, class Word>
void warp_row(u8* __restrict out, const Args& args, auto y_at, auto x_at) {
  const auto h = static_cast<i32>(args.height), w = static_cast<i32>(args.width);
  i32* __restrict const at = static_cast<i32*>(args.scratch[0]);
  float* __restrict const fy = static_cast<float*>(args.scratch[1]);
  float* __restrict const fx = fy + w;
  Word* __restrict const upper = static_cast<Word*>(args.scratch[2]);
  Word* __restrict const lower = upper + 2 * args.width;
  const auto split = [](float c, i32 length, float& fraction) {
    c = clamp(c, 0.f, static_cast<float>(length - 1));
    const i32 cell = least(static_cast<i32>(c), length - 2);
    fraction = c - static_cast<float>(cell);
    return cell;
  };
  _Pragma("GCC ivdep") for (i32 x = 0; x < w; ++x) at[x] =
      Channels * (split(y_at(x), h, fy[x]) * w + split(x_at(x), w, fx[x]));
  const u8* const above = args.in<u8>(0);
  const u8* const below = above + Channels * args.width;
  _Pragma("GCC unroll 4") for (Index x = 0; x < w; ++x) {
    const Index i = at[x];
    upper[x] = unaligned<Word>(above + i);
    lower[x] = unaligned<Word>(below + i);
    if constexpr (Channels == 3) {
      upper[w + x] = unaligned<Word>(above + i + 2);
      lower[w + x] = unaligned<Word>(below + i + 2);
    }
  }
  const auto channel = [=](Index x, int shift) {
    const auto blend = [](float a, float b, float fraction) { return std::fma(b - a, fraction, a); };
    const auto across = [=](const Word* row) {
      return blend(static_cast<float>(row[x] >> shift & 255),
                   static_cast<float>(row[Channels == 3 ? w + x : x] >> (shift + 8) & 255), fx[x]);
    };
    return nearest(blend(across(upper), across(lower), fy[x]));
  };
  if constexpr (Channels == 1) {
    fill(out, w, [=](Index x) { return channel(x, 0); });
  } else {
    fill(at, w, [=](Index x) { return channel(x, 0) | channel(x, 8) << 8 | channel(x, 16) << 16; });
    const Index last = args.width - 1;
    _Pragma("GCC unroll 4") for (Index x = 0; x < last; ++x) std::memcpy(out + 3 * x, at + x, 4);
    std::memcpy(out + 3 * last, at + last, 3);
  }
}

KERNEL(rotate) {
  const float cy = static_cast<float>(args.height - 1) / 2, cx = static_cast<float>(args.width - 1) / 2;
  for (Index row = 0; row < args.height; ++row) {
    const float y = static_cast<float>(row) - cy;
    warp_row<1, u16>(
        args.out<u8>() + row * args.width, args,
        [=](i32 x) { return cy + turn_cosine * y + turn_sine * (static_cast<float>(x) - cx); },
        [=](i32 x) { return cx - turn_sine * y + turn_cosine * (static_cast<float>(x) - cx); });
  }
}

KERNEL(undistort) {
  for (Index first = 0; first < args.n; first += args.width) {
    const float* const ys = lens_maps.data() + first;
    const float* const xs = ys + args.n;
    warp_row<3, i32>(args.out<u8>() + 3 * first, args, [=](i32 x) { return ys[x]; }, [=](i32 x) { return xs[x]; });
  }
}

// A colour and the level after it fill one register.
KERNEL(colour_cube) {
  using Four [[gnu::vector_size(16)]] = float;
  i32* __restrict const cell = static_cast<i32*>(args.scratch[0]);
  float* __restrict const fraction = static_cast<float*>(args.scratch[1]);
  float* __restrict const levels = static_cast<float*>(args.scratch[2]);
  const auto mix = [](Four a, Four b, float by) { return a + (b - a) * by; };
  for (Index y = 0, n = 3 * args.width; y < args.height; ++y) {
    const u8* __restrict const in = args.in<u8>(0) + y * n;
    _Pragma("GCC ivdep") for (Index x = 0; x < n; ++x) {
      const float c = static_cast<float>(in[x]) * (16.f / 255);
      cell[x] = least(static_cast<i32>(c), 15);
      fraction[x] = c - static_cast<float>(cell[x]);
    }
    for (Index x = 0; x < n; x += 3) {
      const float* const corner = cube_levels.data() + (cell[x] * 867 + cell[x + 1] * 51 + cell[x + 2] * 3);
      const auto edge = [&](Index k) {
        return mix(unaligned<Four>(corner + k), unaligned<Four>(corner + k + 3), fraction[x + 2]);
      };
      const Four colour =
          mix(mix(edge(0), edge(51), fraction[x + 1]), mix(edge(867), edge(918), fraction[x + 1]), fraction[x]);
      std::memcpy(levels + x, &colour, sizeof colour);
    }
    fill(args.out<u8>() + y * n, n, [=](Index x) { return saturate<u8>(nearest(levels[x])); });
  }
}

// An RGGB mosaic to RGB, bilinear. The outermost pixels copy their neighbours.
KERNEL(demosaic) {
  const Index w = args.width, pitch = 3 * w;
  u8* __restrict const own = static_cast<u8*>(args.scratch[0]);
  u8* __restrict const green = static_cast<u8*>(args.scratch[1]);
  u8* __restrict const other = static_cast<u8*>(args.scratch[2]);
  for (Index y = 1; y < args.height - 1; ++y) {
    const u8 *b = args.in<u8>(0) + y * w, *a = b - w, *c = b + w;
    const auto at_colour = [&](Index x) {
      own[x] = b[x];
      green[x] = static_cast<u8>(static_cast<u16>(a[x] + c[x] + b[x - 1] + b[x + 1] + 2) >> 2);
      other[x] = static_cast<u8>(static_cast<u16>(a[x - 1] + a[x + 1] + c[x - 1] + c[x + 1] + 2) >> 2);
    };
    const auto at_green = [&](Index x) {
      own[x] = static_cast<u8>((b[x - 1] + b[x + 1] + 1) >> 1);
      green[x] = b[x];
      other[x] = static_cast<u8>((a[x] + c[x] + 1) >> 1);
    };
    const auto in_pairs = [w](auto first, auto second) {
      _Pragma("GCC ivdep") for (Index x = 1; x < w - 1; x += 2) {
        first(x);
        second(x + 1);
      }
    };
    const bool is_blue = y % 2 != 0;
    is_blue ? in_pairs(at_colour, at_green) : in_pairs(at_green, at_colour);
    u8* const out = args.out<u8>() + y * pitch;
    const u8 *red = is_blue ? other : own, *blue = is_blue ? own : other;
    _Pragma("GCC ivdep") for (Index x = 0; x < w; ++x) {
      out[3 * x] = red[x];
      out[3 * x + 1] = green[x];
      out[3 * x + 2] = blue[x];
    }
    std::memcpy(out, out + 3, 3);
    std::memcpy(out + pitch - 3, out + pitch - 6, 3);
  }
  u8* const first = args.out<u8>();
  u8* const last = first + (args.height - 1) * pitch;
  std::memcpy(first, first + pitch, static_cast<std::size_t>(pitch));
  std::memcpy(last, last - pitch, static_cast<std::size_t>(pitch));
}

// Twice the size under 1 4 6 4 1. The border reflects before the image and replicates after it.
KERNEL(pyr_up) {
  const Index h = args.height / 2, w = args.width / 2;
  u16* const sums = static_cast<u16*>(args.scratch[0]);
  const auto widen = [=](Index row, auto column_sum) {
    fill(sums + 1, w, column_sum);
    sums[0] = sums[2];
    sums[w + 1] = sums[w];
    fill(args.out<u16>() + row * w, w, [=](Index x) {
      return static_cast<u16>(sums[x] + 6 * sums[x + 1] + sums[x + 2] + 32) >> 6 |
             static_cast<u16>(sums[x + 1] + sums[x + 2] + 8) >> 4 << 8;
    });
  };
  for (Index y = 0; y < h; ++y) {
    const u8 *b = args.in<u8>(0) + y * w, *a = y > 0 ? b - w : b + w, *c = y < h - 1 ? b + w : b;
    widen(2 * y, [=](Index x) { return a[x] + 6 * b[x] + c[x]; });
    widen(2 * y + 1, [=](Index x) { return 4 * (b[x] + c[x]); });
  }
}

}  // namespace
}  // namespace bench
