// Everyday expressions from audio and fixed-point code, with plain scalars and no hints.
#include <tuple>

#include "harness/views.hpp"

namespace bench {
namespace {
using namespace weft;

KERNEL(halve_sum) {
  auto a = in<i16>(args, 0), b = in<i16>(args, 1);
  out<i16>(args) = (a + b) / 2;
}

KERNEL(mid_side) {
  auto a = in<i16>(args, 0), b = in<i16>(args, 1);
  out<i16>(args) = (a - b) >> 1;
}

KERNEL(third) {
  auto a = in<i16>(args, 0);
  out<i16>(args) = a / 3;
}

KERNEL(volume_percent) {
  auto a = in<i16>(args, 0);
  out<i16>(args) = a * 70 / 100;
}

KERNEL(tenth_i32) {
  auto a = in<i32>(args, 0);
  out<i32>(args) = a / 10;
}

KERNEL(remainder_i16) {
  auto a = in<i16>(args, 0);
  out<i16>(args) = a % 12;
}

KERNEL(q15_product) {
  auto a = in<i16>(args, 0), b = in<i16>(args, 1);
  out<i16>(args) = (a * b + 16384) >> 15;
}

KERNEL(q15_fade) {
  auto a = in<i16>(args, 0), b = in<i16>(args, 1);
  out<i16>(args) = (a * 9830 + b * 22938 + 16384) >> 15;
}

KERNEL(butterfly) {
  auto a = in<i16>(args, 0), b = in<i16>(args, 1), c = in<i16>(args, 2), d = in<i16>(args, 3);
  out<i16>(args) = (a * c - b * d) >> 15;
}

KERNEL(q31_product) {
  auto a = in<i32>(args, 0), b = in<i32>(args, 1);
  out<i32>(args) = (a * b + (1 << 30)) >> 31;
}

KERNEL(q16_product) {
  auto a = in<i32>(args, 0), b = in<i32>(args, 1);
  out<i32>(args) = a * b >> 16;
}

KERNEL(high_product) {
  auto a = in<i32>(args, 0), b = in<i32>(args, 1);
  out<i32>(args) = a * b >> 32;
}

KERNEL(round_to_i16) {
  auto a = in<i32>(args, 0);
  out<i16>(args) = (a + 128) >> 8;
}

KERNEL(noise_gate) {
  auto a = in<i16>(args, 0);
  out<i16>(args) = select(abs(a) < 500, 0, a);
}

KERNEL(float_to_pcm) {
  auto a = in<float>(args, 0);
  out<i16>(args) = clamp(a, -1.f, 1.f) * 32767;
}

KERNEL(leaky_relu) {
  auto a = in<float>(args, 0);
  out<float>(args) = max(a, a * 0.1f);
}

auto stereo(const Args& args, auto* data) { return view(data, Shape{args.n, 2}); }

KERNEL(pan) {
  stereo(args, args.out<float>()) = stereo(args, args.in<float>(0)) * view(args.params.gain.data(), Shape{2});
}

KERNEL(downmix) {
  auto [left, right] = channels<2>(stereo(args, args.in<i16>(0)));
  out<i16>(args) = (left + right) >> 1;
}

KERNEL(split_stereo) {
  auto [left, right] = channels<2>(stereo(args, args.in<i16>(0)));
  auto first = out<float>(args), second = view(args.out<float>() + args.n, Shape{args.n});
  assign(std::tie(first, second), std::tuple(left / 32768.f, right / 32768.f));
}

}  // namespace
}  // namespace bench
