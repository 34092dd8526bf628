// The core workloads in weft. Built twice: with `_c` constants, and under BENCH_PLAIN with plain ints and no hint.
#include "harness/views.hpp"

#ifdef BENCH_PLAIN
#define K(n) n
#define FITS_16_BITS(x) (x)
#else
#define K(n) constant<n>
#define FITS_16_BITS(x) cast<u16>(x, wrap)
#endif

namespace bench {
namespace {
using namespace weft;

KERNEL(mul_u8_255) { out<u8>(args) = divide(in<u8>(args, 0) * in<u8>(args, 1), K(255), nearest_up); }

KERNEL(mul_q15) { out<i16>(args) = in<i16>(args, 0) * in<i16>(args, 1) / K(32768); }

KERNEL(cast_mul) {
  const float scale = args.params.power_of_two;
  out<i16>(args) = cast<i16>(cast<i16>(in<u8>(args, 0), saturate) * in<i16>(args, 1) * scale, saturate, to_zero);
}

KERNEL(cast_mul_f32) { out<float>(args) = cast<float>(in<u8>(args, 0)) * in<float>(args, 1) * args.params.scale; }

KERNEL(qmul) {
  const Params& p = args.params;
  auto real = [&](auto* data, Quant q) { return view<qasymm8>(data, Shape{args.n}, Quantization{q.scale, q.zero}); };
  real(args.out<u8>(), p.quant_out) = real(args.in<u8>(0), p.quant_a) * real(args.in<u8>(1), p.quant_b);
}

KERNEL(f32_to_u8) { out<u8>(args) = cast<u8>(in<float>(args, 0), saturate); }

KERNEL(mul_f16) {
  auto halves = [&](int k) { return view(reinterpret_cast<const half*>(args.in<f16>(k)), Shape{args.n}); };
  out<half>(args) = halves(0) * halves(1) * args.params.scale;
}

KERNEL(blend) {
  const auto a = in<u8>(args, 0), b = in<u8>(args, 1), mask = in<u8>(args, 2);
  out<u8>(args) = divide(FITS_16_BITS(a * mask + b * (K(255) - mask)), K(255), nearest_up);
}

KERNEL(mix4) {
  auto track = [&](int k) { return in<i16>(args, k) * args.params.gain[k]; };
  out<i16>(args) = track(0) + track(1) + track(2) + track(3);
}

KERNEL(normalize) {
  const auto mean = view(args.params.mean.data(), Shape{3, 1}), inv_std = view(args.params.inv_std.data(), Shape{3, 1});
  view(args.out<float>(), Shape{3, args.n}) = (view(args.in<u8>(0), Shape{3, args.n}) - mean) * inv_std;
}

KERNEL(motion) { out<u8>(args) = select(abs(in<u8>(args, 0) - in<u8>(args, 1)) > args.params.threshold, K(255), K(0)); }

KERNEL(axpby) {
  out<float>(args) = in<float>(args, 0) * args.params.gain[0] + in<float>(args, 1) * args.params.gain[1];
}

KERNEL(luma) {
  auto [r, g, b] = channels<3>(view(args.in<u8>(0), Shape{args.n, 3}));
  out<u8>(args) = (K(77) * r + K(150) * g + K(29) * b + K(128)) >> K(8);
}

KERNEL(sobel) {
  const Index h = args.height, w = args.width;
  const auto image = view(args.in<u8>(0), Shape{h + 2, w + 2});
  auto at = [&](Index y, Index x) { return image.slice(range(y, y + h), range(x, x + w)); };
  const auto gx = at(0, 2) - at(0, 0) + K(2) * (at(1, 2) - at(1, 0)) + at(2, 2) - at(2, 0);
  const auto gy = at(2, 0) - at(0, 0) + K(2) * (at(2, 1) - at(0, 1)) + at(2, 2) - at(0, 2);
  view(args.out<u8>(), Shape{h, w}) = abs(gx) + abs(gy);
}

KERNEL(fir16) {
  const auto samples = view(args.in<i16>(0), Shape{args.n + 15});
  out<i16>(args) = divide(correlate(samples, view(args.params.taps)), K(32768), nearest_up);
}

KERNEL(iq_power) {
  auto [i, q] = channels<2>(view(args.in<i16>(0), Shape{args.n, 2}));
  out<float>(args) = cast<float>(i * i + q * q) * args.params.scale;
}

KERNEL(energy) { *args.out<i64>() = sum(in<i16>(args, 0) * in<i16>(args, 0)); }

KERNEL(sad) { *args.out<i64>() = sum(abs(in<u8>(args, 0) - in<u8>(args, 1))); }

}  // namespace
}  // namespace bench
