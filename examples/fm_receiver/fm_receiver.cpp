#include "fm_receiver.hpp"

#include <cmath>
#include <numbers>
#include <weft/dispatch.hpp>

using namespace weft;

View<const std::int16_t> WEFT_DISPATCH(receive, (Receiver & receiver, View<const Iq> iq), (receiver, iq)) {
  const std::complex<float> rotation(std::polar(1.0, 2 * std::numbers::pi * receiver.turns));
  const auto shifted = iq * receiver.oscillator.slice(range(0, iq.size())) * rotation;
  receiver.turns = std::fmod(receiver.turns + receiver.turns_per_sample * static_cast<double>(iq.size()), 1.0);
  receiver.channel.push(receiver.channel_filter.push(shifted));

  // The angle from one sample to the next is the frequency, which is the sound.
  const auto angle = arg(receiver.channel.tap(0) * conj(receiver.channel.tap(1)));
  const auto sound = receiver.audio_filter.push(receiver.de_emphasis.push(angle));
  const auto audio = receiver.audio.slice(range(0, receiver.audio_filter.output_size()));
  audio = sound;
  return audio;
}
