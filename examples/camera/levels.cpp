// Changes of level that follow the picture. Their time goes to the library's own routines, so one copy serves.
#include "camera.hpp"

using namespace weft;
using namespace weft::literals;

Image equalised(const Image& image) {
  Tensor<std::int32_t> counts(256);
  histogram(counts, luma_of(image));
  const std::int32_t darkest = counts(argmax(counts > 0_c));
  const auto others = static_cast<std::int32_t>(image.size() / 3 - darkest);
  if (others == 0) return image;
  const Tensor<std::uint8_t> table = divide(cast<std::int32_t>(cumsum(counts) - darkest) * 255_c, others, nearest_up);
  return lookup(table, image);
}

Image thresholded(const Image& image, int radius) {
  const Plane luma = luma_of(image);
  const auto [height, width] = luma.shape();
  const int side = 2 * radius + 1;
  // The totals may wrap, since the sum over any one box fits.
  const auto totals = cumsum(cumsum(pad(luma, radius, radius, replicate, axes<0, 1>), axis<1>), axis<0>);
  const Tensor<std::uint32_t, 2> integral = cast<std::uint32_t>(pad(totals, 1, 0, 0_c, axes<0, 1>), wrap);
  const auto corner = [&](int y, int x) { return integral.slice(range(y, y + height), range(x, x + width)); };
  const auto box = cast<std::uint32_t>(corner(side, side) - corner(0, side) - corner(side, 0) + corner(0, 0), wrap);

  Image result(image.shape());
  result = ((luma * (10 * side * side) > box * 9_c) * 255_c).slice(all, all, new_axis);
  return result;
}
