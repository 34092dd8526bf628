// Image jobs made of slices and repeats, as a user writes them.
#include <tuple>

#include "harness/views.hpp"
#include "jobs/inputs.hpp"

namespace bench {
namespace {
using namespace weft;

// Two assignments, since the slices are of a padded copy.
KERNEL(median3) {
  const Index h = args.height, w = args.width;
  const auto image = view(static_cast<u8*>(args.scratch[0]), Shape{h + 2, w + 2});
  assign(image, bordered(view(args.in<u8>(0), Shape{h, w}), 1, replicate));
  auto at = [&](Index y, Index x) { return image.slice(range(y, y + h), range(x, x + w)); };
  auto low = [](auto a, auto b, auto c) { return min(min(a, b), c); };
  auto high = [](auto a, auto b, auto c) { return max(max(a, b), c); };
  auto middle = [](auto a, auto b, auto c) { return max(min(a, b), min(max(a, b), c)); };
  auto columns = [&](auto across, auto down) {
    auto column = [&](Index x) { return down(at(0, x), at(1, x), at(2, x)); };
    return across(column(0), column(1), column(2));
  };
  assign(out_image<u8>(args), middle(columns(high, low), columns(middle, middle), columns(low, high)));
}

KERNEL(nv12_to_rgb) {
  const Index h = args.height, w = args.width;
  const auto [half_u, half_v] = channels<2>(view(args.in<u8>(1), Shape{h / 2, w / 2, 2}));
  auto doubled = [](auto x) { return repeat(repeat(x, 2, axis<0>), 2, axis<1>) - 128; };
  const auto y = 298 * (view(args.in<u8>(0), Shape{h, w}) - 16) + 128;
  const auto u = doubled(half_u);
  const auto v = doubled(half_v);
  auto [r, g, b] = channels<3>(view(args.out<u8>(), Shape{h, w, 3}));
  assign(std::tie(r, g, b), std::tuple((y + 409 * v) >> 8, (y - 100 * u - 208 * v) >> 8, (y + 516 * u) >> 8));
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
