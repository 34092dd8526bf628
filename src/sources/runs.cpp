// Reductions of overlapping windows. Runs of 4 are made of elements, runs of 16 of those, and so on, so the work grows
// with the logarithm of the window. They run along what lies beneath the windows, so square ones go axis by axis.
#include "../routines/reduce_table.hpp"
#include "reduce.hpp"

namespace weft::detail::runtime {
namespace {

// A run is made of so many shorter ones, or of up to `most_terms` elements.
constexpr Index parts = 4;
constexpr Index most_terms = 7;
constexpr Index longest = Index{1} << 24;

// Position p combines `terms` positions of the first operand, `spacing` apart. What those leave out is in `rest`
// positions of the second operand, `step` apart from `rest_at` on.
struct RunSettings {
  Index count;  // of all the elements
  Index spacing;
  Index step;
  Index rest_at;
  i32 terms;
  i16 rest;
  Reduction reduction;
  u8 unused;
};

Reach reach(const Stage& stage, int operand, int slot) {
  if (slot != stage.own_slot()) return Reach::same_position();
  const auto run = settings_of<RunSettings>(*stage.source);
  if (operand == 0) return {.high = (run.terms - 1) * run.spacing, .terms = run.terms};
  return {.low = run.rest_at, .high = run.rest_at + (run.rest - 1) * run.step, .terms = run.rest};
}

void compute(const Piece& piece) {
  const auto run = settings_of<RunSettings>(piece.source);
  const auto count = static_cast<std::size_t>(Index{run.terms} + run.rest);
  Region regions[1 + most_terms];
  std::copy_n(piece.outputs, 1 + count, regions);
  Index offsets[most_terms];
  const auto find_offsets = [&] {
    for (std::size_t k = 0; k < count; ++k) offsets[k] = bytes_between(regions[1].data, regions[1 + k].data);
  };
  // The rows of a border do not advance with the others.
  bool evenly = true;
  for (int slot = 0; slot < piece.box.rank; ++slot) {
    for (std::size_t k = 1; k < count; ++k) evenly &= regions[1 + k].stride[slot] == regions[1].stride[slot];
  }
  find_offsets();
  Nest nest(piece.box, {regions, evenly ? 2 : 1 + count});
  nest.start_with_adjacent();
  const Fold fold = fold_routine(piece.routines, run.reduction, piece.source.lane, piece.stage.traits.reads);
  nest.for_each_index(1, [&] {
    if (!evenly) find_offsets();
    fold({regions[0].data, nullptr, regions[1].data, nest.length[0], 0, run.terms + run.rest, 0, offsets});
  });
}

std::string name(const Source& source) {
  return "runs of " + std::to_string(settings_of<RunSettings>(source).count) + along(source);
}

constinit const SourceKind runs_kind = {.reach = reach, .compute = compute, .name = name};
constinit const SourceKind seen_kind = {};

Index work_of_runs(Index count) { return count <= most_terms ? count : parts + work_of_runs(divide_up(count, parts)); }

// The least that is at least so much.
Index power_of_parts(Index least) { return least <= 1 ? 1 : parts * power_of_parts(divide_up(least, parts)); }

// The extremes of windows along a short row, by runs that take turns between two rooms as long as it. The second may
// be `from`.
void slide(const Routines& routines, Reduction reduction, LaneType lane, std::byte* to, const std::byte* from,
           std::byte* room, std::byte* other_room, Index results, Index size) {
  Fold fold = fold_routine(routines, reduction, lane, lane);
  if (!is_integer(lane)) {
    const auto& numbers = routines.table<RowRoutines>().numbers[lane == LaneType::F64 ? 1 : 0];
    if (!numbers.may_hold_nan(from, results + size - 1)) fold = seeks_least(reduction) ? numbers.min : numbers.max;
  }
  const Index bytes = bytes_of(lane);
  const Index each = power_of_parts(divide_up(size, most_terms));
  Index offsets[most_terms];
  Index terms = 0;
  for (Index at = 0; at < size; at += each) offsets[terms++] = std::min(at, size - each) * bytes;
  // The widest spacing goes first, which leaves the fewest positions to the rest.
  fold({each == 1 ? to : room, nullptr, from, results + each - 1, 0, terms, 0, offsets});
  for (Index spacing = each / parts; spacing > 0; spacing /= parts) {
    fold({spacing == 1 ? to : other_room, nullptr, room, results + spacing - 1, spacing * bytes, parts, 0});
    std::swap(room, other_room);
  }
}

// Along adjacent elements one stage makes all the runs of an extreme, in parts that stay in the first-level cache.
constexpr Index slid_bytes = 6 << 10;
constexpr Index widest_slid_bytes = slid_bytes / 3;

Reach reach_of_slide(const Stage& stage, int /*operand*/, int slot) {
  return slot == stage.own_slot() ? Reach::between(0, settings_of<RunSettings>(*stage.source).count - 1)
                                  : Reach::same_position();
}

void compute_slide(const Piece& piece) {
  const auto run = settings_of<RunSettings>(piece.source);
  const int slot = slot_of(piece.source);
  const Span span = piece.box[slot];
  const Region& out = piece.outputs[0];
  const Index step = piece.inputs[0].stride[slot];
  const Index part = (slid_bytes / out.bytes - run.count) & -Index{max_step};
  std::byte* const room = piece.working.data();
  Region regions[] = {out, piece.inputs[0].at(slot, span.begin)};
  const Nest nest(piece.box.with(slot, {0, 1, 1}), regions);
  const Fold fold = fold_routine(piece.routines, run.reduction, piece.source.lane, piece.source.lane);
  const bool are_adjacent = out.stride[slot] == out.bytes && step == out.bytes;
  nest.for_each_index(0, [&] {
    for (Index i = 0; i < span.length; i += are_adjacent ? part : 1) {
      std::byte* const to = regions[0].data + i * out.stride[slot];
      const std::byte* const from = regions[1].data + i * step;
      are_adjacent ? slide(piece.routines, run.reduction, piece.source.lane, to, from, room, room + slid_bytes,
                           std::min(part, span.length - i), run.count)
                   : fold({to, nullptr, from, 1, step, run.count, 0});
    }
  });
}

Index bytes_to_slide(const Stage& /*stage*/, const Lengths& /*most*/) { return 2 * slid_bytes; }

constinit const SourceKind slide_kind = {
    .reach = reach_of_slide, .compute = compute_slide, .name = name, .working_bytes = bytes_to_slide};

struct RunMaker {
  Stage& reader;
  StageList& list;
  const Port& base;
  int slot;
  Index step;
  Reduction reduction;
  LaneType lane;
  bool wants_every_position;

  [[nodiscard]] Port slid(Index count) const {
    Stage& stage = list.insert(slide_kind, {base}, &reader);
    Source& source = *stage.source;
    set_kind(source, slide_kind, base.rank - 1 - slot, RunSettings{count, 1, 1, 0, 0, 0, reduction, 0});
    source.shape.length[source.axis] = length_on(base, slot) - (count - 1);
    stage.traits.reads = source.lane = lane;
    stage.traits.cost = static_cast<float>(work_of_runs(count) * bytes_of(lane)) / 32;
    return port_of(stage);
  }

  [[nodiscard]] Port runs_of(Index count) const {
    const bool adds = reduction == Reduction::Sum;
    if (!adds && wants_every_position && order_of(base)[0] == slot && count > most_terms &&
        count * bytes_of(lane) <= widest_slid_bytes && length_on(base, slot) - count >= 4 * max_step)
      return slid(count);
    // Sums cannot overlap, so single elements are left over. Extremes end with one more run, which leaves them free to
    // take runs of a power of two, and so aligned loads.
    const Index each = count <= most_terms ? 1 : adds ? count / parts : power_of_parts(divide_up(count, most_terms));
    const Index terms = adds && each > 1 ? parts : count / each;
    const Index rest = adds ? count - terms * each : count % each != 0 ? 1 : 0;
    const Port shorter = each == 1 ? base : runs_of(each);
    Stage& stage = rest == 0 ? list.insert(runs_kind, {shorter}, &reader)
                             : list.insert(runs_kind, {shorter, adds ? base : shorter}, &reader);
    Source& source = *stage.source;
    set_kind(source, runs_kind, base.rank - 1 - slot,
             RunSettings{count, each * step, step, (adds ? terms * each : count - each) * step, static_cast<i32>(terms),
                         static_cast<i16>(rest), reduction, 0});
    source.shape.length[source.axis] = length_on(base, slot) - (count - 1) * step;
    stage.traits.reads =
        each == 1 && fold_routine(Routines(0), reduction, lane, source.lane) != nullptr ? source.lane : lane;
    stage.traits.cost = static_cast<float>((terms + rest) * bytes_of(lane)) / 32;
    stage.traits.steps = true;
    source.lane = lane;
    return port_of(stage);
  }
};

// A border like another, around other values.
Port bordered_like(const Stage& border, const Port& values, Stage& reader, StageList& list) {
  Stage& stage = list.insert(border.kind(), {values}, &reader);
  Source& source = *stage.source;
  source.axis = border.source->axis;
  std::ranges::copy(border.source->settings, source.settings);
  source.shape.length[source.axis] = border.source->shape.length[source.axis];
  (void)border.kind().type(source, stage.traits);  // a border that only copies takes every lane
  return port_of(stage);
}

// make(values), for a reduction along a slot. Borders on other slots only copy values, so they move outside it: it then
// reads its operand where that lies.
Port within_borders(const Port& values, int slot, Stage& reader, StageList& list, const auto& make) {
  const Stage* borders[most_moved_borders];
  int count = 0;
  int moved = 0;
  for (const Port* port = &values;
       count < most_moved_borders && port->source != nullptr && port->source->record->traits.repeats_rows;
       port = port->source->operands) {
    borders[count++] = port->source->record;
    if (port->source->record->own_slot() != slot) moved = count;
  }
  Port result = moved == 0 ? values : borders[moved - 1]->operands[0];
  const auto add_borders = [&](bool on_slot) {
    for (int k = moved - 1; k >= 0; --k) {
      if ((borders[k]->own_slot() == slot) == on_slot) result = bordered_like(*borders[k], result, reader, list);
    }
  };
  add_borders(true);
  result = make(result);
  add_borders(false);
  return result;
}

}  // namespace

Port reduced_by_runs(Stage& stage, LaneType totals, StageList& list) {
  const Port& operand = stage.operands[0];
  const int own = stage.own_slot();
  const Index count = length_on(operand, own);
  const Reduction asked = settings_of<ReduceSettings>(*stage.source).reduction;
  const Reduction reduction = asked == Reduction::Mean ? Reduction::Sum : asked;
  if (is_ordered(reduction, operand.lane) || totals == LaneType::Wide || count < 2 || count > longest ||
      size_of(operand) == 0)
    return {};
  Base base = {&operand, lens_onto(operand)};
  look_beneath(base);
  Lens& lens = base.lens;
  const int slot = lens.slot[own];
  const Index step = magnitude(lens.factor[own]);
  bool pays = false;
  bool wants_every_position = false;
  for (int other = 0; other < operand.rank && step > 0; ++other) {
    if (other == own || !lens.moves(other, slot) || magnitude(lens.factor[other]) > 2 * count * step) continue;
    pays = pays || work_of_runs(count) * magnitude(lens.factor[other]) < 2 * count * step;
    wants_every_position = wants_every_position || (step == 1 && magnitude(lens.factor[other]) == 1);
  }
  if (!pays) return {};

  const Port runs = within_borders(*base.port, slot, stage, list, [&](const Port& values) {
    const Port made = RunMaker{stage, list, values, slot, step, reduction, totals, wants_every_position}.runs_of(count);
    made.source->range = stage.source->range;
    return made;
  });
  lens.origin[slot] += std::min<Index>(lens.factor[own], 0) * (count - 1);
  lens.factor[own] = 0;
  Stage& seen = list.insert(seen_kind, {runs}, &stage);
  seen.lens = new (list.take<Lens>()) Lens(lens);
  seen.source->shape = stage.source->shape;
  seen.traits.order = order_of(operand);
  return port_of(seen);
}

}  // namespace weft::detail::runtime

namespace weft::detail {

void slide_extreme(Reduction reduction, LaneType lane, std::byte* to, std::byte* from, std::byte* spare, Index results,
                   Index size) noexcept {
  runtime::slide(Routines(0), reduction, lane, to, from, spare, from, results, size);
}

}  // namespace weft::detail
