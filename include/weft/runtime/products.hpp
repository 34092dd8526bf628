// The entries to the compiled parts of matmul, median, scatter_add, top_k and argsort.
#pragma once

#include <weft/core/result.hpp>
#include <weft/runtime/pass.hpp>

namespace weft::detail {

extern const SourceKind matmul_kind;  // no settings

// Strides are in elements.
struct MatrixInMemory {
  const void* data;
  Index rows, columns;
  Index row_stride, column_stride;
};

// The product of floats or doubles, with no schedule. False, with nothing written, if it needs one or has an error.
bool multiply_in_memory(const MatrixInMemory& out, const MatrixInMemory& a, const MatrixInMemory& b, LaneType lane,
                        int register_bytes) noexcept;

}  // namespace weft::detail
