#include "preprocess.hpp"

#include <algorithm>
#include <weft/dispatch.hpp>

using namespace weft;

namespace {

constexpr float average[] = {123.675F, 116.28F, 103.53F};
constexpr float inverse_deviation[] = {1 / 58.395F, 1 / 57.12F, 1 / 57.375F};

// Lazy: each destination gets its own single pass over the pixels.
auto letterboxed_planes(const Image& image, std::ptrdiff_t side) {
  const auto [height, width, colours] = image.shape();
  const std::ptrdiff_t longer = std::max(height, width);
  const auto fitted = [=](std::ptrdiff_t length) {
    return std::max<std::ptrdiff_t>((length * side + longer / 2) / longer, 1);
  };
  const auto centred = [side](const auto& x, std::ptrdiff_t length, auto along) {
    return pad(x, (side - length) / 2, (side - length + 1) / 2, std::uint8_t{114}, along);
  };
  const Shape size{fitted(height), fitted(width)};
  const auto scaled = resize(image, size, longer > side ? Interpolation::Area : Interpolation::Linear);
  const auto framed = centred(centred(scaled, size[0], axis<0>), size[1], axis<1>);
  return (framed.permute(2, 0, 1) - view(average, Shape{3, 1, 1})) * view(inverse_deviation, Shape{3, 1, 1});
}

}  // namespace

Tensor<half, 3> WEFT_DISPATCH(to_half_planes, (const Image& image, int side), (image, side)) {
  return letterboxed_planes(image, side);
}

QuantizedPlanes WEFT_DISPATCH(to_int8_planes, (const Image& image, int side), (image, side)) {
  // Each colour's farthest value from its mean, which is white's, becomes 127.
  QuantizedPlanes planes{Tensor<std::int8_t, 3>(3, side, side),
                         (255.F - view(average)) * view(inverse_deviation) / 127.F};
  per_channel<qasymm8_signed>(planes.codes, planes.scales, axis<0>) = letterboxed_planes(image, side);
  return planes;
}

Verdict WEFT_DISPATCH(classify, (View<const qasymm8_signed> scores), (scores)) {
  // A quantized operand stands for its real values, so dequantizing takes no step of its own.
  Tensor<float> weights = exp(scores - reduce_max(scores));
  weights /= sum(weights);
  return {weights, argmax(scores)};
}
