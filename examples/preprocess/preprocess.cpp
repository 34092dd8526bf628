#include "preprocess.hpp"

#include <weft/dispatch.hpp>

using namespace weft;

namespace {

constexpr float average[] = {123.675F, 116.28F, 103.53F};
constexpr float inverse_deviation[] = {1 / 58.395F, 1 / 57.12F, 1 / 57.375F};

// Lazy: each destination gets its own single pass over the pixels.
auto normalised_planes(const Image& image) {
  return (image.permute(2, 0, 1) - view(average, Shape{3, 1, 1})) * view(inverse_deviation, Shape{3, 1, 1});
}

}  // namespace

Tensor<half, 3> WEFT_DISPATCH(to_half_planes, (const Image& image), (image)) { return normalised_planes(image); }

QuantizedPlanes WEFT_DISPATCH(to_int8_planes, (const Image& image), (image)) {
  // Each colour's farthest value from its mean, which is white's, becomes 127.
  QuantizedPlanes planes{Tensor<std::int8_t, 3>(3, image.shape()[0], image.shape()[1]),
                         (255.F - view(average)) * view(inverse_deviation) / 127.F};
  per_channel<qasymm8_signed>(planes.codes, planes.scales, axis<0>) = normalised_planes(image);
  return planes;
}

Verdict WEFT_DISPATCH(classify, (View<const qasymm8_signed> scores), (scores)) {
  // A quantized operand stands for its real values, so dequantizing takes no step of its own.
  Tensor<float> weights = exp(scores - reduce_max(scores));
  weights /= sum(weights);
  return {weights, argmax(scores)};
}
