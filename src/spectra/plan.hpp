// What a plan holds.
//
// The arithmetic of a transform is fixed by its length alone: layers of butterflies that decimate in frequency, in
// place, with every twiddle multiplied and nothing fused. A register's width only decides which butterflies run side by
// side.
//
// One line is a matrix of `outer` x `inner` elements. The outer layers go down its columns, a register of them at a
// time. It is then transposed, and the inner layers go down the columns again. Or else each lane holds a line of its
// own.
#pragma once

#include <weft/fft/plans.hpp>

namespace weft::detail::spectra {

template <class T>
struct Routines;

// The radices that have butterflies of their own. Any other odd one, up to the largest, runs as loops.
inline constexpr int unrolled_radices[] = {2, 3, 4, 5, 6, 7, 8, 10, 16};
inline constexpr int largest_radix = 61;
inline constexpr int most_layers = 20;

// The outer layers take as many columns at a time as come to this.
inline constexpr Index column_bytes = 4 << 10;

template <class T>
struct Layer {
  int radix;
  int kernel;         // its place in unrolled_radices, or their count
  Index span;         // from one of a butterfly's elements to the next
  const T* twiddles;  // span x (radix - 1)
  const T*
      lane_twiddles;  // of an outer layer: for each register of columns, span / inner x (radix - 1) pairs of registers
  const T* roots;     // of the radix, if it runs as loops
};

// A complex transform whose length has only small factors.
template <class T>
struct Factored {
  Index length;
  int layer_count;
  Layer<T> layers[most_layers];

  // For lines in lanes: where each result lies at the end. Null if the length is too long for that.
  const u32* places;
  Index cost_in_lanes;  // roughly the vector instructions

  // For one line. Null if the length is too short for that, and goes to short_line.
  const Routines<T>* routines;
  int outer_layers;
  Index outer, inner;
  Index columns_at_once;    // in registers
  const u32* outer_places;  // where each result of the outer layers lies
  const u32* inner_places;  // where each butterfly of the last layer lies, in the order of their results
  Index cost;

  Index work_bytes;  // for one line, whichever way it goes
};

// A complex transform of any length. With a large prime factor it is Bluestein's convolution, of a longer length.
template <class T>
struct Complex {
  Index length;
  Factored<T> factored;
  const T* chirp;  // or null
  const T* chirp_spectrum;
  Index work_bytes;
};

// An even count of reals is half as many complex numbers, whose spectrum is then untangled.
template <class T>
struct Plan : FftPlan {
  int widest_bytes;
  Complex<T> whole;
  Complex<T> half;
  const T* untangling[2];  // the real and the imaginary parts of -i/2 e^(-2 pi i k / length), up to k = length / 4
};

template <class T>
WEFT_INLINE const Plan<T>& plan_of(const FftPlan& plan) {
  return static_cast<const Plan<T>&>(plan);
}

WEFT_INLINE constexpr Index in_cache_lines(Index bytes) { return (bytes + 63) & -64; }

// The first of so many elements that register r holds. The last register overlaps the one before.
WEFT_INLINE constexpr Index first_in_register(Index r, Index width, Index count) {
  return r * width < count - width ? r * width : count - width;
}

// Parts are split without leaving their 16 bytes, so a lane holds this one of a register's worth of complex numbers.
template <class T>
WEFT_INLINE constexpr int element_in_lane(int lane, int width) {
  constexpr int pairs = 8 / sizeof(T);
  return lane / (2 * pairs) * pairs + lane % pairs + (lane / pairs % 2) * (width / 2);
}

// Makes the room for the inner layers' columns an odd count of registers, which spreads them over a cache's sets.
WEFT_INLINE constexpr Index pitch_of_columns(Index inner) { return inner | 1; }

}  // namespace weft::detail::spectra
