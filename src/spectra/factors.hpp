// How a length is cut into layers. That alone fixes the bits of a transform, so it may depend on nothing else.
#pragma once

#include "plan.hpp"

namespace weft::detail::spectra {

struct Radices {
  int count = 0;
  int at[most_layers] = {};

  void add(int radix) { at[count++] = radix; }
};

// Whether a length is factored, or else goes by Bluestein's method.
bool has_small_factors(Index length);

// For a length that has.
Radices radices_of(Index length);

// The length of Bluestein's convolution.
Index convolution_length(Index length);

// Roughly the vector instructions of a layer, for each pair of registers.
Index cost_of_layer(int radix);

}  // namespace weft::detail::spectra
