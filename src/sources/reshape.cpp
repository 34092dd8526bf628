// reshape. The old and the new axes fall into groups of one size. The first source joins the old axes of each group,
// and the second is a view that splits them into the new. Where no group has two old axes, both are views.
#include <weft/runtime/sources.hpp>

#include "../execute/copy.hpp"
#include "../schedule/stage.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

const Port& new_shape_of(const Source& source) { return source.operands[1]; }

Index& length_on(Extents& shape, int slot) { return shape.length[shape.rank - 1 - slot]; }
using runtime::length_on;

Result check_sizes(const Source& source) {
  const Extents wanted = shape_of(new_shape_of(source));
  const std::span lengths(wanted.length, static_cast<std::size_t>(wanted.rank));
  if (std::ranges::min(lengths) < 0)
    return failure(ErrorCode::BadArgument, "reshape takes no negative length, as in %s", wanted);
  Index size = std::ranges::min(lengths) == 0 ? 0 : 1;
  bool overflows = false;
  for (const Index length : lengths) overflows |= __builtin_mul_overflow(size, length, &size);
  if (overflows || size != size_of(source))
    return failure(ErrorCode::ShapeMismatch, "cannot reshape %s to %s: their sizes differ", source.shape, wanted);
  return {};
}

Lens same_positions(const Source& source) { return lens_onto(source.operands[0]); }

AxisBits no_rigid_axes(const Source& /*source*/, AxisBits Port::* /*which*/) { return 0; }

Result joined_shape(Source& source);
constinit const SourceKind unjoined_kind = {.shape = joined_shape, .lens = same_positions, .rigid_axes = no_rigid_axes};

// A group's outermost axis takes its whole length, and leaves the others with 1.
Result joined_shape(Source& source) {
  if (const Result result = check_sizes(source); !result.ok()) return result;
  source.kind = &unjoined_kind;
  if (size_of(source) == 0) return {};
  Index old_size = 1;
  Index new_size = 1;
  int unfinished = -1;
  for (int slot = 0, new_slot = 0; slot < source.shape.rank; ++slot) {
    Index& length = length_on(source.shape, slot);
    if (length == 1) continue;
    old_size *= length;
    if (unfinished >= 0) {
      length *= std::exchange(length_on(source.shape, unfinished), 1);
      source.kind = &join_axes_kind;
    }
    while (new_size < old_size) new_size *= length_on(new_shape_of(source), new_slot++);
    unfinished = new_size == old_size ? -1 : slot;
  }
  return {};
}

// The elements of its operand that one position of an old slot stands for, if the group of a joined slot holds both.
Index joined_inside(const Source& source, int slot) {
  const Index length = source.shape.length[source.shape.rank - 1 - slot];
  return length / length_on(source.operands[0], slot);
}

Result type(Source& source, Traits& traits) {
  traits.order = {};
  traits.writes_anywhere = traits.steps = true;
  traits.cost = static_cast<float>(bytes_of(source.lane)) / 32;
  return {};
}

Reach reach(const Stage& stage, int /*operand*/, int slot) {
  const Index inside = joined_inside(*stage.source, slot);
  if (inside == 0) return Reach::all(length_on(stage.operands[0], slot));
  return inside == 1 ? Reach::same_position() : Reach{.down = inside};
}

// Cuts the span on each joined slot, from this one on, into boxes of the old slots, and copies those.
void copy_joined(const Piece& piece, int slot, const Region& to, const Region& from, Lengths lengths) {
  const Box& box = piece.box;
  while (slot < box.rank && joined_inside(piece.source, slot) <= 1) ++slot;
  if (slot == box.rank) return copy(piece.routines, to, from, box.rank, lengths.values);
  const auto old_length = [&](int old) { return length_on(piece.source.operands[0], old); };
  int innermost = slot;
  for (Index size = 1; size < joined_inside(piece.source, slot);) size *= old_length(--innermost);
  const Span& span = box[slot];
  for (Index done = 0, count = 0; done < span.length; done += count) {
    Region part = to.at(slot, done);
    Region values = from;
    Index position = span.at(done);
    count = 1;
    // A box goes on to the next slot as long as it is all of the one before.
    bool grows = true;
    for (int old = innermost; old <= slot; position /= old_length(old++)) {
      const Index first = position % old_length(old);
      const Index step = old == innermost ? span.step : 1;
      lengths[old] = grows ? std::min(divide_up(old_length(old) - first, step), (span.length - done) / count) : 1;
      grows = grows && step == 1 && lengths[old] == old_length(old);
      values.move(old, first, step);
      part.stride[old] = to.stride[slot] * count;
      count *= lengths[old];
    }
    copy_joined(piece, slot + 1, part, values, lengths);
  }
}

void compute(const Piece& piece) { copy_joined(piece, 0, piece.outputs[0], piece.inputs[0], lengths_of(piece.box)); }

std::string name(const Source& /*source*/) { return "a copy that joins axes for reshape"; }

Result split_shape(Source& source) {
  source.shape = shape_of(new_shape_of(source));
  return {};
}

Lens split_lens(const Source& source) {
  Lens lens;
  if (size_of(source) == 0) return lens;
  Index inside = 1;
  for (int slot = 0, joined = 0; slot < source.shape.rank; ++slot) {
    const Index length = length_on(new_shape_of(source), slot);
    if (length == 1) continue;
    for (; inside == length_on(source.operands[0], joined); ++joined) inside = 1;
    lens.aim(slot, joined, std::exchange(inside, inside * length));
  }
  return lens;
}

}  // namespace

constinit const SourceKind join_axes_kind = {
    .shape = joined_shape, .type = type, .reach = reach, .compute = compute, .name = name, .rigid_axes = no_rigid_axes};
constinit const SourceKind split_axes_kind = {.shape = split_shape, .lens = split_lens};

}  // namespace weft::detail
