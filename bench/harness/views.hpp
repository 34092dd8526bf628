// The benchmark's buffers as weft views. Making them is part of every measured call.
#pragma once

#include <weft/weft.hpp>

#include "harness/kernel.hpp"

namespace bench {

// Always inlined, because files built for different instruction sets share these names.
template <class T>
[[gnu::always_inline]] inline weft::View<const T> in(const Args& args, std::size_t k) {
  return weft::view(args.in<T>(k), weft::Shape{args.n});
}

template <class T>
[[gnu::always_inline]] inline weft::View<T> out(const Args& args) {
  return weft::view(args.out<T>(), weft::Shape{args.n});
}

template <class T>
[[gnu::always_inline]] inline weft::View<T, 2> out_image(const Args& args) {
  return weft::view(args.out<T>(), weft::Shape{args.height, args.width});
}

// An image with a border of `by` on each side of its first two axes.
[[gnu::always_inline]] inline auto bordered(auto image, Index by, auto border) {
  return pad(pad(image, by, by, border, weft::axis<0>), by, by, border, weft::axis<1>);
}

}  // namespace bench
