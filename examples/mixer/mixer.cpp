#include "mixer.hpp"

#include <weft/dispatch.hpp>

#include "common/pcm.hpp"

using namespace weft;

namespace {

Result follow(Compressor& compressor, View<float, 2> gains, View<const float, 2> sound) {
  const float attack = compressor.attack;
  const float release = compressor.release;
  const Result result = try_scan(gains, compressor.level, reduce_max(abs(sound), axis<0>),
                                 [=](auto s, auto v) { return s + select(v > s, attack, release) * (v - s); });
  return result ? try_assign(gains, pow(max(gains / compressor.threshold, 1.F), compressor.exponent)) : result;
}

Result limit(Limiter& limiter, View<float, 2> sound) {
  const float ceiling = limiter.ceiling;
  const float release = limiter.release;
  const std::ptrdiff_t ahead = limiter.peaks.max_delay();
  const auto levels = limiter.levels.slice(range(0, sound.shape()[1]));
  Result result = limiter.waiting.try_push(sound);
  if (result) result = limiter.oversampler.try_push(sound);
  if (!result) return result;

  const auto between = windows(abs(limiter.oversampler.output()), oversampling, oversampling);
  result = limiter.peaks.try_push(reduce_max(between, axes<0, 2>, drop));
  if (!result) return result;

  const auto coming = reduce_max(windows(limiter.peaks.recent(ahead), ahead + 1), axis<-1>, drop);
  result = try_scan(levels, limiter.level, coming, [=](auto s, auto v) { return max(v, s * release); });
  if (result) result = limiter.ramp.try_push(1 - ceiling / max(levels, ceiling));
  return result ? try_assign(sound, limiter.waiting.output() * (1 - limiter.ramp.output())) : result;
}

Result raise_peaks(View<float, 2> peaks, View<const float, 2> sound) {
  return try_assign(peaks, max(peaks, reduce_max(abs(sound), axis<1>)));
}

Result measure(Meters& meters, View<const float, 2> sound) {
  Result result = meters.oversampler.try_push(sound);
  if (result) result = raise_peaks(meters.true_peak, meters.oversampler.output());
  if (result) result = raise_peaks(meters.peak, sound);
  return result ? try_assign(meters.energy, meters.energy + sum(sound * sound, axis<1>)) : result;
}

}  // namespace

Result WEFT_DISPATCH(add_track, (View<float, 2> bus, View<const float, 2> track, const Fade& fade) noexcept,
                     (bus, track, fade)) {
  const auto moved = cast<float>(index<1>()) * fade.step;
  const auto ramp = min(min(fade.rising + moved, fade.falling - moved), 1.F);
  return try_assign(bus, bus + track.permute(1, 0) * ramp * fade.gain);
}

Result WEFT_DISPATCH(process,
                     (Strip & strip, const float* const* inputs, std::byte* output, std::ptrdiff_t frames) noexcept,
                     (strip, inputs, output, frames)) {
  const FlushToZero no_subnormals;
  // This refuses a block that is too long for the slices below.
  Result result = strip.equaliser.try_push(planes(inputs, Shape{strip.mix.shape()[0], frames}));
  if (!result || frames == 0) return result;
  const auto gains = strip.compressor.gains.slice(all, range(0, frames));
  const auto mix = strip.mix.slice(all, range(0, frames));

  result = follow(strip.compressor, gains, strip.equaliser.output());
  if (result) result = strip.echo.try_push(strip.equaliser.output() * gains);
  if (result) result = try_assign(mix, strip.echo.tap(0) + strip.echo_gain * strip.echo.output());
  if (result && strip.limiter) result = limit(*strip.limiter, mix);
  if (result) result = measure(strip.meters, mix);
  if (result) result = write_dithered(output, strip.bits, mix, strip.frames_done);
  strip.frames_done += frames;
  return result;
}
