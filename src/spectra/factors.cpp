#include "factors.hpp"

#include <algorithm>
#include <bit>

namespace weft::detail::spectra {

// A large radix pays only beside other factors, which fill the lanes.
bool has_small_factors(Index length) {
  Index rest = length;
  for (Index factor = 2; factor <= (length < 4 * largest_radix ? 31 : largest_radix) && rest > 1; ++factor) {
    while (rest % factor == 0) rest /= factor;
  }
  return rest == 1;
}

// The first radix is a register's width if it can be, so that it is the only outer layer. The last is the largest of
// the rest, since it has no twiddles.
Radices radices_of(Index length) {
  int twos = std::countr_zero(static_cast<u64>(length));
  Index odd = length >> twos;
  Radices radices;
  const auto add_twos = [&](int count) {
    radices.add(1 << count);
    twos -= count;
  };
  const auto add_last_two = [&] {
    const int partner = odd % 5 == 0 ? 5 : odd % 3 == 0 ? 3 : 1;
    odd /= partner;
    twos = 0;
    return 2 * partner;
  };
  if (twos == 1) {
    radices.add(add_last_two());
  } else if (twos > 0) {
    add_twos(twos >= 4 && length >= 128 ? 4 : twos == 4 ? 2 : std::min(twos, 3));
  }
  const int doubled = twos == 1 ? add_last_two() : 0;
  for (int factor = 3; odd > 1; factor += 2) {
    for (; odd % factor == 0; odd /= factor) radices.add(factor);
  }
  if (doubled != 0) radices.add(doubled);
  if (twos % 3 == 2) add_twos(2);
  while (twos > 0) add_twos(twos == 4 ? 4 : 3);
  return radices;
}

Index convolution_length(Index length) {
  Index best = 0;
  Index least = 0;
  for (const Index odd : {1, 3, 5, 7, 9, 15, 25}) {
    Index candidate = 16 * odd;
    while (candidate < 2 * length - 1) candidate *= 2;
    const Radices radices = radices_of(candidate);
    Index each = 40;
    for (int i = 0; i < radices.count; ++i) each += cost_of_layer(radices.at[i]);
    if (const Index cost = candidate * each; best == 0 || cost < least) {
      best = candidate;
      least = cost;
    }
  }
  return best;
}

Index cost_of_layer(int radix) {
  const int arithmetic = radix % 2 == 1 ? 2 * radix
                         : radix == 10  ? 12
                         : radix == 6   ? 8
                                        : 2 * std::countr_zero(static_cast<unsigned>(radix));
  return arithmetic + 9;
}

}  // namespace weft::detail::spectra
