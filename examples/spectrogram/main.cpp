// Draws a sound file's log-mel spectrogram.
#include <algorithm>
#include <iostream>
#include <numbers>

#include "common/command_line.hpp"
#include "common/files.hpp"
#include "common/sound.hpp"
#include "spectrogram.hpp"

using namespace weft;

namespace {

constexpr std::ptrdiff_t most_samples = 1 << 28;
constexpr std::ptrdiff_t most_columns = 4096;

struct Sound {
  Tensor<float> samples;
  int rate;
};

// Two seconds, from 0 Hz up to half the sample rate.
Sound sweep() {
  const Tensor<double> seconds = linspace(0.0, 2.0, 32000);
  return {sin(seconds * seconds * (4000 * std::numbers::pi)), 16000};
}

Sound load_mono(const std::string& path) {
  SoundReader file(path);
  if (file.frames() > most_samples)
    fail(path, "has more than the limit of " + std::to_string(most_samples) + " frames");
  Sound sound{Tensor<float>(file.frames()), file.rate()};
  Tensor<float, 2> block(4096, file.channels());
  for (std::ptrdiff_t start = 0; start < file.frames(); start += block.shape()[0]) {
    const auto part = block.slice(range(0, std::min(block.shape()[0], file.frames() - start)));
    file.read(part);
    sound.samples.slice(range(start, start + part.shape()[0])) = mean(part, axis<1>, drop);
  }
  return sound;
}

}  // namespace

int main(int argc, char** argv) {
  std::string input;
  std::string output = "spectrogram.png";
  int size = 512;
  int bands = 80;
  int zoom = 2;
  CommandLine command("Draws a sound file's log-mel spectrogram.");
  command.add("sound", input, "A WAV file, whose channels are averaged; without one, a sweep");
  command.add("-o,--output", output, "The PNG to write");
  command.add("--window", size, 16, 16384, "Samples in each frame; a power of two");
  command.add("--bands", bands, 1, 512, "Rows, before the zoom");
  command.add("--zoom", zoom, 1, 8, "Pixels to the side of one value");

  return command.run(argc, argv, [&] {
    if ((size & (size - 1)) != 0) throw std::runtime_error("--window must be a power of two");
    refuse_to_overwrite(input, output);
    const Sound sound = input.empty() ? sweep() : load_mono(input);
    // A frame every 10 ms, or fewer for a long file.
    const auto hop =
        static_cast<int>(std::max<std::ptrdiff_t>(sound.rate / 100, sound.samples.size() / most_columns + 1));
    const Tensor<float, 2> decibels = log_mel(sound.samples, sound.rate, size, hop, bands);
    save_png(output, picture_of(decibels, zoom));
    std::cout << "wrote " << output << ", " << decibels.shape()[0] << " frames, " << hop << " samples apart\n";
  });
}
