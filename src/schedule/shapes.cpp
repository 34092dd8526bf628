#include "shapes.hpp"

#include <algorithm>

#include "rigid_axes.hpp"
#include "source_kind.hpp"

namespace weft::detail {
namespace runtime {
namespace {

// The last axes of a shape.
Extents trailing(const Extents& shape, int rank) {
  Extents part{rank, {}};
  std::copy_n(shape.length + shape.rank - rank, rank, part.length);
  return part;
}

// Broadcasts the operands together into `shape`, and gives the highest rank among them.
Result common_shape(const Pass& pass, Extents& shape, int& rank) {
  shape = {pass.shape.rank, {1, 1, 1, 1, 1, 1}};
  rank = 0;
  for (const Port& port : operands_of(pass)) {
    if (!has_shape(port)) continue;
    Index* const length = shape.length + shape.rank - port.rank;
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
  Extents shape = {};
  int rank = 0;
  if (const Result result = common_shape(pass, shape, rank); !result.ok()) return result;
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

bool size_overflows(const Extents& shape) {
  Index size = 1;
  bool overflows = false;
  for (int k = 0; k < shape.rank; ++k) {
    if (shape.length[k] == 0) return false;
    overflows |= __builtin_mul_overflow(size, shape.length[k], &size);
  }
  return overflows;
}

[[gnu::cold]] Result too_many(const Extents& shape) {
  return failure(ErrorCode::BadArgument, "a result of shape %s has too many elements", shape);
}

[[gnu::cold]] Result bad_position(const Port& port, const Extents& shape, int axis) {
  if (axis < 0 || axis >= shape.rank) {
    return failure(ErrorCode::BadArgument, "index<%d> names no axis of the shape %s", Extents{1, {port.axis}}, shape);
  }
  return failure(ErrorCode::BadArgument, "index counts along axes of up to 2^31 elements, not %d", shape.length[axis]);
}

// Makes each Position a row of bytes along its axis, whose addresses are the positions.
Result place_positions(const Pass& pass) {
  const Extents& shape = pass.shape;
  for (Port& port : operands_of(pass)) {
    if (port.access != Access::Position) continue;
    const int axis = port.axis < 0 ? port.axis + shape.rank : port.axis;
    if (axis < 0 || axis >= shape.rank || shape.length[axis] > Index{1} << 31) return bad_position(port, shape, axis);
    port.rank = shape.rank;
    for (int k = 0; k < shape.rank; ++k) {
      port.shape[k] = k == axis ? shape.length[k] : 1;
      port.strides[k] = 1;
    }
  }
  return {};
}

Result find_operand_shapes(const Source& reader) {
  for (Port& port : operands_of(reader)) {
    if (port.source == nullptr) continue;
    Source& source = *port.source;
    if (const Result result = find_operand_shapes(source); !result.ok()) return result;
    if (source.kind != &pass_kind) source.shape = shape_of(source.operands[0]);
    if (const Result result = source.kind->shape(source); !result.ok()) return result;
    if (source.shape.rank > 1 && size_overflows(source.shape)) return too_many(source.shape);
    port.rank = source.shape.rank;
    std::copy_n(source.shape.length, max_rank, port.shape);
    inherit_rigid_axes(port);
  }
  return {};
}

// Unsized destinations take the shape of a sized one, or else of the operands.
Result size_destinations(Pass& pass, const Unsized* unsized) {
  const Port* sized = nullptr;
  for (int i = 0; i < pass.outputs; ++i) sized = unsized[i].tensor == nullptr ? pass.ports + i : sized;
  for (int i = 0; i < pass.outputs; ++i) {
    if (unsized[i].tensor == nullptr) continue;
    Extents shape = {};
    int rank = 0;
    if (const Result result = common_shape(pass, shape, rank); !result.ok()) return result;
    if (size_overflows(shape)) return too_many(shape);
    Port& port = pass.ports[i];
    std::copy_n(sized == nullptr ? shape.length : sized->shape, port.rank, port.shape);
    port.data = nullptr;
    for (int k = port.rank - 1; k >= 0; --k) port.strides[k] = size_of(port.rank - 1 - k, port.shape + k + 1);
  }
  return {};
}

}  // namespace

Result broadcast_operands(Pass& pass) {
  int rank = 0;
  if (const Result result = common_shape(pass, pass.shape, rank); !result.ok()) return result;
  if (const Result result = check_rigid_axes(pass); !result.ok()) return result;
  return place_positions(pass);
}

Result find_shapes(Pass& pass, const Unsized* unsized) {
  if (const Result result = find_operand_shapes(pass); !result.ok()) return result;
  if (!pass.has_destinations) {
    if (const Result result = broadcast_operands(pass); !result.ok()) return result;
    return pass.shape.rank > 1 && size_overflows(pass.shape) ? too_many(pass.shape) : Result();
  }
  if (unsized != nullptr) {
    if (const Result result = size_destinations(pass, unsized); !result.ok()) return result;
  }
  const Port& first = pass.ports[0];
  for (int k = 0; k < first.rank; ++k) pass.shape.length[k] = first.shape[k];
  for (const Port& port : outputs_of(pass).subspan(1)) {
    if (!std::equal(port.shape, port.shape + port.rank, first.shape)) {
      return failure(ErrorCode::ShapeMismatch, "destinations of one assignment need one shape, not %s and %s",
                     shape_of(first), shape_of(port));
    }
  }
  for (const Port& port : operands_of(pass)) {
    if (has_shape(port) && !broadcasts_to(port, pass.shape)) return misfit(pass);
  }
  if (const Result result = check_rigid_axes(pass); !result.ok()) return result;
  return place_positions(pass);
}

Result narrow_to_window(const Port& output, const Window& window, Box& box) {
  if (window.rank() != output.rank) {
    return failure(ErrorCode::BadArgument, "a window of rank %d does not fit a destination of shape %s",
                   Extents{1, {window.rank()}}, shape_of(output));
  }
  for (int k = 0; k < output.rank; ++k) {
    const Index begin = window.begin(k);
    const Index end = window.end(k);
    if (begin > end) {
      return failure(ErrorCode::BadArgument, "a window's range %s ends before it begins, on axis %d",
                     Extents{2, {begin, end}}, Extents{1, {k}});
    }
    if (begin < 0 || end > output.shape[k]) {
      return failure(ErrorCode::BadArgument, "a window's range %s lies outside a destination of shape %s",
                     Extents{2, {begin, end}}, shape_of(output));
    }
    box[output.rank - 1 - k] = {begin, end - begin, 1};
  }
  return {};
}

}  // namespace runtime

Result find_shape(Pass& pass) noexcept { return runtime::find_shapes(pass, nullptr); }

}  // namespace weft::detail
