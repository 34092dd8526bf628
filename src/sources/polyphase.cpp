// An integer Fir that raises the rate. Its second operand is the taps: one reversed row for each phase.
#include <numeric>
#include <weft/runtime/sources.hpp>
#include <weft/simd/multiply.hpp>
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

Footprint footprint_of(const Source& source, Index output) {
  const auto phases = settings_of<PolyphaseSettings>(source);
  const Index place = phases.first + output * phases.rate.down;
  const Index last_row = source.operands[1].shape[0] / phases.width - 1;
  return {place / phases.rate.up, std::min(place % phases.rate.up, last_row) * phases.width};
}

Result shape(Source& source) {
  source.shape.length[source.axis] = settings_of<PolyphaseSettings>(source).outputs;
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

i64 dot_product(const std::byte* samples, Index stride, const std::byte* taps, Index count) {
  using Shorts = simd::Reg<i16>;
  simd::Reg<i64> sums = {};
  Index k = 0;
  for (; stride == 2 && k + simd::width<i16> <= count; k += simd::width<i16>) {
    const auto a = value_at<Shorts>(samples + 2 * k);
    const auto b = value_at<Shorts>(taps + 2 * k);
    sums = simd::add_pairs(simd::add_pairs(sums, simd::multiply_wide_low(a, b)), simd::multiply_wide_high(a, b));
  }
  i64 total = 0;
  for (int lane = 0; lane < simd::width<i64>; ++lane) total += sums[lane];
  for (; k < count; ++k) total += i64{value_at<i16>(samples + k * stride)} * value_at<i16>(taps + 2 * k);
  return total;
}

// For phases that have too few outputs to fill a filter's lanes. False unless both operands are int16.
bool compute_each_output(const Piece& piece) {
  const Source& source = piece.source;
  const Box& box = piece.box;
  const Port& taps = source.operands[1];
  const Region& samples = piece.inputs[0];
  const Region& out = piece.outputs[0];
  if (taps.lane != LaneType::S16 || taps.strides[0] != 1 || source.lane == LaneType::Wide ||
      samples.lane != LaneType::S16)
    return false;
  const Index width = settings_of<PolyphaseSettings>(source).width;
  for (Index i = 0; i < box[0].length; ++i) {
    const Footprint footprint = footprint_of(source, box[0].at(i));
    const std::byte* const first = samples.at(0, footprint.oldest).data;
    for (Index channel = 0; channel < box.volume() / box[0].length; ++channel) {
      const i64 total = dot_product(first + channel * samples.stride[1], samples.stride[0],
                                    taps.data + 2 * footprint.first_tap, width);
      store_number(out.lane, out.data + channel * out.stride[1] + i * out.stride[0], {total, 0, 0});
    }
  }
  return true;
}

// Outputs that are a period apart share their taps, so they are one decimating filter.
void compute(const Piece& piece) {
  const Source& source = piece.source;
  const auto phases = settings_of<PolyphaseSettings>(source);
  const Span& span = piece.box[0];
  const Index common = std::gcd(phases.rate.down, phases.rate.up);
  const Index period = std::min(phases.rate.up / common, span.length);
  constexpr Index enough_outputs = 32;
  if (span.length < enough_outputs * period && compute_each_output(piece)) return;
  Port taps = source.operands[1];
  taps.shape[0] = phases.width;
  const Order order = piece.stage.traits.order;
  for (Index phase = 0; phase < period; ++phase) {
    const Footprint footprint = footprint_of(source, span.at(phase));
    const Box all =
        piece.box.with(0, {footprint.oldest, divide_up(span.length - phase, period), phases.rate.down / common});
    taps.data = source.operands[1].data + footprint.first_tap * taps.strides[0] * taps.bytes;
    Region spread = piece.outputs[0];
    spread.move(0, phase, period);
    for_each_tile(all, tile_of(all, order, phase_bytes / bytes_of(source.lane)), order, [&](const Box& part) {
      Index bytes = 0;
      Region values =
          dense(part.rank, lengths_of(part), order, source.lane, bytes_of(source.lane), bytes, highest<Index>);
      values.data = piece.working.data() + least_filter_working_bytes;
      const Region samples = piece.inputs[0].within(all, part.with(0, all[0]));
      apply_filter(piece, {source, taps, part, values, &samples, false},
                   piece.working.first(least_filter_working_bytes));
      copy(piece.routines, spread.within(all, part), values, part);
    });
  }
}

std::string name(const Source& source) {
  const auto phases = settings_of<PolyphaseSettings>(source);
  return "filter by " + std::to_string(phases.rate.up) + " / " + std::to_string(phases.rate.down) + " with " +
         std::to_string(phases.width) + " taps to a phase";
}

}  // namespace

constinit const SourceKind polyphase_kind = {
    .shape = shape, .type = type, .reach = reach, .compute = compute, .name = name, .working_bytes = working_bytes};

}  // namespace weft::detail
