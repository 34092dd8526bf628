#include "settings.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>
#include <weft/design.hpp>

using namespace weft;

namespace {

// Each of the three is one section, which does nothing unless its knob is turned.
Tensor<double, 2> equaliser_sections(const Settings& settings, int rate) {
  const auto below_half = [rate](const std::string& option, double hertz) {
    if (hertz < rate / 2.0) return hertz;
    throw std::runtime_error(option + " must be below half the sample rate of " + std::to_string(rate) + " Hz");
  };
  Tensor<double, 2> sections(3, 6);
  sections.slice(all, range(0, 6, 3)) = 1;
  if (settings.high_pass > 0) {
    sections.slice(range(0, 1)) =
        design::butter(2, design::high_pass(below_half("--high-pass", settings.high_pass)), rate);
  }
  if (settings.low_pass > 0 && settings.low_pass < rate / 2.0)
    sections.slice(range(1, 2)) = design::butter(2, design::low_pass(settings.low_pass), rate);
  if (settings.bell_gain != 0) {
    const design::Section bell =
        design::peak(below_half("--bell", settings.bell), settings.bell_q, settings.bell_gain, rate);
    sections.slice(2) = view(bell);
  }
  return sections;
}

Fir<float, float, 2> make_oversampler(const Shape<2>& block) {
  constexpr std::ptrdiff_t count = 2 * oversampling * oversampling_delay + 1;
  const auto taps = design::firwin(count, design::low_pass(0.5), oversampling, design::kaiser(count, 6, symmetric));
  return {taps * oversampling, block, Rate{oversampling, 1}};
}

float share_per_frame(double seconds, int rate) {
  return seconds == 0 ? 1 : static_cast<float>(-std::expm1(-1 / (seconds * rate)));
}

std::optional<Limiter> make_limiter(const Settings& settings, const Shape<2>& block, int rate) {
  if (settings.ceiling == 0) return std::nullopt;
  const std::ptrdiff_t ahead = std::max(std::lround(settings.look_ahead * rate), 1L);
  return Limiter{.ceiling = from_decibels(settings.ceiling),
                 .release = 1 - share_per_frame(settings.release, rate),
                 .oversampler = make_oversampler(block),
                 .peaks = {ahead, settings.block},
                 .level = Tensor<float>(1),
                 .levels = Tensor<float>(settings.block),
                 .ramp = {Tensor<double>(ahead) + 1.0 / static_cast<double>(ahead), settings.block},
                 .waiting = {ahead - 1 + oversampling_delay, block}};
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
          .limiter = make_limiter(settings, block, rate),
          .mix = Tensor<float, 2>(block),
          .meters = {make_oversampler(block), Tensor<float, 2>(channels, 1), Tensor<float, 2>(channels, 1),
                     Tensor<double, 2>(channels, 1)},
          .bits = settings.bits};
}
