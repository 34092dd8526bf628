// Products, sums by label and order statistics, as plain loops and the standard library's algorithms.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "products/inputs.hpp"

namespace bench {
namespace {

void multiply(const Args& args, bool turns_a, bool turns_b) {
  const Index n = args.width;
  const float* const a = args.in<float>(2);
  const float* b = args.in<float>(3);
  if (turns_b) {
    auto* const turned = static_cast<float*>(args.scratch[0]);
    for (Index k = 0; k < n; ++k) {
      for (Index j = 0; j < n; ++j) turned[k * n + j] = b[j * n + k];
    }
    b = turned;
  }
  for (Index i = 0; i < n; ++i) {
    float* __restrict const row = args.out<float>() + i * n;
    std::fill_n(row, n, 0);
    for (Index k = 0; k < n; ++k) {
      const float factor = turns_a ? a[k * n + i] : a[i * n + k];
      for (Index j = 0; j < n; ++j) row[j] = std::fma(factor, b[k * n + j], row[j]);
    }
  }
}

KERNEL(matmul) { multiply(args, false, false); }

KERNEL(matmul_at) { multiply(args, true, false); }

KERNEL(matmul_bt) { multiply(args, false, true); }

KERNEL(pointwise) {
  i8 filters[features][features];
  for (Index k = 0; k < features; ++k) {
    for (Index j = 0; j < features; ++j) filters[j][k] = static_cast<i8>(args.in<u8>(1)[k * features + j]);
  }
  for (Index i = 0; i < args.height; ++i) {
    const u8* const pixel = args.in<u8>(0) + i * features;
    for (Index j = 0; j < features; ++j) {
      i32 total = 0;
      for (Index k = 0; k < features; ++k) total += pixel[k] * filters[j][k];
      args.out<i32>()[i * features + j] = total;
    }
  }
}

KERNEL(centre_sums) {
  double sums[label_count][3] = {};
  const u8* const labels = args.in<u8>(0);
  const float* const points = args.in<float>(2);
  for (Index i = 0; i < args.n; ++i) {
    for (Index c = 0; c < 3; ++c) sums[labels[i] >> 4][c] += points[3 * i + c];
  }
  for (Index i = 0; i < 3 * label_count; ++i) args.out<float>()[i] = static_cast<float>(sums[i / 3][i % 3]);
}

// Finds each median bit by bit, which compilers make vector code.
KERNEL(median5) {
  const Index width = args.width;
  for (Index y = 0; y < args.height; ++y) {
    const u8* __restrict const in = args.in<u8>(0) + y * (width + 4);
    u8* __restrict const medians = args.out<u8>() + y * width;
    std::fill_n(medians, width, 0);
    for (u8 bit = 128; bit > 0; bit /= 2) {
      for (Index x = 0; x < width; ++x) {
        const u8 guess = medians[x] | bit;
        u8 below = 0;
#pragma GCC unroll 25
        for (Index k = 0; k < 25; ++k) below += in[k / 5 * (width + 4) + x + k % 5] < guess ? 1 : 0;
        medians[x] = below <= 12 ? guess : medians[x];
      }
    }
  }
}

KERNEL(best50) {
  const float* const values = args.in<float>(2);
  auto* const order = static_cast<i32*>(args.scratch[0]);
  std::iota(order, order + args.n, 0);
  std::partial_sort(order, order + best_count, order + args.n,
                    [values](i32 a, i32 b) { return values[a] > values[b] || (values[a] == values[b] && a < b); });
  std::copy_n(order, best_count, args.out<i32>());
}

}  // namespace
}  // namespace bench
