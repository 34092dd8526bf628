// Mixes sound files, and plays the host to a channel strip: equaliser, compressor, echo, limiter, meters and dither.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <numbers>
#include <vector>

#include "common/command_line.hpp"
#include "common/files.hpp"
#include "common/sound.hpp"
#include "mixer.hpp"
#include "settings.hpp"

using namespace weft;

namespace {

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
                     std::to_string(tracks[0].rate) + " Hz; convert one of them with the resampler");
    }
    tracks.push_back({file.frames(), file.channels(), file.rate(),
                      [file](View<float, 2> block, std::ptrdiff_t /*start*/) mutable { file.read(block); }});
  }
  return tracks;
}

void check(const Result& result) {
  if (!result) throw Error(result);
}

// `room` holds a block of the widest track.
void fill_bus(View<float, 2> bus, const std::vector<Track>& tracks, std::ptrdiff_t start, float fade_step,
              float* room) {
  bus = 0;
  for (const Track& track : tracks) {
    const std::ptrdiff_t left = track.frames - start;
    if (left <= 0) continue;
    const std::ptrdiff_t frames = std::min(left, bus.shape()[1]);
    const auto block = view(room, Shape{frames, track.channels});
    track.read(block, start);
    const Fade fade = {track.gain, static_cast<float>(start + 1) * fade_step, static_cast<float>(left) * fade_step,
                       fade_step};
    check(add_track(bus.slice(range(0, track.channels == 1 ? bus.shape()[0] : track.channels), range(0, frames)), block,
                    fade));
  }
}

void mix(const std::vector<Track>& tracks, const std::string& output, double fade_seconds, const Settings& settings) {
  const int rate = tracks[0].rate;
  const int channels = std::ranges::max(tracks, {}, &Track::channels).channels;
  const auto fade_step = static_cast<float>(1 / std::max(fade_seconds * rate, 1.0));
  Strip strip = make_strip(settings, channels, rate);
  const std::ptrdiff_t frames = std::ranges::max(tracks, {}, &Track::frames).frames + strip.echo.max_delay();

  Tensor<float, 2> bus(channels, settings.block);
  Tensor<float> room(bus.size());
  std::vector<const float*> inputs;
  for (int channel = 0; channel < channels; ++channel) inputs.push_back(&bus(channel, 0));
  std::vector<std::byte> pcm(static_cast<std::size_t>(bus.size() * settings.bits / 8));
  SoundWriter file(output, frames, channels, rate, settings.bits);
  const std::ptrdiff_t end = frames + strip.latency();
  for (std::ptrdiff_t start = 0; start < end; start += settings.block) {
    const std::ptrdiff_t count = std::min<std::ptrdiff_t>(settings.block, end - start);
    fill_bus(bus.slice(all, range(0, count)), tracks, start, fade_step, room.data());
    check(process(strip, inputs.data(), pcm.data(), count));
    const std::ptrdiff_t early = std::clamp<std::ptrdiff_t>(strip.latency() - start, 0, count);
    file.write(pcm.data() + early * channels * settings.bits / 8, count - early);
  }

  for (int channel = 0; channel < channels; ++channel) {
    const double peak = strip.meters.peak(channel, 0);
    const double true_peak = std::max<double>(strip.meters.true_peak(channel, 0), peak);
    std::printf("channel %d: peak %.2f dBFS, RMS %.2f dBFS, true peak %.2f dBTP%s\n", channel + 1,
                20 * std::log10(peak), 10 * std::log10(strip.meters.energy(channel, 0) / static_cast<double>(frames)),
                20 * std::log10(true_peak), peak > 1 ? ", clipped" : "");
  }
  std::printf("wrote %s, %td frames at %d Hz\n", output.c_str(), frames, rate);
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<std::string> inputs;
  std::string output = "mixer.wav";
  std::vector<double> gains;
  double fade = 0.05;
  Settings settings;
  CommandLine command("Mixes sound files of one sample rate, through a channel strip, into a WAV.");
  command.add("tracks", inputs, "WAV files of any length and channels; without any, two tones");
  command.add("-o,--output", output, "The WAV to write");
  command.add("--gain", gains, -120, 60, "In decibels; give it once for each track, or not at all");
  command.add("--fade", fade, 0, 3600, "Seconds over which each track fades in, and out");
  command.add("--high-pass", settings.high_pass, 0, 1e6, "Hertz below which the equaliser cuts; 0 for none");
  command.add("--cutoff", settings.low_pass, 0, 1e6, "Hertz above which it cuts; 0 for none");
  command.add("--bell", settings.bell, 10, 1e6, "Hertz at the middle of its bell");
  command.add("--bell-gain", settings.bell_gain, -40, 40, "In decibels");
  command.add("--bell-q", settings.bell_q, 0.1, 30, "The higher, the narrower");
  command.add("--threshold", settings.threshold, -120, 0, "The dBFS above which the compressor acts");
  command.add("--ratio", settings.ratio, 1, 1000, "Decibels in for each one out, above the threshold");
  command.add("--attack", settings.attack, 0, 10, "The compressor's time constant as the level rises, in seconds");
  command.add("--release", settings.release, 0, 10, "The same as it falls, and the limiter's");
  command.add("--echo", settings.echo, 0, 10, "Seconds until the echo; 0 for none");
  command.add("--echo-gain", settings.echo_gain, -120, 0, "In decibels");
  command.add("--ceiling", settings.ceiling, -60, 0, "The dBTP under which the limiter keeps the sound; 0 for none");
  command.add("--look-ahead", settings.look_ahead, 0, 0.02, "Seconds over which the limiter turns down before a peak");
  command.add("--bits", settings.bits, 16, 24, "Of the output's samples: 16 or 24");
  command.add("--block", settings.block, 1, 8192, "Frames in each call of the callback");

  return command.run(argc, argv, [&] {
    std::vector<Track> tracks = open_tracks(inputs, output);
    if (!gains.empty() && gains.size() != tracks.size()) {
      throw std::runtime_error("give --gain once for each of the " + std::to_string(tracks.size()) + " tracks");
    }
    for (std::size_t k = 0; k < gains.size(); ++k) tracks[k].gain = from_decibels(gains[k]);
    mix(tracks, output, fade, settings);
  });
}
