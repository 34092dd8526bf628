// resize, along one axis. Its working memory holds the positions and weights of the last span, which every row of a
// strip shares.
#include <cmath>
#include <weft/runtime/sources.hpp>

#include "../execute/copy.hpp"
#include "../execute/items.hpp"
#include "../execute/sampler.hpp"
#include "../geometry/nest.hpp"
#include "../geometry/scaling.hpp"
#include "../schedule/stage.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

// Between the steps, integers too wide for double keep so many bits of their fractions.
constexpr int fraction_bits = 4;

struct Method {
  LaneType working;  // F32, F64, or Wide for exact integers
  bool rounds;       // to integers, or from double to float
};

// Nearest, to a whole fraction of the length, is a view of every nth position.
Lens every_nth(const Source& source) {
  const Index length = source.shape.length[source.axis];
  const Index factor = source.operands[0].shape[source.axis] / length;
  Lens lens = lens_onto(source.operands[0]);
  lens.origin[slot_of(source)] = factor / 2;
  lens.factor[slot_of(source)] = length > 1 ? factor : 0;
  return lens;
}

Result shape(Source& source);
constinit const SourceKind picking_kind = {.shape = shape, .lens = every_nth, .rigid_axes = all_but_own_axis};

Result shape(Source& source) {
  const auto settings = settings_of<ResizeSettings>(source);
  Index& length = source.shape.length[source.axis];
  if (settings.interpolation > Interpolation::Cubic)
    return failure(ErrorCode::BadArgument, "resize was given no known Interpolation");
  if (settings.length < 0 || std::max(length, settings.length) > highest<i32>) {
    return failure(ErrorCode::BadArgument, "resize takes lengths from 0 to 2^31 - 1, not from %d to %d", length,
                   settings.length);
  }
  if (length == 0 && settings.length > 0) {
    return failure(ErrorCode::BadArgument, "resize cannot make %d elements from nothing, in the shape %s",
                   Extents{1, {settings.length}}, source.shape);
  }
  if (settings.interpolation == Interpolation::Nearest && settings.length > 0 && length % settings.length == 0)
    source.kind = &picking_kind;
  length = settings.length;
  return {};
}

// What the first step reads.
const Port& original_of(const Source& source) {
  return settings_of<ResizeSettings>(source).is_first != 0 ? source.operands[0]
                                                           : original_of(*source.operands[0].source);
}

bool only_picks(const Source& source) {
  return settings_of<ResizeSettings>(source).interpolation == Interpolation::Nearest;
}

// The working lane keeps the error of a sum of integers well below a half. It depends on types and sizes alone.
Method method_of(const Source& source) {
  const Port& original = original_of(source);
  const Big size = is_integer(original.lane) ? largest_magnitude(range_of(original)) : Big(0);
  const Scaling scaling(source);
  const bool in_floats =
      size <= Big(1 << 16) && scaling.most_between() <= 32 && source.operands[0].lane != LaneType::F64;
  return {size > Big(i64{1} << 32) ? LaneType::Wide
          : in_floats              ? LaneType::F32
                                   : LaneType::F64,
          settings_of<ResizeSettings>(source).is_last != 0};
}

Result type(Source& source, Traits& traits) {
  const Port& original = original_of(source);
  const bool integers = is_integer(original.lane);
  const Interval range = integers ? range_of(original) : Interval{0, 0};
  const auto [working, rounds] = method_of(source);
  traits.reads = source.lane;
  if (!only_picks(source)) {
    if (largest_magnitude(range) > Big(1) << 88) return too_wide();
    const bool wide = working == LaneType::F64;
    if (working != LaneType::Wide && Routines(0).blends().into[wide ? 1 : 0][index_of(source.lane)] == nullptr)
      traits.reads = wide ? LaneType::S64 : LaneType::S32;
    source.lane = !rounds ? working : integers ? lane_holding(range) : original.lane;
    source.range = range;
    traits.is_identity = !is_integer(source.lane) && source.lane == working && source.lane == source.operands[0].lane &&
                         source.shape.length[source.axis] == source.operands[0].shape[source.axis];
  }
  const bool short_runs = elements_inside(whole(source), traits.order, slot_of(source)) < 64;
  traits.cost = static_cast<float>(Scaling(source).most_between() + 2) * (short_runs ? 1 : 0.25F);
  return {};
}

Reach reach(const Stage& stage, int /*operand*/, int slot) {
  if (slot != stage.own_slot()) return Reach::same_position();
  const Scaling scaling(*stage.source);
  const Index from = scaling.from;
  const Index to = scaling.to;
  if (scaling.interpolation == Interpolation::Area) return {from, to, 0, from - 1};
  if (scaling.interpolation == Interpolation::Nearest) return {2 * from, 2 * to, from, from};
  if (scaling.interpolation == Interpolation::Cubic) return {2 * from, 2 * to, from - 3 * to, from + 3 * to};
  return {2 * from, 2 * to, from - to, from + to};
}

// The head of the working memory. The list follows it, and then the sums that are still to be rounded.
struct alignas(cache_line) Listed {
  Span span;

  std::byte* list() { return reinterpret_cast<std::byte*>(this + 1); }
  // Whether the list is of another span. It is of this one afterwards.
  bool must_list(const Span& wanted) { return std::exchange(span, wanted) != wanted; }
};

bool is_cubic(const Source& source) {
  return settings_of<ResizeSettings>(source).interpolation == Interpolation::Cubic;
}

// Each term has a weight and a position, and two terms leave room for the end of their run.
Index listed_bytes(const Source& source, Index outputs) {
  const Index weight = method_of(source).working == LaneType::F32 ? sizeof(float) : sizeof(double);
  return whole_lines(outputs * (is_cubic(source) ? 4 * (weight + 4) : 2 * (weight + 4) + 4));
}

Index working_bytes(const Stage& stage, const Lengths& most) {
  const LaneType working = method_of(*stage.source).working;
  Index sums = 0;
  if (!only_picks(*stage.source) && working != LaneType::Wide && working != stage.source->lane)
    dense(stage.box.rank, most, stage.traits.order, working, bytes_of(working), sums, highest<Index>);
  return Index{sizeof(Listed)} + listed_bytes(*stage.source, most[stage.own_slot()]) + sums;
}

// Positions count from the first that the span reads, here and below.
std::span<const Index> listed_positions(Listed& memo, const Scaling& scaling, const Span& span) {
  auto* const positions = reinterpret_cast<Index*>(memo.list());
  if (memo.must_list(span)) {
    const Index origin = scaling.at(span.begin).first;
    for (Index i = 0; i < span.length; ++i) positions[i] = scaling.at(span.at(i)).first - origin;
  }
  return {positions, positions + span.length};
}

// Integers need no bounds, since their rounding absorbs the error.
bool is_bounded(const Source& source) { return !is_integer(original_of(source).lane); }

// The lists of the first and the last terms come before those of the middle ones.
template <class W>
void list_cubic(const Scaling& scaling, const Span& span, Index origin, i32* positions, W* weights) {
  for (Index i = 0; i < span.length; ++i) {
    const CubicFootprint footprint = scaling.cubic_at(span.at(i));
    const double t = scaling.share(footprint.part);
    const double u = scaling.share(scaling.total - footprint.part);
    const double shares[] = {-0.5 * t * u * u, u * (1 + t * (1 - 1.5 * t)), t * (1 + u * (1 - 1.5 * u)),
                             -0.5 * u * t * t};
    constexpr Index lists[] = {0, 2, 3, 1};
    for (int k = 0; k < 4; ++k) {
      positions[lists[k] * span.length + i] = static_cast<i32>(footprint.positions[k] - origin);
      weights[lists[k] * span.length + i] = static_cast<W>(shares[k]);
    }
  }
}

template <class W>
void list_ends(const Scaling& scaling, const Span& span, Index origin, i32* positions, W* weights) {
  const Index count = span.length;
  const Index common = gcd(scaling.from, scaling.to);
  const Index period = scaling.to / common;
  const Index shift = scaling.from / common;
  for (Index i = 0; i < count; ++i) {
    // Away from the ends the footprints repeat, which saves their divisions.
    if (const Index like = i - period;
        like >= 0 && origin + positions[like] > 0 && origin + positions[count + like] + shift < scaling.from - 1) {
      for (const Index end : {Index{0}, count}) {
        positions[end + i] = static_cast<i32>(positions[end + like] + shift);
        weights[end + i] = weights[end + like];
      }
      continue;
    }
    const Footprint footprint = scaling.at(span.at(i));
    positions[i] = static_cast<i32>(footprint.first - origin);
    positions[count + i] = static_cast<i32>(footprint.last - origin);
    weights[i] = static_cast<W>(scaling.share(footprint.first_weight));
    weights[count + i] = static_cast<W>(scaling.share(footprint.last_weight));
  }
  i32* const run_ends = positions + 2 * count;
  for (Index i = count - 1; i >= 0 && scaling.enlarges(); --i) {
    const bool goes_on =
        i + 1 < count && positions[i] == positions[i + 1] && positions[count + i] == positions[count + i + 1];
    run_ends[i] = goes_on ? run_ends[i + 1] : static_cast<i32>(i + 1);
  }
}

template <class W>
Blend listed_blend(Listed& memo, const Source& source, const Span& span) {
  const Scaling scaling(source);
  const bool cubic = scaling.interpolation == Interpolation::Cubic;
  const Index count = span.length;
  auto* const weights = reinterpret_cast<W*>(memo.list());
  auto* const positions = reinterpret_cast<i32*>(weights + (cubic ? 4 : 2) * count);
  const Span reach = scaling.reach(span);
  if (memo.must_list(span)) (cubic ? list_cubic<W> : list_ends<W>)(scaling, span, reach.begin, positions, weights);
  return {positions,
          positions + count,
          weights,
          weights + count,
          scaling.share(scaling.between_weight()),
          scaling.most_between(),
          count,
          reach.length,
          divide_up(scaling.from, scaling.to),
          1,
          is_bounded(source),
          cubic ? positions + 2 * count : nullptr,
          weights + 2 * count,
          scaling.enlarges() ? positions + 2 * count : nullptr};
}

// Twice a Catmull-Rom spline, by Horner's rule, from values that have been given fraction bits.
Big doubled_spline(const Big (&p)[4], Index part, Index total) {
  Big sum = 0;
  for (const Big& factor :
       {Big(3) * (p[1] - p[2]) + p[3] - p[0], Big(2) * p[0] - Big(5) * p[1] + Big(4) * p[2] - p[3], p[2] - p[0]})
    sum = (sum + factor) * Big(part) / Big(total);
  return sum + p[1] + p[1];
}

// One output of integers too wide for the routines.
Big blended_exactly(const Source& source, const Scaling& scaling, Index i, const Region& values) {
  const auto settings = settings_of<ResizeSettings>(source);
  const auto value_at = [&](Index position) {
    return load_number(values.lane, values.at(slot_of(source), position).data).integer;
  };
  const auto quotient = [&](Big sum, Index total) {
    const Big divisor = Big(total) << (settings.is_last != 0 ? fraction_bits : 0);
    if (settings.is_first != 0) sum = sum << fraction_bits;
    return (sum + (sum < 0 ? -(divisor >> 1) : divisor >> 1)) / divisor;
  };
  if (scaling.interpolation == Interpolation::Cubic) {
    const auto [positions, part] = scaling.cubic_at(i);
    Big four[4];
    for (int k = 0; k < 4; ++k) four[k] = value_at(positions[k]) << fraction_bits;
    return quotient(doubled_spline(four, part, scaling.total), 2 << fraction_bits);
  }
  const Footprint footprint = scaling.at(i);
  Big between = 0;
  for (Index position = footprint.first + 1; position < footprint.last; ++position)
    between = between + value_at(position);
  return quotient(value_at(footprint.first) * Big(footprint.first_weight) + between * Big(scaling.between_weight()) +
                      value_at(footprint.last) * Big(footprint.last_weight),
                  scaling.total);
}

// Rounds floats straight into small integers. False, with nothing done, unless both lie in long runs.
bool narrow_into(const Routines& routines, const Region& out, const Region& sums, const Box& box) {
  Region regions[] = {out, sums};
  const Nest nest(box, regions);
  if (out.bytes > 2 || nest.length[0] < max_step || regions[0].stride[0] != out.bytes ||
      regions[1].stride[0] != sums.bytes)
    return false;
  nest.for_each_index(
      1, [&] { routines.blends().narrow[out.bytes - 1](regions[0].data, regions[1].data, nest.length[0]); });
  return true;
}

// `values` start at the first position that the box reads.
template <class W>
void blend(const Piece& piece, Listed& listed, const Region& values) {
  constexpr int wide = std::same_as<W, double> ? 1 : 0;
  constexpr LaneType working = wide == 1 ? LaneType::F64 : LaneType::F32;
  const Box& box = piece.box;
  const Region& out = piece.outputs[0];
  const int slot = slot_of(piece.source);
  Region sums = out;
  if (piece.source.lane != working) {
    Index bytes = 0;
    sums = dense(box.rank, lengths_of(box), piece.stage.traits.order, working, sizeof(W), bytes, highest<Index>);
    sums.data = listed.list() + listed_bytes(piece.source, box[slot].length);
  }
  Region regions[] = {sums, values};
  Nest nest(box.with(slot, {0, 1, 1}), regions);
  nest.start_with_adjacent();
  const bool are_singles = nest.length[0] == 1 && piece.stage.traits.reads == working &&
                           sums.stride[slot] == sizeof(W) && values.stride[slot] == sizeof(W);
  // All outputs of a small whole factor are alike, so only the first is listed.
  const Index factor = are_singles && box[slot].length > max_step / 4 ? Scaling(piece.source).small_factor() : 0;
  Blend blend = listed_blend<W>(listed, piece.source, factor > 0 ? box[slot].part(0, 1) : box[slot]);
  blend.alike = factor > 0 ? box[slot].length : 0;
  blend.items = nest.length[0];
  nest.for_each_index(2, [&, apply = piece.routines.blends().into[wide][index_of(piece.stage.traits.reads)]] {
    apply(blend, {regions[0].data, sums.stride[slot], regions[0].stride[1]},
          {regions[1].data, values.stride[slot], regions[1].stride[1]}, nest.length[1]);
  });
  if (piece.source.lane == working) return;
  if (is_integer(piece.source.lane)) {
    if (const auto [least, most] = piece.source.range; is_cubic(piece.source))
      piece.routines.blends().clamp[wide](sums.data, box.volume(), static_cast<double>(least),
                                          static_cast<double>(most));
    if (wide == 0 && narrow_into(piece.routines, out, sums, box)) return;
    piece.routines.blends().round[wide](sums.data, box.volume());
    sums.lane = wide == 1 ? LaneType::S64 : LaneType::S32;
  } else {
    piece.routines.reductions().finish_totals(sums.data, box.volume(), 1, true);
    for (Index& stride : sums.stride) stride /= 2;
    sums.bytes = sizeof(float);
  }
  copy(piece.routines, out, sums, box);
}

void compute(const Piece& piece) {
  const Source& source = piece.source;
  const Box& box = piece.box;
  const int slot = slot_of(source);
  const Scaling scaling(source);
  Listed& listed = *reinterpret_cast<Listed*>(piece.working.data());
  const Region values = piece.inputs[0].at(slot, scaling.at(box[slot].begin).first);
  if (only_picks(source))
    return gather(piece.outputs[0], values, box, slot, listed_positions(listed, scaling, box[slot]));
  const LaneType working = method_of(source).working;
  if (working != LaneType::Wide)
    return (working == LaneType::F32 ? blend<float> : blend<double>)(piece, listed, values);
  for_each_tile(box, {{1, 1, 1, 1, 1, 1}}, {}, [&](const Box& one) {
    Big sum = blended_exactly(source, scaling, one[slot].begin, piece.inputs[0].within(box, one.with(slot, box[slot])));
    if (method_of(source).rounds) sum = std::clamp(sum, source.range.low, source.range.high);
    store_number(source.lane, piece.outputs[0].within(box, one).data, {sum, 0, 0});
  });
}

std::string name(const Source& source) {
  const auto settings = settings_of<ResizeSettings>(source);
  return "resize to " + std::to_string(settings.length) + " by " + name_of(settings.interpolation) + along(source);
}

const char* slow_path(const Stage& stage) {
  const Source& source = *stage.source;
  const Method method = method_of(source);
  if (only_picks(source) || method.working != LaneType::Wide || !method.rounds) return nullptr;
  return "blends integers of over 32 bits one at a time; cast its operand to int32 or double";
}

}  // namespace

constinit const SourceKind resize_kind = {.shape = shape,
                                          .type = type,
                                          .reach = reach,
                                          .compute = compute,
                                          .name = name,
                                          .working_bytes = working_bytes,
                                          .rigid_axes = all_but_own_axis,
                                          .slow_path = slow_path};

}  // namespace weft::detail
