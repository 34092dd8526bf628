// The sizes and inputs of the nested jobs. The catalogue's sizes are those of their results.
#pragma once

#include "harness/uniform.hpp"

namespace bench {

inline constexpr Index square_side = 31, matrix_columns = 5000;

// Scaled so that a filter's output is about as large as its input.
inline const std::vector<float> long_taps = uniform<float>(4097, -.027, .027);
inline const std::vector<float> row_taps = uniform<float>(2000, -.04, .04);
inline const std::vector<float> square_taps = uniform<float>(square_side * square_side, -.056, .056);

inline const float* large_matrix() {
  static const std::vector<float> elements = uniform<float>(3000 * matrix_columns, -1, 1);
  return elements.data();
}

}  // namespace bench
