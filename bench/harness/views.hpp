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

// An input that is larger than the output by `by` on each side.
template <class T>
[[gnu::always_inline]] inline weft::View<const T, 2> with_margin(const Args& args, std::size_t k, Index by) {
  return weft::view(args.in<T>(k), weft::Shape{args.height + 2 * by, args.width + 2 * by});
}

// An image with a border of `by` on each side of its first two axes.
[[gnu::always_inline]] inline auto bordered(auto image, Index by, auto border) {
  return pad(image, by, by, border, weft::axes<0, 1>);
}

}  // namespace bench
