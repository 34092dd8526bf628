// The vector routines of the transforms and of the streams that use them, as one table for each register width.
#pragma once

#include "plan.hpp"

namespace weft::detail::spectra {

// A Convolver filters this many taps directly, and its partitions are multiples of it.
inline constexpr Index head_taps = 64;

// Buffers that are said to be padded hold a whole number of cache lines.
template <class T>
struct Routines {
  int width;

  // The forward transform of one line, which may be in place.
  void (*one_line)(const Factored<T>& plan, T* out, const T* in, std::byte* work);
  // Any transform of up to `width` lines, with `untangling` if it is real. The plan is then of half its length.
  void (*in_lanes)(const Factored<T>& plan, Transform kind, const T* const* untangling, const Lines& lines,
                   std::byte* work);

  // From the spectrum of `half` pairs of reals to theirs, in place; and back to what transforms forward into them.
  void (*untangle)(T* bins, Index half, const T* const* untangling);
  void (*tangle)(T* out, const T* bins, Index half, const T* const* untangling);
  // What transforms forward into the inverse transform of `in`.
  void (*mirror)(T* out, const T* in, Index length);
  // Of complex numbers. It may be in place if the count is a multiple of the width.
  void (*multiply)(T* out, const T* a, const T* b, Index count);

  // For Stft, on padded buffers: out = a * b, and total[i] = total[i + hop] + frame[i] * window[i].
  void (*weigh)(T* out, const T* a, const T* b, Index count);
  void (*overlap_add)(T* total, const T* frame, const T* window, Index count, Index hop);

  // For Convolver; see convolver.cpp.
  void (*twist)(T* out, const T* earlier, const T* later, const T* twists, Index count);
  void (*keep_spectrum)(T* spectra, Index slot, const T* spectrum, Index count, Index partitions);
  void (*sum_products)(T* out, const T* taps, const T* history, Index count, Index partitions, Index newest);
  void (*untwist_and_add)(T* sums, const T* in, const T* twists, Index count);
  void (*filter_head)(T* out, const T* line, const T* sums, const T* taps, Index tap_count, Index from, Index to);
};

struct RoutinesOfWidth {
  Routines<float> floats;
  Routines<double> doubles;
};

// Only x86 has the last two.
extern const RoutinesOfWidth routines_16;
extern const RoutinesOfWidth routines_32;
extern const RoutinesOfWidth routines_64;

// The widest registers that the running CPU has.
int widest_register_bytes() noexcept;

template <class T>
WEFT_INLINE const Routines<T>& routines_for([[maybe_unused]] int register_bytes) {
#ifdef WEFT_X86
  const RoutinesOfWidth& both = register_bytes == 64 ? routines_64 : register_bytes == 32 ? routines_32 : routines_16;
#else
  const RoutinesOfWidth& both = routines_16;
#endif
  if constexpr (std::same_as<T, float>) {
    return both.floats;
  } else {
    return both.doubles;
  }
}

}  // namespace weft::detail::spectra
