// A border at the sides of rows in memory need not copy them. Its readers take the interior where it lies, and only
// the ends of its rows go through its buffer.
#include <weft/runtime/sources.hpp>

#include "stage_call.hpp"

namespace weft::detail::runtime {
namespace {

// Copying a shorter row costs less than the calls for its ends.
constexpr Index least_hollow_row_bytes = 1024;

// Whether a border's operand is memory that differs from its buffer only in the distance between rows.
bool lies_like_its_buffer(const StageCall& call) {
  const Stage& stage = *call.stage;
  if (stage.kind().run_at == nullptr || call.is_idle || stage.walk < 0 || !stage.is_read_by_rows ||
      (stage.keeping != Keeping::Ring && stage.keeping != Keeping::OnDemand) || stage.operands.size() != 1 ||
      stage.inputs.size() != 1 || stage.inputs[0].stage() != nullptr || stage.inputs[0].port->is_scattered)
    return false;
  const int side = stage.own_slot();
  const Region& buffer = call.regions[0];
  const Region& memory = call.regions[1];
  for (int slot = 0; slot < call.box.rank; ++slot) {
    if (slot != stage.walk && call.box[slot].length > 1 && buffer.stride[slot] != memory.stride[slot]) return false;
  }
  return side != stage.walk && buffer.bytes == memory.bytes && call.box[side].step == 1 && call.box[side].length > 1 &&
         call.box[side].length * buffer.stride[side] >= least_hollow_row_bytes;
}

// The positions of a border that a reader's indices read along it.
class Footprint {
 public:
  Footprint(const StageCall& reader, const Input& input, int side)
      : span_(reader.box[side]),
        reach_(input.reach_on(side) == nullptr ? Reach() : *input.reach_on(side)),
        origin_(input.lens.origin[side]),
        factor_(input.lens.factor[side]) {}

  [[nodiscard]] Index first_for(Index index) const { return origin_ + factor_ * reach_.first_for(span_.at(index)); }
  [[nodiscard]] Index last_for(Index index) const { return origin_ + factor_ * reach_.last_for(span_.at(index)); }
  // How many indices cover a distance.
  [[nodiscard]] Index indices_for(Index positions) const {
    return positions <= 0 ? 0 : divide_up(positions, factor_ * reach_.up * span_.step);
  }

 private:
  Span span_;
  Reach reach_;
  Index origin_;
  Index factor_;
};

// Whether an input goes forward along a slot with its reader's, and with nothing else.
bool goes_along(const Stage& reader, const Input& input, int side) {
  for (int axis = 0; axis < reader.axes(); ++axis) {
    if (input.lens.moves(axis, side) != (axis == side)) return false;
  }
  const Reach* const reach = input.reach_on(side);
  return side < reader.box.rank && input.lens.factor[side] > 0 &&
         (reach == nullptr || (reach->up > 0 && reach->down == 1));
}

bool may_be_cut(const StageCall& call, int side) {
  const Stage& stage = *call.stage;
  const Pass* const pass = stage.pass();
  return stage.walk >= 0 && stage.walk != side && (call.cut < 0 || call.cut == side) && stage.loops == nullptr &&
         (pass == nullptr ? &stage.kind() == &correlate_kind : pass->ports[0].access != Access::Total);
}

// Calls visit(reader, input) for each input that reads a border, or pointers to its rows.
void for_each_reading(std::span<StageCall> calls, const Stage& border, const auto& visit) {
  for (StageCall& call : calls) {
    for (const Input& input : call.stage->inputs) {
      const Stage* base = input.stage();
      if (base != nullptr && base->keeping == Keeping::Pointers) base = base->inputs[0].stage();
      if (base == &border) visit(call, input);
    }
  }
}

bool suits_its_readers(std::span<StageCall> calls, const Stage& border) {
  const int side = border.own_slot();
  bool suits = true;
  for_each_reading(calls, border, [&](const StageCall& reader, const Input& input) {
    const Stage& stage = *reader.stage;
    const bool passes_on = input.lens.origin[side] == 0 && input.lens.factor[side] == 1 && stage.walk != side;
    suits = suits && goes_along(stage, input, side) &&
            (stage.keeping == Keeping::Pointers ? passes_on : may_be_cut(reader, side));
  });
  return suits;
}

// Narrows the interior of each reader to the indices that read only the border's operand.
void cut_readers(std::span<StageCall> calls, const Stage& border) {
  const int side = border.own_slot();
  const Index last_inside = border.traits.margin + length_on(border.operands[0], side) - 1;
  for_each_reading(calls, border, [&](StageCall& reader, const Input& input) {
    if (reader.is_idle) return;
    const Index length = reader.box[side].length;
    if (std::exchange(reader.cut, side) < 0) {
      reader.interior_begin = 0;
      reader.interior_end = length;
    }
    // Ends are whole steps of a kernel, so nothing is computed twice.
    const Index unit = divide_up(max_step, elements_inside(reader.box, reader.stage->traits.order, side));
    const Footprint footprint(reader, input, side);
    const auto end_for = [&](Index outside) { return divide_up(footprint.indices_for(outside), unit) * unit; };
    const Index begin = end_for(border.traits.margin - footprint.first_for(0));
    const Index end = length - end_for(footprint.last_for(length - 1) - last_inside);
    reader.interior_begin = std::clamp(begin, reader.interior_begin, length);
    reader.interior_end = std::max(std::min(end, reader.interior_end), reader.interior_begin);
  });
}

// Leaves out of a border what its readers' ends do not read.
void hollow_out(std::span<StageCall> calls, StageCall& border) {
  const int side = border.cut;
  const Span& span = border.box[side];
  Index begin = 0;
  Index end = span.length;
  for_each_reading(calls, *border.stage, [&](const StageCall& reader, const Input& input) {
    if (reader.is_idle) return;
    const Footprint footprint(reader, input, side);
    if (reader.interior_begin > 0)
      begin = std::max(begin, span.count_below(footprint.last_for(reader.interior_begin - 1) + 1));
    if (reader.interior_end < reader.box[side].length)
      end = std::min(end, span.count_below(footprint.first_for(reader.interior_end)));
  });
  border.interior_begin = begin;
  border.interior_end = std::max(begin, end);

  const Region& memory = border.regions[1];
  const std::byte* const first = moved_by(memory.data, span.begin - border.stage->traits.margin, memory.stride[side]);
  border.rows.wraps = false;
  border.rows.to_interior = bytes_between(border.followers[0].start, first);
  border.rows.interior_row_bytes = border.followers[1].row_bytes;
}

}  // namespace

void find_interiors(std::span<StageCall> calls) {
  bool found = false;
  for (StageCall& call : calls) {
    if (!lies_like_its_buffer(call) || !suits_its_readers(calls, *call.stage)) continue;
    found = call.rows.is_hollow = true;
    call.cut = call.stage->own_slot();
    cut_readers(calls, *call.stage);
  }
  for (StageCall& call : calls.first(found ? calls.size() : 0)) {
    if (call.cut >= 0 && call.rows.is_hollow) hollow_out(calls, call);
  }
}

}  // namespace weft::detail::runtime
