#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <weft/weft.hpp>

using Iq = std::complex<std::int16_t>;

inline constexpr std::ptrdiff_t block_samples = 4096;

// Of broadcast FM at full volume, in hertz.
inline constexpr double full_deviation = 75'000;

// What passes from one block to the next.
struct Receiver {
  // One block of the tone that shifts the station to 0 Hz, and how far it has turned since the stream began.
  weft::Tensor<std::complex<float>> oscillator;
  double turns_per_sample;
  double turns;

  weft::Fir<std::complex<float>> channel_filter;
  weft::Delay<std::complex<float>> channel;
  weft::Iir<float> de_emphasis;
  // Its gain takes radians per sample to 16-bit steps.
  weft::Fir<float> audio_filter;
  weft::Tensor<std::int16_t> audio;
};

// Takes up to block_samples. The audio holds until the next call.
weft::View<const std::int16_t> receive(Receiver& receiver, weft::View<const Iq> iq);
