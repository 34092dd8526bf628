// What an audio callback would run: nothing here allocates.
#pragma once

#include <cstddef>
#include <cstdint>
#include <weft/weft.hpp>

inline constexpr std::ptrdiff_t block_frames = 64;

// A gain that rises from a track's start and falls toward its end, as shares of `gain` at a block's first frame.
struct Envelope {
  float gain;
  float rising;
  float falling;
  float step;
};

// In 16-bit steps.
struct Meter {
  std::int64_t peak = 0;
  std::int64_t energy = 0;
};

// Adds frames x channels to a bus of 2 x frames. A mono track goes to both sides.
void add_track(weft::View<float, 2> bus, weft::View<const float, 2> track, const Envelope& envelope);

// Filters one side of the bus, and clips it softly to 16 bits.
void master(weft::View<std::int16_t> out, weft::View<const float> side, weft::Fir<float>& filter);

void measure(Meter& meter, weft::View<const std::int16_t> side);
