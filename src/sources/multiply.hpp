// The product of two matrices in memory.
#pragma once

#include <span>
#include <weft/runtime/products.hpp>

#include "../geometry/region.hpp"
#include "../routines/products/table.hpp"

namespace weft::detail::runtime {

// How products of some types are taken.
struct ProductMethod {
  const ProductRoutines* table;
  const Multiplier* multiplier;
  LaneType lane;               // of the results
  bool flips_factors = false;  // to the sign that the dot product of bytes wants
  int limb_bits = 0;           // if not 0, the panel is taken as two limbs, so that sums fit the multiplier's lane
};

inline ProductMethod method_for_floats(const Routines& routines, LaneType lane) {
  const auto& table = routines.table<ProductRoutines>();
  return {&table, &table.floats[lane == LaneType::F64 ? 1 : 0], lane};
}

// The lane for sums in a range, of the products of integers in two others.
LaneType lane_for_products(const Interval& left, const Interval& right, const Interval& sums);
ProductMethod method_for_integers(const Routines& routines, const Interval& left, const Interval& right, LaneType lane);

// Lanes lie across the right operand, so a single column is better taken as a single row.
inline bool turns_over(const MatrixProduct& product, Index result_bytes) {
  return product.right.count == 1 && product.left.count >= 8 && product.out_row_bytes == result_bytes;
}

// The totals of floats that are more than one run deep, for results of up to so many rows and columns.
Index totals_for_runs(Index rows, Index columns);

// No length is 0.
void multiply(const Routines& routines, const ProductMethod& method, const MatrixProduct& product,
              std::span<double> totals);

}  // namespace weft::detail::runtime
