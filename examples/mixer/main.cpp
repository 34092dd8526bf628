// Mixes sound files in blocks of 64 frames: gain ramps, a FIR, soft clipping and meters.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <numbers>
#include <vector>

#include "common/command_line.hpp"
#include "common/files.hpp"
#include "common/low_pass.hpp"
#include "common/sound.hpp"
#include "mixer.hpp"

using namespace weft;

namespace {

constexpr int filter_delay = 15;

struct Track {
  std::ptrdiff_t frames;
  int channels;
  int rate;
  std::function<void(View<float, 2> block, std::ptrdiff_t start)> read;
  float gain = 1;
};

Track tone(double hertz, std::ptrdiff_t frames) {
  constexpr int rate = 48000;
  return {frames, 1, rate, [hertz](View<float, 2> block, std::ptrdiff_t start) {
            block.slice(all, 0) = sin((cast<double>(index<0>()) + start) * (2 * std::numbers::pi * hertz / rate)) * 0.4;
          }};
}

std::vector<Track> open_tracks(const std::vector<std::string>& paths, const std::string& output) {
  if (paths.empty()) return {tone(440, 96000), tone(660, 60000)};
  std::vector<Track> tracks;
  for (const std::string& path : paths) {
    refuse_to_overwrite(path, output);
    SoundReader file(path);
    if (!tracks.empty() && file.rate() != tracks[0].rate) {
      fail(path, "is at " + std::to_string(file.rate()) + " Hz, but " + paths[0] + " is at " +
                     std::to_string(tracks[0].rate) + " Hz; resample one of them");
    }
    tracks.push_back({file.frames(), file.channels(), file.rate(),
                      [file](View<float, 2> block, std::ptrdiff_t /*start*/) mutable { file.read(block); }});
  }
  return tracks;
}

void fill_bus(Tensor<float, 2>& bus, const std::vector<Track>& tracks, std::ptrdiff_t start, float fade_step) {
  bus = 0;
  for (const Track& track : tracks) {
    const std::ptrdiff_t left = track.frames - start;
    if (left <= 0) continue;
    float samples[block_frames * 2];
    const auto block = view(samples, Shape{std::min(left, block_frames), track.channels});
    track.read(block, start);
    add_track(bus.slice(all, range(0, block.shape()[0])), block,
              {track.gain, static_cast<float>(start + 1) * fade_step, static_cast<float>(left) * fade_step, fade_step});
  }
}

void report(const char* side, const Meter& meter, std::ptrdiff_t frames) {
  const double rms = std::sqrt(static_cast<double>(meter.energy) / static_cast<double>(frames));
  std::printf("%s: peak %.2f dBFS, RMS %.2f dBFS\n", side, 20 * std::log10(static_cast<double>(meter.peak) / 32768),
              20 * std::log10(rms / 32768));
}

void mix(const std::vector<Track>& tracks, const std::string& output, double fade_seconds, double cutoff) {
  const int rate = tracks[0].rate;
  const std::ptrdiff_t frames = std::ranges::max(tracks, {}, &Track::frames).frames;
  const auto fade_step = static_cast<float>(1 / std::max(fade_seconds * rate, 1.0));
  const Fir<float> filter(low_pass(std::min(cutoff / rate, 0.5), filter_delay), block_frames);
  Fir<float> filters[] = {filter, filter};
  Meter meters[2];
  Tensor<float, 2> bus(2, block_frames);
  Tensor<std::int16_t, 2> out(block_frames, 2);
  SoundWriter file(output, frames, 2, rate);

  // Running on past the end, and dropping as many frames at the start, takes out the filter's delay.
  for (std::ptrdiff_t start = 0; start < frames + filter_delay; start += block_frames) {
    fill_bus(bus, tracks, start, fade_step);
    const auto kept =
        out.slice(range(start == 0 ? filter_delay : 0, std::min(block_frames, frames + filter_delay - start)));
    for (const int side : {0, 1}) {
      master(out.slice(all, side), bus.slice(side), filters[side]);
      measure(meters[side], kept.slice(all, side));
    }
    file.write(kept.data(), kept.size());
  }
  report("left", meters[0], frames);
  report("right", meters[1], frames);
  std::printf("wrote %s, %td frames at %d Hz\n", output.c_str(), frames, rate);
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<std::string> inputs;
  std::string output = "mixer.wav";
  std::vector<double> gains;
  double fade = 0.05;
  double cutoff = 12000;
  CommandLine command("Mixes sound files of one sample rate into a 16-bit stereo WAV.");
  command.add("tracks", inputs, "Mono or stereo WAV files of any length; without any, two tones");
  command.add("-o,--output", output, "The WAV to write");
  command.add("--gain", gains, -120, 60, "In decibels; give it once for each track, or not at all");
  command.add("--fade", fade, 0, 3600, "Seconds over which each track fades in, and out");
  command.add("--cutoff", cutoff, 1, 1e6, "Of the low-pass filter, in hertz; half the sample rate passes everything");

  return command.run(argc, argv, [&] {
    std::vector<Track> tracks = open_tracks(inputs, output);
    if (!gains.empty() && gains.size() != tracks.size()) {
      throw std::runtime_error("give --gain once for each of the " + std::to_string(tracks.size()) + " tracks");
    }
    for (std::size_t k = 0; k < gains.size(); ++k) tracks[k].gain = static_cast<float>(std::pow(10, gains[k] / 20));
    mix(tracks, output, fade, cutoff);
  });
}
