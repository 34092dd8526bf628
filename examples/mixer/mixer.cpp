#include "mixer.hpp"

#include <algorithm>
#include <weft/dispatch.hpp>

using namespace weft;

void WEFT_DISPATCH(add_track, (View<float, 2> bus, View<const float, 2> track, const Envelope& envelope),
                   (bus, track, envelope)) {
  const auto moved = cast<float>(index<1>()) * envelope.step;
  const auto ramp = min(min(envelope.rising + moved, envelope.falling - moved), 1.F);
  bus += track.permute(1, 0) * ramp * envelope.gain;
}

void WEFT_DISPATCH(master, (View<std::int16_t> out, View<const float> side, Fir<float>& filter), (out, side, filter)) {
  // This cubic has slope 1 at 0, and levels off at 1 where x is 1.5.
  const auto soft_clip = [](auto x) { return x - x * x * x * (4.F / 27); };
  out = let(clamp(filter.push(side), -1.5F, 1.5F), soft_clip) * 32767.F;
}

void WEFT_DISPATCH(measure, (Meter & meter, View<const std::int16_t> side), (meter, side)) {
  meter.peak = std::max(meter.peak, reduce_max(abs(side)));
  meter.energy += sum(side * side);
}
