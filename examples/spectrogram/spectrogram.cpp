#include "spectrogram.hpp"

#include <cmath>
#include <weft/design.hpp>
#include <weft/fft.hpp>

using namespace weft;

namespace {

// Bands x bins.
Tensor<float, 2> mel_filters(int rate, int size, int bands) {
  const auto highest = static_cast<float>(std::log10(1 + rate / 1400.0));
  const auto hertz = 700.F * (exp10(linspace(0.F, highest, bands + 2)) - 1.F);
  const Tensor<float, 2> corners = windows(hertz, 3);
  const auto corner = [&](int k) { return corners.slice(all, range(k, k + 1)); };
  const Tensor<float> bins =
      linspace(0, size / 2, size / 2 + 1) * (static_cast<float>(rate) / static_cast<float>(size));
  return max(min((bins - corner(0)) / (corner(1) - corner(0)), (corner(2) - bins) / (corner(2) - corner(1))), 0.F);
}

}  // namespace

Tensor<float, 2> log_mel(View<const float> sound, int rate, int size, int hop, int bands) {
  const Tensor<float> hann = design::hann(size, periodic);
  const Tensor<float, 2> filters = mel_filters(rate, size, bands);
  const auto frames = windows(pad(sound, size / 2, size - size / 2, reflect), size, hop);
  return 10.F * log10(max(matmul(norm(rfft(frames * hann)), filters.permute(1, 0)), 1e-10F));
}

Image picture_of(const Tensor<float, 2>& decibels, int zoom) {
  static constexpr std::uint8_t stops[] = {0, 0, 0, 70, 20, 110, 190, 50, 90, 250, 150, 30, 255, 255, 255};
  const Tensor<std::uint8_t, 2> palette = resize(view(stops, Shape{5, 3}), Shape{256}, Interpolation::Linear);
  const Tensor<std::uint8_t, 2> levels =
      flip(decibels.permute(1, 0), axis<0>) * (255.F / 80) + (255 - reduce_max(decibels) * (255.F / 80));
  const auto [height, width] = levels.shape();
  const Tensor<std::uint8_t, 2> colours = take(palette, levels.reshape(Shape{height * width}), axis<0>);
  return resize(colours.reshape(Shape{height, width, 3}), Shape{height * zoom, width * zoom}, Interpolation::Nearest);
}
