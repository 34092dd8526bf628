// Broadcast FM from a software radio's samples: frequency shift, decimating FIR and discriminator.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <numbers>

#include "common/command_line.hpp"
#include "common/files.hpp"
#include "common/low_pass.hpp"
#include "common/sound.hpp"
#include "fm_receiver.hpp"

using namespace weft;

namespace {

constexpr double two_pi = 2 * std::numbers::pi;

// Fills a block of samples x (I, Q).
using Source = std::function<void(View<std::uint8_t, 2> iq, std::ptrdiff_t start)>;

// A station `offset` hertz from the centre that plays 1 kHz at full volume.
Source test_station(int rate, double offset) {
  return [=](View<std::uint8_t, 2> iq, std::ptrdiff_t start) {
    constexpr double hertz = 1000;
    const auto seconds = (cast<double>(index<0>()) + start) / rate;
    Tensor<double, 2> phase(iq.shape()[0], 1);
    phase = seconds * (two_pi * offset) + sin(seconds * (two_pi * hertz)) * (full_deviation / hertz);
    const Tensor<double> quadrature = {two_pi / 4, 0};
    iq = sin(phase + quadrature) * 100 + 127.5;
  };
}

void demodulate(const Source& source, std::ptrdiff_t samples, int rate, double offset, const std::string& output) {
  const int channel_decimation = rate / 240'000;
  const double channel_rate = static_cast<double>(rate) / channel_decimation;
  const auto audio_decimation = static_cast<int>(std::lround(channel_rate / 48'000));
  const auto audio_rate = static_cast<int>(std::lround(channel_rate / audio_decimation));
  Receiver receiver{
      .oscillator = Tensor<std::complex<float>>(block_samples),
      .turns_per_sample = -offset / rate,
      .turns = 0,
      .channel_filter = {low_pass(110'000.0 / rate, 8 * channel_decimation), block_samples, channel_decimation},
      .channel = Tensor<std::complex<float>>(block_samples + 1),
      .volume = static_cast<float>(16384 * channel_rate / (two_pi * full_deviation)),
      .audio_filter = {low_pass(15'000 / channel_rate, 12 * audio_decimation), block_samples, audio_decimation},
      .audio = Tensor<std::int16_t>(block_samples)};
  // Whole turns go in double, so that the float angle stays precise.
  const auto turns = cast<double>(index<0>()) * receiver.turns_per_sample;
  receiver.oscillator = polar(1.F, cast<float>((turns - floor(turns)) * two_pi));

  const std::ptrdiff_t frames = (samples - 1) / channel_decimation / audio_decimation + 1;
  SoundWriter file(output, frames, 1, audio_rate);
  Tensor<std::uint8_t, 2> block(block_samples, 2);
  for (std::ptrdiff_t start = 0; start < samples; start += block_samples) {
    const auto iq = block.slice(range(0, std::min(block_samples, samples - start)));
    source(iq, start);
    const auto audio = receive(receiver, iq);
    file.write(audio.data(), audio.size());
  }
  std::printf("wrote %s, %td frames at %d Hz\n", output.c_str(), frames, audio_rate);
}

}  // namespace

int main(int argc, char** argv) {
  std::string input;
  std::string output = "fm_receiver.wav";
  int rate = 960'000;
  double offset = 100'000;
  CommandLine command("Demodulates broadcast FM to a mono WAV.");
  command.add("iq", input, "Raw uint8 I, Q, I, Q, ..., as rtl_sdr writes; without a file, one second of a 1 kHz tone");
  command.add("-o,--output", output, "The WAV to write");
  command.add("--rate", rate, 240'000, 20'000'000, "IQ samples in a second");
  command.add("--offset", offset, -1e7, 1e7, "Hertz from the recording's centre up to the station");

  return command.run(argc, argv, [&] {
    if (std::abs(offset) > rate / 2.0) throw std::runtime_error("--offset is more than half of --rate");
    if (input.empty()) return demodulate(test_station(rate, offset), rate, rate, offset, output);

    refuse_to_overwrite(input, output);
    const std::ptrdiff_t bytes = input_size(input);
    if (bytes % 2 != 0) fail(input, "has an odd number of bytes, so it is not pairs of I and Q");
    std::string magic(4, ' ');
    File(input, "rb").read(magic.data(), std::min<std::ptrdiff_t>(bytes, 4));
    if (magic == "RIFF") fail(input, "is a WAV file; convert it to raw uint8 I and Q");
    File file(input, "rb");
    demodulate([&file](View<std::uint8_t, 2> iq, std::ptrdiff_t /*start*/) { file.read(iq.data(), iq.size()); },
               bytes / 2, rate, offset, output);
  });
}
