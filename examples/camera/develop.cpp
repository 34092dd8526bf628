// From a sensor's Bayer mosaic to a picture. Most of the time goes to the library's own routines, so one copy serves.
#include <stdexcept>
#include <tuple>

#include "camera.hpp"

using namespace weft;
using namespace weft::literals;

namespace {

// Four values for each square of 2 x 2 pixels, in reading order.
auto squares(const auto& a, const auto& b, const auto& c, const auto& d) {
  return interleave(axis<0>, interleave(axis<1>, a, b), interleave(axis<1>, c, d));
}

Image demosaiced(const Plane& mosaic) {
  // A reflection keeps the pattern, so red lies at (1, 1) and blue at (2, 2).
  const Plane bordered = pad(mosaic, 1, 1, reflect, axes<0, 1>);
  const Shape size = mosaic.shape();
  const auto at = [&](int y, int x) {
    return bordered.slice(range(y, y + size[0] - 1, 2), range(x, x + size[1] - 1, 2));
  };
  const auto two = [](auto a, auto b) { return (a + b + 1_c) >> 1_c; };
  const auto four = [](auto a, auto b, auto c, auto d) { return (a + b + c + d + 2_c) >> 2_c; };
  const auto across = [&](int y, int x) { return two(at(y, x - 1), at(y, x + 1)); };
  const auto down = [&](int y, int x) { return two(at(y - 1, x), at(y + 1, x)); };
  const auto sides = [&](int y, int x) { return four(at(y - 1, x), at(y, x - 1), at(y, x + 1), at(y + 1, x)); };
  const auto corners = [&](int y, int x) {
    return four(at(y - 1, x - 1), at(y - 1, x + 1), at(y + 1, x - 1), at(y + 1, x + 1));
  };
  const auto red = squares(at(1, 1), across(1, 2), down(2, 1), corners(2, 2));
  const auto green = squares(sides(1, 1), at(1, 2), at(2, 1), sides(2, 2));
  const auto blue = squares(corners(1, 1), down(1, 2), across(2, 1), at(2, 2));
  return stack(axis<2>, red, green, blue);
}

constexpr int cube_side = 17;

// An S-shaped curve for contrast, and then a change of saturation.
Tensor<float, 4> colour_cube(float saturation) {
  const Tensor<float> level = linspace(0.F, 1.F, cube_side);
  const Tensor<float> curve = 255.F * (level + level * level * (3.F - 2.F * level)) / 2.F;
  Tensor<float, 4> cube(cube_side, cube_side, cube_side, 3);
  auto [r, g, b] = channels<3>(cube);
  assign(std::tie(r, g, b), std::tuple(curve.slice(all, new_axis, new_axis), curve.slice(all, new_axis), view(curve)));
  const Tensor<float, 4> luma = (0.299F * r + 0.587F * g + 0.114F * b).slice(all, all, all, new_axis);
  return luma + saturation * (cube - luma);
}

}  // namespace

Plane mosaic_of(const Image& image) {
  if (image.shape()[0] < 2 || image.shape()[1] < 2) throw std::runtime_error("a mosaic needs at least 2 x 2 pixels");
  const auto at = [&](int y, int x, int colour) {
    return image.slice(range(y, image.shape()[0] / 2 * 2, 2), range(x, image.shape()[1] / 2 * 2, 2), colour);
  };
  return squares(at(0, 0, 0), at(0, 1, 1), at(1, 0, 1), at(1, 1, 2));
}

Image developed(const Plane& mosaic, float barrel, float saturation) {
  const auto [height, width] = mosaic.shape();
  const float cy = static_cast<float>(height - 1) / 2;
  const float cx = static_cast<float>(width - 1) / 2;
  const auto y = arange(height).slice(all, new_axis) - cy;
  const auto x = arange(width) - cx;
  const auto zoom = 1.F - (y * y + x * x) * (barrel / (cy * cy + cx * cx));
  const auto straight = sample(demosaiced(mosaic), std::tuple(cy + y * zoom, cx + x * zoom), Interpolation::Linear);
  return sample(colour_cube(saturation), channels<3>(straight * ((cube_side - 1) / 255.F)), Interpolation::Linear);
}
