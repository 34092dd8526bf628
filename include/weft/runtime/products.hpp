// The entries to the compiled parts of matmul, median, scatter_add, top_k and argsort.
#pragma once

#include <weft/core/result.hpp>
#include <weft/runtime/pass.hpp>

namespace weft::detail {

extern const SourceKind matmul_kind;  // no settings
extern const SourceKind median_kind;  // an Index with a bit for each axis, from the front

// Strides are in elements.
struct MatrixInMemory {
  const void* data;
  Index rows, columns;
  Index row_stride, column_stride;
};

// The product of floats or doubles, with no schedule. False, with nothing written, if it needs one or has an error.
bool multiply_in_memory(const MatrixInMemory& out, const MatrixInMemory& a, const MatrixInMemory& b, LaneType lane,
                        int register_bytes) noexcept;

// Adds the values of a pass to the totals that a port of rank 1 lists. An integer total must stay within `limits`.
Result add_at_positions(Pass& values, Port& totals, const Port& positions, const Interval& limits);

// Writes the positions of the `count` largest or smallest values of a pass of rank 1, which has at least so many.
Result rank_values(Pass& values, Index* positions, Index count, bool largest_first);

}  // namespace weft::detail
