// Adds white noise to a recording, takes it out again, and reports the gain in SNR.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <numbers>
#include <weft/design.hpp>

#include "common/command_line.hpp"
#include "common/mono.hpp"
#include "denoise.hpp"

using namespace weft;

namespace {

constexpr std::ptrdiff_t block_frames = 160;

// About 8 ms.
std::ptrdiff_t hop_at(int rate) { return std::clamp(rate / 2000, 1, 256) * 16; }

// Four gliding notes with pauses before them.
Mono notes() {
  const Tensor<double> seconds = linspace(0.0, 2.0, 32000);
  const Tensor<double> phase = (seconds + 0.1 * seconds * seconds) * (400 * std::numbers::pi);
  return {max(-sin(seconds * (4 * std::numbers::pi)), 0) * (0.2 * sin(phase) + 0.1 * sin(3 * phase)), 16000};
}

// Silence after the end brings out what the suppressor delays.
Tensor<float> suppressed(const Mono& sound) {
  Suppressor suppressor(sound.rate, block_frames);
  const std::ptrdiff_t late = suppressor.stft.latency();
  Tensor<float> samples = pad(sound.samples, 0, late, 0);
  for (std::ptrdiff_t start = 0; start < samples.size(); start += block_frames) {
    const auto block = samples.slice(range(start, std::min(start + block_frames, samples.size())));
    suppress(suppressor, block, block);
  }
  return samples.slice(range(late, samples.size()));
}

double power_of(const auto& sound) { return mean(cast<double>(sound) * sound); }

}  // namespace

Suppressor::Suppressor(int rate, std::ptrdiff_t max_block)
    : stft(sqrt(design::hann(4 * hop_at(rate), periodic)), hop_at(rate), max_block),
      power(stft.latency() / 2 + 1),
      noise(power),
      speech(power),
      gain(power) {}

int main(int argc, char** argv) {
  std::string input;
  std::string output = "denoise.wav";
  double snr = 5;
  CommandLine command("Adds white noise to a recording, takes it out again, and reports the gain in SNR.");
  command.add("sound", input, "A WAV file of speech, whose channels are averaged; without one, some notes");
  command.add("-o,--output", output, "The WAV to write");
  command.add("--snr", snr, -30, 120, "Decibels by which the added noise is weaker than the recording");

  return command.run(argc, argv, [&] {
    refuse_to_overwrite(input, output);
    const Mono clean = input.empty() ? notes() : load_mono(input);
    const double level = clean.samples.empty() ? 0 : power_of(clean.samples);
    if (level == 0) fail(input, "is silent, so it has no SNR");
    Tensor<float> hiss(clean.samples.size());
    hiss = noise(1, index<0>()) - noise(2, index<0>());
    const Mono noisy = {clean.samples + hiss * std::sqrt(level / power_of(hiss) * std::pow(10, -snr / 10)), clean.rate};
    const Tensor<float> result = suppressed(noisy);

    const Tensor<std::int16_t> pcm = result * 32768.F;
    SoundWriter(output, pcm.size(), 1, clean.rate).write(pcm.data(), pcm.size());
    const double after = 10 * std::log10(level / power_of(result - clean.samples));
    std::printf("wrote %s; the SNR went from %.1f to %.1f dB, a gain of %.1f dB\n", output.c_str(), snr, after,
                after - snr);
  });
}
