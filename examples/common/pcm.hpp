// From floats to interleaved 16-bit or 24-bit samples.
#pragma once

#include <cstddef>
#include <cstdint>
#include <weft/weft.hpp>

// Writes channels x frames, with full scale at 1, as `bits`-bit samples with triangular dither. `start` is the first
// frame's place in the stream, on which alone the dither depends. Static, as each instruction set needs its own copy.
static weft::Result write_dithered(std::byte* pcm, int bits, weft::View<const float, 2> sound,
                                   std::ptrdiff_t start) noexcept {
  using namespace weft;
  const auto [channels, frames] = sound.shape();
  const auto at = (start + index<1>()) * channels + index<0>();
  const auto steps = sound * static_cast<float>(1 << (bits - 1)) + (noise(1, at) - noise(2, at));
  const Shape interleaved{frames, channels};
  if (bits == 16) return try_assign(view(reinterpret_cast<std::int16_t*>(pcm), interleaved).permute(1, 0), steps);
  return try_assign(view(reinterpret_cast<int24*>(pcm), interleaved).permute(1, 0), steps);
}
