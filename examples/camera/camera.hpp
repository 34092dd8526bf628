#pragma once

#include <cstdint>
#include <weft/weft.hpp>

#include "common/image.hpp"

using Plane = weft::Tensor<std::uint8_t, 2>;

// `frame` is height rows of luma, then height / 2 rows of interleaved U and V, in BT.601's limited range.
Image nv12_to_rgb(weft::View<const std::uint8_t, 2> frame);

// A 5 x 5 binomial blur.
Image blur(const Image& image);

// |gx| + |gy| of the luma, saturated.
Plane sobel_edges(const Image& image);

// Blends ink into the picture, with the edges as alpha, then applies the gamma.
Image ink_edges(const Image& image, const Plane& edges, double gamma);
