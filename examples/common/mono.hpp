// A whole sound file in memory, with its channels averaged.
#pragma once

#include <algorithm>
#include <string>

#include "files.hpp"
#include "sound.hpp"

struct Mono {
  weft::Tensor<float> samples;
  int rate;
};

inline Mono load_mono(const std::string& path) {
  using namespace weft;
  constexpr std::ptrdiff_t most_frames = 1 << 28;
  SoundReader file(path);
  if (file.frames() > most_frames) fail(path, "has more than the limit of " + std::to_string(most_frames) + " frames");
  Mono sound{Tensor<float>(file.frames()), file.rate()};
  Tensor<float, 2> block(4096, file.channels());
  for (std::ptrdiff_t start = 0; start < file.frames(); start += block.shape()[0]) {
    const auto part = block.slice(range(0, std::min(block.shape()[0], file.frames() - start)));
    file.read(part);
    sound.samples.slice(range(start, start + part.shape()[0])) = mean(part, axis<1>, drop);
  }
  return sound;
}
