#include "settings.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <stdexcept>
#include <string>

using namespace weft;

namespace {

using Section = std::array<double, 6>;
constexpr Section unchanged = {1, 0, 0, 1, 0, 0};

// The bilinear transform of (high * s^2 + band * s + low) / (s^2 + damping * s + 1), with s = i at `hertz`.
Section section(const std::string& option, double hertz, int rate, double high, double band, double low,
                double damping) {
  if (hertz >= rate / 2.0) {
    throw std::runtime_error(option + " must be below half the sample rate of " + std::to_string(rate) + " Hz");
  }
  const double k = std::tan(std::numbers::pi * hertz / rate);
  return {high + band * k + low * k * k, 2 * (low * k * k - high), high - band * k + low * k * k,
          1 + damping * k + k * k,       2 * (k * k - 1),          1 - damping * k + k * k};
}

Tensor<double, 2> equaliser_sections(const Settings& settings, int rate) {
  constexpr double butterworth = std::numbers::sqrt2;
  const double root_gain = std::pow(10, settings.bell_gain / 40);
  const Section rows[] = {
      settings.high_pass == 0 ? unchanged : section("--high-pass", settings.high_pass, rate, 1, 0, 0, butterworth),
      settings.low_pass == 0 || settings.low_pass >= rate / 2.0
          ? unchanged
          : section("--cutoff", settings.low_pass, rate, 0, 0, 1, butterworth),
      settings.bell_gain == 0 ? unchanged
                              : section("--bell", settings.bell, rate, 1, root_gain / settings.bell_q, 1,
                                        1 / (root_gain * settings.bell_q))};
  Tensor<double, 2> sections(std::size(rows), 6);
  for (std::size_t k = 0; k < std::size(rows); ++k) std::ranges::copy(rows[k], &sections(k, 0));
  return sections;
}

float share_per_frame(double seconds, int rate) {
  return seconds == 0 ? 1 : static_cast<float>(-std::expm1(-1 / (seconds * rate)));
}

}  // namespace

float from_decibels(double decibels) { return static_cast<float>(std::pow(10, decibels / 20)); }

Strip make_strip(const Settings& settings, int channels, int rate) {
  const Shape block{channels, settings.block};
  const std::ptrdiff_t echo_frames = std::lround(settings.echo * rate);
  return {.equaliser = {equaliser_sections(settings, rate), block},
          .compressor = {.attack = share_per_frame(settings.attack, rate),
                         .release = share_per_frame(settings.release, rate),
                         .threshold = from_decibels(settings.threshold),
                         .exponent = static_cast<float>(1 / settings.ratio - 1),
                         .level = Tensor<float>(1),
                         .gains = Tensor<float, 2>(1, settings.block)},
          .echo = {echo_frames, block},
          .echo_gain = echo_frames == 0 ? 0 : from_decibels(settings.echo_gain),
          .mix = Tensor<float, 2>(block),
          .meters = {Tensor<float, 2>(channels, 1), Tensor<double, 2>(channels, 1)},
          .bits = settings.bits};
}
