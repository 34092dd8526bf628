// What an audio callback would run: nothing here allocates, locks or throws.
#pragma once

#include <cstddef>
#include <optional>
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

// A peak between two samples shows at this many times the rate, so many frames late.
inline constexpr std::ptrdiff_t oversampling = 4;
inline constexpr std::ptrdiff_t oversampling_delay = 8;

// Keeps the true peak under a ceiling. The sound waits, so that the gain is down by the time that a peak comes.
struct Limiter {
  float ceiling;
  float release;  // the share of the level that is left after a frame
  weft::Fir<float, float, 2> oversampler;
  weft::Delay<float> peaks;
  weft::Tensor<float> level;  // one element
  weft::Tensor<float> levels;
  weft::Fir<float> ramp;  // the mean over the look-ahead
  weft::Delay<float, 2> waiting;
};

// Each tensor is channels x 1, with full scale at 1.
struct Meters {
  weft::Fir<float, float, 2> oversampler;
  weft::Tensor<float, 2> true_peak;
  weft::Tensor<float, 2> peak;
  weft::Tensor<double, 2> energy;
};

struct Strip {
  weft::Iir<float, 2> equaliser;
  Compressor compressor;
  weft::Delay<float, 2> echo;
  float echo_gain;
  std::optional<Limiter> limiter;
  weft::Tensor<float, 2> mix;  // channels x frames
  Meters meters;
  int bits;
  std::ptrdiff_t frames_done = 0;

  // The frames by which the output is late.
  [[nodiscard]] std::ptrdiff_t latency() const { return limiter ? limiter->waiting.max_delay() : 0; }
};

// Takes a pointer to each channel, as a host gives them, and writes interleaved samples of strip.bits.
weft::Result process(Strip& strip, const float* const* inputs, std::byte* output, std::ptrdiff_t frames) noexcept;
