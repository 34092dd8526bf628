// Draws a sound file's log-mel spectrogram.
#include <algorithm>
#include <iostream>
#include <numbers>

#include "common/command_line.hpp"
#include "common/files.hpp"
#include "common/mono.hpp"
#include "spectrogram.hpp"

using namespace weft;

namespace {

constexpr std::ptrdiff_t most_columns = 4096;

// Two seconds, from 0 Hz up to half the sample rate.
Mono sweep() {
  const Tensor<double> seconds = linspace(0.0, 2.0, 32000);
  return {sin(seconds * seconds * (4000 * std::numbers::pi)), 16000};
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
  command.add("--window", size, 16, 16384, "Samples in each frame");
  command.add("--bands", bands, 1, 512, "Rows, before the zoom");
  command.add("--zoom", zoom, 1, 8, "Pixels to the side of one value");

  return command.run(argc, argv, [&] {
    refuse_to_overwrite(input, output);
    const Mono sound = input.empty() ? sweep() : load_mono(input);
    // A frame every 10 ms, or fewer for a long file.
    const auto hop =
        static_cast<int>(std::max<std::ptrdiff_t>(sound.rate / 100, sound.samples.size() / most_columns + 1));
    const Tensor<float, 2> decibels = log_mel(sound.samples, sound.rate, size, hop, bands);
    save_png(output, picture_of(decibels, zoom));
    std::cout << "wrote " << output << ", " << decibels.shape()[0] << " frames, " << hop << " samples apart\n";
  });
}
