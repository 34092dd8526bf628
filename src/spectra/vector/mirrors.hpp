// The steps in which bin k meets its mirror image. They make real and inverse transforms of the forward complex one.
#pragma once

#include "pairs.hpp"

namespace weft::detail::spectra {
namespace {

template <class T>
struct Mirrored {
  Pair<T> low, high;  // at k, and at half - k
};

template <class T, class Part>
WEFT_FUSED Mirrored<T> untangled(const Mirrored<T>& z, Part re, Part im) {
  const Pair<T> even = Pair<T>{z.low.re + z.high.re, z.low.im - z.high.im} * T{0.5};
  const Pair<T> odd = times(Pair<T>{z.low.re - z.high.re, z.low.im + z.high.im}, re, im);
  return {even + odd, {even.re - odd.re, odd.im - even.im}};
}

// The reverse, mirrored and scaled, so that a forward transform then undoes the forward one.
template <class T, class Part>
WEFT_FUSED Mirrored<T> tangled(const Mirrored<T>& bins, Part re, Part im, T scale) {
  const Mirrored<T> z = untangled(bins, re, -im);
  return {z.high * scale, z.low * scale};
}

template <class T>
WEFT_FUSED T inverse_of(Index length) {
  return static_cast<T>(1 / static_cast<double>(length));
}

template <class T>
struct PairsReversed {
  static constexpr int source(int i) { return width<T> - 2 - i / 2 * 2 + i % 2; }
};
template <class V>
WEFT_FUSED V reversed(V complex) {
  return shuffled<PairsReversed<std::remove_cvref_t<decltype(complex[0])>>>(complex, complex);
}

// As load_complex and store_complex, from the last number to the first.
template <class T>
WEFT_FUSED Pair<T> load_reversed(const T* from) {
  const Vector<T> a = reversed(load(from + width<T>)), b = reversed(load(from));
  return {shuffled<Unzip<T, 0>>(a, b), shuffled<Unzip<T, 1>>(a, b)};
}
template <class T>
WEFT_FUSED void store_reversed(T* to, const Pair<T>& z) {
  store(to, reversed(shuffled<Zip<T, 1>>(z.re, z.im)));
  store(to + width<T>, reversed(shuffled<Zip<T, 0>>(z.re, z.im)));
}

template <class T>
struct InLaneOrder {
  static constexpr int source(int i) { return element_in_lane<T>(i, width<T>); }
};

// Bins 1 to half - 1. The middle ones are read first, since they may overlap others, and `out` may be `in`.
template <class T>
WEFT_FUSED void map_mirrored(T* out, const T* in, Index half, const T* const* untangling, const auto& map) {
  const T *const re = untangling[0], *const im = untangling[1];
  const auto mapped = [&](Index k) WEFT_FUSED_LAMBDA {
    const Mirrored<T> z = {load_complex(in + 2 * k), load_reversed(in + 2 * (half - k - width<T> + 1))};
    const Vector<T> w[] = {load(re + k), load(im + k)};
    return map(z, shuffled<InLaneOrder<T>>(w[0], w[0]), shuffled<InLaneOrder<T>>(w[1], w[1]));
  };
  const auto write = [&](Index k, const Mirrored<T>& z) WEFT_FUSED_LAMBDA {
    store_reversed(out + 2 * (half - k - width<T> + 1), z.high);
    store_complex(out + 2 * k, z.low);
  };
  const Index last = half / 2 - width<T> + 1;
  const Mirrored<T> middle = mapped(last);
  for (Index k = 1; k < last; k += width<T>) write(k, mapped(k));
  write(last, middle);
}

template <class T>
void untangle(T* bins, Index half, const T* const* untangling) {
  const T even = bins[0], odd = bins[1];
  map_mirrored(bins, bins, half, untangling,
               [](const Mirrored<T>& z, auto re, auto im) WEFT_FUSED_LAMBDA { return untangled(z, re, im); });
  bins[0] = even + odd;
  bins[2 * half] = even - odd;
  bins[1] = bins[2 * half + 1] = 0;
}

template <class T>
void tangle(T* out, const T* bins, Index half, const T* const* untangling) {
  const T scale = inverse_of<T>(half);
  out[0] = (bins[0] + bins[2 * half]) * (scale / 2);
  out[1] = (bins[0] - bins[2 * half]) * (scale / 2);
  map_mirrored(out, bins, half, untangling,
               [scale](const Mirrored<T>& z, auto re, auto im) WEFT_FUSED_LAMBDA { return tangled(z, re, im, scale); });
}

template <class T>
void mirror(T* out, const T* in, Index length) {
  constexpr Index each = width<T> / 2;
  const T scale = inverse_of<T>(length);
  out[0] = in[0] * scale;
  out[1] = in[1] * scale;
  for (Index r = 0; r * each < length - 1; ++r) {
    const Index k = 1 + first_in_register(r, each, length - 1);
    store(out + 2 * k, reversed(load(in + 2 * (length - k - each + 1))) * scale);
  }
}

// The same three, an element at a time: for lines in lanes, or for a short one. They may be in place.

// bin(k) is the address of bin k, up to `half`.
template <class T>
WEFT_FUSED void untangle_each(const auto& bin, Index half, const T* const* untangling) {
  const Pair<T> first = get(bin(0));
  put(bin(half), Pair<T>{first.re - first.im, Vector<T>{}});
  put(bin(0), Pair<T>{first.re + first.im, Vector<T>{}});
  for (Index k = 1; 2 * k <= half; ++k) {
    auto *const low = bin(k), *const high = bin(half - k);
    const Mirrored<T> bins = untangled(Mirrored<T>{get(low), get(high)}, untangling[0][k], untangling[1][k]);
    put(high, bins.high);
    put(low, bins.low);
  }
}

template <class T, class Z>
WEFT_FUSED void tangle_each(Z* out, const Z* bins, Index half, const T* const* untangling) {
  const T scale = inverse_of<T>(half);
  const Vector<T> first = get(bins).re, last = get(bins + half).re;
  put(out, Pair<T>{first + last, first - last} * (scale / 2));
  for (Index k = 1; 2 * k <= half; ++k) {
    const Mirrored<T> pairs =
        tangled(Mirrored<T>{get(bins + k), get(bins + half - k)}, untangling[0][k], untangling[1][k], scale);
    put(out + half - k, pairs.high);
    put(out + k, pairs.low);
  }
}

template <class T, class Z>
WEFT_FUSED void mirror_each(Z* out, const Z* in, Index length) {
  const T scale = inverse_of<T>(length);
  put(out, get(in) * scale);
  for (Index k = 1; 2 * k <= length; ++k) {
    const Pair<T> low = get(in + k), high = get(in + length - k);
    put(out + k, high * scale);
    put(out + length - k, low * scale);
  }
}

}  // namespace
}  // namespace weft::detail::spectra
