// The core workloads as Eigen arrays. Each is flattened into one function, where the compiler can vectorise the 8 and
// 16-bit types for which Eigen has no x86 packets.
#include <Eigen/Core>
#include <utility>

#include "harness/kernel.hpp"

namespace bench {
namespace {
using Eigen::ArrayX;
using Eigen::Map;

template <class T>
auto in(const Args& args, int k, Index plane = 0) {
  return Map<const ArrayX<T>, Eigen::Aligned64>(args.in<T>(k) + plane * args.n, args.n);
}

template <class T>
auto out(const Args& args, Index plane = 0) {
  return Map<ArrayX<T>, Eigen::Aligned64>(args.out<T>() + plane * args.n, args.n);
}

template <class T, int Count>
auto channel(const Args& args, int c) {
  return Map<const ArrayX<T>, 0, Eigen::InnerStride<Count>>(args.in<T>(0) + c, args.n);
}

// ArrayBase::shiftRight does not compile in Eigen 5.0.1.
template <int Count, class E>
auto shift_right(const E& e) {
  return e.unaryExpr([](typename E::Scalar value) { return typename E::Scalar(value >> Count); });
}

// Rounds to nearest even, for magnitudes below 2^22. Unlike rint, it leaves the loop open to the compiler's vectoriser.
template <class E>
auto nearest(const E& e) {
  return (e + 0x1.8p23f - 0x1.8p23f).template cast<int>();
}

[[gnu::flatten]] KERNEL(mul_u8_255) {
  out<u8>(args) = ((in<u8>(args, 0).cast<u16>() * in<u8>(args, 1).cast<u16>() + u16(127)) / u16(255)).cast<u8>();
}

[[gnu::flatten]] KERNEL(mul_q15) {
  out<i16>(args) = (in<i16>(args, 0).cast<int>() * in<i16>(args, 1).cast<int>() / 32768).min(32767).cast<i16>();
}

[[gnu::flatten]] KERNEL(cast_mul) {
  const auto product = in<u8>(args, 0).cast<float>() * in<i16>(args, 1).cast<float>() * args.params.power_of_two;
  out<i16>(args) = product.cast<int>().max(-32768).min(32767).cast<i16>();
}

[[gnu::flatten]] KERNEL(cast_mul_f32) {
  out<float>(args) = in<u8>(args, 0).cast<float>() * in<float>(args, 1) * args.params.scale;
}

[[gnu::flatten]] KERNEL(qmul) {
  const Quant qa = args.params.quant_a, qb = args.params.quant_b, qo = args.params.quant_out;
  const auto product = (in<u8>(args, 0).cast<int>() - qa.zero) * (in<u8>(args, 1).cast<int>() - qb.zero);
  const float scale = qa.scale * qb.scale / qo.scale;
  out<u8>(args) = (nearest(product.cast<float>() * scale) + qo.zero).max(0).min(255).cast<u8>();
}

[[gnu::flatten]] KERNEL(f32_to_u8) { out<u8>(args) = in<float>(args, 0).cast<int>().max(0).min(255).cast<u8>(); }

[[gnu::flatten]] KERNEL(mul_f16) {
  using Eigen::half;
  auto halves = [&](int k) { return Map<const ArrayX<half>>(reinterpret_cast<const half*>(args.in<f16>(k)), args.n); };
  out<half>(args) = (halves(0).cast<float>() * halves(1).cast<float>() * args.params.scale).cast<half>();
}

[[gnu::flatten]] KERNEL(blend) {
  auto wide = [&](int k) { return in<u8>(args, k).cast<u16>(); };
  out<u8>(args) = ((wide(0) * wide(2) + wide(1) * (u16(255) - wide(2)) + u16(127)) / u16(255)).cast<u8>();
}

[[gnu::flatten]] KERNEL(mix4) {
  auto track = [&](int k) { return in<i16>(args, k).cast<float>() * args.params.gain[k]; };
  out<i16>(args) = nearest(track(0) + track(1) + track(2) + track(3)).max(-32768).min(32767).cast<i16>();
}

[[gnu::flatten]] KERNEL(normalize) {
  for (int c = 0; c < 3; ++c) {
    out<float>(args, c) = (in<u8>(args, 0, c).cast<float>() - args.params.mean[c]) * args.params.inv_std[c];
  }
}

[[gnu::flatten]] KERNEL(motion) {
  const auto a = in<u8>(args, 0), b = in<u8>(args, 1);
  out<u8>(args) = (a.max(b) - a.min(b) > args.params.threshold).cast<u8>() * u8(255);
}

[[gnu::flatten]] KERNEL(axpby) {
  out<float>(args) = in<float>(args, 0) * args.params.gain[0] + in<float>(args, 1) * args.params.gain[1];
}

[[gnu::flatten]] KERNEL(luma) {
  auto term = [&](int c, u16 weight) { return channel<u8, 3>(args, c).cast<u16>() * weight; };
  out<u8>(args) = shift_right<8>(term(0, 77) + term(1, 150) + term(2, 29) + u16(128)).cast<u8>();
}

// Row by row: the same expression on 2-D blocks is over ten times slower.
[[gnu::flatten]] KERNEL(sobel) {
  const Index w = args.width;
  for (Index row = 0; row < args.height; ++row) {
    const u8* top = args.in<u8>(0) + row * (w + 2);
    auto at = [&](int y, int x) { return Map<const ArrayX<u8>>(top + y * (w + 2) + x, w).cast<i16>(); };
    const auto gx = at(0, 2) - at(0, 0) + i16(2) * (at(1, 2) - at(1, 0)) + at(2, 2) - at(2, 0);
    const auto gy = at(2, 0) - at(0, 0) + i16(2) * (at(2, 1) - at(0, 1)) + at(2, 2) - at(0, 2);
    Map<ArrayX<u8>>(args.out<u8>() + row * w, w) = (gx.abs() + gy.abs()).min(i16(255)).cast<u8>();
  }
}

template <int... K>
auto filtered(const Args& args, std::integer_sequence<int, K...> /*taps*/) {
  return (... + (Map<const ArrayX<i16>>(args.in<i16>(0) + K, args.n).cast<int>() * int(args.params.taps[K])));
}

[[gnu::flatten]] KERNEL(fir16) {
  const auto sum = filtered(args, std::make_integer_sequence<int, 16>());
  out<i16>(args) = shift_right<15>(sum + 16384).max(-32768).min(32767).cast<i16>();
}

[[gnu::flatten]] KERNEL(iq_power) {
  auto square = [&](int c) { return channel<i16, 2>(args, c).cast<int>().square().cast<u32>(); };
  out<float>(args) = (square(0) + square(1)).cast<float>() * args.params.scale;
}

[[gnu::flatten]] KERNEL(energy) { *args.out<i64>() = in<i16>(args, 0).cast<int>().square().cast<i64>().sum(); }

[[gnu::flatten]] KERNEL(sad) {
  *args.out<i64>() = (in<u8>(args, 0).cast<int>() - in<u8>(args, 1).cast<int>()).abs().sum();
}

}  // namespace
}  // namespace bench
