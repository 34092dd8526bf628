#pragma once

#include <complex>
#include <weft/fft.hpp>

// Takes steady noise out of speech, block by block, with a Wiener gain on each bin of frames of 32 ms.
struct Suppressor {
  Suppressor(int rate, std::ptrdiff_t max_block);

  weft::Stft<float> stft;
  // A value for each bin. The first three are powers.
  weft::Tensor<float> power, noise, speech, gain;
  int frames = 0;
};

// Fills `out` with as many samples as `block` has, stft.latency() late. It allocates nothing.
void suppress(Suppressor& suppressor, weft::View<float> out, weft::View<const float> block);
