#include "shapes.hpp"

#include <algorithm>

#include "../sources/source_kind.hpp"
#include "overlap.hpp"
#include "rigid_axes.hpp"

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
  return for_each_shape(pass, [&](const Port& port) {
    Index* const length = shape.length + shape.rank - port.rank;
    for (int k = 0; k < port.rank; ++k) {
      if (length[k] != port.shape[k] && length[k] != 1 && port.shape[k] != 1) {
        return failure(ErrorCode::ShapeMismatch, "the shapes %s and %s do not broadcast together",
                       trailing(shape, rank), shape_of(port));
      }
    }
    for (int k = 0; k < port.rank; ++k) length[k] = length[k] == 1 ? port.shape[k] : length[k];
    rank = std::max(rank, port.rank);
    return Result();
  });
}

[[gnu::cold]] Result misfit(const Pass& pass) {
  Extents shape = {};
  int rank = 0;
  if (const Result result = common_shape(pass, shape, rank); !result.ok()) return result;
  return failure(ErrorCode::ShapeMismatch, "a result of shape %s does not broadcast to a destination of shape %s",
                 trailing(shape, rank), shape_of(pass.ports[0]));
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

// Where no destination has lengths, each index needs an operand that has its axis. `rank` is the operands' highest.
Result check_positions_have_lengths(const Pass& pass, int rank) {
  if (rank == pass.shape.rank) return {};
  for (const Port& port : operands_of(pass)) {
    if (port.access != Access::Position || (port.axis < 0 ? -port.axis : pass.shape.rank - port.axis) <= rank) continue;
    return failure(ErrorCode::BadArgument,
                   "nothing gives index<%d> a length: no operand beside it has that axis, and it does not go straight "
                   "into a destination that has a size; assign it to such a Tensor first, or write arange(n)",
                   port.axis);
  }
  return {};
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
    port.counted_axes &= shape.length[axis] == 1 ? bit_of_axis(axis, shape.rank) : AxisBits{0};
  }
  return {};
}

// Whether each operand is long enough for its stencils, and not too long for its repeats.
Result check_views(const Pass& pass) {
  for (const Read& view : span_of(pass.views)) {
    const Port& port = pass.operands[view.operand];
    for (int slot = 0; slot < port.rank; ++slot) {
      const AxisMap& map = view.on[slot];
      if (length_on(port, slot) > highest<Index> / map.repeat)
        return failure(ErrorCode::BadArgument, "repeat by %d makes an axis too long", Index{map.repeat});
      if (length_on(port, slot) >= map.least) continue;
      if (map.least > map.halo) return window_too_long(map.least, length_on(port, slot));
      Extents reach = {port.rank, {}};
      for (int k = 0; k < port.rank; ++k) reach.length[k] = view.on[port.rank - 1 - k].least + 1;
      return failure(ErrorCode::ShapeMismatch, "an operand of shape %s is shorter than its stencil or taps of shape %s",
                     shape_of(port), reach);
    }
  }
  return {};
}

Result find_operand_shapes(const Source& reader) {
  for (Port& port : operands_of(reader)) {
    if (port.source == nullptr) continue;
    Source& source = *port.source;
    if (const Result result = find_operand_shapes(source); !result.ok()) return result;
    if (source.kind != &pass_kind) {
      source.shape = shape_of(source.operands[0]);
    } else if (Pass* const group = static_cast<Pass&>(source).group) {
      group->first_equal = nullptr;
    }
    if (const Result result = source.kind->shape(source); !result.ok()) return result;
    if (source.shape.rank > 1 && size_overflows(source.shape)) return too_many(source.shape);
    port.rank = source.shape.rank;
    std::copy_n(source.shape.length, max_rank, port.shape);
    inherit_rigid_axes(port);
  }
  return reader.kind == &pass_kind ? check_views(static_cast<const Pass&>(reader)) : Result();
}

bool follows_results(const Pass& pass, const Unsized* unsized, int output) {
  return pass.ports[output].rigid_axes != 0 || (unsized != nullptr && unsized[output].tensor != nullptr);
}

// The shape for destinations that follow results: that of one which keeps its own, or else of the operands.
Result shape_to_follow(const Pass& pass, const Unsized* unsized, Extents& shape) {
  int rank = 0;
  if (const Result result = common_shape(pass, shape, rank); !result.ok()) return result;
  for (int i = 0; i < pass.outputs; ++i) {
    // A result of a lower rank broadcasts to the shape that a Tensor has.
    if (follows_results(pass, unsized, i) && (rank == shape.rank || pass.ports[i].data == nullptr)) continue;
    shape = shape_of(pass.ports[i]);
    return {};
  }
  return size_overflows(shape) ? too_many(shape) : check_positions_have_lengths(pass, rank);
}

// Whether a Tensor is another destination too, or holds one. Once it is resized, that no longer shows.
bool meets_another_output(const Pass& pass, const Unsized* unsized, int output) {
  for (int i = 0; i < pass.outputs; ++i) {
    if (i == output) continue;
    if (unsized[i].destination == unsized[output].destination || overlap(pass.ports[i], pass.ports[output]))
      return true;
  }
  return false;
}

// One that changes its shape is left without elements. Without `unsized`, none may.
Result size_destinations(Pass& pass, const Unsized* unsized) {
  Extents shape = {};
  for (int i = 0; i < pass.outputs; ++i) {
    if (!follows_results(pass, unsized, i)) continue;
    if (shape.rank == 0) {
      if (const Result result = shape_to_follow(pass, unsized, shape); !result.ok()) return result;
    }
    if (unsized != nullptr && meets_another_output(pass, unsized, i))
      return failure(ErrorCode::Overlap, "two destinations are one Tensor, or parts of one");
    Port& port = pass.ports[i];
    if (std::equal(port.shape, port.shape + port.rank, shape.length)) continue;
    if (unsized == nullptr) {
      return failure(ErrorCode::ShapeMismatch,
                     "a Tensor of shape %s was never given a size, and only = and assign without a window give it the "
                     "result's shape %s; use those, or resize it",
                     shape_of(port), shape);
    }
    std::copy_n(shape.length, port.rank, port.shape);
    port.data = nullptr;
    for (int k = port.rank - 1; k >= 0; --k) port.strides[k] = size_of(port.rank - 1 - k, port.shape + k + 1);
  }
  return {};
}

}  // namespace

Result broadcast_operands(Pass& pass) {
  int rank = 0;
  if (const Result result = common_shape(pass, pass.shape, rank); !result.ok()) return result;
  if (const Result result = check_positions_have_lengths(pass, rank); !result.ok()) return result;
  if (const Result result = check_rigid_axes(pass); !result.ok()) return result;
  return place_positions(pass);
}

Result find_shapes(Pass& pass, const Unsized* unsized) {
  if (const Result result = find_operand_shapes(pass); !result.ok()) return result;
  if (!pass.has_destinations) {
    if (const Result result = broadcast_operands(pass); !result.ok()) return result;
    return pass.shape.rank > 1 && size_overflows(pass.shape) ? too_many(pass.shape) : Result();
  }
  if (const Result result = size_destinations(pass, unsized); !result.ok()) return result;
  const Port& first = pass.ports[0];
  for (int k = 0; k < first.rank; ++k) pass.shape.length[k] = first.shape[k];
  for (const Port& port : outputs_of(pass).subspan(1)) {
    if (!std::equal(port.shape, port.shape + port.rank, first.shape)) {
      return failure(ErrorCode::ShapeMismatch, "destinations of one assignment need one shape, not %s and %s",
                     shape_of(first), shape_of(port));
    }
  }
  const auto fits = [&](const Port& port) { return broadcasts_to(port, pass.shape) ? Result() : misfit(pass); };
  if (const Result result = for_each_shape(pass, fits); !result.ok()) return result;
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
