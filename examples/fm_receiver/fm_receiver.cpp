#include "fm_receiver.hpp"

#include <cmath>
#include <numbers>
#include <weft/dispatch.hpp>

using namespace weft;

View<const std::int16_t> WEFT_DISPATCH(receive, (Receiver & receiver, View<const std::uint8_t, 2> iq), (receiver, iq)) {
  const std::ptrdiff_t samples = iq.shape()[0];
  const auto [i, q] = channels<2>(iq);
  const std::complex<float> rotation(std::polar(1.0, 2 * std::numbers::pi * receiver.turns));
  const auto shifted = complex(i - 127.5F, q - 127.5F) * receiver.oscillator.slice(range(0, samples)) * rotation;
  receiver.turns = std::fmod(receiver.turns + receiver.turns_per_sample * static_cast<double>(samples), 1.0);

  const auto filtered = receiver.channel_filter.push(shifted);
  const std::ptrdiff_t count = receiver.channel_filter.output_size();
  const auto now = receiver.channel.slice(range(1, count + 1));
  const auto before = receiver.channel.slice(range(0, count));
  now = filtered;

  // The angle from one sample to the next is the frequency, which is the sound.
  const auto sound = receiver.audio_filter.push(arg(now * conj(before)));
  receiver.channel(0) = receiver.channel(count);
  const auto audio = receiver.audio.slice(range(0, receiver.audio_filter.output_size()));
  audio = sound * receiver.volume;
  return audio;
}
