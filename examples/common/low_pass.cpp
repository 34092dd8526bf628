#include "low_pass.hpp"

#include <cmath>
#include <numbers>

using namespace weft;

// A sinc under the window exp(beta * sqrt(1 - x * x)), which is close to Kaiser's and needs no Bessel function. Its
// main lobe ends at beta / delay radians per sample, and each unit of beta lowers the ripple by over 8.5 dB.
Tensor<double> low_pass(double pass, double stop, double decibels, std::ptrdiff_t delay_unit) {
  constexpr double pi = std::numbers::pi;
  const double beta = decibels / 8.5;
  const auto units = std::ceil(beta / (pi * (stop - pass)) / static_cast<double>(delay_unit));
  const std::ptrdiff_t delay = static_cast<std::ptrdiff_t>(units) * delay_unit;

  const auto time = cast<double>(index<0>()) - delay;
  const auto x = time / delay;
  Tensor<double> taps(2 * delay + 1);
  taps = sin(time * (pi * (pass + stop))) / (time * pi) * exp(beta * (sqrt(1 - x * x) - 1));
  taps(delay) = pass + stop;  // the limit of 0 / 0
  taps /= sum(taps);
  return taps;
}
