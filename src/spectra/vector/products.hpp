// The products and sums around transforms: Bluestein's, Stft's and Convolver's.
#pragma once

#include "pairs.hpp"

namespace weft::detail::spectra {
namespace {

template <class T>
void multiply(T* out, const T* a, const T* b, Index count) {
  for (Index r = 0; r * width<T> < count; ++r) {
    const Index at = 2 * first_in_register(r, width<T>, count);
    store_complex(out + at, load_complex(a + at) * load_complex(b + at));
  }
}

template <class T>
void weigh(T* out, const T* a, const T* b, Index count) {
#pragma GCC unroll 4
  for (Index i = 0; i < count; i += width<T>) store(out + i, load(a + i) * load(b + i));
}

template <class T>
void overlap_add(T* total, const T* frame, const T* window, Index count, Index hop) {
#pragma GCC unroll 4
  for (Index i = 0; i < count; i += width<T>)
    store(total + i, load(total + i + hop) + load(frame + i) * load(window + i));
}

// Twists come in groups: head_taps real parts, and then their imaginary parts.
template <class T>
WEFT_FUSED Pair<T> twists_at(const T* group, Index i) {
  return {load(group + i), load(group + head_taps + i)};
}

template <class T>
void twist(T* out, const T* earlier, const T* later, const T* twists, Index count) {
  for (Index at = 0; at < count; at += head_taps) {
#pragma GCC unroll 4
    for (Index i = 0; i < head_taps; i += width<T>) {
      const Pair<T> z = {load(earlier + at + i), load(later + at + i)};
      store_complex<T, width<T>>(out + 2 * (at + i), z * twists_at(twists + 2 * at, i));
    }
  }
}

// `in` has its parts swapped. Only the imaginary part of each result is wanted.
template <class T>
void untwist_and_add(T* sums, const T* in, const T* twists, Index count) {
  for (Index at = 0; at < count; at += head_taps) {
#pragma GCC unroll 4
    for (Index i = 0; i < head_taps; i += width<T>) {
      const Pair<T> z = load_complex<T, width<T>>(in + 2 * (at + i));
      store(sums + at + i, load(sums + at + i) + (z * twists_at(twists + 2 * at, i)).re);
    }
  }
}

// Spectra are kept in runs of this many pairs of registers. The same run of each partition follows.
constexpr Index kept_run = 2;

template <class T>
void keep_spectrum(T* spectra, Index slot, const T* spectrum, Index count, Index partitions) {
  Pair<T>* to = reinterpret_cast<Pair<T>*>(spectra) + slot * kept_run;
  for (Index k = 0; k < count; k += kept_run * width<T>, to += kept_run * partitions) {
    WEFT_UNROLL
    for (int i = 0; i < kept_run; ++i) put(to + i, load_complex(spectrum + 2 * (k + i * width<T>)));
  }
}

// `history` is a ring that runs from `newest` to older blocks. The results have their parts swapped.
template <class T>
void sum_products(T* out, const T* taps, const T* history, Index count, Index partitions, Index newest) {
  const auto* h = reinterpret_cast<const Pair<T>*>(taps);
  const auto* ring = reinterpret_cast<const Pair<T>*>(history);
  for (Index k = 0; k < count; k += kept_run * width<T>, ring += kept_run * partitions) {
    Pair<T> sums[kept_run] = {};
    const auto add = [&](const Pair<T>* x, const Pair<T>* end) WEFT_FUSED_LAMBDA {
      for (; x != end; x += kept_run, h += kept_run) {
        WEFT_UNROLL
        for (int i = 0; i < kept_run; ++i) sums[i] = sums[i] + get(x + i) * get(h + i);
      }
    };
    add(ring + kept_run * newest, ring + kept_run * partitions);
    add(ring, ring + kept_run * newest);
    WEFT_UNROLL
    for (int i = 0; i < kept_run; ++i) store_complex(out + 2 * (k + i * width<T>), Pair<T>{sums[i].im, sums[i].re});
  }
}

// out[i] is sums[i] plus each taps[t] * line[i - t], for i from `from` up to `to`, and maybe for their neighbours.
template <class T>
void filter_head(T* out, const T* line, const T* sums, const T* taps, Index tap_count, Index from, Index to) {
  constexpr int registers = 8 * width<T> <= head_taps ? 8 : 4;
  for (Index at = from & -(registers * width<T>); at < to; at += registers * width<T>) {
    Vector<T> y[registers];
    WEFT_UNROLL
    for (int r = 0; r < registers; ++r) y[r] = load(sums + at + r * width<T>);
    for (Index t = tap_count - 1; t >= 0; --t) {
      const T* x = line + at - t;
      // Or GCC carries samples from tap to tap, in registers that it does not have.
      asm("" : "+r"(x));
      WEFT_UNROLL
      for (int r = 0; r < registers; ++r) y[r] += load(x + r * width<T>) * taps[t];
    }
    WEFT_UNROLL
    for (int r = 0; r < registers; ++r) store(out + at + r * width<T>, y[r]);
  }
}

}  // namespace
}  // namespace weft::detail::spectra
