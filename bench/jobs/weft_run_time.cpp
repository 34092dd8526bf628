// The jobs whose taps or factors the peers know when compiling, with those given to weft at run time.
#include <tuple>
#include <utility>

#include "harness/views.hpp"

namespace bench {
namespace {
using namespace weft;

auto gaussian5(const Args& args) {
  static const i16 taps[] = {1, 4, 6, 4, 1};
  const auto image = bordered(with_margin<u8>(args, 0, 0), 2, replicate);
  return divide(correlate(correlate(image, view(taps), axis<0>), view(taps), axis<1>), 256, nearest_up);
}

// The horizontal and the vertical gradient.
template <class Tap>
auto sobel(const auto& image) {
  static const Tap across[] = {-1, 0, 1, -2, 0, 2, -1, 0, 1}, down[] = {-1, -2, -1, 0, 0, 0, 1, 2, 1};
  return std::pair(correlate(image, view(across, Shape{3, 3})), correlate(image, view(down, Shape{3, 3})));
}

KERNEL(gaussian5) { assign(out_image<u8>(args), gaussian5(args)); }

KERNEL(pyr_down) {
  assign(view(args.out<u8>(), Shape{args.height / 2, args.width / 2}), decimate(gaussian5(args), 2, axes<0, 1>));
}

KERNEL(edges) {
  const auto [gx, gy] = sobel<i8>(bordered(with_margin<u8>(args, 0, 0), 1, replicate));
  assign(out_image<u8>(args), abs(gx) + abs(gy));
}

KERNEL(harris) {
  static const float ones[] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
  const auto [gx, gy] = sobel<float>(with_margin<float>(args, 2, 2));
  auto box = [](auto x) { return correlate(x, view(ones, Shape{3, 3})); };
  const auto xx = box(gx * gx), yy = box(gy * gy), xy = box(gx * gy);
  assign(out_image<float>(args), xx * yy - xy * xy - .04f * (xx + yy) * (xx + yy));
}

KERNEL(nv12_to_rgb) {
  const Index h = args.height, w = args.width;
  const auto [half_u, half_v] = channels<2>(view(args.in<u8>(1), Shape{h / 2, w / 2, 2}));
  const auto y = 298 * (view(args.in<u8>(0), Shape{h, w}) - 16) + 128;
  const auto u = repeat(half_u, 2, axes<0, 1>) - 128;
  const auto v = repeat(half_v, 2, axes<0, 1>) - 128;
  auto [r, g, b] = channels<3>(view(args.out<u8>(), Shape{h, w, 3}));
  assign(std::tie(r, g, b), std::tuple((y + 409 * v) >> 8, (y - 100 * u - 208 * v) >> 8, (y + 516 * u) >> 8));
}

}  // namespace
}  // namespace bench
