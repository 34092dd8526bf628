// The outputs of an integer Fir. Its second operand is the taps: one reversed row for each phase.
#include <numeric>
#include <weft/runtime/sources.hpp>
#include <weft/stream/plans.hpp>

#include "../execute/copy.hpp"
#include "correlate.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

// Where one output finds its samples and its taps.
struct Footprint {
  Index oldest;
  Index first_tap;
};

bool has_taps_for_each(const Source& source) { return source.kind == &polyphase_each_kind; }

Index taps_in_a_set(const Source& source) {
  return source.operands[1].shape[0] / (has_taps_for_each(source) ? source.shape.length[0] : 1);
}

Footprint footprint_of(const Source& source, Index output) {
  const auto phases = settings_of<PolyphaseSettings>(source);
  const Index place = phases.first + output * phases.rate.down;
  const Index last_row = taps_in_a_set(source) / phases.width - 1;
  return {place / phases.rate.up, std::min(place % phases.rate.up, last_row) * phases.width};
}

template <class Settings>
Result shape(Source& source) {
  source.shape.length[source.axis] = settings_of<Settings>(source).outputs;
  return {};
}

Result type(Source& source, Traits& traits) {
  const Result result = correlate_kind.type(source, traits);
  traits.cost *= static_cast<float>(settings_of<PolyphaseSettings>(source).width) /
                 static_cast<float>(source.operands[1].shape[0]);
  traits.gathers = traits.writes_anywhere = true;
  traits.steps = false;
  return result;
}

Reach reach(const Stage& stage, int /*operand*/, int slot) {
  if (slot != 0) return Reach::same_position();
  const auto phases = settings_of<PolyphaseSettings>(*stage.source);
  return {phases.rate.down, phases.rate.up, phases.first, phases.first + (phases.width - 1) * phases.rate.up};
}

// The outputs of one phase wait after the filter's own working memory.
constexpr Index phase_bytes = 2 << 10;

Index working_bytes(const Stage& /*stage*/, const Lengths& /*most*/) {
  return least_filter_working_bytes + phase_bytes;
}

// Outputs that are a period apart share their taps, so they are one decimating filter.
void filter_by_phases(const Piece& piece, const Box& box, const Region& in, const Region& out, Index first_tap) {
  const Source& source = piece.source;
  const auto phases = settings_of<PolyphaseSettings>(source);
  const Span& span = box[0];
  const Index common = std::gcd(phases.rate.down, phases.rate.up);
  const Index period = std::min(phases.rate.up / common, span.length);
  Port taps = source.operands[1];
  taps.shape[0] = phases.width;
  const Order order = piece.stage.traits.order;
  for (Index phase = 0; phase < period; ++phase) {
    const Footprint footprint = footprint_of(source, span.at(phase));
    const Box all = box.with(0, {footprint.oldest, divide_up(span.length - phase, period), phases.rate.down / common});
    taps.data = source.operands[1].data + (first_tap + footprint.first_tap) * taps.strides[0] * taps.bytes;
    Region spread = out;
    spread.move(0, phase, period);
    for_each_tile(all, tile_of(all, order, phase_bytes / bytes_of(source.lane)), order, [&](const Box& part) {
      Index bytes = 0;
      Region values =
          dense(part.rank, lengths_of(part), order, source.lane, bytes_of(source.lane), bytes, highest<Index>);
      values.data = piece.working.data() + least_filter_working_bytes;
      const Region samples = in.within(all, part.with(0, all[0]));
      apply_filter(piece, {source, taps, part, values, &samples, false},
                   piece.working.first(least_filter_working_bytes));
      copy(piece.routines, spread.within(all, part), values, part);
    });
  }
}

void compute(const Piece& piece) {
  if (!has_taps_for_each(piece.source)) return filter_by_phases(piece, piece.box, piece.inputs[0], piece.outputs[0], 0);
  for (Index i = 0; i < piece.box[1].length; ++i) {
    const Box row = piece.box.with(1, piece.box[1].part(i, 1));
    filter_by_phases(piece, row, piece.inputs[0].at(1, i), piece.outputs[0].at(1, i),
                     row[1].begin * taps_in_a_set(piece.source));
  }
}

std::string name(const Source& source) {
  const auto phases = settings_of<PolyphaseSettings>(source);
  return "filter by " + std::to_string(phases.rate.up) + " / " + std::to_string(phases.rate.down) + " with " +
         std::to_string(phases.width) + " taps to a phase";
}

// Sums that the Fir has computed already.

LaneType lane_of_sums(const Source& source) {
  return settings_of<FilteredSettings>(source).sum_bytes == 4 ? LaneType::S32 : LaneType::S64;
}

Result type_of_filtered(Source& source, Traits& traits) {
  const Result result = correlate_kind.type(source, traits);
  if (const LaneType lane = lane_of_sums(source); bytes_of(source.lane) > bytes_of(lane)) {
    source.range = clamped(source.range, lane == LaneType::S32 ? values_of<i32> : values_of<i64>);
    source.lane = lane_holding(source.range, 2);
  }
  traits.cost = 1;
  traits.gathers = traits.writes_anywhere = true;
  traits.steps = false;
  return result;
}

Reach reach_of_filtered(const Stage& stage, int /*operand*/, int slot) {
  const Rate rate = settings_of<FilteredSettings>(*stage.source).rate;
  return slot == 0 ? Reach{rate.down, rate.up, 0, 0} : Reach::same_position();
}

void copy_filtered(const Piece& piece) {
  const auto filtered = settings_of<FilteredSettings>(piece.source);
  Port sums = piece.source.operands[1];
  sums.data = static_cast<std::byte*>(const_cast<void*>(filtered.sums));
  sums.lane = lane_of_sums(piece.source);
  sums.bytes = static_cast<u8>(filtered.sum_bytes);
  sums.rank = piece.box.rank;
  for (int k = 0; k < piece.box.rank; ++k) {
    sums.shape[k] = piece.source.shape.length[k];
    sums.strides[k] = k == piece.box.rank - 1 ? 1 : filtered.outputs;
  }
  copy(piece.routines, piece.outputs[0], memory_of(sums, piece.box), piece.box);
}

std::string name_of_filtered(const Source& /*source*/) { return "the sums that a Fir holds"; }

constexpr SourceKind by_phases = {.shape = shape<PolyphaseSettings>,
                                  .type = type,
                                  .reach = reach,
                                  .compute = compute,
                                  .name = name,
                                  .working_bytes = working_bytes};

}  // namespace

constinit const SourceKind polyphase_kind = by_phases;
constinit const SourceKind polyphase_each_kind = by_phases;
constinit const SourceKind filtered_kind = {.shape = shape<FilteredSettings>,
                                            .type = type_of_filtered,
                                            .reach = reach_of_filtered,
                                            .compute = copy_filtered,
                                            .name = name_of_filtered};

}  // namespace weft::detail
