// A reduction along an axis. It goes along the axis, a result at a time, or across it, on many results at once.
#include "reduce.hpp"

#include <bit>
#include <weft/runtime/sources.hpp>

#include "../execute/copy.hpp"
#include "../execute/reducer.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

// Up to this length, a floating sum along the last axis adds in index order like any other.
constexpr Index short_axis = 32;
// The rows that are folded into the totals at once take about so much.
constexpr Index band_bytes = 16 << 10;

Reduction reduction_of(const Source& source) { return settings_of<ReduceSettings>(source).reduction; }
Index count_of(const Source& source) { return source.operands[0].shape[source.axis]; }
bool adds(const Source& source) { return reduction_of(source) <= Reduction::Mean; }
bool adds_floats(const Source& source) { return adds(source) && !is_integer(source.operands[0].lane); }
bool is_argmin(const Source& source) { return settings_of<ReduceSettings>(source).order_is_reversed != 0; }

// The first of the steps that reduce several axes, and how many elements all of them take for one result.
const Source& first_step(const Source& source, Index& elements) {
  const Source* step = &source;
  elements = count_of(source);
  for (int earlier = settings_of<ReduceSettings>(source).earlier_steps; earlier > 0; --earlier) {
    step = step->operands[0].source;
    // Only an empty result can overflow.
    if (__builtin_mul_overflow(elements, count_of(*step), &elements)) elements = 1;
  }
  return *step;
}

Index divisor_of(const Source& source) {
  Index elements = 1;
  if (reduction_of(source) == Reduction::Mean) first_step(source, elements);
  return elements;
}

Result shape(Source& source) {
  Index elements = 0;
  const Source& first = first_step(source, elements);
  if (const char* const refusal = elements == 0 ? refusal_of_nothing(reduction_of(source)) : nullptr) {
    return failure(ErrorCode::BadArgument, refusal, shape_of(first.operands[0]));
  }
  source.shape.length[source.axis] = 1;
  return {};
}

// Of the values that are summed or compared across the axis. Floats are then summed in double.
LaneType lane_of_totals(const Source& source, LaneType values) {
  if (!is_integer(values)) return values;
  if (adds(source)) return lane_holding(source.range);
  return reduction_of(source) == Reduction::ArgMax ? lane_holding(range_of(source.operands[0]), 4) : values;
}

// It does so if its order starts with its axis.
bool may_go_along(const Source& source, const Port& values, int slot) {
  return values.lane == LaneType::Wide || length_on(values, slot) > short_axis || goes_by_rows(source, values);
}

void choose_method(const Source& source, const Port& values, Traits& traits) {
  const int slot = slot_of(source);
  const Index results_inside = elements_inside(whole(source), traits.order, slot);
  const bool suits_along = adds_floats(source)
                               ? slot == 0
                               : values.lane == LaneType::Wide || length_on(values, slot) > Index{highest<u32>} ||
                                     results_inside <= (reduction_of(source) == Reduction::ArgMax ? 4 : 1);
  const LaneType totals = lane_of_totals(source, values.lane);
  traits.reads = values.lane;
  if (suits_along && may_go_along(source, values, slot)) {
    traits.order = traits.order.with(slot, 0);
  } else {
    // An axis with few results inside it is transposed to the outside.
    if (results_inside < 16) traits.order = traits.order.with(slot, source.shape.rank - 1);
    if (fold_routine(Routines(0), reduction_of(source), totals, values.lane) == nullptr) traits.reads = totals;
  }
  traits.cost = static_cast<float>(bytes_of(values.lane)) / 16;
}

bool goes_along(const Stage& stage) {
  return stage.traits.order[0] == stage.own_slot() && may_go_along(*stage.source, stage.operands[0], stage.own_slot());
}

Result type(Source& source, Traits& traits) {
  const Reduction reduction = reduction_of(source);
  const Index count = count_of(source);
  if (adds(source) && is_integer(source.lane)) {
    source.range = product_of(source.range, Interval{count, count});
    if (reduction == Reduction::Sum && !fits_128_bits(source.range)) return too_wide();
    source.lane = reduction == Reduction::Mean ? LaneType::F64 : lane_holding(source.range);
  } else if (reduction == Reduction::ArgMax) {
    source.range = {0, count - 1};
    source.lane = lane_holding(source.range);
  } else if (reduction > Reduction::ArgMax) {
    source.range = {0, 1};
  } else if (const LaneType rounded_to = settings_of<ReduceSettings>(source).rounded_to;
             rounded_to != LaneType::Other) {
    source.lane = rounded_to;
  }
  traits.writes_anywhere = traits.is_sequential = traits.folds = true;
  choose_method(source, source.operands[0], traits);
  return {};
}

// What is left of the reduction is to divide and to round, or nothing.
void shorten(Stage& stage, StageList& list) {
  const Source& source = *stage.source;
  Port totals = reduced_in_kernel(stage, list);
  const bool is_finished = totals.source != nullptr;
  if (!is_finished) totals = reduced_by_runs(stage, lane_of_totals(source, source.operands[0].lane), list);
  if (totals.source == nullptr) return;
  stage.operands = {new (list.take<Port>()) Port(totals), 1};
  stage.traits.order = order_of(totals);
  if (is_finished || (reduction_of(source) != Reduction::Mean && totals.lane == source.lane)) {
    stage.lens = new (list.take<Lens>()) Lens(lens_onto(totals));
  } else {
    choose_method(source, totals, stage.traits);
  }
}

// Totals with no gaps and no address yet, and their size.
Region totals_for(const Stage& stage, Lengths results, Index& size) {
  const LaneType lane = lane_of_totals(*stage.source, stage.operands[0].lane);
  const Index bytes = goes_along(stage)            ? Index{sizeof(Reducer)}
                      : adds_floats(*stage.source) ? 8 * real_parts(lane)
                                                   : bytes_of(lane);
  results[stage.own_slot()] = 1;
  return dense(stage.box.rank, results, stage.traits.order, lane, bytes, size, highest<Index>);
}

Index working_bytes(const Stage& stage, const Lengths& most) {
  // Only a row that comes in parts has anything to remember.
  if (goes_along(stage) && most[stage.own_slot()] == stage.box[stage.own_slot()].length) return 0;
  Index size = 0;
  totals_for(stage, most, size);
  return reduction_of(*stage.source) == Reduction::ArgMax && !goes_along(stage) ? 2 * size : size;
}

class AxisReduction {
 public:
  explicit AxisReduction(const Piece& piece)
      : piece_(piece),
        source_(piece.source),
        reduction_(reduction_of(source_)),
        slot_(slot_of(source_)),
        count_(length_on(piece.stage.operands[0], slot_)),
        divisor_(divisor_of(source_)),
        lane_(piece.stage.traits.reads),
        span_(piece.box[slot_]),
        results_(piece.box.with(slot_, {0, 1, 1})),
        out_(piece.outputs[0]),
        values_(piece.inputs[0]) {}

  void run() const {
    if (count_ > 0) return goes_along(piece_.stage) ? along() : across();
    alignas(Big) std::byte value[sizeof(Big)];
    store_number(out_.lane, value, {reduction_ == Reduction::All ? 1 : 0, 0, 0});
    copy(piece_.routines, out_, {value, {}, out_.bytes, out_.lane}, results_);
  }

 private:
  [[nodiscard]] Region working_totals(Index& size) const {
    Region totals = totals_for(piece_.stage, lengths_of(results_), size);
    totals.data = piece_.working.data();
    return totals;
  }

  [[nodiscard]] Number divided(const Number& total) const {
    if (reduction_ != Reduction::Mean) return total;
    if (is_integer(lane_)) return {0, mean_of(total.integer, divisor_), 0};
    return {0, mean_of(total.real, divisor_), mean_of(total.imaginary, divisor_)};
  }

  // The piece has whole rows, or the next part of each.
  [[gnu::noinline]] void along() const {
    const bool whole_rows = span_.length == count_;
    Index size = 0;
    Region regions[] = {out_, values_, whole_rows ? Region{} : working_totals(size)};
    const Nest nest(results_, regions, 1);
    const auto each = [&](auto reduce_row) {
      nest.for_each_index(0, [&] { reduce_row(regions[1].data, regions[0].data); });
    };
    const auto& routines = piece_.routines.reductions().along[index_of(real_lane(lane_))];
    const bool are_adjacent = values_.stride[slot_] == values_.bytes;
    if (whole_rows && are_adjacent && reduce_rows(piece_, nest, divisor_)) return;
    if (whole_rows && are_adjacent && !adds(source_) && reduction_ != Reduction::ArgMax &&
        out_.bytes == values_.bytes) {
      each([&, extreme = seeks_least(reduction_) ? routines.min : routines.max](
               const std::byte* row, std::byte* result) { extreme(row, count_, result); });
    } else if (whole_rows && are_adjacent && adds(source_) && lane_ == LaneType::F32 &&
               count_ <= floats_between_flushes) {
      each([&](const std::byte* row, std::byte* result) {
        double pair[2];
        routines.sum_to_pair(row, count_, pair);
        const double total = pair[0] + pair[1];
        const double value = divisor_ == 1 ? total : mean_of(total, divisor_);
        source_.lane == LaneType::F32 ? put(result, static_cast<float>(value)) : put(result, value);
      });
    } else {
      each([&](const std::byte* row, std::byte* result) {
        alignas(Reducer) std::byte own[sizeof(Reducer)];
        void* const place = whole_rows ? own : regions[2].data;
        if (span_.begin == 0)
          new (place) Reducer(piece_.routines, adds(source_) ? Reduction::Sum : reduction_, lane_, is_argmin(source_));
        Reducer& reducer = *std::launder(static_cast<Reducer*>(place));
        const Index run = are_adjacent ? span_.length : 1;
        for (Index i = 0; i < span_.length; i += run) reducer.add(row + i * values_.stride[slot_], run);
        if (span_.last() == count_ - 1) store_number(out_.lane, result, divided(reducer.result()));
      });
    }
  }

  [[gnu::noinline]] void across() const {
    Index size = 0;
    Region totals = working_totals(size);
    const LaneType lane = totals.lane;
    const bool ranks = reduction_ == Reduction::ArgMax;
    const bool in_place = !ranks && reduction_ != Reduction::Mean && !adds_floats(source_) &&
                          out_.bytes == totals.bytes && span_.length == count_ &&
                          has_long_runs(out_, results_, piece_.stage.traits.order);
    if (in_place) totals = out_;
    Region positions = totals;
    if (ranks) positions.data += size;
    const Index band = std::max<Index>(band_bytes / (results_.volume() * values_.bytes), 8);
    for (Index done = 0; done < span_.length; done += band)
      fold_band(lane, span_.part(done, std::min(band, span_.length - done)), totals, positions,
                values_.at(slot_, done));
    if (!in_place && span_.last() == count_ - 1) finish(positions);
  }

  void fold_band(LaneType lane, Span rows, const Region& totals, const Region& positions, const Region& values) const {
    Region regions[] = {totals, positions, values};
    Nest nest(results_, regions);
    nest.start_with_adjacent();
    const Fold fold = is_argmin(source_) ? piece_.routines.reductions().across[index_of(lane)].argmin
                                         : fold_routine(piece_.routines, reduction_, lane, lane_);
    const Index length = nest.length[0] * real_parts(lane);
    const Index row_bytes = values.stride[slot_];
    // Where order does not matter, few results would waste most of a vector, so several rows are taken as one.
    constexpr Index wide_bytes = 2 << 10;
    const bool widens = length <= max_step && row_bytes == length * values.bytes && !is_ordered(reduction_, lane_);
    const Index most =
        widens ? std::min(std::min(wide_bytes / totals.bytes, Index{8} * max_step) / length, rows.length / 4) : 0;
    const auto together = static_cast<Index>(std::bit_floor(static_cast<u64>(most)));
    const Index done = together > 1 ? rows.length & -together : 0;
    if (done > 0) {
      nest.for_each_index(1, [&] {
        alignas(cache_line) std::byte wide[wide_bytes];
        const Fold merge = fold_routine(piece_.routines, reduction_, lane, lane);
        fold({wide, nullptr, regions[2].data, together * length, together * row_bytes, rows.length / together, 0});
        for (Index half = together / 2; half > 0; half /= 2) {
          merge({wide, nullptr, wide + half * length * totals.bytes, half * length, 0, 1, 1});
        }
        merge({regions[0].data, nullptr, wide, length, 0, 1, rows.begin});
      });
    }
    if (done == rows.length) return;
    regions[2].data += done * row_bytes;
    nest.for_each_index(1, [&] {
      fold({regions[0].data, regions[1].data, regions[2].data, length, row_bytes, rows.length - done,
            rows.begin + done});
    });
  }

  // From totals with no gaps.
  void finish(Region totals) const {
    if (reduction_ == Reduction::ArgMax) {
      totals.lane = totals.bytes == 4 ? LaneType::U32 : LaneType::U64;
    } else if (adds_floats(source_)) {
      const bool to_float = real_lane(source_.lane) == LaneType::F32;
      piece_.routines.reductions().finish_totals(totals.data, results_.volume() * real_parts(totals.lane), divisor_,
                                                 to_float);
      for (Index& stride : totals.stride) stride /= to_float ? 2 : 1;
      totals.bytes = out_.bytes;
    } else if (reduction_ == Reduction::Mean) {
      return write_means(totals);
    }
    copy(piece_.routines, out_, totals, results_);
  }

  void write_means(const Region& integers) const {
    Region regions[] = {out_, integers};
    const Nest nest(results_, regions);
    if (integers.lane == LaneType::S32 && nest.cursor(0).step == sizeof(double) && nest.cursor(1).step == sizeof(i32)) {
      const auto means = piece_.routines.reductions().means;
      return nest.for_each_index(1, [&] { means(regions[0].data, regions[1].data, nest.length[0], divisor_); });
    }
    visit_lane(integers.lane, [&]<class T>(T) {
      using Exact = std::conditional_t<OneOf<T, u64, i64, Big>, Big, double>;
      nest.for_each_index(1, [&] {
        const Cursor to = nest.cursor(0);
        const Cursor from = nest.cursor(1);
        for (Index i = 0; i < nest.length[0]; ++i) {
          put(to.data + i * to.step, mean_of(static_cast<Exact>(value_at<T>(from.data + i * from.step)), divisor_));
        }
      });
    });
  }

  const Piece& piece_;
  const Source& source_;
  const Reduction reduction_;
  const int slot_;
  const Index count_;
  const Index divisor_;
  const LaneType lane_;  // of the values
  const Span span_;
  const Box results_;
  const Region& out_;
  const Region& values_;
};

void compute(const Piece& piece) { AxisReduction(piece).run(); }

std::string name(const Source& source) {
  constexpr const char* names[] = {"sum", "mean", "reduce_min", "reduce_max", "argmax", "any_of", "all_of"};
  return (is_argmin(source) ? "argmin" : names[static_cast<int>(reduction_of(source))]) + along(source);
}

// Floats keep the order of their sum, so each result reads its whole window, however much of that its neighbour has
// read.
const char* slow_path(const Stage& stage) {
  constexpr Index long_overlap = 32;
  if (!adds_floats(*stage.source) || stage.inputs.empty()) return nullptr;
  const Lens& lens = stage.inputs[0].lens;
  const int own = stage.own_slot();
  for (int slot = 0; slot < stage.box.rank; ++slot) {
    const Index window = stage.box[own].length * magnitude(lens.factor[own]);
    if (slot == own || !lens.moves(slot, lens.slot[own]) || magnitude(lens.factor[slot]) >= window) continue;
    if (long_overlap * magnitude(lens.factor[slot]) <= window)
      return "adds up each long window of floats by itself; take differences of a cumsum";
    if (stage.traits.reads == LaneType::F32)
      return "adds windows of floats in double; correlate and stencil stay in float";
  }
  return nullptr;
}

}  // namespace

Fold runtime::fold_routine(const Routines& routines, Reduction reduction, LaneType totals, LaneType values) {
  const auto& folds = routines.reductions().across[index_of(real_lane(values))];
  const bool adds = reduction <= Reduction::Mean;
  if (!same_bytes(totals, values))
    return adds && totals != LaneType::Wide ? folds.widening[size_class(totals)] : nullptr;
  if (adds) return folds.sum;
  if (reduction == Reduction::ArgMax) return totals == values ? folds.argmax : nullptr;
  return seeks_least(reduction) ? folds.min : folds.max;
}

constinit const SourceKind reduce_kind = {.shape = shape,
                                          .type = type,
                                          .compute = compute,
                                          .name = name,
                                          .working_bytes = working_bytes,
                                          .shorten = shorten,
                                          .rigid_axes = all_but_own_axis,
                                          .slow_path = slow_path};

}  // namespace weft::detail
