#include "camera.hpp"

#include <tuple>
#include <weft/dispatch.hpp>

using namespace weft;
using namespace weft::literals;

Image WEFT_DISPATCH(nv12_to_rgb, (const Plane& frame), (frame)) {
  const auto height = frame.shape()[0] / 3 * 2;
  const auto width = frame.shape()[1];
  const auto [u, v] =
      channels<2>(frame.slice(range(height, frame.shape()[0])).reshape(Shape{height / 2, width / 2, 2}));
  const auto upsampled = [](const auto& chroma) { return repeat(chroma, 2_c, axes<0, 1>) - 128_c; };
  const auto luma = 298_c * (frame.slice(range(0, height)) - 16_c) + 128_c;
  const auto cb = upsampled(u);
  const auto cr = upsampled(v);

  Image image(height, width, 3);
  auto [r, g, b] = channels<3>(image);
  assign(std::tie(r, g, b),
         std::tuple((luma + 409_c * cr) >> 8_c, (luma - 100_c * cb - 208_c * cr) >> 8_c, (luma + 516_c * cb) >> 8_c));
  return image;
}

Image WEFT_DISPATCH(blur, (const Image& image), (image)) {
  static constexpr int taps[] = {1, 4, 6, 4, 1};
  const auto bordered = pad(image, 2, 2, replicate, axes<0, 1>);
  return divide(correlate<taps>(correlate<taps>(bordered, axis<0>), axis<1>), 256_c, nearest_up);
}

Plane WEFT_DISPATCH(luma_of, (const Image& image), (image)) {
  const auto [r, g, b] = channels<3>(image);
  return divide(77_c * r + 150_c * g + 29_c * b, 256_c, nearest_up);
}

Plane WEFT_DISPATCH(sobel_edges, (const Plane& luma), (luma)) {
  const auto bordered = pad(luma, 1, 1, replicate, axes<0, 1>);
  static constexpr int sobel_x[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
  static constexpr int sobel_y[3][3] = {{-1, -2, -1}, {0, 0, 0}, {1, 2, 1}};
  return abs(correlate<sobel_x>(bordered)) + abs(correlate<sobel_y>(bordered));
}

Image WEFT_DISPATCH(ink_edges, (const Image& image, const Plane& edges, double gamma), (image, edges, gamma)) {
  Tensor<std::uint8_t> table(256);
  table = pow(cast<float>(index<0>()) / 255.F, 1 / gamma) * 255.F;

  const Tensor<std::uint8_t> ink = {16, 24, 64};
  const auto alpha = edges.reshape(Shape{edges.shape()[0], edges.shape()[1], 1});
  return lookup(table, divide(ink * alpha + image * (255_c - alpha), 255_c, nearest_up));
}
