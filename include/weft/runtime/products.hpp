// The entries to the compiled parts of matmul, median, scatter_add, top_k and argsort.
#pragma once

#include <weft/core/result.hpp>
#include <weft/runtime/pass.hpp>

namespace weft::detail {

extern const SourceKind matmul_kind;  // no settings
extern const SourceKind median_kind;  // an Index with a bit for each axis, from the front

// So many products of floats are added in their own type.
inline constexpr Index products_in_a_run = 4096;

// The rows of a left operand, or the columns of a right one. Distances are in bytes.
struct MatrixLines {
  std::byte* data;
  Index count;
  Index stride;
  Index step;  // within a line
  LaneType lane;
};

// out[i][j] is the sum of the `depth` products of left's line i and right's line j. Its rows are adjacent elements.
struct MatrixProduct {
  MatrixLines left;
  MatrixLines right;
  Index depth;
  std::byte* out;
  Index out_row_bytes;
};

// For floats or doubles, at most one run deep, that lie apart from the result. No length is 0. It may change `product`.
void multiply_floats(MatrixProduct& product, int register_bytes) noexcept;

// Adds the values of a pass to the totals that a port of rank 1 lists. An integer total must stay within `limits`.
Result add_at_positions(Pass& values, Port& totals, const Port& positions, const Interval& limits);

// Writes the positions of the `count` largest or smallest values of a pass of rank 1, which has at least so many.
Result rank_values(Pass& values, Index* positions, Index count, bool largest_first);

}  // namespace weft::detail
