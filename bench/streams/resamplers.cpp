// Resampler beside libsamplerate and soxr, from 44.1 to 48 kHz: the time of each, and the quality that it buys.
// Prints a table in Markdown.
#include <samplerate.h>
#include <soxr.h>

#include <Eigen/Dense>
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <functional>
#include <memory>
#include <numbers>
#include <stdexcept>
#include <vector>
#include <weft/weft.hpp>

namespace {

using Index = std::ptrdiff_t;

constexpr double from = 44100;
constexpr double to = 48000;
constexpr Index block = 256;
// For what one block may bring out of a converter that holds frames back.
constexpr Index room = 8192;

// Takes a block of interleaved frames, and returns how many it has written.
using Convert = std::function<Index(const float* in, float* out)>;

struct Contender {
  const char* name;
  std::function<Convert(int channels)> make;
};

Convert with_weft(int channels) {
  using namespace weft;
  return [channels, resampler = Resampler<float, 2>(to / from, Shape{channels, block})](const float* in,
                                                                                        float* out) mutable {
    resampler.push(view(in, Shape{block, channels}).permute(1, 0));
    view(out, Shape{resampler.output_size(), channels}).permute(1, 0) = resampler.output();
    return resampler.output_size();
  };
}

template <int Quality>
Convert with_libsamplerate(int channels) {
  int error = 0;
  const std::shared_ptr<SRC_STATE> state(src_new(Quality, channels, &error), src_delete);
  if (error != 0) throw std::runtime_error(src_strerror(error));
  return [state](const float* in, float* out) {
    SRC_DATA data = {in, out, block, room, 0, 0, 0, to / from};
    if (const int failed = src_process(state.get(), &data); failed != 0) throw std::runtime_error(src_strerror(failed));
    return Index{data.output_frames_gen};
  };
}

template <unsigned long Recipe, unsigned long Flags = 0>
Convert with_soxr(int channels) {
  const soxr_quality_spec_t quality = soxr_quality_spec(Recipe, Flags);
  soxr_error_t error = nullptr;
  const std::shared_ptr<soxr> state(
      soxr_create(from, to, static_cast<unsigned>(channels), &error, nullptr, &quality, nullptr), soxr_delete);
  if (error != nullptr) throw std::runtime_error(error);
  return [state](const float* in, float* out) {
    std::size_t written = 0;
    if (const soxr_error_t failed = soxr_process(state.get(), in, block, nullptr, out, room, &written))
      throw std::runtime_error(failed);
    return static_cast<Index>(written);
  };
}

// Returns the count of frames.
Index stream(const Convert& convert, const std::vector<float>& in, std::vector<float>& out, int channels) {
  Index frames = 0;
  for (Index at = 0; at < std::ssize(in); at += block * channels)
    frames += convert(in.data() + at, out.data() + frames * channels);
  return frames;
}

std::vector<float> tone(double hertz, Index samples) {
  std::vector<float> x;
  for (Index i = 0; i < samples; ++i)
    x.push_back(static_cast<float>(std::sin(2 * std::numbers::pi * hertz / from * static_cast<double>(i))));
  return x;
}

// Of each output frame, at best.
double nanoseconds(const Contender& contender, int channels) {
  const Convert convert = contender.make(channels);
  const std::vector<float> in = tone(1000, 128 * block * channels);
  std::vector<float> out(2 * in.size() + static_cast<std::size_t>(room * channels));
  double best = INFINITY;
  for (int trial = 0; trial < 25; ++trial) {
    const auto start = std::chrono::steady_clock::now();
    stream(convert, in, out, channels);
    best = std::min(best, std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count());
  }
  return best / (128 * block * to / from);
}

// In decibels, at worst over tones up to 90% of the input's Nyquist frequency.
struct Quality {
  double ripple = 0;
  double rest = -std::numeric_limits<double>::infinity();  // images and noise together
};

Quality quality_of(const Contender& contender) {
  constexpr int tones = 45;
  constexpr Index fitted = 4096;
  Quality worst;
  for (int k = 1; k <= tones; ++k) {
    const double hertz = 0.45 * from * k / tones;
    const std::vector<float> in = tone(hertz, 40 * block);
    std::vector<float> out(2 * in.size() + room);
    const Index frames = stream(contender.make(1), in, out, 1);
    const Eigen::VectorXd y = Eigen::Map<Eigen::VectorXf>(out.data() + frames - fitted, fitted).cast<double>();
    const Eigen::ArrayXd angle = Eigen::ArrayXd::LinSpaced(fitted, 0, fitted - 1) * (2 * std::numbers::pi * hertz / to);
    Eigen::MatrixX2d basis(fitted, 2);
    basis << angle.sin().matrix(), angle.cos().matrix();
    const Eigen::Vector2d fit = (basis.transpose() * basis).inverse() * (basis.transpose() * y);
    worst.ripple = std::max(worst.ripple, std::abs(20 * std::log10(fit.norm())));
    worst.rest = std::max(worst.rest, 10 * std::log10(2 * (y - basis * fit).squaredNorm() / fitted));
  }
  return worst;
}

}  // namespace

int main() try {
  const Contender contenders[] = {{"weft", with_weft},
                                  {"libsamplerate, fastest sinc", with_libsamplerate<SRC_SINC_FASTEST>},
                                  {"libsamplerate, medium sinc", with_libsamplerate<SRC_SINC_MEDIUM_QUALITY>},
                                  {"soxr, low", with_soxr<SOXR_LQ>},
                                  {"soxr, medium", with_soxr<SOXR_MQ>},
                                  {"soxr, high", with_soxr<SOXR_HQ>},
                                  {"soxr, variable rate", with_soxr<SOXR_HQ, SOXR_VR>}};
  std::printf("| Converter | Mono | Stereo | Ripple | Aliases and noise |\n| --- | --- | --- | --- | --- |\n");
  for (const Contender& contender : contenders) {
    const Quality quality = quality_of(contender);
    std::printf("| %s | %.2f ns | %.2f ns | %.2g dB | %.1f dB |\n", contender.name, nanoseconds(contender, 1),
                nanoseconds(contender, 2), quality.ripple, quality.rest);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
