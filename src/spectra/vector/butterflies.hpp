// Forward transforms of a few elements. Each takes in(j) once for each element, all before it calls out(k, result).
// An element, Z, is a Pair or any other form of complex number that has its functions.
#pragma once

#include "../roots.hpp"
#include "pairs.hpp"

namespace weft::detail::spectra {
namespace {

// The radix that stands for any odd one, at run time.
constexpr int looped = 0;

template <class T, int Radix>
struct RootsOf {
  T parts[2 * Radix] = {};

  consteval RootsOf() {
    for (int k = 0; k < Radix; ++k) {
      parts[2 * k] = static_cast<T>(unit_root(k, Radix).re);
      parts[2 * k + 1] = static_cast<T>(unit_root(k, Radix).im);
    }
  }
};
template <class T, int Radix>
constexpr RootsOf<T, Radix> roots_of;

template <class Z>
WEFT_FUSED void butterfly_of_2(const Z& a, const Z& b, Z* y) {
  y[0] = a + b;
  y[1] = a - b;
}

// With `Turned`, c is still to be multiplied by -i.
template <bool Turned = false, class Z>
WEFT_FUSED void butterfly_of_4(const Z& a, const Z& b, const Z& c, const Z& d, Z* y) {
  const Z even = Turned ? minus_i(a, c) : a + c, across = Turned ? plus_i(a, c) : a - c;
  const Z odd = b + d, down = b - d;
  y[0] = even + odd;
  y[2] = even - odd;
  y[1] = minus_i(across, down);
  y[3] = plus_i(across, down);
}

// Times the first and the third of the eighth roots.
template <template <class> class Z, class T>
WEFT_FUSED Z<T> eighth_turn(const Z<T>& z) {
  return minus_i(z, z) * roots_of<T, 8>.parts[2];
}
template <template <class> class Z, class T>
WEFT_FUSED Z<T> three_eighths_turn(const Z<T>& z) {
  return plus_i(z, z) * -roots_of<T, 8>.parts[2];
}
template <int K, template <class> class Z, class T>
WEFT_FUSED Z<T> sixteenths_turn(const Z<T>& z) {
  return times(z, roots_of<T, 16>.parts[2 * K], roots_of<T, 16>.parts[2 * K + 1]);
}

// Elements j and radix - j meet the same cosine, and sines of opposite sign.
template <class T, int Most>
WEFT_FUSED void odd_butterfly(int radix, const T* roots, const auto& in, const auto& out) {
  using Z = decltype(in(0));
  Z sums[Most / 2], differences[Most / 2];
  const Z first = in(0);
  Z total = first;
  const auto meet = [&](int j) WEFT_FUSED_LAMBDA {
    const Z a = in(j + 1), b = in(radix - 1 - j);
    put(sums + j, a + b);
    put(differences + j, a - b);
    total = total + sums[j];
  };
  const auto finish = [&](int k, const auto& for_each) WEFT_FUSED_LAMBDA {
    Z even = first + sums[0] * roots[2 * k], odd = differences[0] * roots[2 * k + 1];
    int root = k;
    for_each(1, [&](int j) WEFT_FUSED_LAMBDA {
      root += root + k < radix ? k : k - radix;
      even = even + sums[j] * roots[2 * root];
      odd = odd + differences[j] * roots[2 * root + 1];
    });
    out(k, plus_i(even, odd));
    out(radix - k, minus_i(even, odd));
  };
  const auto for_each = [&](int from, const auto& body) WEFT_FUSED_LAMBDA {
    if constexpr (Most < largest_radix) {
      WEFT_UNROLL
      for (int j = from; j < Most / 2; ++j) body(j);
    } else {
      for (int j = from; j < radix / 2; ++j) body(j);
    }
  };
  meet(0);
  for_each(1, meet);
  out(0, total);
  for_each(0, [&](int j) WEFT_FUSED_LAMBDA { finish(j + 1, for_each); });
}

// Good and Thomas's order, in which coprime factors need no twiddles.
template <class T, int Odd>
WEFT_FUSED void twice_odd_butterfly(const auto& in, const auto& out) {
  using Z = decltype(in(0));
  Z halves[Odd][2];
  WEFT_UNROLL
  for (int j = 0; j < Odd; ++j) butterfly_of_2(in(2 * j), in((2 * j + Odd) % (2 * Odd)), halves[j]);
  WEFT_UNROLL
  for (int parity = 0; parity < 2; ++parity) {
    odd_butterfly<T, Odd>(
        Odd, roots_of<T, Odd>.parts, [&](int j) WEFT_FUSED_LAMBDA { return get(&halves[j][parity]); },
        [&](int k, const Z& z) WEFT_FUSED_LAMBDA { out(k % 2 == parity ? k : k + Odd, z); });
  }
}

// Radix is 4, 8 or 16. Its results k, k + Radix / 4, ... come from one last butterfly of 4.
template <class T, int Radix>
WEFT_FUSED void even_butterfly(const auto& in, const auto& out) {
  constexpr int rows = Radix / 4;
  decltype(in(0)) x[4][rows], y[4];
  WEFT_UNROLL
  for (int j = 0; j < 4; ++j) {
    if constexpr (rows == 1) x[j][0] = in(j);
    if constexpr (rows == 2) butterfly_of_2(in(j), in(j + 4), x[j]);
    if constexpr (rows == 4) butterfly_of_4(in(j), in(j + 4), in(j + 8), in(j + 12), x[j]);
  }
  WEFT_UNROLL
  for (int k = 0; k < rows; ++k) {
    if (k == 0) {
      butterfly_of_4(x[0][k], x[1][k], x[2][k], x[3][k], y);
    } else if (2 * k == rows) {
      butterfly_of_4<true>(x[0][k], eighth_turn(x[1][k]), x[2][k], three_eighths_turn(x[3][k]), y);
    } else if (k == 1) {
      butterfly_of_4(x[0][k], sixteenths_turn<1>(x[1][k]), eighth_turn(x[2][k]), sixteenths_turn<3>(x[3][k]), y);
    } else {
      butterfly_of_4(x[0][k], sixteenths_turn<3>(x[1][k]), three_eighths_turn(x[2][k]), sixteenths_turn<9>(x[3][k]), y);
    }
    WEFT_UNROLL
    for (int j = 0; j < 4; ++j) out(k + j * rows, y[j]);
  }
}

template <int Radix, class T>
WEFT_FUSED void butterfly(const Layer<T>& layer, const auto& in, const auto& out) {
  if constexpr (Radix == looped) {
    odd_butterfly<T, largest_radix>(layer.radix, layer.roots, in, out);
  } else if constexpr (Radix == 2) {
    decltype(in(0)) y[2];
    butterfly_of_2(in(0), in(1), y);
    out(0, y[0]);
    out(1, y[1]);
  } else if constexpr (Radix % 2 == 1) {
    odd_butterfly<T, Radix>(Radix, roots_of<T, Radix>.parts, in, out);
  } else if constexpr (Radix % 4 == 2) {
    twice_odd_butterfly<T, Radix / 2>(in, out);
  } else {
    even_butterfly<T, Radix>(in, out);
  }
}

}  // namespace
}  // namespace weft::detail::spectra
