// Roots of unity, by plain arithmetic, so that they have the same bits everywhere.
#pragma once

#include <weft/core/element.hpp>

namespace weft::detail::spectra {

struct Root {
  double re;
  double im;
};

// Taylor's series at an angle of up to pi / 4: the cosine less 1, and the sine.
WEFT_INLINE constexpr Root excess_at(double angle) {
  const double square = angle * angle;
  double cosine = 0, sine = 0;
  WEFT_UNROLL
  for (int k = 18; k > 0; k -= 2) {
    cosine = (1 + cosine) * (square * (-1. / (k * (k - 1))));
    sine = (1 + sine) * (square * (-1. / (k * (k + 1))));
  }
  return {cosine, angle + angle * sine};
}

inline constexpr double quarter_turn = 1.5707963267948966;

// e^(-2 pi i k / n), for k from 0 to n.
WEFT_INLINE constexpr Root unit_root(Index k, Index n) {
  const Index quarters = (8 * k + n) / (2 * n);
  const Root rest = excess_at(quarter_turn * (static_cast<double>(4 * k - quarters * n) / static_cast<double>(n)));
  const double cosine = 1 + rest.re, sine = rest.im;
  const Root turned[] = {{cosine, 0 - sine}, {0 - sine, -cosine}, {-cosine, sine}, {sine, cosine}};
  return turned[quarters % 4];
}

}  // namespace weft::detail::spectra
