#include "rigid_axes.hpp"

#include "../sources/source_kind.hpp"

namespace weft::detail::runtime {
namespace {

bool stretches(const Port& port, AxisBits axes, const Extents& shape) {
  for (int k = 0; k < port.rank; ++k) {
    if ((axes & bit_of_axis(k, port.rank)) != 0 && port.shape[k] != shape.length[shape.rank - port.rank + k])
      return true;
  }
  return false;
}

}  // namespace

void inherit_rigid_axes(Port& port) {
  port.rigid_axes = port.counted_axes = 0;
  for (const Port& operand : operands_of(*port.source)) {
    if (operand.access == Access::Table) continue;
    port.rigid_axes |= operand.rigid_axes;
    port.counted_axes |= operand.counted_axes;
  }
  // An axis stays rigid as long as its length follows from the operand's.
  const auto inherited = port.source->kind->rigid_axes;
  if (inherited != nullptr && port.rigid_axes != 0) port.rigid_axes = inherited(*port.source, &Port::rigid_axes);
  if (inherited != nullptr && port.counted_axes != 0) port.counted_axes = inherited(*port.source, &Port::counted_axes);
}

Result check_rigid_axes(const Pass& pass) {
  const auto is_rigid = [](const Port& port) { return has_shape(port) && (port.rigid_axes | port.counted_axes) != 0; };
  if (std::ranges::none_of(operands_of(pass), is_rigid)) return {};
  return for_each_shape(pass, [&](const Port& port) {
    if (stretches(port, port.rigid_axes, pass.shape)) {
      return failure(ErrorCode::ShapeMismatch,
                     "a stream's one frame, in the shape %s, does not broadcast to %s; cut the destination and the "
                     "other operands to output_size()",
                     shape_of(port), pass.shape);
    }
    if (stretches(port, port.counted_axes, pass.shape)) {
      return failure(ErrorCode::ShapeMismatch,
                     "a result of shape %s does not broadcast to %s, since an index in it took the length 1 from the "
                     "operands beside it; write arange(n) to count n positions",
                     shape_of(port), pass.shape);
    }
    return Result();
  });
}

}  // namespace weft::detail::runtime
