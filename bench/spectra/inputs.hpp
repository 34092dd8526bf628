// What the contenders for spectra share.
#pragma once

#include <complex>
#include <vector>

#include "harness/kernel.hpp"

namespace bench {

inline constexpr Index frame_length = 400, frame_hop = 160;  // of the spectrogram
inline constexpr Index stft_length = 512, stft_hop = 128;
inline constexpr Index response_length = 8000, convolver_block = 64;

inline const float* samples(const Args& args) { return args.in<float>(2); }
inline const std::complex<float>* complex_samples(const Args& args) {
  return reinterpret_cast<const std::complex<float>*>(samples(args));
}
inline const double* double_samples(const Args& args) {
  static const std::vector<double> kept(samples(args), samples(args) + 960);
  return kept.data();
}

// They serve as a window, as gains and as a response.
inline const float* weights() {
  static const std::vector<float> kept = [] {
    std::vector<float> values(response_length);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i * i % 101 + 10) / 111;
    return values;
  }();
  return kept.data();
}

}  // namespace bench
