// What an audio callback would run: nothing here allocates, locks or throws.
#pragma once

#include <cstddef>
#include <weft/weft.hpp>

// A gain that rises from a track's start and falls toward its end, as shares of `gain` at a block's first frame.
struct Fade {
  float gain;
  float rising;
  float falling;
  float step;
};

// Adds frames x channels to a bus of channels x frames. A mono track goes to every channel.
weft::Result add_track(weft::View<float, 2> bus, weft::View<const float, 2> track, const Fade& fade) noexcept;

// One gain for all channels, which follows the loudest.
struct Compressor {
  // The share of the way to the signal that the level moves in a frame.
  float attack;
  float release;
  float threshold;
  // Above the threshold, the gain is (level / threshold) ^ exponent.
  float exponent;
  weft::Tensor<float> level;     // one element
  weft::Tensor<float, 2> gains;  // 1 x frames
};

// Each is channels x 1, with full scale at 1.
struct Meters {
  weft::Tensor<float, 2> peak;
  weft::Tensor<double, 2> energy;
};

struct Strip {
  weft::Iir<float, 2> equaliser;
  Compressor compressor;
  weft::Delay<float, 2> echo;
  float echo_gain;
  weft::Tensor<float, 2> mix;  // channels x frames
  Meters meters;
  int bits;
  std::ptrdiff_t frames_done = 0;
};

// Takes a pointer to each channel, as a host gives them, and writes interleaved samples of strip.bits.
weft::Result process(Strip& strip, const float* const* inputs, std::byte* output, std::ptrdiff_t frames) noexcept;
