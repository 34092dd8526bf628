#include "fm_receiver.hpp"

#include <cmath>
#include <numbers>
#include <weft/dispatch.hpp>

using namespace weft;

namespace {

// The tone at twice the pilot's phase, which carries the difference between the sides. With no pilot it is silent.
void recover_subcarrier(View<float> subcarrier, Pilot& pilot, View<const float> multiplex) {
  constexpr float pi = std::numbers::pi_v<float>;
  const float step = pilot.usual_step;
  const float speed = pilot.bandwidth;
  scan(subcarrier, std::tie(pilot.phase, pilot.drift, pilot.strength), pilot.band.push(multiplex),
       [=](auto phase, auto drift, auto strength, auto tone) {
         return let(sin(phase), cos(phase), [=](auto sine, auto cosine) {
           const auto error = (tone - sine) * cosine;
           const auto next = phase + step + drift + error * (3 * speed);
           return std::tuple(
               select(next > pi, next - 2 * pi, next), clamp(drift + error * (2 * speed * speed), -speed, speed),
               strength + (2 * tone * sine - strength) * (speed / 4), select(strength > 0.5F, 2 * sine * cosine, 0.F));
         });
       });
}

}  // namespace

Audio WEFT_DISPATCH(receive, (Receiver & receiver, View<const Iq> iq), (receiver, iq)) {
  const std::complex<float> rotation(std::polar(1.0, 2 * std::numbers::pi * receiver.turns));
  const auto shifted = iq * receiver.oscillator.slice(range(0, iq.size())) * rotation;
  receiver.turns = std::fmod(receiver.turns + receiver.turns_per_sample * static_cast<double>(iq.size()), 1.0);
  receiver.channel.push(receiver.channel_filter.push(shifted));

  // The angle from one sample to the next is the frequency, which is the sound.
  const auto multiplex = receiver.multiplex.slice(range(0, receiver.channel.output_size()));
  multiplex = arg(receiver.channel.tap(0) * conj(receiver.channel.tap(1)));
  const auto subcarrier = receiver.subcarrier.slice(range(0, multiplex.size()));
  recover_subcarrier(subcarrier, receiver.pilot, multiplex);

  const auto sides = receiver.de_emphasis.push(multiplex * (1 + receiver.shares * subcarrier));
  const auto sound = receiver.resampler.push(receiver.audio_filter.push(sides));
  const auto audio = receiver.audio.slice(range(0, receiver.resampler.output_size()));
  audio.permute(1, 0) = sound;
  return audio;
}
