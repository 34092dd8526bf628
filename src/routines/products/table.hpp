// The vector routines of matmul, scatter_add, median and top_k, as tables for each register width.
#pragma once

#include "../routines.hpp"

namespace weft::detail {

// sums[i][j] is the total, over the steps, of row i's factors times the panel's column j. At each step a row and a
// column have one group of items. Distances are in bytes.
struct PanelProduct {
  Cursor factors;          // which go by steps
  const std::byte* panel;  // each step has its columns side by side
  Index panel_step;
  std::byte* sums;
  Index sum_row_bytes;
  Index rows;
  Index columns;
  Index steps;
  bool continues;           // from the values in `sums`
  const std::byte* excess;  // for products of bytes: whole registers that are taken from each row of sums
};

// A single row of floats takes so many at once, to have enough sums in flight.
inline constexpr int registers_of_one_row = 8;

struct Multiplier {
  void (*run)(const PanelProduct& product);  // null if this instruction set has none
  Index item_bytes;
  Index group;
  Index sum_bytes;
  Index lanes;     // the columns in a register
  Index columns;   // that it takes at once
  bool is_masked;  // if not, it reads whole registers of the panel
};

struct ProductRoutines {
  Multiplier floats[2];  // float and double
  Multiplier bytes[2];   // by whether the panel is signed; only for a CPU that has dot products
  Multiplier shorts[2];  // int16 into 32 bits, by whether the CPU has dot products
  Multiplier longs;      // modulo 2^64
  bool bytes_mix_signs;  // whether the factors are signed just when the panel is not

  // Makes a panel from lines of at least 16 bytes, of groups of 4 or 8 bytes. Some of them fill up the last register.
  void (*turn_lines[2])(std::byte* panel, Index panel_step, const std::byte* lines, Index stride, Index count,
                        Index steps);

  // Each takes whole cache lines, in place.
  void (*flip_top_bits)(std::byte* bytes, Index count);
  // Keeps the low or the high limb of each item: limbs of 8 bits of int16, and of 16 bits of int64.
  void (*cut_limb[2])(std::byte* items, Index bytes, bool high);

  // Adds rows of int32, shifted left, to rows of int64.
  void (*add_shifted)(const Cursor& totals, const Cursor& parts, Index length, Index rows, int shift);
};

// Adds row n of the values to row positions[n] of the sums, in order, if that is below `sum_rows`.
struct Scattering {
  std::byte* sums;
  Index sum_row_bytes;
  u64 sum_rows;
  const u64* positions;
  const std::byte* values;
  Index value_row_bytes;
  Index count;
  Index width;  // of a row, in adjacent elements
};

struct ScatterRoutines {
  using Add = void (*)(const Scattering& rows);
  Add floats, doubles;  // to doubles
  Add integers;         // of 64 bits
};

// Result i is the median of from[i + offsets[0]], from[i + offsets[1]], ..., for at least a register of results.
struct MedianRows {
  std::byte* to;
  const std::byte* from;
  const Index* offsets;  // in bytes
  Index count;
  Index length;
  std::byte* room;  // an aligned register for each offset. It may be the values, if they are one register of results
};

// Result i of row y is the median of a square: `step` apart from element i, in the rows from y on.
struct MedianSquares {
  Cursor to;
  Cursor from;
  Index length;  // at least a register
  Index rows;
};

struct OrderRoutines {
  struct InLane {
    void (*of_rows)(const MedianRows& job);
    void (*of_squares[2])(const MedianSquares& job);  // with sides of 3 and 5; null for some lanes
    // Lists the positions, from `next` on, of values that are above a limit or are NaN. It stops at the end, or soon
    // after it has `enough`, with room for `most_beyond_enough` more. Returns how many, and moves `next` on.
    Index (*list_above)(const std::byte* values, Index& next, Index end, const std::byte* limit, Index* listed,
                        Index enough);
  };
  static constexpr Index most_beyond_enough = 256;

  InLane in_lane[lane_types];  // null for Wide
};

}  // namespace weft::detail
