// correlate: its second operand is the taps.
#include "correlate.hpp"

#include <weft/runtime/sources.hpp>

#include "../execute/copy.hpp"
#include "../geometry/nest.hpp"
#include "../schedule/inputs.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

const Port& taps_of(const Source& source) { return source.operands[1]; }

Result shape(Source& source) {
  const Port& taps = taps_of(source);
  if (std::count(taps.shape, taps.shape + taps.rank, 0) > 0) {
    return failure(ErrorCode::BadArgument, "correlate needs at least one tap, but the taps have shape %s",
                   shape_of(taps));
  }
  for (int k = 0; k < taps.rank; ++k) {
    // One element fewer than the taps gives n - K + 1 = 0 results.
    Index& length = source.shape.length[source.axis + k];
    if (length < taps.shape[k] - 1) {
      return failure(ErrorCode::ShapeMismatch, "correlate's operand of shape %s is shorter than its taps of shape %s",
                     shape_of(source.operands[0]), shape_of(taps));
    }
    length -= taps.shape[k] - 1;
  }
  return {};
}

struct TapTotals {
  Big positive;
  Big negative;
  bool fit_16_bits;
};

template <Integer T>
TapTotals total_taps(const Port& taps) {
  using Total = std::conditional_t<sizeof(T) <= 2, i64, i128>;
  // Taps with a stride of 0 are counted, not read: there may be any number of them.
  const Box box = whole(taps);
  const Region region = memory_of(taps, box);
  const auto distinct = [&](int slot) { return region.stride[slot] == 0 ? 1 : box[slot].length; };
  Total positive = 0;
  Total all = 0;
  bool fit = true;
  for (Index row = 0; row < distinct(1); ++row) {
    for (Index k = 0; k < distinct(0); ++k) {
      const Total tap = value_at<T>(region.data + row * region.stride[1] + k * region.stride[0]);
      positive += tap > 0 ? tap : 0;
      all += tap;
      fit &= tap >= lowest<i16> && tap <= highest<i16>;
    }
  }
  if (box.volume() == distinct(0) * distinct(1)) return {positive, all - positive, fit};
  const Big copies = box.volume() / (distinct(0) * distinct(1));
  return {positive * copies, (all - positive) * copies, fit};
}

// The sums of taps times the ends of the samples' range. Bound is i64 where that is enough, which is quicker.
template <class Bound>
bool bound_sums(const Interval& samples, const TapTotals& taps, Interval& sums) {
  const auto times = [](const Big& a, const Big& b) {
    return Big(bounded_product(static_cast<Bound>(a), static_cast<Bound>(b)));
  };
  const Interval gains{times(samples.low, taps.positive), times(samples.high, taps.positive)};
  const Interval losses{times(samples.high, taps.negative), times(samples.low, taps.negative)};
  sums = {gains.low + losses.low, gains.high + losses.high};
  return std::same_as<Bound, i64> || (fits_128_bits(gains) && fits_128_bits(losses) && fits_128_bits(sums));
}

// Sums are modular, so only the result has to fit their lane.
Result choose_integer_lanes(Source& source, LaneType& reads) {
  const TapTotals taps = visit_lane(taps_of(source).lane, [&source]<class T>(T) {
    if constexpr (Integer<T>) return total_taps<T>(taps_of(source));
    return TapTotals{};
  });
  const Interval samples = source.range;
  const bool is_short = bytes_of(source.lane) <= 2;
  const bool is_small = is_short && taps.fit_16_bits && size_of(taps_of(source)) <= highest<i16>;
  if (!(is_small ? bound_sums<i64> : bound_sums<Big>)(samples, taps, source.range)) return too_wide();

  const LaneType operand = std::exchange(source.lane, lane_holding(source.range, 2));
  const Index bytes = bytes_of(source.lane);
  reads = (bytes == 2 && bytes_of(operand) == 1) || (bytes == 4 && operand == LaneType::U16) ? operand : source.lane;
  if ((bytes == 4 || bytes == 8) && taps.fit_16_bits && within(samples, values_of<i16>)) reads = LaneType::S16;
  return {};
}

Result type(Source& source, Traits& traits) {
  traits.reads = source.lane;
  const Result result = is_integer(source.lane) ? choose_integer_lanes(source, traits.reads) : Result();
  // A stage that converted or gathered its samples would have to hold as many as it has taps.
  traits.gathers = size_of(taps_of(source)) > 2 * most_taps;
  traits.steps = true;
  traits.cost = static_cast<float>(size_of(taps_of(source))) * static_cast<float>(bytes_of(source.lane)) / 16;
  return result;
}

// Whether it takes each row of its samples as a pointer.
bool is_spread(const Stage& stage) {
  constexpr Index most_rows = 9;
  // A smaller job is one step, and has no ring to repay the inputs.
  constexpr Index least_elements = 8192;
  return size_of(*stage.source) >= least_elements && taps_of(*stage.source).shape[0] <= most_rows &&
         elements_inside(whole(*stage.source), stage.traits.order, stage.own_slot()) >= max_step;
}

Reach reach(const Stage& stage, int /*operand*/, int slot) {
  const Port& taps = taps_of(*stage.source);
  const int k = stage.own_slot() - slot;
  if (k < 0 || k >= taps.rank) return Reach::same_position();
  return {.high = taps.shape[k] - 1, .terms = k == 0 && is_spread(stage) ? static_cast<int>(taps.shape[0]) : 0};
}

// Room to sort the samples of a box by their phases.
Index working_bytes(const Stage& stage, const Lengths& most) {
  const int last = stage.own_slot() - (taps_of(*stage.source).rank - 1);
  const auto lies_badly = [&](const Input& input) { return !suits(stage, input); };
  if (stage.box[last].step == 1 && !(stage.traits.gathers && std::ranges::any_of(stage.inputs, lies_badly))) return 0;
  constexpr Index most_bytes = 24 << 10;
  Index bytes = bytes_of(stage.traits.reads) * std::min(stage.box[last].step, most_taps);
  for (int slot = 0; slot < stage.box.rank; ++slot)
    bytes = std::min(bytes * std::min(most[slot], most_bytes), most_bytes);
  return least_filter_working_bytes / 2 + std::max(bytes, least_filter_working_bytes / 2);
}

void compute(const Piece& piece) {
  apply_filter(piece,
               {piece.source, taps_of(piece.source), piece.box, piece.outputs[0], piece.inputs, is_spread(piece.stage)},
               piece.working);
}

std::string name(const Source& source) {
  const Port& taps = taps_of(source);
  return "correlate with " + std::to_string(taps.shape[0]) +
         (taps.rank == 2 ? " x " + std::to_string(taps.shape[1]) : "") + " taps" + along(source);
}

}  // namespace

constinit const SourceKind correlate_kind = {
    .shape = shape, .type = type, .reach = reach, .compute = compute, .name = name, .working_bytes = working_bytes};

}  // namespace weft::detail
