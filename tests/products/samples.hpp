// Random tensors, and comparisons of whole ones.
#pragma once

#include <cmath>
#include <random>

#include "support/check.hpp"
#include "support/exact/products.hpp"

namespace harness {

// Integers over their whole range, a third of them at its ends, or floats between -1 and 1.
template <class T, int Rank>
Tensor<T, Rank> random_tensor(const Shape<Rank>& shape, std::mt19937_64& random) {
  Tensor<T, Rank> x(shape);
  T* const values = x.data();
  for (Index i = 0, size = x.size(); i < size; ++i) {
    const u64 bits = random();
    if constexpr (std::floating_point<T>) {
      values[i] = static_cast<T>(static_cast<double>(static_cast<i64>(bits)) * 0x1p-63);
    } else {
      using Limits = std::numeric_limits<T>;
      values[i] = bits % 6 == 0   ? Limits::min()
                  : bits % 6 == 1 ? Limits::max()
                                  : static_cast<T>(bits * 0x9e3779b97f4a7c15 >> (64 - 8 * sizeof(T)));
    }
  }
  return x;
}

// NaN equals NaN.
template <class Found, class Expected>
bool have_same_values(const Found& found, const Expected& expected, double tolerance = 0) {
  return found.size() == std::ssize(expected) &&
         std::equal(found.data(), found.data() + found.size(), expected.data(), [=](auto a, auto b) {
           return a == b || (std::isnan(a) && std::isnan(b)) ||
                  (tolerance > 0 && std::abs(static_cast<double>(a) - static_cast<double>(b)) <= tolerance);
         });
}

}  // namespace harness
