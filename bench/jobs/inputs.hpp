// The whole jobs' inputs, where the workbench's buffers do not serve as they are.
#pragma once

#include "harness/uniform.hpp"

namespace bench {

// depthwise3 has its channels innermost, an image with a margin of 1, and 3 x 3 weights for each channel.
inline constexpr Index depth = 64;
inline const std::vector<i32> depthwise_biases = uniform<i32>(depth, -9999, 9999);
inline const std::vector<float> depthwise_scales = uniform<float>(depth, .001, .004);
inline const i8* depthwise_image(const Args& args) { return reinterpret_cast<const i8*>(args.in<u8>(0)); }
inline const i8* depthwise_weights(const Args& args) { return reinterpret_cast<const i8*>(args.in<u8>(1)); }

// channel_filter keeps one complex sample in 4.
inline constexpr Index channel_tap_count = 64;
inline const std::vector<float> channel_taps = uniform<float>(channel_tap_count, -.1, .1);
inline Index channel_samples(const Args& args) { return 4 * (args.n - 1) + channel_tap_count; }

// audio_block mixes one source under a ramp with another at a fixed gain.
struct Mix {
  float start, step, gain;
};
inline Mix mix_of(const Args& args) { return {args.params.gain[0], args.params.scale, args.params.gain[1]}; }

}  // namespace bench
