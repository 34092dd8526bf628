// Random signals, the plain transform that results are compared with, and ways to compare them.
#pragma once

#include <bit>
#include <cmath>
#include <complex>
#include <cstring>
#include <numbers>
#include <vector>
#include <weft/fft.hpp>

#include "support/expect.hpp"
#include "support/values.hpp"

namespace spectra {

using weft::detail::Index;
using Exact = std::complex<long double>;

// From -1 to 1, with the same bits everywhere.
template <class T, int Rank>
weft::Tensor<T, Rank> noise(weft::Shape<Rank> shape, weft::detail::u64 seed = 1) {
  harness::Random random(seed);
  const auto next = [&] { return static_cast<double>(random.bits() >> 11) * 0x1p-52 - 1; };
  weft::Tensor<T, Rank> values(shape);
  for (T& value : values) {
    value = static_cast<T>(next());
    if constexpr (requires { value.imag(); }) value.imag(static_cast<typename T::value_type>(next()));
  }
  return values;
}

// Bins of a transform, by its definition.
class PlainTransform {
 public:
  explicit PlainTransform(Index n) : n_(n) {
    for (Index k = 0; k < n; ++k) roots_.push_back(std::polar(1.L, -2 * std::numbers::pi_v<long double> * k / n));
  }

  [[nodiscard]] Exact forward(const std::vector<Exact>& x, Index k) const {
    long double re = 0, im = 0;
    const auto *values = reinterpret_cast<const long double*>(x.data()),
               *roots = reinterpret_cast<const long double*>(roots_.data());
    for (Index j = 0, at = 0; j < n_; ++j, at = (at + k) % n_) {
      re += values[2 * j] * roots[2 * at] - values[2 * j + 1] * roots[2 * at + 1];
      im += values[2 * j] * roots[2 * at + 1] + values[2 * j + 1] * roots[2 * at];
    }
    return {re, im};
  }
  [[nodiscard]] Exact inverse(const std::vector<Exact>& z, Index j) const {
    return forward(z, (n_ - j) % n_) / static_cast<long double>(n_);
  }

  // All the bins of a real signal, from the first half. The first and the middle one count as real.
  [[nodiscard]] std::vector<Exact> completed(std::vector<Exact> bins) const {
    bins.front().imag(0);
    if (n_ % 2 == 0) bins.back().imag(0);
    for (Index k = (n_ - 1) / 2; k > 0; --k) bins.push_back(std::conj(bins[k]));
    return bins;
  }

 private:
  Index n_;
  std::vector<Exact> roots_;
};

std::vector<Exact> exactly(const auto& values) {
  std::vector<Exact> exact;
  for (const auto& value : values) exact.push_back(Exact(value));
  return exact;
}

bool same_bits(const auto& a, const auto& b) {
  return a.shape() == b.shape() && std::equal(a.begin(), a.end(), b.begin(), [](const auto& x, const auto& y) {
           return std::memcmp(&x, &y, sizeof x) == 0;
         });
}

// FNV-1a.
template <class T, int Rank>
void add_to_hash(weft::detail::u64& hash, const weft::Tensor<T, Rank>& values) {
  const auto* const bytes = reinterpret_cast<const unsigned char*>(values.data());
  for (std::size_t i = 0; i < values.size() * sizeof(T); ++i) hash = (hash ^ bytes[i]) * 0x100000001b3;
}

}  // namespace spectra
