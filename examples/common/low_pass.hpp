#pragma once

#include <cstddef>
#include <weft/weft.hpp>

// An odd number of taps with a gain of 1 up to `pass`, and `decibels` less from `stop` on. Frequencies are in cycles
// per sample. The filter's delay, half its length rounded down, is a multiple of `delay_unit`.
weft::Tensor<double> low_pass(double pass, double stop, double decibels, std::ptrdiff_t delay_unit = 1);
