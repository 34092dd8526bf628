// The working memory of a transform's steps.
#pragma once

#include "plan.hpp"

namespace weft::detail::spectra {

// For a line of complex numbers.
template <class T>
constexpr Index staging_bytes(Index length) {
  return in_cache_lines(2 * length * Index{sizeof(T)});
}

// A real transform has one more bin than its plan.
constexpr Index bytes_in_lanes(Index length, int register_bytes) {
  return in_cache_lines((length + 1) * 2 * register_bytes);
}

}  // namespace weft::detail::spectra
