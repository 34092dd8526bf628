// The tables of the routines for many rows, long windows and summed areas.
#pragma once

#include "routines.hpp"

namespace weft::detail {

// Rows of adjacent values, each of which gives one of some adjacent results.
struct ValueRows {
  // No sum of so many short integers overflows 32 bits.
  static constexpr Index most_values = 16384;
  // A load may reach back into the rows before a short one. With gaps below a page, it touches no page that they do
  // not.
  static constexpr Index widest_gap = 2048;

  const std::byte* values;
  Index count;      // in a row: from 2 to most_values
  Index row_bytes;  // positive, and at most a row and the widest gap
  Index rows;
};

struct RowRoutines {
  struct OfLane {
    void (*extremes)(std::byte* results, const ValueRows& rows, bool least);
    // As 32 bits: the first place in each row of its extreme, which is NaN if any value is.
    void (*places)(std::byte* results, const ValueRows& rows, const std::byte* extremes);
    // Of integers, modulo 2^32 and 2^64. The first is null for values of 64 bits, and the second below 32.
    void (*sums[2])(std::byte* results, const ValueRows& rows);
  };
  OfLane of[lane_types];

  // For floats and doubles.
  struct OfNumbers {
    bool (*may_hold_nan)(const std::byte* values, Index count);
    ReduceRoutines::Across::Fold min, max;  // for values that hold none
  };
  OfNumbers numbers[2];
};

struct AreaRoutines {
  // Adds values 0 to i to totals[i], and writes that to to[i] too. Modulo 2^32; null for most lanes.
  using AddRow = void (*)(std::byte* to, const std::byte* values, std::byte* totals, Index length);
  AddRow add_row[lane_types];
};

}  // namespace weft::detail
