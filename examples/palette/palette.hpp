#pragma once

#include <cstdint>
#include <weft/weft.hpp>

// Any number of colours x RGB.
using Colours = weft::Tensor<std::uint8_t, 2>;
using Pixels = weft::View<const std::uint8_t, 2>;
using Labels = weft::Tensor<std::uint8_t>;

// By k-means: up to `most` colours, the commonest first. There are fewer if the pixels have no more.
Colours find_palette(Pixels pixels, int most, int rounds);

// Writes the palette's nearest colour for each pixel, and returns the share of the pixels that each colour has.
weft::Tensor<double> repaint(weft::View<std::uint8_t, 2> out, Pixels pixels, const Colours& palette);
