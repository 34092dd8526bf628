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

// Both give RGB x height x width, normalised with ImageNet's mean and deviation.
weft::Tensor<weft::half, 3> to_half_planes(const Image& image);
QuantizedPlanes to_int8_planes(const Image& image);

Verdict classify(weft::View<const weft::qasymm8_signed> scores);
