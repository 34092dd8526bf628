// stack and interleave: operands that take turns, on any number of slots at once.
#include <weft/runtime/sources.hpp>

#include "../execute/copy.hpp"
#include "../geometry/nest.hpp"
#include "../routines/gathers.hpp"
#include "../schedule/stage.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

struct Turns : InterleaveSettings {
  explicit Turns(const Source& source) : InterleaveSettings(settings_of<InterleaveSettings>(source)) {}

  [[nodiscard]] bool is_new(int slot) const { return (new_slots >> slot & 1) != 0; }
  [[nodiscard]] int slot_in_operands(int slot) const { return slot - std::popcount(new_slots & ((1U << slot) - 1)); }
};

Result shape(Source& source) {
  const Turns turns(source);
  const Port& first = source.operands[0];
  for (const Port& operand : operands_of(source)) {
    if (std::equal(first.shape, first.shape + first.rank, operand.shape)) continue;
    return failure(ErrorCode::ShapeMismatch, "stack and interleave need operands of one shape, not %s and %s",
                   shape_of(first), shape_of(operand));
  }
  source.shape.rank = turns.rank;
  for (int slot = 0; slot < turns.rank; ++slot) {
    const Index each = turns.is_new(slot) ? 1 : length_on(first, turns.slot_in_operands(slot));
    if (__builtin_mul_overflow(each, Index{turns.count[slot]}, &source.shape.length[turns.rank - 1 - slot]))
      return failure(ErrorCode::BadArgument, "interleave of the shape %s makes an axis too long", shape_of(first));
  }
  return {};
}

Result type(Source& source, Traits& traits) {
  if (is_integer(source.lane)) {
    for (const Port& operand : operands_of(source)) source.range = hull(source.range, range_of(operand));
    if (!fits_128_bits(source.range)) return too_wide();
    source.lane = lane_holding(source.range);
  }
  if (Turns(source).new_slots != 0) traits.order = {};
  traits.reads = source.lane;
  traits.steps = traits.leads = true;
  traits.cost = static_cast<float>(bytes_of(source.lane)) / 16;
  return {};
}

Reach reach(const Stage& stage, int operand, int slot) {
  const Turns turns(*stage.source);
  if (turns.is_new(slot)) {
    const Index place = operand / turns.apart[slot] % turns.count[slot];
    return {.low = -place, .high = -place, .onto = max_rank - 1};
  }
  return turns.count[slot] == 1 ? Reach::same_position(turns.slot_in_operands(slot))
                                : Reach{.down = turns.count[slot], .onto = turns.slot_in_operands(slot)};
}

// Null if there is none.
GatherRoutines::Zip zip_for(const Routines& routines, Index element_bytes, Index pixel) {
  const auto bytes = static_cast<std::size_t>(element_bytes);
  if (pixel > most_zipped || !std::has_single_bit(bytes) || bytes > sizeof(u64)) return nullptr;
  return routines.table<GatherRoutines>().zip[std::countr_zero(bytes)][pixel];
}

// A box is a lattice of phases, each of which is one operand's. Where they make pixels, those are put together in
// registers.
class Interleaver {
 public:
  Interleaver(const Piece& piece, Region* places, Region* values)
      : piece_(piece), turns_(piece.source), places_(places), values_(values) {
    for (int slot = 0; slot < piece.box.rank; ++slot) {
      const Index common = gcd(piece.box[slot].step, turns_.count[slot]);
      period_[slot] = exact_quotient(turns_.count[slot], common);
      advance_[slot] = exact_quotient(piece.box[slot].step, common);
    }
  }

  // Cuts off what is left of a period, from this slot on, so that all the phases of a part have the same lengths.
  void cover(const Box& part, int slot) {
    if (slot == part.rank) return move(part);
    const Span& span = part[slot];
    const Index left = span.length % period_[slot];
    if (left == 0 || left == span.length) return cover(part, slot + 1);
    cover(part.with(slot, {span.begin, span.length - left, span.step}), slot + 1);
    cover(part.with(slot, {span.at(span.length - left), left, span.step}), slot + 1);
  }

 private:
  void move(const Box& part) {
    const Region out = piece_.outputs[0].within(piece_.box, part);
    Lengths phases = {};
    Lengths lengths = {};
    Start starts[max_rank];
    for (int slot = 0; slot < part.rank; ++slot) {
      phases[slot] = std::min(period_[slot], part[slot].length);
      lengths[slot] = exact_quotient(part[slot].length, phases[slot]);
      starts[slot] = {part[slot].begin / turns_.count[slot], part[slot].begin % turns_.count[slot]};
    }
    i8 slots[max_rank];
    const int turning = sort_slots(part.rank, phases.values, out.stride, slots);
    Index count = 1;
    Index pixel = 1;
    for (const int slot : std::span(slots, static_cast<std::size_t>(turning))) {
      if (pixel == count && out.stride[slot] == pixel * out.bytes) pixel *= phases[slot];
      count *= phases[slot];
    }
    Lengths phase = {};
    for (Index done = 0; done < count; done += pixel) {
      for (Index k = 0; k < pixel; ++k) {
        find_phase(part, starts, phase, places_[k] = out, values_[k]);
        for (int i = 0; i < turning && ++phase[slots[i]] == phases[slots[i]]; ++i) phase[slots[i]] = 0;
      }
      if (zip(pixel, lengths)) continue;
      for (Index k = 0; k < pixel; ++k) copy(piece_.routines, places_[k], values_[k], part.rank, lengths.values);
    }
  }

  // On one slot, where a part's first position lies among the operands.
  struct Start {
    Index position;
    Index turn;
  };

  void find_phase(const Box& part, const Start* starts, const Lengths& phase, Region& to, Region& from) const {
    Index operand = 0;
    Lengths positions = {};
    for (int slot = 0; slot < part.rank; ++slot) {
      const Index count = turns_.count[slot];
      if (count == 1) continue;
      const Index turn = starts[slot].turn + phase[slot] * part[slot].step;
      const Index rounds = turn < count ? 0 : turn / count;
      operand += (turn - rounds * count) * turns_.apart[slot];
      positions[slot] = starts[slot].position + rounds;
    }
    from = piece_.inputs[operand];
    for (int slot = 0; slot < part.rank; ++slot) {
      if (turns_.count[slot] == 1) continue;
      to.move(slot, phase[slot], period_[slot]);
      from.move(slot, positions[slot], advance_[slot]);
    }
  }

  // False, with nothing done, if no routine suits the layout.
  [[nodiscard]] bool zip(Index pixel, const Lengths& lengths) const {
    const GatherRoutines::Zip routine = zip_for(piece_.routines, places_[0].bytes, pixel);
    if (routine == nullptr) return false;
    Region regions[1 + most_zipped];
    regions[0] = places_[0];
    std::copy_n(values_, pixel, regions + 1);
    const std::span planes(regions + 1, static_cast<std::size_t>(pixel));
    const Nest nest(piece_.box.rank, lengths.values, {regions, 1 + planes.size()});
    if (regions[0].stride[0] != pixel * regions[0].bytes ||
        nest.length[0] * regions[0].bytes < piece_.routines.register_bytes() ||
        std::ranges::any_of(planes, [](const Region& plane) { return plane.stride[0] != plane.bytes; }))
      return false;
    nest.for_each_index(2, [&] {
      Cursor cursors[1 + most_zipped];
      for (std::size_t i = 0; i <= planes.size(); ++i) cursors[i] = nest.cursor(i);
      routine(cursors[0], cursors + 1, nest.length[0], nest.length[1]);
    });
    return true;
  }

  const Piece& piece_;
  const Turns turns_;
  Region* const places_;  // of the phases of one pixel
  Region* const values_;
  Lengths period_ = {};   // in indices of the box
  Lengths advance_ = {};  // of an operand, in one period
};

void compute(const Piece& piece) {
  const int count = piece.source.operand_count;
  Region* const regions = WEFT_STACK_ARRAY(Region, 2 * count);
  Interleaver(piece, regions, regions + count).cover(piece.box, 0);
}

// Along the last axis.
bool move(const Source& source, const Move& job, Routines routines) {
  const Index count = source.operand_count;
  const GatherRoutines::Zip routine = zip_for(routines, job.item_bytes, count);
  const Index length = job.operands[0].length;
  if (routine == nullptr || Turns(source).count[0] != count || job.out.length != count * length ||
      job.out.step != job.item_bytes)
    return false;
  Cursor planes[most_zipped];
  bool are_one = job.out.row_bytes == job.out.length * job.item_bytes;
  for (Index k = 0; k < count; ++k) {
    if (job.operands[k].length != length || job.operands[k].step != job.item_bytes) return false;
    planes[k] = job.operands[k];
    are_one = are_one && planes[k].row_bytes == length * job.item_bytes;
  }
  const Index run = are_one ? length * job.rows : length;
  if (run * job.item_bytes < routines.register_bytes()) return false;
  routine(job.out, planes, run, are_one ? 1 : job.rows);
  return true;
}

AxisBits rigid_axes(const Source& source, AxisBits Port::* which) {
  const Turns turns(source);
  unsigned axes = 0;
  for (const Port& operand : operands_of(source)) {
    for (int slot = 0; slot < turns.rank; ++slot) {
      if (!turns.is_new(slot)) axes |= (unsigned{operand.*which} >> turns.slot_in_operands(slot) & 1U) << slot;
    }
  }
  return static_cast<AxisBits>(axes);
}

std::string name(const Source& source) {
  const Turns turns(source);
  std::string text;
  for (int slot = turns.rank - 1; slot >= 0; --slot) {
    if (turns.apart[slot] == 0) continue;
    text += std::string(text.empty() ? "" : " and ") + (turns.is_new(slot) ? "stack " : "interleave ") +
            std::to_string(turns.count[slot]) + " along axis " + std::to_string(turns.rank - 1 - slot);
  }
  return text;
}

}  // namespace

constinit const SourceKind interleave_kind = {.shape = shape,
                                              .type = type,
                                              .reach = reach,
                                              .compute = compute,
                                              .name = name,
                                              .move = move,
                                              .rigid_axes = rigid_axes};

}  // namespace weft::detail
