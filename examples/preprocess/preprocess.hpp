#pragma once

#include <cstddef>
#include <cstdint>
#include <weft/weft.hpp>

#include "common/image.hpp"

// Code k of a colour plane stands for k * scales(colour).
struct QuantizedPlanes {
  weft::Tensor<std::int8_t, 3> codes;
  weft::Tensor<float> scales;
};

struct Verdict {
  weft::Tensor<float> probabilities;
  std::ptrdiff_t best;
};

// Both fit the picture into a grey square, as RGB x side x side, normalised with ImageNet's mean and deviation.
weft::Tensor<weft::half, 3> to_half_planes(const Image& image, int side);
QuantizedPlanes to_int8_planes(const Image& image, int side);

Verdict classify(weft::View<const weft::qasymm8_signed> scores);
