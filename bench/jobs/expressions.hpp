// The filters that are timed in more than one setting.
#pragma once

#include <tuple>

#include "harness/views.hpp"

namespace bench {
// Each file keeps its own copies, as it would in a user's program.
namespace {

inline constexpr int binomial[] = {1, 4, 6, 4, 1}, ones[] = {1, 1, 1};
inline constexpr int sobel_x[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
inline constexpr int sobel_y[3][3] = {{-1, -2, -1}, {0, 0, 0}, {1, 2, 1}};

auto gaussian5(const auto& image) {
  using namespace weft;
  return divide(correlate<binomial>(correlate<binomial>(image, axis<0>), axis<1>), constant<256>, nearest_up);
}

auto edges(const auto& image) { return abs(weft::correlate<sobel_x>(image)) + abs(weft::correlate<sobel_y>(image)); }

auto median3(const auto& image) {
  return weft::stencil<3, 3>(image, [](auto... neighbours) {
    auto low = [](auto a, auto b, auto c) { return min(min(a, b), c); };
    auto high = [](auto a, auto b, auto c) { return max(max(a, b), c); };
    auto middle = [](auto a, auto b, auto c) { return max(min(a, b), min(max(a, b), c)); };
    const auto [a, b, c, d, e, f, g, h, i] = std::tuple(neighbours...);
    return middle(high(low(a, d, g), low(b, e, h), low(c, f, i)),
                  middle(middle(a, d, g), middle(b, e, h), middle(c, f, i)),
                  low(high(a, d, g), high(b, e, h), high(c, f, i)));
  });
}

auto harris(const auto& image) {
  using namespace weft;
  const auto gx = correlate<sobel_x>(image);
  const auto gy = correlate<sobel_y>(image);
  auto box = [](auto x) { return correlate<ones>(correlate<ones>(x, axis<0>), axis<1>); };
  return let(box(gx * gx), box(gy * gy), box(gx * gy),
             [](auto xx, auto yy, auto xy) { return xx * yy - xy * xy - .04f * (xx + yy) * (xx + yy); });
}

// The first image of bytes, with its border replicated.
[[maybe_unused]] inline auto replicated(const Args& args, Index by) {
  return bordered(with_margin<u8>(args, 0, 0), by, weft::replicate);
}

}  // namespace
}  // namespace bench
