// The jobs that are timed on several threads as well as on one.
#pragma once

#include "harness/views.hpp"

namespace bench {
// Each file keeps its own copies, as it would in a user's program.
namespace {

[[maybe_unused]] inline auto gaussian5(const Args& args) {
  using namespace weft;
  static const i16 taps[] = {1, 4, 6, 4, 1};
  const auto image = bordered(view(args.in<u8>(0), Shape{args.height, args.width}), 2, replicate);
  return divide(correlate(correlate(image, view(taps), axis<0>), view(taps), axis<1>), 256, nearest_up);
}

// The horizontal and the vertical gradient.
template <class Tap>
auto sobel(const auto& image) {
  using namespace weft;
  static const Tap across[] = {-1, 0, 1, -2, 0, 2, -1, 0, 1}, down[] = {-1, -2, -1, 0, 0, 0, 1, 2, 1};
  return std::pair(correlate(image, view(across, Shape{3, 3})), correlate(image, view(down, Shape{3, 3})));
}

[[maybe_unused]] inline auto harris(const Args& args) {
  using namespace weft;
  static const float ones[] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
  const auto [gx, gy] = sobel<float>(view(args.in<float>(2), Shape{args.height + 4, args.width + 4}));
  auto box = [](auto x) { return correlate(x, view(ones, Shape{3, 3})); };
  const auto xx = box(gx * gx), yy = box(gy * gy), xy = box(gx * gy);
  return xx * yy - xy * xy - .04f * (xx + yy) * (xx + yy);
}

}  // namespace
}  // namespace bench
