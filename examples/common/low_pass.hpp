#pragma once

#include <weft/weft.hpp>

// 2 * delay + 1 taps of a Hamming-windowed sinc, with a gain of 1. The cutoff is in cycles per sample, up to 0.5.
weft::Tensor<float> low_pass(double cutoff, int delay);
