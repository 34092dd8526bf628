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

}  // namespace bench
