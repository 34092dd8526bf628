#pragma once

#include <cstdint>
#include <string>
#include <weft/weft.hpp>

#include "common/image.hpp"

// Height x width x 1, so that it broadcasts over the colours. 255 leaves a pixel as it is.
using Mask = weft::Tensor<std::uint8_t, 3>;

// What the job needs between passes, if it is not fused.
struct Temporaries {
  weft::Tensor<std::uint16_t, 3> product;
  weft::Tensor<float, 3> scaled;
};

void draw_mask(Mask& mask, float strength);

// Both compute out = image * mask * scale.
void fused(Image& out, const Image& image, const Mask& mask, float scale);
void in_passes(Image& out, const Image& image, const Mask& mask, float scale, Temporaries& temporaries);

std::string fused_plan(Image& out, const Image& image, const Mask& mask, float scale);
