// From an analogue section to a digital one, by s = (z - 1) / (z + 1).
#pragma once

#include <weft/design/filters.hpp>

#include "numbers.hpp"

namespace weft::detail::designing {

// s2 s^2 + s1 s + s0
struct Quadratic {
  double s2, s1, s0;

  [[nodiscard]] double sum() const { return s2 + s1 + s0; }
};

struct Analogue {
  Quadratic top, bottom;
};

// The analogue frequency that lands on `hz`.
inline double warped(double hz, double rate) { return sin_pi(hz / rate) / cos_pi(hz / rate); }

// Roots near z = 1 or -1 make the three coefficients cancel there. So the middle one is whatever gives the right sum.
inline design::Section bilinear(Quadratic top, Quadratic bottom) {
  const double a0 = bottom.sum();
  if (bottom.s2 == 0) return {top.sum() / a0, (top.s0 - top.s1) / a0, 0, 1, 2 * bottom.s0 / a0 - 1, 0};
  const auto middle = [a0](Quadratic q, double first, double last) {
    const double rest = last - first;
    return q.s0 < q.s2 ? (4 * q.s0 / a0 - rest) - 2 * first : (rest - 4 * q.s2 / a0) + 2 * first;
  };
  const double b0 = top.sum() / a0, b2 = (top.s2 - top.s1 + top.s0) / a0, a2 = 1 - 2 * bottom.s1 / a0;
  return {b0, middle(top, b0, b2), b2, 1, middle(bottom, 1, a2), a2};
}

inline bool is_finite(const design::Section& section) {
  bool finite = true;
  for (const double coefficient : section) finite = finite && std::isfinite(coefficient);
  return finite;
}

}  // namespace weft::detail::designing
