#pragma once

#include <weft/weft.hpp>

#include "common/image.hpp"

// Frames x bands, in decibels. Frames are Hann windows of `size` samples, centred `hop` apart. The bands are triangles,
// evenly spaced in mels from 0 Hz to half the rate.
weft::Tensor<float, 2> log_mel(weft::View<const float> sound, int rate, int size, int hop, int bands);

// Time runs to the right and frequency upward. The loudest level is white, and 80 dB below it is black.
Image picture_of(const weft::Tensor<float, 2>& decibels, int zoom);
