#pragma once

#include <cstddef>
#include <optional>
#include <weft/weft.hpp>

struct Converter {
  weft::Fir<float, float, 2> filter;
  // For the rest of a ratio whose terms are too large for the filter.
  std::optional<weft::Resampler<float, 2>> resampler;
  int bits;
  // The place in the result of the next output. It starts below zero, by the delay.
  std::ptrdiff_t position;
  std::ptrdiff_t length;
};

// Takes frames x channels, and writes those of the outputs that lie within the result, as interleaved samples.
// Returns how many frames that is.
std::ptrdiff_t convert(Converter& converter, weft::View<const float, 2> block, std::byte* pcm);
