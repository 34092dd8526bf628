#include "stepped_views.hpp"

#include <optional>

namespace weft::detail::runtime {
namespace {

// The most positions by which two views of one group are shifted on an axis.
constexpr Index most_shift = 8;

bool is_stepped(const Port& port) {
  if (port.source != nullptr || port.access != Access::Elements || port.is_scattered || port.channels != 1)
    return false;
  const Index step = port.strides[port.rank - 1];
  return step >= 2 && step <= 4 && length_on(port, 0) >= max_step;
}

// The positions by which a view lies after another of the same strides, on each slot.
std::optional<Lengths> shift_between(const Port& from, const Port& to) {
  if (!is_stepped(to) || to.lane != from.lane || to.is_mask != from.is_mask || to.rank != from.rank ||
      !std::equal(to.strides, to.strides + to.rank, from.strides))
    return {};
  Lengths shift = {};
  Index left = bytes_between(from.data, to.data);
  for (int k = 0; k < from.rank; ++k) {
    const Index stride = from.strides[k] * from.bytes;
    Index count = 0;
    for (; stride > 0 && magnitude(left) > stride / 2 && magnitude(count) <= most_shift;
         left += left > 0 ? -stride : stride)
      count += left > 0 ? 1 : -1;
    // Views that have elements in common lie in one piece of memory.
    if (stride <= 0 || magnitude(count) > most_shift || magnitude(count) >= std::min(from.shape[k], to.shape[k]) ||
        magnitude(from.shape[k] - to.shape[k]) > most_shift)
      return {};
    shift[from.rank - 1 - k] = count;
  }
  return left == 0 ? std::optional(shift) : std::nullopt;
}

// From a port's first element, in bytes.
Index last_offset(const Port& port) {
  Index offset = 0;
  for (int k = 0; k < port.rank; ++k) offset += (port.shape[k] - 1) * port.strides[k] * port.bytes;
  return offset;
}

// One whose ports are all operands, and that has one reader.
bool is_plain_pass(const Source& source) {
  return source.kind == &pass_kind && source.record->named == 1 &&
         std::ranges::none_of(operands_of(source), [](const Port& port) { return port.loop.axes > 0; });
}

// The box around a view and all that are shifted from it, which a stage or its passes read. Nothing if there are no
// others, or if its corners would lie before the first of their elements or after the last.
std::optional<Port> box_around(const Port& view, const Stage& leader) {
  Lengths begin = {};
  Lengths end = lengths_of(whole(view));
  Index lowest = 0;
  Index highest = 0;
  int views = 0;
  for (const Port& operand : operands_of(*leader.source)) {
    if (operand.source != nullptr && !is_plain_pass(*operand.source)) continue;
    const std::span<const Port> read =
        operand.source == nullptr
            ? std::span(&operand, 1)
            : std::span<const Port>(operand.source->operands, static_cast<std::size_t>(operand.source->operand_count));
    for (const Port& other : read) {
      const std::optional<Lengths> shift = shift_between(view, other);
      if (!shift) continue;
      ++views;
      for (int slot = 0; slot < view.rank; ++slot) {
        begin[slot] = std::min(begin[slot], (*shift)[slot]);
        end[slot] = std::max(end[slot], (*shift)[slot] + length_on(other, slot));
      }
      lowest = std::min(lowest, bytes_between(view.data, other.data));
      highest = std::max(highest, bytes_between(view.data, other.data) + last_offset(other));
    }
  }
  Port box = view;
  for (int slot = 0, k = view.rank - 1; k >= 0; ++slot, --k) {
    box.data = moved_by(box.data, begin[slot], view.strides[k] * view.bytes);
    box.shape[k] = end[slot] - begin[slot];
  }
  const bool is_inside = bytes_between(view.data, box.data) == lowest && lowest + last_offset(box) == highest;
  return views > 1 && is_inside ? std::optional(box) : std::nullopt;
}

// False, with nothing changed, unless the copy holds all of the input's view.
bool read_from(const Stage& copy, Base& input, StageList& list) {
  const Port& box = copy.operands[0];
  const Port& view = *input.port;
  const std::optional<Lengths> shift = shift_between(box, view);
  if (!shift) return false;
  for (int slot = 0; slot < view.rank; ++slot) {
    if ((*shift)[slot] < 0 || (*shift)[slot] + length_on(view, slot) > length_on(box, slot)) return false;
  }
  for (int slot = 0; slot < view.rank; ++slot) input.lens.origin[slot] += (*shift)[slot];
  input.port = new (list.take<Port>()) Port(port_of(copy));
  return true;
}

}  // namespace

bool share_stepped_view(Base& input, const Stage& leader, StageList& list) {
  if (!is_stepped(*input.port)) return false;
  for (const Stage* copy = list.first; copy->source->kind == &copy_kind; copy = copy->later) {
    if (copy->traits.leader == &leader && read_from(*copy, input, list)) return true;
  }
  const std::optional<Port> box = box_around(*input.port, leader);
  if (!box || !shift_between(*box, *input.port)) return false;
  Stage& copy = list.insert(copy_kind, {*box}, list.first);
  (void)copy_kind.type(*copy.source, copy.traits);  // a copy takes every lane
  copy.traits.leader = &leader;
  return read_from(copy, input, list);
}

}  // namespace weft::detail::runtime
