#include "low_pass.hpp"

#include <numbers>

using namespace weft;

Tensor<float> low_pass(double cutoff, int delay) {
  const auto angle = (cast<double>(index<0>()) - delay) * std::numbers::pi;
  Tensor<double> taps(2 * delay + 1);
  taps = sin(angle * (2 * cutoff)) / angle * (0.54 + 0.46 * cos(angle / delay));
  taps(delay) = 2 * cutoff;  // the limit of 0 / 0
  return taps / sum(taps);
}
