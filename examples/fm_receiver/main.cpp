// Broadcast FM from a software radio's samples: frequency shift, decimation, discriminator, stereo, de-emphasis and 48
// kHz.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <numbers>
#include <weft/design.hpp>

#include "common/command_line.hpp"
#include "common/files.hpp"
#include "common/sound.hpp"
#include "fm_receiver.hpp"

using namespace weft;

namespace {

constexpr double two_pi = 2 * std::numbers::pi;
constexpr int audio_rate = 48'000;

struct Tuning {
  int rate = 960'000;
  double offset = 100'000;
  double de_emphasis = 75;  // microseconds
};

// Fills a block of samples x (I, Q).
using Source = std::function<void(View<std::int16_t, 2> iq, std::ptrdiff_t start)>;

// A station that plays 1 kHz at full volume.
Source test_station(const Tuning& tuning) {
  return [tuning](View<std::int16_t, 2> iq, std::ptrdiff_t start) {
    constexpr double hertz = 1000;
    const auto seconds = (cast<double>(index<0>()) + start) / tuning.rate;
    Tensor<double, 2> phase(iq.shape()[0], 1);
    phase = seconds * (two_pi * tuning.offset) + sin(seconds * (two_pi * hertz)) * (full_deviation / hertz);
    const Tensor<double> quadrature = {two_pi / 4, 0};
    iq = sin(phase + quadrature) * 20'000;
  };
}

Source recording(File& file, int bits) {
  if (bits == 16) return [&file](View<std::int16_t, 2> iq, std::ptrdiff_t) { file.read(iq.data(), 2 * iq.size()); };
  return [&file](View<std::int16_t, 2> iq, std::ptrdiff_t /*start*/) {
    Tensor<std::uint8_t, 2> bytes(iq.shape());
    file.read(bytes.data(), bytes.size());
    iq = (bytes - 127.5F) * 256.F;
  };
}

Pilot pilot_at(double rate) {
  Tensor<double, 2> band = design::butter(2, design::band_pass(pilot_hertz - 500, pilot_hertz + 500), rate);
  band.slice(0, range(0, 3)) *= rate / (two_pi * pilot_deviation);
  return {.band = {band, block_samples},
          .usual_step = static_cast<float>(two_pi * pilot_hertz / rate),
          .bandwidth = static_cast<float>(two_pi * 80 / rate)};
}

// Mixing halves the difference, and the discriminator, which averages over a sample, dulls it a little more.
Tensor<float, 2> shares_at(double rate) {
  const double half_step = two_pi * pilot_hertz / rate;
  const auto share = static_cast<float>(2 * half_step / std::sin(half_step));
  const Tensor<float> shares = {share, -share};
  return shares.reshape(Shape{2, 1});
}

// One pole, with a gain of 1 at 0 Hz.
Tensor<double, 2> de_emphasis_section(double microseconds, double rate) {
  const double pole = microseconds == 0 ? 0 : std::exp(-1e6 / (microseconds * rate));
  const Tensor<double> section = {1 - pole, 0, 0, 1, -pole, 0};
  return section.reshape(Shape{1, 6});
}

void demodulate(const Source& source, std::ptrdiff_t samples, const Tuning& tuning, const std::string& output) {
  const int decimation = tuning.rate / 240'000;
  const double channel_rate = static_cast<double>(tuning.rate) / decimation;
  const int audio_decimation = static_cast<int>(channel_rate / audio_rate);
  const double volume = 16384 * channel_rate / (two_pi * full_deviation);
  const Shape sides{2, block_samples};
  Receiver receiver{
      .oscillator = Tensor<std::complex<float>>(block_samples),
      .turns_per_sample = -tuning.offset / tuning.rate,
      .turns = 0,
      .channel_filter = {design::kaiser_low_pass(95'000, std::min(140'000., tuning.rate * 0.499), 60, tuning.rate),
                         block_samples, decimation},
      .channel = {1, block_samples},
      .multiplex = Tensor<float>(block_samples),
      .pilot = pilot_at(channel_rate),
      .subcarrier = Tensor<float>(block_samples),
      .shares = shares_at(channel_rate),
      .de_emphasis = {de_emphasis_section(tuning.de_emphasis, channel_rate), sides},
      .audio_filter = {design::kaiser_low_pass(15'000, pilot_hertz, 60, channel_rate) * volume, sides,
                       audio_decimation},
      .resampler = {audio_rate * audio_decimation / channel_rate, sides},
      .audio = Tensor<std::int16_t, 2>(block_samples, 2)};
  // Whole turns go in double, so that the float angle stays precise.
  const auto turns = cast<double>(index<0>()) * receiver.turns_per_sample;
  receiver.oscillator = polar(1.F, cast<float>((turns - floor(turns)) * two_pi));

  SoundWriter file(output, samples * audio_rate / tuning.rate + 3, 2, audio_rate);
  std::ptrdiff_t frames = 0;
  Tensor<Iq> block(block_samples);
  for (std::ptrdiff_t start = 0; start < samples; start += block_samples) {
    const std::ptrdiff_t count = std::min(block_samples, samples - start);
    source(view(reinterpret_cast<std::int16_t*>(block.data()), Shape{count, 2}), start);
    const auto audio = receive(receiver, block.slice(range(0, count)));
    file.write(audio.data(), audio.shape()[0]);
    frames += audio.shape()[0];
  }
  std::printf("wrote %s, %td frames at %d Hz\n", output.c_str(), frames, audio_rate);
}

}  // namespace

int main(int argc, char** argv) {
  std::string input;
  std::string output = "fm_receiver.wav";
  int bits = 16;
  Tuning tuning;
  CommandLine command("Demodulates broadcast FM to a stereo WAV at 48 kHz.");
  command.add("iq", input, "Raw I, Q, I, Q, ...; without a file, one second of a 1 kHz tone");
  command.add("-o,--output", output, "The WAV to write");
  command.add("--bits", bits, 8, 16, "Of I and Q: 16 for little-endian int16, or 8 for uint8, as rtl_sdr writes");
  command.add("--rate", tuning.rate, 240'000, 20'000'000, "IQ samples in a second");
  command.add("--offset", tuning.offset, -1e7, 1e7, "Hertz from the recording's centre up to the station");
  command.add("--de-emphasis", tuning.de_emphasis, 0, 1000, "Microseconds: 75 in the Americas, 50 in Europe, or 0");

  return command.run(argc, argv, [&] {
    if (bits != 8 && bits != 16) throw std::runtime_error("--bits is 8 or 16");
    if (std::abs(tuning.offset) > tuning.rate / 2.0) throw std::runtime_error("--offset is more than half of --rate");
    if (input.empty()) return demodulate(test_station(tuning), tuning.rate, tuning, output);

    refuse_to_overwrite(input, output);
    const std::ptrdiff_t bytes = input_size(input);
    std::string magic(4, ' ');
    File(input, "rb").read(magic.data(), std::min<std::ptrdiff_t>(bytes, 4));
    if (magic == "RIFF") fail(input, "is a WAV file; convert it to raw I and Q");
    const int pair = bits / 4;
    if (bytes % pair != 0) fail(input, "is not a whole number of " + std::to_string(pair) + "-byte pairs of I and Q");
    File file(input, "rb");
    demodulate(recording(file, bits), bytes / pair, tuning, output);
  });
}
