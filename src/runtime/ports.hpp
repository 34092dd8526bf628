// Questions about a pass, its ports and the sources beneath them.
#pragma once

#include <span>

#include "../routines/routines.hpp"
#include "geometry.hpp"

namespace weft::detail::runtime {

inline std::span<Port> outputs_of(const Pass& pass) { return {pass.ports, pass.ports + pass.outputs}; }
inline std::span<Port> inputs_of(const Pass& pass) {
  return {pass.ports + pass.outputs, pass.ports + pass.outputs + pass.inputs};
}

inline bool is_position(const Port& port) {
  return port.source != nullptr && port.source->kind == SourceKind::Position;
}

// Null for memory and for a Position.
inline const Pass* operand_of(const Port& port) {
  return port.source == nullptr || is_position(port) ? nullptr : port.source->operand;
}

// The slot that a source works along. A Position's depends on the pass that reads it.
inline int slot_of(const Source& source) { return max_rank - source.operand->rank + source.axis; }
inline int position_slot(const Source& source, const Pass& reader) {
  return source.axis < 0 ? max_rank + source.axis : max_rank - reader.rank + source.axis;
}

// The slots on which a port does not broadcast.
inline SlotSet varying_slots(const Port& port, const Pass& reader) {
  if (is_position(port)) return only(position_slot(*port.source, reader));
  SlotSet slots = 0;
  for (int k = 0; k < port.rank; ++k) slots |= port.shape[k] == 1 ? 0 : only(max_rank - port.rank + k);
  return slots;
}

inline Extents shape_of(const Port& port) {
  Extents shape{port.rank};
  for (int k = 0; k < port.rank; ++k) shape.length[k] = port.shape[k];
  return shape;
}

// The order in which the pass's destination, or else its largest operand, lies in memory.
Order memory_order(const Pass& pass);

inline const Routines& routines_for([[maybe_unused]] const Pass& pass) {
#ifdef WEFT_X86
  if (pass.register_bytes == 64) return routines_avx512;
  if (pass.register_bytes == 32) return routines_avx2;
#endif
  return routines_baseline;
}

}  // namespace weft::detail::runtime
