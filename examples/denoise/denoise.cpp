#include "denoise.hpp"

#include <algorithm>
#include <weft/dispatch.hpp>

using namespace weft;

namespace {

// The first frames are taken to be noise. Three of them begin before the stream does.
constexpr int opening_frames = 10;
constexpr float least_power = 1e-12F;
constexpr float least_gain = 0.1F;

void filter_frame(Suppressor& s, View<std::complex<float>> bins) {
  s.power = norm(bins) + least_power;
  if (s.frames < opening_frames) {
    s.noise += (s.power - s.noise) / std::max(++s.frames - 3, 1);
  } else {
    // The noise follows each bin as far as speech, at 15 dB above it, is unlikely to be there.
    const auto absence = max(sigmoid(3.5F - 0.97F * s.power / s.noise), 1e-4F);
    s.noise += 0.02F * absence * (s.power - s.noise);
  }
  // Mostly the speech that the last frame left, which keeps lone bins from flickering.
  const auto expected = 0.9F * s.speech + 0.1F * max(s.power - s.noise, 0.F);
  s.gain = max(expected / (expected + s.noise + least_power), least_gain);
  s.speech = s.gain * s.gain * s.power;
  bins *= s.gain;
}

}  // namespace

void WEFT_DISPATCH(suppress, (Suppressor & suppressor, View<float> out, View<const float> block),
                   (suppressor, out, block)) {
  out = suppressor.stft.push(block, [&](auto bins) { filter_frame(suppressor, bins); });
}
