// Simple arithmetic on data that is not one dense row.
#include "harness/views.hpp"

namespace bench {
namespace {
using namespace weft;

template <class T>
View<T, 2> image(const Args& args, T* data) {
  return view(data, Shape{args.height, args.width});
}

template <class T>
View<T, 2> padded(const Args& args, T* data) {
  return view(data, Shape{args.height, args.width}, Strides{args.width + args.params.row_padding, 1});
}

template <class T>
View<T, 2> transposed(const Args& args, T* data) {
  return view(data, Shape{args.width, args.height}).permute(1, 0);
}

template <class T>
View<T, 3> interleaved(const Args& args, T* data) {
  return view(data, Shape{args.height, args.width, 3});
}

template <class T>
View<T, 3> planar(const Args& args, T* data) {
  return view(data, Shape{3, args.height, args.width});
}

KERNEL(padded_u8) { padded(args, args.out<u8>()) = padded(args, args.in<u8>(0)) + padded(args, args.in<u8>(1)); }

KERNEL(padded_f32) {
  padded(args, args.out<float>()) = padded(args, args.in<float>(0)) * 0.7f + padded(args, args.in<float>(1));
}

KERNEL(gain_per_row) {
  image(args, args.out<float>()) = image(args, args.in<float>(0)) * view(args.in<float>(1), Shape{args.height, 1});
}

KERNEL(gain_per_column) {
  image(args, args.out<float>()) = image(args, args.in<u8>(0)) * view(args.in<float>(1), Shape{args.width});
}

KERNEL(gain_per_channel_u8) {
  interleaved(args, args.out<u8>()) = interleaved(args, args.in<u8>(0)) * view(args.params.gain.data(), Shape{3});
}

KERNEL(gain_per_channel_f32) {
  interleaved(args, args.out<float>()) = interleaved(args, args.in<float>(0)) * view(args.params.gain.data(), Shape{3});
}

KERNEL(to_planar) { planar(args, args.out<u8>()) = interleaved(args, args.in<u8>(0)).permute(2, 0, 1); }

KERNEL(to_planar_f32) {
  const auto normalized = (interleaved(args, args.in<u8>(0)) - view(args.params.mean)) * view(args.params.inv_std);
  planar(args, args.out<float>()).permute(1, 2, 0) = normalized;
}

KERNEL(to_interleaved) { interleaved(args, args.out<u8>()) = planar(args, args.in<u8>(0)).permute(1, 2, 0); }

KERNEL(every_other) {
  const auto wide = view(args.in<u8>(0), Shape{args.height, 2 * args.width});
  image(args, args.out<u8>()) = wide.slice(all, range(0, 2 * args.width, 2));
}

KERNEL(mirror) {
  const Index w = args.width;
  image(args, args.out<u8>()) = view(args.in<u8>(0) + w - 1, Shape{args.height, w}, Strides{w, -1});
}

KERNEL(transpose_u8) { image(args, args.out<u8>()) = transposed(args, args.in<u8>(0)); }

KERNEL(add_transposed) {
  image(args, args.out<float>()) = image(args, args.in<float>(0)) + transposed(args, args.in<float>(1));
}

}  // namespace
}  // namespace bench
