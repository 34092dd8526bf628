// The arguments of a source, and the shape, range and lane that follow from them.
#include <algorithm>
#include <weft/eval/runtime.hpp>

#include "lanes.hpp"
#include "ports.hpp"
#include "reducer.hpp"

namespace weft::detail {
namespace runtime {
namespace {

bool fits_128_bits(const Interval& range) {
  if (range.low >= 0) return range.high.high == 0;
  return range.low >= Big(lowest<i128>) && range.high <= Big(highest<i128>);
}

Result too_wide() {
  return failure(ErrorCode::TooWide,
                 "a filter, border or sum may not fit 128 bits; cast its operand to a narrower type");
}

Result resolve_pad(Source& source, Index& length) {
  if (source.before < 0 || source.after < 0) {
    return failure(ErrorCode::BadArgument, "pad cannot add a negative count: %d before and %d after", source.before,
                   source.after);
  }
  if (length == 0 && source.border != Border::Constant && (source.before > 0 || source.after > 0)) {
    return failure(ErrorCode::BadArgument, "pad has nothing to replicate or reflect on axis %d of the shape %s",
                   Extents{1, {source.axis}}, source.operand->shape);
  }
  if (__builtin_add_overflow(length, source.before, &length) || __builtin_add_overflow(length, source.after, &length)) {
    return failure(ErrorCode::BadArgument, "pad by %d and %d makes an axis too long", source.before, source.after);
  }
  if (source.border == Border::Constant && is_integer(source.operand->lane)) {
    source.range = hull(source.range, {source.fill.integer, source.fill.integer});
  }
  return {};
}

Result resolve_factor(const Source& source, Index& length) {
  const bool repeats = source.kind == SourceKind::Repeat;
  if (source.factor < 1) {
    return failure(
        ErrorCode::BadArgument,
        repeats ? "repeat needs a factor of at least 1, not %d" : "decimate needs a factor of at least 1, not %d",
        source.factor);
  }
  if (!repeats) {
    length = divide_up(length, source.factor);
  } else if (__builtin_mul_overflow(length, source.factor, &length)) {
    return failure(ErrorCode::BadArgument, "repeat by %d makes an axis too long", source.factor);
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
  const int last = taps.rank - 1;
  Total positive = 0;
  Total all = 0;
  bool fit = true;
  for (Index row = 0; row < (last == 0 ? 1 : taps.shape[0]); ++row) {
    for (Index k = 0; k < taps.shape[last]; ++k) {
      const Total tap = value_at<T>(taps.data + (row * taps.strides[0] + k * taps.strides[last]) * taps.bytes);
      positive += tap > 0 ? tap : 0;
      all += tap;
      fit &= tap >= lowest<i16> && tap <= highest<i16>;
    }
  }
  return {positive, all - positive, fit};
}

Result choose_accumulator(Source& source) {
  const TapTotals taps = visit_lane(source.taps.lane, [&source]<class T>(T) {
    if constexpr (Integer<T>) return total_taps<T>(source.taps);
    return TapTotals{};
  });
  const Interval samples = source.range;
  const Interval gains{bounded_product(samples.low, taps.positive), bounded_product(samples.high, taps.positive)};
  const Interval losses{bounded_product(samples.high, taps.negative), bounded_product(samples.low, taps.negative)};
  if (!fits_128_bits(gains) || !fits_128_bits(losses)) return too_wide();
  source.range = {gains.low + losses.low, gains.high + losses.high};

  // Sums are modular, so only the result has to fit.
  source.samples = source.accumulator = lane_holding(source.range, 2);
  const Index bytes = bytes_of(source.accumulator);
  if ((bytes == 4 || bytes == 8) && taps.fit_16_bits && within(samples, values_of<i16>)) {
    source.samples = LaneType::S16;
  }
  return {};
}

Result resolve_correlate(Source& source, Index* lengths) {
  const Port& taps = source.taps;
  for (int k = 0; k < taps.rank; ++k) {
    if (taps.shape[k] == 0) {
      return failure(ErrorCode::BadArgument, "correlate needs at least one tap, but the taps have shape %s",
                     shape_of(taps));
    }
  }
  for (int k = 0; k < taps.rank; ++k) {
    // One element fewer than the taps gives n - K + 1 = 0 results.
    if (lengths[k] < taps.shape[k] - 1) {
      return failure(ErrorCode::ShapeMismatch, "correlate's operand of shape %s is shorter than its taps of shape %s",
                     source.operand->shape, shape_of(taps));
    }
    lengths[k] -= taps.shape[k] - 1;
  }
  source.samples = source.accumulator = source.operand->lane;
  return is_integer(source.operand->lane) ? choose_accumulator(source) : Result();
}

Result resolve_reduce(Source& source, Index& length, LaneType& lane) {
  if (const char* const refusal = length == 0 ? refusal_of_nothing(source.reduction) : nullptr) {
    return failure(ErrorCode::BadArgument, refusal, source.operand->shape);
  }
  if (source.reduction <= Reduction::Mean && is_integer(lane)) {
    source.range = product_of(source.range, Interval{length, length});
    if (source.reduction == Reduction::Mean) lane = LaneType::F64;
  } else if (source.reduction >= Reduction::ArgMax) {
    source.range = {0, source.reduction == Reduction::ArgMax ? length - 1 : 1};
    lane = LaneType::U8;
  }
  length = 1;
  return {};
}

Result resolve_kind(Port& port) {
  Source& source = *port.source;
  Index& length = port.shape[source.axis];
  switch (source.kind) {
    case SourceKind::Pad:
      return resolve_pad(source, length);
    case SourceKind::Correlate:
      return resolve_correlate(source, &length);
    case SourceKind::Reduce:
      return resolve_reduce(source, length, port.lane);
    default:
      return resolve_factor(source, length);
  }
}

}  // namespace
}  // namespace runtime

Result resolve(Port& port) noexcept {
  using namespace runtime;
  Source& source = *port.source;
  if (source.kind == SourceKind::Position) {
    port.rank = 0;
    port.lane = LaneType::S32;
    port.bytes = sizeof(i32);
    source.range = {0, highest<i32>};
    return {};
  }
  const Pass& operand = *source.operand;
  port.rank = operand.rank;
  port.lane = operand.lane;
  std::copy_n(operand.shape.length, max_rank, port.shape);
  if (is_integer(operand.lane)) source.range = operand.range;

  Result result = resolve_kind(port);
  if (!result.ok()) return result;
  if (port.rank > 1 && size_overflows(port.shape, port.rank)) {
    result = failure(ErrorCode::BadArgument, "a result of shape %s has too many elements", shape_of(port));
  } else if (is_integer(port.lane)) {
    port.lane = lane_holding(source.range);
    if (port.lane == LaneType::Wide && !fits_128_bits(source.range)) result = too_wide();
  }
  port.bytes = static_cast<u8>(bytes_of(port.lane));
  return result;
}

}  // namespace weft::detail
