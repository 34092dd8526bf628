// take: the positions of an axis that a second operand lists.
#include <weft/runtime/sources.hpp>

#include "../execute/copy.hpp"
#include "../execute/items.hpp"
#include "../schedule/stage.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

Index choices_of(const Source& source) { return source.operands[0].shape[source.axis]; }

Result shape(Source& source) {
  const Index count = source.operands[1].shape[0];
  if (count > 0 && choices_of(source) == 0) {
    return failure(ErrorCode::BadArgument, "take has nothing to choose from on axis %d of the shape %s",
                   Extents{1, {source.axis}}, source.shape);
  }
  source.shape.length[source.axis] = count;
  return {};
}

Result type(Source& source, Traits& traits) {
  traits.cost = slot_of(source) == traits.order[0] ? 2 : static_cast<float>(bytes_of(source.lane)) / 32;
  traits.writes_anywhere = true;
  return {};
}

Reach reach(const Stage& stage, int operand, int slot) {
  if (operand == 1) return Reach::same_position(slot == stage.own_slot() ? 0 : Reach::no_slot);
  return slot == stage.own_slot() ? Reach::all(choices_of(*stage.source)) : Reach::same_position();
}

void compute(const Piece& piece) {
  constexpr Index at_once = 128;
  const int slot = slot_of(piece.source);
  const Region& out = piece.outputs[0];
  const Region& values = piece.inputs[0];
  const Region& listed = piece.inputs[1];
  const Box one = piece.box.with(slot, {0, 1, 1});
  const Order order = piece.stage.traits.order;
  // A long run that is mirrored or strided is left to the routines that copy.
  const bool gathers =
      values.bytes == out.bytes && (elements_inside(piece.box, order, slot) < 16 ||
                                    (has_long_runs(values, one, order) && has_long_runs(out, one, order)));
  for (Index done = 0; done < piece.box[slot].length; done += at_once) {
    Index positions[at_once];
    const Index count = std::min(at_once, piece.box[slot].length - done);
    visit_lane(listed.lane, [&, last = choices_of(piece.source) - 1]<class T>(T) {
      using Exact = std::conditional_t<OneOf<T, u64, Big>, Big, Index>;
      for (Index i = 0; i < count; ++i) {
        if constexpr (!Real<T>)
          positions[i] = static_cast<Index>(
              std::clamp<Exact>(value_at<T>(listed.data + (done + i) * listed.stride[slot]), 0, last));
      }
    });
    if (gathers) gather(out.at(slot, done), values, piece.box, slot, {positions, positions + count});
    for (Index i = 0; i < count && !gathers; ++i)
      copy(piece.routines, out.at(slot, done + i), values.at(slot, positions[i]), one);
  }
}

AxisBits rigid_axes(const Source& source, AxisBits Port::* which) {
  return all_but_own_axis(source, which) |
         carried_bit(source.operands[1].*which, bit_of_axis(0, 1), bit_of_axis(source.axis, source.shape.rank));
}

std::string name(const Source& source) { return "take" + along(source); }

}  // namespace

constinit const SourceKind take_kind = {
    .shape = shape, .type = type, .reach = reach, .compute = compute, .name = name, .rigid_axes = rigid_axes};

}  // namespace weft::detail
