// The shape of a pass.
#include <algorithm>
#include <weft/eval/runtime.hpp>

#include "ports.hpp"

namespace weft::detail {
namespace runtime {
namespace {

bool has_shape(const Port& port) { return port.access != Access::Table && !is_position(port); }

// The last axes of a shape.
Extents trailing(const Extents& shape, int rank) {
  Extents part{rank};
  std::copy_n(shape.length + shape.rank - rank, rank, part.length);
  return part;
}

// Broadcasts the inputs together into `shape`, and gives the highest rank among them.
Result broadcast_inputs(const Pass& pass, Extents& shape, int& rank) {
  shape = {pass.rank, {1, 1, 1, 1, 1, 1}};
  rank = 0;
  for (const Port& port : inputs_of(pass)) {
    if (!has_shape(port)) continue;
    Index* const length = shape.length + pass.rank - port.rank;
    for (int k = 0; k < port.rank; ++k) {
      if (length[k] != port.shape[k] && length[k] != 1 && port.shape[k] != 1) {
        return failure(ErrorCode::ShapeMismatch, "the shapes %s and %s do not broadcast together",
                       trailing(shape, rank), shape_of(port));
      }
    }
    for (int k = 0; k < port.rank; ++k) length[k] = length[k] == 1 ? port.shape[k] : length[k];
    rank = std::max(rank, port.rank);
  }
  return {};
}

[[gnu::cold]] Result misfit(const Pass& pass) {
  Extents shape;
  int rank = 0;
  if (const Result result = broadcast_inputs(pass, shape, rank); !result.ok()) return result;
  return failure(ErrorCode::ShapeMismatch, "a result of shape %s does not broadcast to a destination of shape %s",
                 trailing(shape, rank), shape_of(pass.ports[0]));
}

bool broadcasts_to(const Port& port, const Extents& shape) {
  const Index* const length = shape.length + shape.rank - port.rank;
  for (int k = 0; k < port.rank; ++k) {
    if (port.shape[k] != length[k] && port.shape[k] != 1) return false;
  }
  return true;
}

Result measure_positions(const Pass& pass) {
  for (const Port& port : inputs_of(pass)) {
    if (!is_position(port)) continue;
    Source& source = *port.source;
    if (source.axis < -pass.rank || source.axis >= pass.rank) {
      return failure(ErrorCode::BadArgument, "index<%d> names no axis of the shape %s", Extents{1, {source.axis}},
                     pass.shape);
    }
    const Index length = pass.shape.length[source.axis < 0 ? source.axis + pass.rank : source.axis];
    if (length > Index{1} << 31) {
      return failure(ErrorCode::BadArgument, "index counts along axes of up to 2^31 elements, not %d", length);
    }
    source.range = {0, std::max<Index>(length - 1, 0)};
  }
  return {};
}

}  // namespace
}  // namespace runtime

Result measure(Pass& pass) noexcept {
  using namespace runtime;
  if (pass.outputs == 0) {
    int rank = 0;
    if (const Result result = broadcast_inputs(pass, pass.shape, rank); !result.ok()) return result;
    if (pass.rank > 1 && size_overflows(pass.shape.length, pass.rank)) {
      return failure(ErrorCode::BadArgument, "a result of shape %s has too many elements", pass.shape);
    }
    return measure_positions(pass);
  }

  const Port& first = pass.ports[0];
  const int missing = pass.rank - first.rank;
  pass.shape.rank = pass.rank;
  for (int k = 0; k < pass.rank; ++k) pass.shape.length[k] = k < missing ? 1 : first.shape[k - missing];
  for (const Port& port : outputs_of(pass).subspan(1)) {
    if (!std::equal(port.shape, port.shape + port.rank, first.shape, first.shape + first.rank)) {
      return failure(ErrorCode::ShapeMismatch, "destinations of one assignment need one shape, not %s and %s",
                     shape_of(first), shape_of(port));
    }
  }
  for (const Port& port : inputs_of(pass)) {
    if (has_shape(port) && !broadcasts_to(port, pass.shape)) return misfit(pass);
  }
  return measure_positions(pass);
}

}  // namespace weft::detail
