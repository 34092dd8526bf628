// Everyday expressions as people type them, with plain scalars and no hints.
#include <complex>
#include <tuple>

#include "harness/views.hpp"

namespace bench {
namespace {
using namespace weft;

KERNEL(brightness) { out<u8>(args) = in<u8>(args, 0) * 1.2f + 10; }

KERNEL(contrast) { out<u8>(args) = (((in<u8>(args, 0) - 128) * 300) >> 8) + 128; }

KERNEL(add_u8) { out<u8>(args) = in<u8>(args, 0) + in<u8>(args, 1); }

KERNEL(subtract_i16) { out<i16>(args) = in<i16>(args, 0) - in<i16>(args, 1); }

KERNEL(average2) { out<u8>(args) = (in<u8>(args, 0) + in<u8>(args, 1) + 1) / 2; }

KERNEL(average3) { out<u8>(args) = (in<u8>(args, 0) + in<u8>(args, 1) + in<u8>(args, 2)) / 3; }

KERNEL(crossfade) { out<u8>(args) = (in<u8>(args, 0) * 180 + in<u8>(args, 1) * 76 + 128) >> 8; }

KERNEL(yuv_to_rgb) {
  const auto y = 298 * (in<u8>(args, 0) - 16) + 128;
  const auto u = in<u8>(args, 1) - 128, v = in<u8>(args, 2) - 128;
  auto [r, g, b] = channels<3>(view(args.out<u8>(), Shape{args.n, 3}));
  assign(std::tie(r, g, b), std::tuple((y + 409 * v) >> 8, (y - 100 * u - 208 * v) >> 8, (y + 516 * u) >> 8));
}

KERNEL(threshold) { out<u8>(args) = select(in<u8>(args, 0) > 100, 255, 0); }

KERNEL(clamp_u8) { out<u8>(args) = clamp(in<u8>(args, 0), 16, 235); }

KERNEL(blur3) {
  auto at = [&](Index shift) { return view(args.in<u8>(0) + shift, Shape{args.n}); };
  out<u8>(args) = (at(0) + 2 * at(1) + at(2) + 2) >> 2;
}

KERNEL(q15_gain) { out<i16>(args) = (in<i16>(args, 0) * 23170 + 16384) >> 15; }

KERNEL(requantize) { out<i8>(args) = ((in<i32>(args, 0) * 1518500250 + (i64{1} << 39)) >> 40) + 3; }

KERNEL(affine_i32) { out<i32>(args) = in<i32>(args, 0) * 30000 + in<i32>(args, 1) - 7; }

KERNEL(relu6) { out<float>(args) = clamp(in<float>(args, 0), 0.f, 6.f); }

KERNEL(pcm_to_float) { out<float>(args) = in<i16>(args, 0) / 32768.f; }

KERNEL(complex_mul) {
  using Complex = std::complex<float>;
  auto samples = [&](int k) { return view(reinterpret_cast<const Complex*>(args.in<float>(k)), Shape{args.n}); };
  out<Complex>(args) = samples(0) * samples(1);
}

KERNEL(count_above) { *args.out<i64>() = sum(in<u8>(args, 0) > 100); }

KERNEL(dot_i16) { *args.out<i64>() = sum(in<i16>(args, 0) * in<i16>(args, 1)); }

KERNEL(dot_f32) { *args.out<float>() = sum(in<float>(args, 0) * in<float>(args, 1)); }

}  // namespace
}  // namespace bench
