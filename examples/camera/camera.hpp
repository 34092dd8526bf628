#pragma once

#include <cstdint>
#include <weft/weft.hpp>

#include "common/image.hpp"

using Plane = weft::Tensor<std::uint8_t, 2>;

// `frame` is height rows of luma, then height / 2 rows of interleaved U and V, in BT.601's limited range.
Image nv12_to_rgb(const Plane& frame);

// What an RGGB sensor would see of a picture, less any odd last row or column.
Plane mosaic_of(const Image& image);

// Demosaics an RGGB frame of even lengths, corrects its lens, and grades it with a colour cube. The lens has drawn the
// corners in by `barrel` of their distance from the centre.
Image developed(const Plane& mosaic, float barrel, float saturation);

// A 5 x 5 binomial blur.
Image blur(const Image& image);

Plane luma_of(const Image& image);

// |gx| + |gy|, saturated.
Plane sobel_edges(const Plane& luma);

// Blends ink into the picture, with the edges as alpha, then applies the gamma.
Image ink_edges(const Image& image, const Plane& edges, double gamma);

// Maps every colour through the table that spreads the luma's histogram evenly.
Image equalised(const Image& image);

// White where the luma is above 90% of its mean over the square around it, and black elsewhere.
Image thresholded(const Image& image, int radius);
