// The layouts as plain loops. These define the results.
#include "harness/loops.hpp"

namespace bench {
namespace {

template <class T, class Element>
void fill_image(const Args& args, Element element) {
  fill_rows(args.out<T>(), args.height, args.width, args.width, element);
}

// Stores element(pixel, channel) for three channels, as planes or side by side.
template <bool Planar, class T, class Element>
[[gnu::noinline]] void fill_pixels(T* __restrict out, Index n, Element element) {
  for (Index i = 0; i < n; ++i) {
    for (Index c = 0; c < 3; ++c) out[Planar ? c * n + i : 3 * i + c] = element(i, c);
  }
}

KERNEL(padded_u8) {
  const u8 *a = args.in<u8>(0), *b = args.in<u8>(1);
  const Index pitch = args.width + args.params.row_padding;
  fill_rows(args.out<u8>(), args.height, args.width, pitch,
            [=](Index y, Index x) { return saturate<u8>(a[y * pitch + x] + b[y * pitch + x]); });
}

KERNEL(padded_f32) {
  const float *a = args.in<float>(0), *b = args.in<float>(1);
  const Index pitch = args.width + args.params.row_padding;
  fill_rows(args.out<float>(), args.height, args.width, pitch,
            [=](Index y, Index x) { return a[y * pitch + x] * 0.7f + b[y * pitch + x]; });
}

KERNEL(gain_per_row) {
  const float *a = args.in<float>(0), *gain = args.in<float>(1);
  fill_image<float>(args, [=, w = args.width](Index y, Index x) { return a[y * w + x] * gain[y]; });
}

KERNEL(gain_per_column) {
  const u8* a = args.in<u8>(0);
  const float* gain = args.in<float>(1);
  fill_image<float>(args, [=, w = args.width](Index y, Index x) { return a[y * w + x] * gain[x]; });
}

KERNEL(gain_per_channel_u8) {
  fill_pixels<false>(args.out<u8>(), args.n, [a = args.in<u8>(0), gain = args.params.gain](Index i, Index c) {
    return saturate<u8>(nearest(a[3 * i + c] * gain[c]));
  });
}

KERNEL(gain_per_channel_f32) {
  fill_pixels<false>(args.out<float>(), args.n, [a = args.in<float>(0), gain = args.params.gain](Index i, Index c) {
    return a[3 * i + c] * gain[c];
  });
}

KERNEL(to_planar) {
  fill_pixels<true>(args.out<u8>(), args.n, [a = args.in<u8>(0)](Index i, Index c) { return a[3 * i + c]; });
}

KERNEL(to_planar_f32) {
  const auto mean = args.params.mean, inv_std = args.params.inv_std;
  fill_pixels<true>(args.out<float>(), args.n,
                    [=, a = args.in<u8>(0)](Index i, Index c) { return (a[3 * i + c] - mean[c]) * inv_std[c]; });
}

KERNEL(to_interleaved) {
  fill_pixels<false>(args.out<u8>(), args.n,
                     [a = args.in<u8>(0), n = args.n](Index i, Index c) { return a[c * n + i]; });
}

KERNEL(every_other) {
  fill(args.out<u8>(), args.n, [a = args.in<u8>(0)](Index i) { return a[2 * i]; });
}

KERNEL(mirror) {
  fill_image<u8>(args, [a = args.in<u8>(0), w = args.width](Index y, Index x) { return a[y * w + w - 1 - x]; });
}

KERNEL(transpose_u8) {
  fill_image<u8>(args, [a = args.in<u8>(0), h = args.height](Index y, Index x) { return a[x * h + y]; });
}

KERNEL(add_transposed) {
  const float *a = args.in<float>(0), *b = args.in<float>(1);
  const Index w = args.width, h = args.height;
  fill_image<float>(args, [=](Index y, Index x) { return a[y * w + x] + b[x * h + y]; });
}

}  // namespace
}  // namespace bench
