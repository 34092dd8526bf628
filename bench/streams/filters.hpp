// The coefficients that all contenders use. Each workload streams args.n frames from silence, in blocks of args.width.
#pragma once

#include <cmath>
#include <complex>
#include <vector>

#include "harness/kernel.hpp"

namespace bench {

using Complex = std::complex<float>;

inline constexpr Index longest_block = 4704;

// Rows of b0, b1, b2, a0, a1, a2.
inline std::vector<float> sections(Index count) {
  std::vector<float> rows;
  for (Index k = 0; k < count; ++k) {
    const float shift = 0.02F * static_cast<float>(k);
    rows.insert(rows.end(), {0.3F, 0.5F - shift, 0.2F, 1, shift - 0.25F, 0.2F});
  }
  return rows;
}

// An arch of positive taps, with a gain of about `gain`.
inline std::vector<float> taps(Index count, double gain = 1) {
  std::vector<float> values;
  for (Index k = 0; k < count; ++k) {
    const double place = static_cast<double>(k + 1) / static_cast<double>(count + 2);
    values.push_back(static_cast<float>(6 * gain * place * (1 - place) / static_cast<double>(count)));
  }
  return values;
}

inline std::vector<Complex> complex_taps(Index count) {
  std::vector<Complex> values;
  for (const float tap : taps(count)) values.push_back(std::polar(tap, 0.01F * static_cast<float>(values.size())));
  return values;
}

template <class T>
const T* signal(const Args& args) {
  return reinterpret_cast<const T*>(args.in<float>(0));
}

// The same arguments, with a signal that has decayed to subnormal numbers.
inline Args decayed(Args args) {
  static const std::vector<float> faint(1 << 16, 1e-40F);
  std::get<Sources<float>>(args.sources)[0] = faint.data();
  return args;
}

}  // namespace bench
