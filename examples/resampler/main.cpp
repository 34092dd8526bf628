// Converts a sound file to another sample rate: with one polyphase filter where that is small, else with a Resampler
// after it.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <numbers>
#include <numeric>
#include <vector>
#include <weft/design.hpp>

#include "common/command_line.hpp"
#include "common/files.hpp"
#include "common/sound.hpp"
#include "resampler.hpp"

using namespace weft;

namespace {

// The filter has about 180 taps for each unit of the ratio's larger term.
constexpr int largest_term = 2'600;

struct Input {
  std::ptrdiff_t frames;
  int channels;
  int rate;
  std::function<void(View<float, 2> block, std::ptrdiff_t start)> read;
};

// One second, from 0 Hz up to half the sample rate.
Input sweep() {
  constexpr int rate = 44100;
  return {rate, 1, rate, [](View<float, 2> block, std::ptrdiff_t start) {
            const auto n = cast<double>(index<0>()) + start;
            block.slice(all, 0) = sin(n * n * (std::numbers::pi / (2 * rate))) * 0.5;
          }};
}

// The whole ratio if its terms are small. Else a whole factor that leaves a Resampler room above the band.
Rate filters_share(int from, int to) {
  const int common = std::gcd(from, to);
  if (std::max(from, to) / common <= largest_term) return {to / common, from / common};
  if (from / 2 >= to) return {1, from / to / 2};
  return {std::max(2, to / from / 128 + 1), 1};
}

// Flat to 90% of the lower Nyquist frequency, and 120 dB down from that frequency on. Its delay is whole outputs.
Tensor<double> taps_for(int from, int to, Rate rate) {
  if (from == to) return {1};
  const double nyquist = std::min(from, to) / 2.0;
  const auto taps = design::kaiser_low_pass(0.9 * nyquist, nyquist, 120, static_cast<double>(from * rate.up));
  const std::ptrdiff_t zeros = (rate.down - taps.size() / 2 % rate.down) % rate.down;
  return pad(taps * rate.up, zeros, zeros, 0);
}

void resample(const Input& input, const std::string& output, int to, int bits) {
  const std::ptrdiff_t from = input.rate;
  const Rate rate = filters_share(input.rate, to);
  const Tensor<double> taps = taps_for(input.rate, to, rate);
  // Blocks are at most about this long, going in and coming out.
  const std::ptrdiff_t block_frames = std::clamp<std::ptrdiff_t>(4096 * from / to, 1, 4096);
  Converter converter{.filter = {taps, Shape{input.channels, block_frames}, rate},
                      .resampler = {},
                      .bits = bits,
                      .position = -(taps.size() / 2 / rate.down),
                      .length = (input.frames * to + from - 1) / from};
  std::ptrdiff_t most_frames = converter.filter.max_output();
  if (from * rate.up != to * rate.down) {
    const double rest = static_cast<double>(to * rate.down) / static_cast<double>(from * rate.up);
    const auto& resampler = converter.resampler.emplace(rest, Shape{input.channels, most_frames});
    converter.position = std::lround(static_cast<double>(converter.position - resampler.latency()) * rest);
    most_frames = resampler.max_output();
  }
  Tensor<float, 2> block(block_frames, input.channels);
  std::vector<std::byte> pcm(static_cast<std::size_t>(most_frames * input.channels * bits / 8));
  SoundWriter file(output, converter.length, input.channels, to, bits);

  // Silence after the end brings out what the filter delays.
  for (std::ptrdiff_t start = 0; converter.position < converter.length; start += block_frames) {
    const std::ptrdiff_t count = std::clamp<std::ptrdiff_t>(input.frames - start, 0, block_frames);
    input.read(block.slice(range(0, count)), start);
    block.slice(range(count, block_frames)) = 0;
    file.write(pcm.data(), convert(converter, block, pcm.data()));
  }
  std::printf("wrote %s, %td frames at %d Hz, by %td / %td with %td taps%s\n", output.c_str(), converter.length, to,
              rate.up, rate.down, taps.size(), converter.resampler ? ", then a Resampler" : "");
}

}  // namespace

int main(int argc, char** argv) {
  std::string input;
  std::string output = "resampler.wav";
  int rate = 48000;
  int bits = 24;
  CommandLine command("Converts a sound file to a WAV of another sample rate.");
  command.add("sound", input, "A WAV file of any length and channels; without one, a sweep at 44100 Hz");
  command.add("-o,--output", output, "The WAV to write");
  command.add("--rate", rate, 1000, 768'000, "Of the output, in hertz");
  command.add("--bits", bits, 16, 24, "Of the output's samples: 16 or 24");

  return command.run(argc, argv, [&] {
    if (input.empty()) return resample(sweep(), output, rate, bits);
    refuse_to_overwrite(input, output);
    SoundReader file(input);
    const auto read = [&file](View<float, 2> block, std::ptrdiff_t /*start*/) { file.read(block); };
    resample({file.frames(), file.channels(), file.rate(), read}, output, rate, bits);
  });
}
