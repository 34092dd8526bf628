// cumsum: its working memory holds the total of each line so far.
#include <weft/runtime/sources.hpp>

#include "../routines/reduce_table.hpp"
#include "../schedule/stage_list.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

LaneType lane_of_totals(const Source& source) { return is_integer(source.lane) ? source.lane : LaneType::F64; }

RunningSum routine_for(const Routines& routines, const Source& source, LaneType values) {
  const int totals = source.lane == LaneType::Wide ? 2 : bytes_of(lane_of_totals(source)) == 8 ? 1 : 0;
  return routines.running_sums().into[totals][index_of(values)];
}

Result shape(Source& /*source*/) { return {}; }

Result type(Source& source, Traits& traits) {
  const LaneType values = source.lane;
  if (is_integer(source.lane)) {
    source.range = product_of(source.range, Interval{0, source.operands[0].shape[source.axis]});
    if (!fits_128_bits(source.range)) return too_wide();
    source.lane = lane_holding(source.range, 4);
  }
  traits.reads = routine_for(Routines(0), source, values) != nullptr ? values : source.lane;
  traits.is_sequential = true;
  traits.cost = elements_inside(whole(source), traits.order, slot_of(source)) > 1 ? 0.25F : 1;
  return {};
}

Region totals_for(const Stage& stage, Lengths lines, Index& bytes) {
  const LaneType lane = lane_of_totals(*stage.source);
  lines[stage.own_slot()] = 1;
  return dense(stage.box.rank, lines, stage.traits.order, lane, bytes_of(lane), bytes, highest<Index>);
}

Index working_bytes(const Stage& stage, const Lengths& most) {
  Index bytes = 0;
  totals_for(stage, most, bytes);
  return bytes;
}

// A running sum of one along rows does both in one pass, a whole row at a time.
bool sums_areas(const Stage& stage) { return stage.traits.line_slot >= 0; }

// The regions are the results, the values and the totals.
void sum_areas(const Piece& piece, std::span<Region> regions) {
  const int down = slot_of(piece.source);
  const int along = piece.stage.traits.line_slot;
  const auto add_row = piece.routines.table<AreaRoutines>().add_row[index_of(piece.stage.traits.reads)];
  const Index out_bytes = regions[0].stride[down];
  const Index in_bytes = regions[1].stride[down];
  const Nest nest(piece.box.with(down, {0, 1, 1}).with(along, {0, 1, 1}), regions);
  nest.for_each_index(0, [&] {
    for (Index y = 0; y < piece.box[down].length; ++y)
      add_row(regions[0].data + y * out_bytes, regions[1].data + y * in_bytes, regions[2].data,
              piece.box[along].length);
  });
}

void compute(const Piece& piece) {
  const int slot = slot_of(piece.source);
  const Region& out = piece.outputs[0];
  const Region& values = piece.inputs[0];
  Index bytes = 0;
  Region regions[] = {out, values, totals_for(piece.stage, lengths_of(piece.box), bytes)};
  regions[2].data = piece.working.data();
  if (piece.box[slot].begin == 0) std::fill_n(regions[2].data, bytes, std::byte{});
  if (sums_areas(piece.stage)) return sum_areas(piece, regions);
  const RunningSum add = routine_for(piece.routines, piece.source, piece.stage.traits.reads);
  const Nest nest(piece.box.with(slot, {0, 1, 1}), regions);
  nest.for_each_index(1, [&] {
    add({regions[0].data, out.stride[slot], regions[0].stride[0]},
        {regions[1].data, values.stride[slot], regions[1].stride[0]}, nest.cursor(2), piece.box[slot].length,
        nest.length[0]);
  });
}

std::string name(const Source& source) {
  return "cumsum" + along(source) + (sums_areas(*source.record) ? " and along its rows" : "");
}

void shorten(Stage& stage, StageList& list) {
  // A wider row and its totals would not fit the stack.
  constexpr Index widest_areas = 4096;
  const Source& source = *stage.source;
  const Source* const inner = source.operands[0].source;
  if (inner == nullptr || inner->kind != &cumsum_kind || inner->axis == source.axis || bytes_of(source.lane) != 4)
    return;
  const Port& values = inner->operands[0];
  const int along = order_of(values)[0];
  const Source& down = slot_of(source) == along ? *inner : source;
  if (slot_of(&down == inner ? source : *inner) != along || length_on(values, along) < max_step ||
      length_on(values, along) > widest_areas || stage.traits.order[0] != along ||
      Routines(0).table<AreaRoutines>().add_row[index_of(values.lane)] == nullptr)
    return;
  Stage* areas = &stage;
  if (&down == inner) {
    areas = &list.insert(cumsum_kind, {values}, &stage);
    areas->source->axis = down.axis;
    areas->source->lane = source.lane;
    areas->source->range = source.range;
    areas->traits = stage.traits;
    stage.operands = {new (list.take<Port>()) Port(port_of(*areas)), 1};
    stage.lens = new (list.take<Lens>()) Lens(lens_onto(stage.operands[0]));
  }
  areas->operands = {inner->operands, 1};
  areas->traits.reads = values.lane;
  areas->traits.line_slot = along;
  areas->traits.cost = 1;
}

}  // namespace

constinit const SourceKind cumsum_kind = {
    .shape = shape, .type = type, .compute = compute, .name = name, .working_bytes = working_bytes, .shorten = shorten};

}  // namespace weft::detail
