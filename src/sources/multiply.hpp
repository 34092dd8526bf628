// The product of two matrices in memory.
#pragma once

#include <span>

#include "../geometry/region.hpp"
#include "../routines/products/table.hpp"

namespace weft::detail::runtime {

// So many products of floats are added in their own type.
inline constexpr Index products_in_a_run = 4096;

// The rows of a left operand, or the columns of a right one. Distances are in bytes.
struct Lines {
  std::byte* data;
  Index count;
  Index stride;
  Index step;  // within a line
  LaneType lane;
};

// out[i][j] is the sum of the `depth` products of left's line i and right's line j. Its rows are adjacent elements.
struct Product {
  Lines left;
  Lines right;
  Index depth;
  std::byte* out;
  Index out_row_bytes;
};

// How products of some types are taken.
struct Method {
  const ProductRoutines* table;
  const Multiplier* multiplier;
  LaneType lane;               // of the results
  bool flips_factors = false;  // to the sign that the dot product of bytes wants
  int limb_bits = 0;           // if not 0, the panel is taken as two limbs, so that sums fit the multiplier's lane
};

inline Method method_for_floats(const Routines& routines, LaneType lane) {
  const auto& table = table_for<ProductRoutines>(routines);
  return {&table, &table.floats[lane == LaneType::F64 ? 1 : 0], lane};
}

// The lane for sums in a range, of the products of integers in two others.
LaneType lane_for_products(const Interval& left, const Interval& right, const Interval& sums);
Method method_for_integers(const Routines& routines, const Interval& left, const Interval& right, LaneType lane);

// The totals of floats that are more than one run deep, for results of up to so many rows and columns.
Index totals_for_runs(Index rows, Index columns);

// No length is 0.
void multiply(const Routines& routines, const Method& method, const Product& product, std::span<double> totals);

}  // namespace weft::detail::runtime
