#include "rigid_axes.hpp"

#include <weft/runtime/remap.hpp>
#include <weft/runtime/sources.hpp>
#include <weft/tensor/slicing.hpp>

#include "../geometry/ports.hpp"
#include "shapes.hpp"

namespace weft::detail::runtime {
namespace {

AxisBits through_remap(const Source& source, AxisBits axes) {
  const auto remap = settings_of<RemapSettings>(source);
  const Port& operand = source.operands[0];
  const bool picks =
      remap.cut == Cut::Single || remap.cut == Cut::Channel ||
      (remap.cut == Cut::Range && picks_one(source.shape.length[source.axis], remap.step, operand.shape[source.axis]));
  // The last axis of windows has the length that was asked for.
  const int inherited = remap.cut == Cut::Windows ? remap.rank - 1 : remap.rank;
  AxisBits result = 0;
  for (int k = 0; k < inherited; ++k) {
    if (remap.origin[k] == RemapSettings::no_origin || (picks && remap.origin[k] == source.axis)) continue;
    result |= carried_bit(axes, bit_of_axis(remap.origin[k], operand.rank), bit_of_axis(k, remap.rank));
  }
  return result;
}

// An axis stays rigid as long as its length follows from the operand's.
AxisBits inherited_by(const Source& source, AxisBits Port::* which) {
  AxisBits axes = 0;
  for (const Port& operand : operands_of(source)) {
    if (operand.access != Access::Table) axes |= operand.*which;
  }
  if (axes == 0 || source.kind == &pass_kind) return axes;
  if (source.kind == &remap_kind) return through_remap(source, axes);
  const AxisBits own = bit_of_axis(source.axis, source.shape.rank);
  const auto others = static_cast<AxisBits>(source.operands[0].*which & ~own);
  if (source.kind == &take_kind) return others | carried_bit(source.operands[1].*which, bit_of_axis(0, 1), own);
  return source.kind == &reduce_kind || source.kind == &resize_kind ? others : axes;
}

bool stretches(const Port& port, AxisBits axes, const Extents& shape) {
  for (int k = 0; k < port.rank; ++k) {
    if ((axes & bit_of_axis(k, port.rank)) != 0 && port.shape[k] != shape.length[shape.rank - port.rank + k])
      return true;
  }
  return false;
}

}  // namespace

void inherit_rigid_axes(Port& port) {
  port.rigid_axes = inherited_by(*port.source, &Port::rigid_axes);
  port.counted_axes = inherited_by(*port.source, &Port::counted_axes);
}

Result check_rigid_axes(const Pass& pass) {
  for (const Port& port : operands_of(pass)) {
    if (!has_shape(port) || (port.rigid_axes | port.counted_axes) == 0) continue;
    if (stretches(port, port.rigid_axes, pass.shape)) {
      return failure(ErrorCode::ShapeMismatch,
                     "a stream's one frame, in the shape %s, does not broadcast to %s; cut the destination and the "
                     "other operands to output_size()",
                     shape_of(port), pass.shape);
    }
    if (stretches(port, port.counted_axes, pass.shape)) {
      return failure(ErrorCode::ShapeMismatch,
                     "a result of shape %s does not broadcast to %s, since an index in it took the length 1 from the "
                     "operands beside it; write linspace(0, n - 1, n) to count n positions",
                     shape_of(port), pass.shape);
    }
  }
  return {};
}

}  // namespace weft::detail::runtime
