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

struct Multiplier {
  void (*run)(const PanelProduct& product);  // null if this instruction set has none
  Index item_bytes;
  Index group;
  Index sum_bytes;
  Index columns;       // that it takes at once
  Index column_round;  // it reads a multiple of so many columns of the panel
};

struct ProductRoutines {
  Multiplier floats[2];  // float and double
  Multiplier bytes[2];   // by whether the panel is signed; only for a CPU that has dot products
  Multiplier shorts[2];  // int16 into 32 bits, by whether the CPU has dot products
  Multiplier longs;      // modulo 2^64
  bool bytes_mix_signs;  // whether the factors are signed just when the panel is not

  // Each takes whole cache lines, in place.
  void (*flip_top_bits)(std::byte* bytes, Index count);
  // Keeps the low or the high limb of each item: limbs of 8 bits of int16, and of 16 bits of int64.
  void (*cut_limb[2])(std::byte* items, Index bytes, bool high);

  // Adds rows of int32, shifted left, to rows of int64.
  void (*add_shifted)(const Cursor& totals, const Cursor& parts, Index length, Index rows, int shift);
};

template <class Table>
const Table& table_for([[maybe_unused]] const Routines& routines) {
#ifdef WEFT_X86
  if (routines.register_bytes() == 64) return table_of<Table, 64>();
  if (routines.register_bytes() == 32) return table_of<Table, 32>();
#endif
  return table_of<Table, 16>();
}

}  // namespace weft::detail
