#pragma once

#include <cstddef>
#include <weft/weft.hpp>

struct Converter {
  weft::Fir<float, float, 2> filter;
  int bits;
  // The place in the result of the filter's next output. It starts below zero, by the filter's delay.
  std::ptrdiff_t position;
  std::ptrdiff_t length;
};

// Takes frames x channels, and writes those of the filter's outputs that lie within the result, as interleaved samples.
// Returns how many frames that is.
std::ptrdiff_t convert(Converter& converter, weft::View<const float, 2> block, std::byte* pcm);
