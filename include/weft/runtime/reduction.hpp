// The reductions, for the templates and the compiled part of the library alike.
#pragma once

#include <weft/core/interval.hpp>

namespace weft::detail {

enum class Reduction : u8 { Sum, Mean, Min, Max, ArgMax, Any, All };

// The documented order of a floating sum.
inline constexpr int partial_sums = 32;
inline constexpr Index floats_between_flushes = 16384;

// A value of any lane type: `integer`, or `real` and `imaginary`.
struct Number {
  Big integer;
  double real;
  double imaginary;
};

}  // namespace weft::detail
