// The loops of butterflies. Each radix has one for each place that a layer can have.
#pragma once

#include "butterflies.hpp"

namespace weft::detail::spectra {
namespace {

// Some columns of registers, each of them `length` long.
template <class T>
struct Columns {
  Pair<T>* data;
  Index length;
  Index count = 1;
  Index pitch = 0;
};

template <class T, int Radix>
struct Kernels {
  WEFT_FUSED static Index radix_of(const Layer<T>& layer) { return Radix == looped ? layer.radix : Radix; }

  WEFT_FUSED static const Pair<T>* lane_twiddles(const Layer<T>& layer, Index span, Index column) {
    return reinterpret_cast<const Pair<T>*>(layer.lane_twiddles) + column * span * (radix_of(layer) - 1);
  }

  // The first layer, from a line in memory to its columns from `column` on.
  static void first(const Layer<T>& layer, const Columns<T>& to, const T* in, Index inner, Index column) {
    const Index span = to.length / radix_of(layer), step = 2 * layer.span, count = to.count, length = to.length;
    const Pair<T>* twiddles = lane_twiddles(layer, span, column);
    Pair<T>* const data = to.data;
    for (Index c = 0; c < count; ++c) {
      const T* x = in + 2 * first_in_register(column + c, width<T>, inner);
      for (Pair<T>*y = data + c * length, *const end = y + span; y != end;
           ++y, x += 2 * inner, twiddles += radix_of(layer) - 1) {
        butterfly<Radix>(
            layer, [&](int j) WEFT_FUSED_LAMBDA { return load_complex(x + j * step); },
            [&](int k, const Pair<T>& z) WEFT_FUSED_LAMBDA { put(y + k * span, k == 0 ? z : z * twiddles[k - 1]); });
      }
    }
  }

  // A later outer layer.
  static void outer(const Layer<T>& layer, const Columns<T>& columns, Index span, Index column) {
    const Index radix = radix_of(layer), count = columns.count, length = columns.length;
    Pair<T>* x = columns.data;
    for (Index c = 0; c < count; ++c) {
      const Pair<T>* const table = lane_twiddles(layer, span, column + c);
      for (Pair<T>* const end = x + length; x != end; x += (radix - 1) * span) {
        for (const Pair<T>* twiddles = table; twiddles != table + span * (radix - 1); ++x, twiddles += radix - 1) {
          butterfly<Radix>(
              layer, [&](int j) WEFT_FUSED_LAMBDA { return get(x + j * span); },
              [&](int k, const Pair<T>& z) WEFT_FUSED_LAMBDA { put(x + k * span, k == 0 ? z : z * twiddles[k - 1]); });
        }
      }
    }
  }

  // A layer whose twiddles are the same in every lane.
  static void inner(const Layer<T>& layer, const Columns<T>& columns) {
    const Index radix = radix_of(layer), span = layer.span, length = columns.length, pitch = columns.pitch;
    const T* const table = layer.twiddles;
    Pair<T>* x = columns.data;
    for (Index c = columns.count; c > 0; --c) {
      for (Pair<T>* const end = x + length; x != end; x += (radix - 1) * span) {
        for (const T* w = table; w != table + 2 * span * (radix - 1); ++x, w += 2 * (radix - 1)) {
          butterfly<Radix>(
              layer, [&](int j) WEFT_FUSED_LAMBDA { return get(x + j * span); },
              [&](int k, const Pair<T>& z)
                  WEFT_FUSED_LAMBDA { put(x + k * span, k == 0 ? z : times(z, w[2 * k - 2], w[2 * k - 1])); });
        }
      }
      if (c > 1) x += pitch - length;
    }
  }

  // The last layer, which has no twiddles, in place.
  static void last_in_place(const Layer<T>& layer, Pair<T>* x, Index length) {
    for (Pair<T>* const end = x + length; x != end; x += radix_of(layer)) {
      butterfly<Radix>(
          layer, [&](int j) WEFT_FUSED_LAMBDA { return get(x + j); },
          [&](int k, const Pair<T>& z) WEFT_FUSED_LAMBDA { put(x + k, z); });
    }
  }

  // The last layer, to a line in memory. It goes in the order of that line.
  static void last(const Layer<T>& layer, T* out, const Columns<T>& from, const u32* places, Index outer) {
    const Index butterflies = from.length / radix_of(layer), step = 2 * butterflies * outer;
    const Index count = from.count, pitch = from.pitch;
    const Pair<T>* const data = from.data;
    for (Index b = 0; b < butterflies; ++b, out += 2 * outer) {
      for (Index c = 0, place = places[b]; c < count; ++c, place += pitch) {
        T* const y = out + 2 * first_in_register(c, width<T>, outer);
        butterfly<Radix>(
            layer, [&](int j) WEFT_FUSED_LAMBDA { return get(data + place + j); },
            [&](int k, const Pair<T>& z) WEFT_FUSED_LAMBDA { store_complex(y + k * step, z); });
      }
    }
  }
};

template <class T>
struct KernelTable {
  using Any = Kernels<T, looped>;

  template <int Radix>
  static constexpr KernelTable of() {
    using K = Kernels<T, Radix>;
    return {K::first, K::outer, K::inner, K::last_in_place, K::last};
  }

  decltype(&Any::first) first;
  decltype(&Any::outer) outer;
  decltype(&Any::inner) inner;
  decltype(&Any::last_in_place) last_in_place;
  decltype(&Any::last) last;
};

template <class T, std::size_t... I>
const KernelTable<T>& kernels_of(const Layer<T>& layer, std::index_sequence<I...> /*unrolled*/) {
  static constexpr KernelTable<T> tables[] = {KernelTable<T>::template of<unrolled_radices[I]>()...,
                                              KernelTable<T>::template of<looped>()};
  return tables[layer.kernel];
}
template <class T>
const KernelTable<T>& kernels_of(const Layer<T>& layer) {
  return kernels_of(layer, std::make_index_sequence<sizeof unrolled_radices / sizeof(int)>());
}

}  // namespace
}  // namespace weft::detail::spectra
