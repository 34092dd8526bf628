// Inputs that the workbench's shared buffers do not offer: another type, range or size.
#pragma once

#include <random>
#include <vector>

#include "harness/kernel.hpp"

namespace bench {

// The same on every run, and unknown to the compiler.
template <class T>
std::vector<T> uniform(Index count, double low, double high) {
  std::minstd_rand random(static_cast<unsigned>(count));
  std::vector<T> values(static_cast<std::size_t>(count));
  for (T& value : values) value = static_cast<T>(low + (high - low) * static_cast<double>(random()) * 0x1p-31);
  return values;
}

}  // namespace bench
