// An odd count of reals goes through a forward complex transform of the same length.
#pragma once

#include "plan.hpp"

namespace weft::detail::spectra {

// One store, since a load that takes parts from two waits for both to finish.
template <class T>
WEFT_INLINE void put_parts(T* to, T re, T im) {
  using Parts [[gnu::vector_size(2 * sizeof(T))]] = T;
  const Parts parts = {re, im};
  __builtin_memcpy(to, &parts, sizeof parts);
}

// For an Irfft, this is the whole spectrum of which `in` is half, mirrored and scaled.
template <class T>
WEFT_INLINE void before_odd_reals(Transform kind, T* z, const T* in, Index length) {
  if (kind == Transform::Rfft) {
    for (Index i = 0; i < length; ++i) put_parts(z + 2 * i, in[i], T{0});
    return;
  }
  const auto scale = static_cast<T>(1 / static_cast<double>(length));
  put_parts(z, in[0] * scale, T{0});
  for (Index k = 1; 2 * k < length; ++k) {
    const T re = in[2 * k] * scale, im = in[2 * k + 1] * scale;
    put_parts(z + 2 * k, re, -im);
    put_parts(z + 2 * (length - k), re, im);
  }
}

template <class T>
WEFT_INLINE void after_odd_reals(Transform kind, T* out, const T* z, Index length) {
  if (kind == Transform::Rfft) {
    put_parts(out, z[0], T{0});
    for (Index k = 1; 2 * k < length; ++k) put_parts(out + 2 * k, z[2 * k], z[2 * k + 1]);
  } else {
    for (Index i = 0; i < length; ++i) out[i] = z[2 * i];
  }
}

}  // namespace weft::detail::spectra
