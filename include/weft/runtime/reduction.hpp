// The reductions, for the templates and the compiled part of the library alike.
#pragma once

#include <weft/runtime/pass.hpp>

namespace weft::detail {

enum class Reduction : u8 { Sum, Mean, Min, Max, ArgMax, Any, All };

// Of a reduction along one axis.
struct ReduceSettings {
  // Null, or the operand's kernel with its values reduced to a double for each row along the last axis.
  Kernel summing;
  Reduction reduction;
  u8 earlier_steps;      // along other axes, which lie directly beneath; a mean counts their elements too
  LaneType rounded_to;   // of a real floating sum or mean, and else Other
  u8 order_is_reversed;  // so that an ArgMax finds the first minimum
  u8 loops_in_partials;  // a kernel's loop over this axis can follow the order of a long floating sum
  u8 unused[3];
};

// The documented order of a floating sum.
inline constexpr int partial_sums = 32;
inline constexpr Index floats_between_flushes = 16384;

// A kernel with no more rows than this runs a loop that is broadcast down them once.
inline constexpr Index most_rows_together = 16;

// Sets to[i] to the Min or Max of from[i] up to from[i + size - 1], for so many results. It writes over `from` and
// `spare`, which is as long.
void slide_extreme(Reduction reduction, LaneType lane, std::byte* to, std::byte* from, std::byte* spare, Index results,
                   Index size) noexcept;

// A value of any lane type: `integer`, or `real` and `imaginary`.
struct Number {
  Big integer;
  double real;
  double imaginary;
};

}  // namespace weft::detail
