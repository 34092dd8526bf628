// Analogue low-pass filters with their corner at 1 radian a second.
#pragma once

#include <vector>

#include "numbers.hpp"

namespace weft::detail::designing {

// A pole with its conjugate, or a real pole alone. Its gain at 0 Hz is 1.
struct Resonance {
  Complex pole;
  bool is_real;
  double inverse_zero = 0;  // of the frequency of its pair of zeros; 0 puts them at infinity
};

struct Prototype {
  std::vector<Resonance> resonances;  // the sharpest last
  double gain = 1;                    // at 0 Hz
};

Prototype butterworth(int order);
Prototype chebyshev(int order, double ripple_db);
Prototype elliptic(int order, double ripple_db, double stop_db);

}  // namespace weft::detail::designing
