// An integer Fir that raises the rate. Its second operand is the taps: one reversed row for each phase.
#include <numeric>
#include <weft/runtime/sources.hpp>
#include <weft/simd/multiply.hpp>
#include <weft/stream/plans.hpp>

#include "../execute/copy.hpp"
#include "../execute/worker.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

// Where one output finds its samples and its taps.
struct Reach {
  Index oldest;
  Index first_tap;
};

Reach reach_of(const Source& source, Index output) {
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
  traits.cost *= static_cast<double>(settings_of<PolyphaseSettings>(source).width) /
                 static_cast<double>(source.operands[1].shape[0]);
  traits.any_layout = traits.uneven = true;
  return result;
}

Need need(const Source& source, const Traits& /*traits*/, const Box& box, int /*operand*/, Box& needed) {
  const Index newest = reach_of(source, box[0].last()).oldest + settings_of<PolyphaseSettings>(source).width - 1;
  needed = box.with(0, span_between(reach_of(source, box[0].begin).oldest, newest));
  return Need::AtOnce;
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

// For phases that have too few outputs to fill a filter's lanes. False unless both operands are int16 in memory.
bool compute_each_output(Worker& worker, const Source& source, const Box& box, const Region& out) {
  const Port& taps = source.operands[1];
  Box needed;
  need(source, {}, box, 0, needed);
  Region samples;
  if (taps.lane != LaneType::S16 || taps.strides[0] != 1 || source.lane == LaneType::Wide ||
      !worker.find(source.operands[0], needed, samples) || samples.lane != LaneType::S16) {
    return false;
  }
  const Index width = settings_of<PolyphaseSettings>(source).width;
  for (Index i = 0; i < box[0].length; ++i) {
    const Reach reach = reach_of(source, box[0].at(i));
    const std::byte* const first = samples.data + (reach.oldest - needed[0].begin) * samples.stride[0];
    for (Index channel = 0; channel < box.volume() / box[0].length; ++channel) {
      const i64 total =
          dot_product(first + channel * samples.stride[1], samples.stride[0], taps.data + 2 * reach.first_tap, width);
      store_number(source.lane, out.data + channel * out.stride[1] + i * out.stride[0], {total, 0, 0});
    }
  }
  return true;
}

// Outputs that are a period apart share their taps, so they are one decimating filter.
bool compute(Worker& worker, const Source& source, const Box& box, const Region& out) {
  const auto phases = settings_of<PolyphaseSettings>(source);
  const Span& span = box[0];
  const Index stride = span.step * phases.rate.down;
  const Index common = std::gcd(stride, phases.rate.up);
  const Index period = std::min(phases.rate.up / common, span.length);
  constexpr Index enough_outputs = 32;
  if (span.length < enough_outputs * period && compute_each_output(worker, source, box, out)) return true;

  Port operands[] = {source.operands[0], source.operands[1]};
  operands[1].shape[0] = phases.width;
  Source filter = source;
  filter.operands = operands;
  const Order order = worker.stage_of(source).traits.order;
  for (Index phase = 0; phase < period; ++phase) {
    const Reach reach = reach_of(source, span.at(phase));
    const Index count = divide_up(span.length - phase, period);
    const Box part = box.with(0, {reach.oldest, count, count == 1 ? 1 : stride / common});
    operands[1].data = source.operands[1].data + reach.first_tap * operands[1].strides[0] * operands[1].bytes;
    if (!worker.has_room(source, box, 2 * dense_bytes(part, order, out.bytes))) return false;
    const Worker::Loan loan(worker);
    const Region values = worker.take(part, order, source.lane);
    if (!correlate_kind.compute(worker, filter, part, values)) return false;
    Region spread = out.at(0, phase);
    spread.stride[0] *= period;
    copy(worker.routines, spread, values, part);
  }
  return true;
}

std::string name(const Source& source) {
  const auto phases = settings_of<PolyphaseSettings>(source);
  return "filter by " + std::to_string(phases.rate.up) + " / " + std::to_string(phases.rate.down) + " with " +
         std::to_string(phases.width) + " taps to a phase";
}

}  // namespace

constinit const SourceKind polyphase_kind = {shape, type, need, nullptr, compute, name};

}  // namespace weft::detail
