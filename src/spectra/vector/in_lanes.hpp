// The transform of short lines, one in each lane.
#pragma once

#include "layers.hpp"
#include "mirrors.hpp"

namespace weft::detail::spectra {
namespace {

// Lanes that have no line of their own take the last one again, and write the same results again.
template <class T, class Data>
WEFT_FUSED void find_lines(Data* (&lines)[width<T>], Data* first, Index pitch, Index count) {
  WEFT_UNROLL
  for (int i = 0; i < width<T>; ++i) lines[i] = first + (i < count ? i : count - 1) * (pitch / Index{sizeof(T)});
}

template <class T>
void gather_lines(Pair<T>* z, Index length, const Lines& lines) {
  constexpr int each = width<T> / 2;
  const T* const in = static_cast<const T*>(lines.in);
  const T* from[width<T>];
  find_lines<T>(from, in, lines.in_pitch, lines.count);
  for (Index r = 0; r * each < length; ++r) {
    const Index first = first_in_register(r, each, length);
    Vector<T> v[width<T>];
    WEFT_UNROLL
    for (int i = 0; i < width<T>; ++i) v[i] = load(from[i] + 2 * first);
    transpose<T>(v);
    WEFT_UNROLL
    for (int k = 0; k < each; ++k) put(z + first + k, {v[2 * k], v[2 * k + 1]});
  }
}

template <class T>
void scatter_lines(const Lines& lines, const Pair<T>* z, const u32* places, Index length) {
  constexpr int each = width<T> / 2;
  T* const out = static_cast<T*>(lines.out);
  T* to[width<T>];
  find_lines<T>(to, out, lines.out_pitch, lines.count);
  for (Index r = 0; r * each < length; ++r) {
    const Index first = first_in_register(r, each, length);
    Vector<T> v[width<T>];
    WEFT_UNROLL
    for (int k = 0; k < each; ++k) {
      v[2 * k] = z[places[first + k]].re;
      v[2 * k + 1] = z[places[first + k]].im;
    }
    transpose<T>(v);
    WEFT_UNROLL
    for (int i = 0; i < width<T>; ++i) store(to[i] + 2 * first, v[i]);
  }
}

// Each line must fill a register.
template <class T>
void in_lanes(const Factored<T>& plan, Transform kind, const T* const* untangling, const Lines& lines,
              std::byte* work) {
  auto* const z = reinterpret_cast<Pair<T>*>(work);
  const Index length = plan.length;
  gather_lines(z, length + (kind == Transform::Irfft ? 1 : 0), lines);
  if (kind == Transform::Irfft) tangle_each(z, z, length, untangling);
  if (kind == Transform::Ifft) mirror_each<T>(z, z, length);
  for (const Layer<T>* layer = plan.layers; layer != plan.layers + plan.layer_count; ++layer) {
    layer->span > 1 ? kernels_of(*layer).inner(*layer, {z, length})
                    : kernels_of(*layer).last_in_place(*layer, z, length);
  }
  if (kind == Transform::Rfft)
    untangle_each([z, places = plan.places](Index k) { return z + places[k]; }, length, untangling);
  scatter_lines(lines, z, plan.places, length + (kind == Transform::Rfft ? 1 : 0));
}

}  // namespace
}  // namespace weft::detail::spectra
