// The reductions as careful loops. They know each count, add floats in float, and take no care of NaN.
#include <algorithm>

#include "axes/counts.hpp"
#include "harness/loops.hpp"

namespace bench {
namespace {

// Adds Step rows at a time to the totals.
template <Index Count, Index Step, class T>
[[gnu::noinline]] void add_rows(T* __restrict totals, Index n, auto term) {
  static_assert(Count % Step == 0);
  std::fill_n(totals, n, T{});
  for (Index row = 0; row < Count; row += Step) {
    for (Index x = 0; x < n; ++x) totals[x] += total_of<Step>([=](Index k) { return term(row + k, x); });
  }
}

KERNEL(pair_min) {
  const float* in = args.in<float>(2);
  fill(args.out<float>(), args.n, [=](Index i) { return least(in[2 * i], in[2 * i + 1]); });
}

KERNEL(brightest) {
  const u8* in = args.in<u8>(0);
  fill(args.out<u8>(), args.n, [=](Index i) { return most(in[3 * i], in[3 * i + 1], in[3 * i + 2]); });
}

// In two passes, since compilers vectorise steps of 2 and 3, and not of 6.
KERNEL(downmix6) {
  constexpr Index block = 512;
  i32* const pairs = static_cast<i32*>(args.scratch[0]);
  for (Index first = 0; first < args.n; first += block) {
    const Index n = least(block, args.n - first);
    const i16* in = args.in<i16>(0) + 6 * first;
    fill(pairs, 3 * n, [=](Index i) { return in[2 * i] + in[2 * i + 1]; });
    fill(args.out<i16>() + first, n,
         [=](Index i) { return saturate<i16>((pairs[3 * i] + pairs[3 * i + 1] + pairs[3 * i + 2]) >> 2); });
  }
}

KERNEL(average_pool) {
  const Index w = args.width;
  const u8* in = args.in<u8>(0);
  fill_rows(args.out<u8>(), args.height, w, w, [=](Index y, Index x) {
    const u8* at = in + 4 * y * w + 2 * x;
    return u16(at[0] + at[1] + at[2 * w] + at[2 * w + 1] + 2) >> 2;
  });
}

KERNEL(darkest_of_five) {
  const Index w = args.width;
  const u8* in = args.in<u8>(0);
  fill_rows(args.out<u8>(), args.height, w, w, [=](Index y, Index x) {
    const u8* at = in + 5 * y * w + x;
    return least(at[0], at[w], at[2 * w], at[3 * w], at[4 * w]);
  });
}

KERNEL(stack_variance) {
  const Index n = args.n;
  const float* in = args.in<float>(2);
  fill(args.out<float>(), n, [=](Index i) {
    constexpr float share = 1.f / stacked_frames;
    const float mean = share * total_of<stacked_frames>([=](Index k) { return in[k * n + i]; });
    return share * total_of<stacked_frames>([=](Index k) { return (in[k * n + i] - mean) * (in[k * n + i] - mean); });
  });
}

KERNEL(best_class) {
  const Index w = args.width;
  const float* in = args.in<float>(2);
  fill_rows(args.out<u8>(), args.height, w, w, [=](Index y, Index x) {
    const float* scores = in + y * classes * w + x;
    float best = scores[0];
    i32 which = 0;
#pragma GCC unroll 32
    for (i32 k = 1; k < classes; ++k) {
      which = pick(scores[k * w] > best, k, which);
      best = most(best, scores[k * w]);
    }
    return which;
  });
}

KERNEL(weighted_bands) {
  const Index w = args.width;
  const float* weights = args.in<float>(3);
  for (Index y = 0; y < args.height; ++y) {
    const float* in = args.in<float>(2) + y * bands * w;
    add_rows<bands, 8>(args.out<float>() + y * w, w, [=](Index k, Index x) { return in[k * w + x] * weights[k]; });
  }
}

KERNEL(moving_sum) {
  const i16* in = args.in<i16>(0);
  i32* const out = args.out<i32>();
  i32 total = 0;
  for (Index k = 0; k < summed_window; ++k) total += in[k];
  out[0] = total;
  for (Index i = 1, n = args.n; i < n; ++i) out[i] = total += in[i + summed_window - 1] - in[i - 1];
}

KERNEL(column_sums) {
  const Index n = args.n;
  const i16* in = args.in<i16>(0);
  add_rows<summed_rows, 5>(args.out<i32>(), n, [=](Index k, Index x) { return i32{in[k * n + x]}; });
}

}  // namespace
}  // namespace bench
