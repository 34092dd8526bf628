// The transform of one line that is too short to fill the lanes.
#pragma once

#include "plan.hpp"

namespace weft::detail::spectra {

// Any kind, with `untangling` if it is real. The plan is then of half its length. Only an Fft may be in place.
template <class T>
void short_line(const Factored<T>& plan, Transform kind, const T* const* untangling, T* out, const T* in,
                std::byte* work);

// An Rfft or an Irfft of an odd count of reals, by a plan of that length.
template <class T>
void short_odd_line(const Factored<T>& plan, Transform kind, T* out, const T* in, std::byte* work);

}  // namespace weft::detail::spectra
