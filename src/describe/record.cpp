// Makes a Pass of a Record.
#include <bit>
#include <weft/runtime/record.hpp>

namespace weft::detail {
namespace {

// Returns the next port's words.
const Param* read_port(Port& port, const Param* words) {
  const auto type = std::bit_cast<PortType>(words[0]);
  const Param flags = words[1];
  if (type.access == Access::Position) {
    describe_position(port, type.axis, (flags & Record::counts) != 0);
    return words + 2;
  }
  const bool is_adjacent = (flags & Record::is_adjacent) != 0;
  port.data = std::bit_cast<std::byte*>(words[2]);
  port.source = nullptr;
  port.rank = type.rank;
  port.bytes = type.bytes;
  port.lane = type.lane;
  port.is_mask = type.is_mask;
  port.access = type.access;
  port.channels = is_adjacent ? type.channels : 1;
  port.channel = is_adjacent ? type.channel : 0;
  port.is_scattered = false;
  port.loop = {};
  port.rigid_axes = static_cast<AxisBits>(flags);
  port.counted_axes = 0;
  words += 3;
  for (int k = 0; k < type.rank; ++k) {
    port.shape[k] = static_cast<Index>(*words++);
    port.strides[k] = static_cast<Index>(*words++);
  }
  if ((flags & Record::is_scattered) != 0) scatter_rows(port, port.data);
  return words;
}

}  // namespace

void describe_position(Port& port, int axis, bool counts) noexcept {
  port = {.data = reinterpret_cast<std::byte*>(position_zero),
          .source = nullptr,
          .rank = 0,
          .bytes = 1,
          .lane = LaneType::S32,
          .is_mask = false,
          .access = Access::Position,
          .channels = 1,
          .channel = 0,
          .axis = static_cast<i8>(axis),
          .is_scattered = false,
          .loop = {},
          .rigid_axes = 0,
          .counted_axes = counts ? highest<AxisBits> : AxisBits{0},
          .shape = {},
          .strides = {}};
}

void scatter_rows(Port& port, const void* addresses) noexcept {
  port.data = static_cast<std::byte*>(const_cast<void*>(addresses));
  port.is_scattered = true;
  port.strides[0] = port.shape[1];
}

Result run_record(const void* record, const Request& request) {
  const auto& [type, fault, params] = *static_cast<const Record*>(record);
  if (fault != nullptr) return failure(fault->code, fault->text);
  // The count is fixed by the caller's expression.
  auto* const ports = static_cast<Port*>(__builtin_alloca(static_cast<std::size_t>(type->ports) * sizeof(Port)));
  const Param* words = params + type->params;
  for (int i = 0; i < type->ports; ++i) words = read_port(ports[i], words);
  Pass pass;
  pass.kind = &pass_kind;
  pass.ports = ports;
  pass.outputs = type->outputs;
  pass.has_destinations = true;
  pass.is_only_loop = false;
  pass.operands = ports + type->outputs;
  pass.operand_count = type->ports - type->outputs;
  pass.params = params;
  pass.param_count = type->params;
  pass.shape.rank = type->rank;
  pass.register_bytes = type->register_bytes;
  pass.type = type;
  pass.views = type->views;
  pass.group = pass.siblings = nullptr;
  pass.choose = type->choose;
  return type->run(pass, request);
}

}  // namespace weft::detail
