// cumsum: its working memory holds the total of each line so far.
#include <weft/runtime/sources.hpp>

#include "../geometry/nest.hpp"
#include "../schedule/stage.hpp"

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

void compute(const Piece& piece) {
  const int slot = slot_of(piece.source);
  const Region& out = piece.outputs[0];
  const Region& values = piece.inputs[0];
  Index bytes = 0;
  Region regions[] = {out, values, totals_for(piece.stage, lengths_of(piece.box), bytes)};
  regions[2].data = piece.working.data();
  if (piece.box[slot].begin == 0) std::fill_n(regions[2].data, bytes, std::byte{});
  const RunningSum add = routine_for(piece.routines, piece.source, piece.stage.traits.reads);
  const Nest nest(piece.box.with(slot, {0, 1, 1}), regions);
  nest.for_each_index(1, [&] {
    add({regions[0].data, out.stride[slot], regions[0].stride[0]},
        {regions[1].data, values.stride[slot], regions[1].stride[0]}, nest.cursor(2), piece.box[slot].length,
        nest.length[0]);
  });
}

std::string name(const Source& source) { return "cumsum" + along(source); }

}  // namespace

constinit const SourceKind cumsum_kind = {
    .shape = shape, .type = type, .compute = compute, .name = name, .working_bytes = working_bytes};

}  // namespace weft::detail
