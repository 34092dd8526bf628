#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <weft/weft.hpp>

using Iq = std::complex<std::int16_t>;

inline constexpr std::ptrdiff_t block_samples = 4096;

// Of broadcast FM at full volume, in hertz.
inline constexpr double full_deviation = 75'000;
inline constexpr double pilot_hertz = 19'000;
inline constexpr double pilot_deviation = 0.09 * full_deviation;

// Frames x (left, right).
using Audio = weft::View<const std::int16_t, 2>;

// A loop that locks to a stereo station's pilot tone. Its states have one element each, and its rates are per sample.
struct Pilot {
  weft::Iir<float> band;  // scaled so that the tone comes out with an amplitude of 1
  float usual_step;
  float bandwidth;
  weft::Tensor<float> phase{0.F};
  weft::Tensor<float> drift{0.F};
  weft::Tensor<float> strength{0.F};
};

// What passes from one block to the next.
struct Receiver {
  // One block of the tone that shifts the station to 0 Hz, and how far it has turned since the stream began.
  weft::Tensor<std::complex<float>> oscillator;
  double turns_per_sample;
  double turns;

  weft::Fir<std::complex<float>> channel_filter;
  weft::Delay<std::complex<float>> channel;
  weft::Tensor<float> multiplex;
  Pilot pilot;
  weft::Tensor<float> subcarrier;
  // Of the difference between the sides, in the left and in the right: 2 x 1.
  weft::Tensor<float, 2> shares;
  weft::Iir<float, 2> de_emphasis;
  // Its gain takes radians per sample to 16-bit steps.
  weft::Fir<float, float, 2> audio_filter;
  weft::Resampler<float, 2> resampler;
  weft::Tensor<std::int16_t, 2> audio;
};

// Takes up to block_samples. The audio holds until the next call.
Audio receive(Receiver& receiver, weft::View<const Iq> iq);
