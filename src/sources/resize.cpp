// resize, along one axis. Its memo holds the positions and weights of the last span, which every row of a strip shares.
#include <cmath>
#include <weft/runtime/sources.hpp>

#include "../execute/copy.hpp"
#include "../execute/gather.hpp"
#include "../execute/worker.hpp"
#include "../geometry/nest.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

// Between the steps, integers too wide for double keep so many bits of their fractions.
constexpr int fraction_bits = 4;

struct Method {
  LaneType working;  // F32, F64, or Wide for exact integers
  bool rounds;       // to integers, or from double to float
};

// The positions that one output reads. Weights count units of 1 / total.
struct Footprint {
  Index first, last;
  Index first_weight, last_weight;
};

class Scaling {
 public:
  explicit Scaling(const Source& source)
      : from(source.operands[0].shape[source.axis]),
        to(settings_of<ResizeSettings>(source).length),
        interpolation(from == to ? Interpolation::Nearest : settings_of<ResizeSettings>(source).interpolation),
        total(2 * (interpolation == Interpolation::Area ? from : to)) {}

  // A single position is read twice, at half weight: a weight of 0 would turn infinity into NaN.
  [[nodiscard]] Footprint at(Index i) const {
    Index first = 0;
    if (interpolation == Interpolation::Area) {
      first = i * from / to;
      const Index last = ((i + 1) * from - 1) / to;
      if (last > first) return {first, last, 2 * ((first + 1) * to - i * from), 2 * ((i + 1) * from - last * to)};
    } else if (interpolation == Interpolation::Linear) {
      const Index centre = std::max<Index>((2 * i + 1) * from - to, 0);
      first = centre / total;
      if (const Index part = centre % total; part > 0 && first + 1 < from)
        return {first, first + 1, total - part, part};
    } else {
      first = (2 * i + 1) * from / total;
    }
    return {first, first, total / 2, total / 2};
  }
  [[nodiscard]] Span reach(const Span& span) const { return span_between(at(span.begin).first, at(span.last()).last); }
  [[nodiscard]] Index most_between() const { return interpolation == Interpolation::Area ? (from - 1) / to : 0; }
  [[nodiscard]] Index between_weight() const { return 2 * to; }
  [[nodiscard]] double share(Index weight) const { return static_cast<double>(weight) / static_cast<double>(total); }

  const Index from, to;
  const Interpolation interpolation;
  const Index total;
};

Result shape(Source& source) {
  const auto settings = settings_of<ResizeSettings>(source);
  Index& length = source.shape.length[source.axis];
  if (settings.interpolation > Interpolation::Area)
    return failure(ErrorCode::BadArgument, "resize was given no known Interpolation");
  if (settings.length < 0 || std::max(length, settings.length) > highest<i32>) {
    return failure(ErrorCode::BadArgument, "resize takes lengths from 0 to 2^31 - 1, not from %d to %d", length,
                   settings.length);
  }
  if (length == 0 && settings.length > 0) {
    return failure(ErrorCode::BadArgument, "resize cannot make %d elements from nothing, in the shape %s",
                   Extents{1, {settings.length}}, source.shape);
  }
  length = settings.length;
  return {};
}

// What the first step reads.
const Port& original_of(const Source& source) {
  return source.axis == 0 ? source.operands[0] : original_of(*source.operands[0].source);
}

bool only_picks(const Source& source) {
  return settings_of<ResizeSettings>(source).interpolation == Interpolation::Nearest;
}

Index bytes_per_output(const Source& source, const Traits& traits) {
  return only_picks(source) || method_of<Method>(traits).working == LaneType::F32 ? 16 : 24;
}

Result type(Source& source, Traits& traits) {
  const Port& original = original_of(source);
  const bool integers = is_integer(original.lane);
  const Scaling scaling(source);
  // The working lane keeps the error of a sum of integers well below a half. It depends on types and sizes alone.
  const Interval range = integers ? range_of(original) : Interval{0, 0};
  const Big size = larger(-range.low, range.high);
  const Index between = scaling.to == 0 ? 0 : scaling.most_between();
  const bool in_floats = size <= Big(1 << 16) && between <= 32 && source.lane != LaneType::F64;
  const bool exact = size > Big(i64{1} << 32);
  const Method method = {exact       ? LaneType::Wide
                         : in_floats ? LaneType::F32
                                     : LaneType::F64,
                         settings_of<ResizeSettings>(source).is_last != 0};
  if (!only_picks(source)) {
    if (size > Big(1) << 88) return too_wide();
    source.lane = !method.rounds ? method.working : integers ? lane_holding(range) : original.lane;
    source.range = range;
  }
  const bool short_runs = elements_inside(whole(source), traits.order, slot_of(source)) < 64;
  traits.method = method_bytes(method);
  traits.memo_bytes =
      std::clamp<Index>(scaling.to, 1, short_runs ? arena_bytes : 32) * bytes_per_output(source, traits);
  traits.working_bytes = method.rounds && !only_picks(source) ? 8 << 10 : 0;
  traits.any_layout = only_picks(source);
  traits.uneven = true;
  traits.cost = static_cast<double>(between + 2) * (short_runs ? 1 : 0.25);
  return {};
}

Need need(const Source& source, const Traits& /*traits*/, const Box& box, int /*operand*/, Box& needed) {
  needed = box.with(slot_of(source), Scaling(source).reach(box[slot_of(source)]));
  return Need::AtOnce;
}

Index memo(const Source& source, const Traits& traits, const Box& box) {
  const bool short_runs = elements_inside(whole(source), traits.order, slot_of(source)) < 64;
  return short_runs ? box[slot_of(source)].length * bytes_per_output(source, traits) : 0;
}

// Whether the memo is of another span. It is of this one afterwards.
bool must_list(Memo& memo, const Span& span) {
  const bool listed = memo.box.rank > 0 && memo.box[0] == span;
  memo.box = {1, {span}};
  return !listed;
}

// Positions count from the first that the span reads, here and below.
std::span<const Index> listed_positions(Memo& memo, const Scaling& scaling, const Span& span) {
  auto* const positions = reinterpret_cast<Index*>(memo.data());
  if (must_list(memo, span)) {
    const Index origin = scaling.at(span.begin).first;
    for (Index i = 0; i < span.length; ++i) positions[i] = scaling.at(span.at(i)).first - origin;
  }
  return {positions, positions + span.length};
}

// Integers need no bounds, since their rounding absorbs the error.
bool is_bounded(const Source& source) { return !is_integer(original_of(source).lane); }

template <class W>
Blend listed_blend(Memo& memo, const Source& source, const Span& span) {
  const Scaling scaling(source);
  auto* const weights = reinterpret_cast<W*>(memo.data());
  auto* const ends = reinterpret_cast<i32*>(weights + 2 * span.length);
  const Span reach = scaling.reach(span);
  for (Index i = must_list(memo, span) ? 0 : span.length; i < span.length; ++i) {
    const Footprint footprint = scaling.at(span.at(i));
    ends[i] = static_cast<i32>(footprint.first - reach.begin);
    ends[span.length + i] = static_cast<i32>(footprint.last - reach.begin);
    weights[i] = static_cast<W>(scaling.share(footprint.first_weight));
    weights[span.length + i] = static_cast<W>(scaling.share(footprint.last_weight));
  }
  return {ends,
          ends + span.length,
          weights,
          weights + span.length,
          scaling.share(scaling.between_weight()),
          scaling.most_between(),
          span.length,
          reach.length,
          divide_up(scaling.from, scaling.to),
          1,
          is_bounded(source)};
}

// One output, as the routines make it. value_at gets rising positions.
template <class W>
W blended(const Source& source, const Scaling& scaling, Index i, const auto& value_at) {
  const Footprint footprint = scaling.at(i);
  const auto weighed = [&](W value, Index weight) {
    if constexpr (Real<W>) {
      return value * static_cast<W>(scaling.share(weight));
    } else {
      return value * Big(weight);
    }
  };
  W least = value_at(footprint.first);
  W most = least;
  const auto next_value = [&](Index position) {
    const W value = value_at(position);
    least = least < value ? least : value;
    most = most > value ? most : value;
    return value;
  };
  W sum = weighed(least, footprint.first_weight);
  W between = 0;
  for (Index position = footprint.first + 1; position < footprint.last; ++position)
    between = between + next_value(position);
  if (scaling.most_between() > 0) sum = sum + weighed(between, scaling.between_weight());
  sum = sum + weighed(next_value(footprint.last), footprint.last_weight);
  if constexpr (Real<W>) {
    if (!is_bounded(source)) return sum;
    sum = least > sum ? least : sum;
    return most < sum ? most : sum;
  } else {
    const Big divisor = Big(scaling.total) << (settings_of<ResizeSettings>(source).is_last != 0 ? fraction_bits : 0);
    if (source.axis == 0) sum = sum << fraction_bits;
    return (sum + (sum < 0 ? -(divisor >> 1) : divisor >> 1)) / divisor;
  }
}

// For integers too wide for the routines, and for an output whose footprint does not fit the room at once.
template <class W>
void blend_one_by_one(Worker& worker, const Source& source, const Box& box, const Region& out, const Region* values) {
  const Port& operand = source.operands[0];
  const Scaling scaling(source);
  const int slot = slot_of(source);
  const Box needed = box.with(slot, scaling.reach(box[slot]));
  const Index most = std::clamp<Index>(worker.room_for(source) / 2 / operand.bytes, 1, needed[slot].length);
  for_each_tile(box, {{1, 1, 1, 1, 1, 1}}, {}, [&](const Box& one) {
    const Worker::Loan loan(worker);
    Box held = one.with(slot, needed[slot]);
    Region piece = values != nullptr ? values->within(needed, held)
                                     : worker.take(one.with(slot, {0, most, 1}), Order().with(slot, 0), operand.lane);
    if (values == nullptr) held[slot].length = 0;
    const W sum = blended<W>(source, scaling, one[slot].begin, [&](Index position) {
      if (position > held[slot].last()) {
        held[slot] = {position, std::min(most, needed[slot].last() + 1 - position), 1};
        worker.write(operand, held, piece);
      }
      const Number number = load_number(piece.lane, piece.at(slot, position - held[slot].begin).data);
      if constexpr (Real<W>) {
        if (!is_integer(piece.lane)) return static_cast<W>(number.real);
      }
      return static_cast<W>(number.integer);
    });
    if constexpr (Real<W>) {
      store_number(out.lane, out.within(box, one).data, {is_integer(out.lane) ? std::llrint(sum) : 0, sum, 0});
    } else {
      store_number(out.lane, out.within(box, one).data, {sum, 0, 0});
    }
  });
}

template <class W>
void blend(Worker& worker, const Source& source, const Box& box, const Region& out, const Region& values) {
  constexpr int wide = std::same_as<W, double> ? 1 : 0;
  constexpr LaneType working = wide == 1 ? LaneType::F64 : LaneType::F32;
  const int slot = slot_of(source);
  Region sums =
      out.lane == working ? out : worker.take(box, worker.stage_of(source).traits.order, working, highest<Index>);
  Blend blend = listed_blend<W>(worker.memo_of(source), source, box[slot]);
  Region regions[] = {sums, values};
  Nest nest(box.with(slot, {0, 1, 1}), regions);
  nest.start_with_adjacent();
  blend.items = nest.length[0];
  nest.for_each_index(2, [&] {
    worker.routines.blends.into[wide][index_of(values.lane)](
        blend, {regions[0].data, sums.stride[slot], regions[0].stride[1]},
        {regions[1].data, values.stride[slot], regions[1].stride[1]}, nest.length[1]);
  });
  if (out.lane == working) return;
  if (is_integer(out.lane)) {
    worker.routines.blends.round[wide](sums.data, box.volume());
    sums.lane = wide == 1 ? LaneType::S64 : LaneType::S32;
  } else {
    worker.routines.reductions.finish_totals(sums.data, box.volume(), 1, true);
    for (Index& stride : sums.stride) stride /= 2;
    sums.bytes = out.bytes;
  }
  copy(worker.routines, out, sums, box);
}

// The lane in which the operand is read.
LaneType lane_of_values(const Worker& worker, const Source& source, LaneType working) {
  const LaneType lane = source.operands[0].lane;
  if (only_picks(source) || working == LaneType::Wide) return lane;
  const bool wide = working == LaneType::F64;
  return worker.routines.blends.into[wide ? 1 : 0][index_of(lane)] != nullptr ? lane
         : wide                                                               ? LaneType::S64
                                                                              : LaneType::S32;
}

bool compute(Worker& worker, const Source& source, const Box& box, const Region& out) {
  const Stage& stage = worker.stage_of(source);
  const Port& operand = source.operands[0];
  const int slot = slot_of(source);
  const Index most_outputs = stage.memo_bytes / bytes_per_output(source, stage.traits);
  if (box[slot].length > most_outputs) {
    Lengths tile = lengths_of(box);
    tile[slot] = most_outputs;
    for_each_tile(box, tile, {}, [&](const Box& part) { worker.compute(source, part, out.within(box, part)); });
    return true;
  }
  const Scaling scaling(source);
  const LaneType working = method_of<Method>(stage.traits).working;
  const LaneType lane = lane_of_values(worker, source, working);
  const Order order = worker.order_of(operand);
  const Box needed = box.with(slot, scaling.reach(box[slot]));
  Region values;
  const bool found = worker.find_runs(operand, needed, lane, order, values);
  const Index bytes = (found ? 0 : dense_bytes(needed, order, bytes_of(lane))) +
                      (only_picks(source) || out.lane == working ? 0 : whole_lines(box.volume() * bytes_of(working)));
  if (!worker.has_room(source, box, bytes)) return false;
  const bool fits = found || needed.volume() <= 2 || bytes <= worker.room_for(source);
  if (!found && fits) values = worker.read(operand, needed, lane, order);
  values.lane = lane;
  if (only_picks(source)) {
    gather(out, values, box, slot, listed_positions(worker.memo_of(source), scaling, box[slot]));
  } else if (working == LaneType::Wide) {
    blend_one_by_one<Big>(worker, source, box, out, fits ? &values : nullptr);
  } else if (fits) {
    (working == LaneType::F32 ? blend<float> : blend<double>)(worker, source, box, out, values);
  } else {
    (working == LaneType::F32 ? blend_one_by_one<float> : blend_one_by_one<double>)(worker, source, box, out, nullptr);
  }
  return true;
}

std::string name(const Source& source) {
  constexpr const char* ways[] = {"Nearest", "Linear", "Area"};
  const auto settings = settings_of<ResizeSettings>(source);
  return "resize to " + std::to_string(settings.length) + " by " + ways[static_cast<int>(settings.interpolation)] +
         along(source);
}

const char* slow_path(const Source& source, const Traits& traits) {
  const Method method = method_of<Method>(traits);
  if (only_picks(source) || method.working != LaneType::Wide || !method.rounds) return nullptr;
  return "blends integers of over 32 bits one at a time; cast its operand to int32 or double";
}

}  // namespace

constinit const SourceKind resize_kind = {shape, type, need, nullptr, compute, name, memo, slow_path};

}  // namespace weft::detail
