// Image jobs made of slices and repeats, as a user writes them.
#include <tuple>

#include "harness/views.hpp"
#include "jobs/inputs.hpp"

namespace bench {
namespace {
using namespace weft;
using namespace weft::literals;

KERNEL(nv12_to_rgb) {
  const Index h = args.height, w = args.width;
  const auto [half_u, half_v] = channels<2>(view(args.in<u8>(1), Shape{h / 2, w / 2, 2}));
  const auto y = 298_c * (view(args.in<u8>(0), Shape{h, w}) - 16_c) + 128_c;
  const auto u = repeat(half_u, 2_c, axes<0, 1>) - 128_c;
  const auto v = repeat(half_v, 2_c, axes<0, 1>) - 128_c;
  auto [r, g, b] = channels<3>(view(args.out<u8>(), Shape{h, w, 3}));
  assign(std::tie(r, g, b),
         std::tuple((y + 409_c * v) >> 8_c, (y - 100_c * u - 208_c * v) >> 8_c, (y + 516_c * u) >> 8_c));
}

KERNEL(depthwise3) {
  const Index h = args.height, w = args.width;
  const auto image = view(depthwise_image(args), Shape{h + 2, w + 2, depth});
  const auto weights = view(depthwise_weights(args), Shape{3, 3, depth});
  auto tap = [&](Index y, Index x) { return image.slice(range(y, y + h), range(x, x + w)) * weights.slice(y, x); };
  auto row = [&](Index y) { return tap(y, 0) + tap(y, 1) + tap(y, 2); };
  assign(view(args.out<i8>(), Shape{h, w, depth}),
         cast<i32>(row(0) + row(1) + row(2) + view(depthwise_biases), wrap) * view(depthwise_scales));
}

}  // namespace
}  // namespace bench
