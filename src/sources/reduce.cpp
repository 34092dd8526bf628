// A reduction along an axis. It goes along the axis, a result at a time, or across it, on many results at once.
#include <algorithm>
#include <bit>
#include <weft/runtime/sources.hpp>

#include "../execute/copy.hpp"
#include "../execute/reducer.hpp"
#include "../execute/worker.hpp"
#include "../schedule/sweeps.hpp"
#include "remap.hpp"
#include "summing.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

// Up to this length, a floating sum along the last axis adds in index order like any other.
constexpr Index short_axis = 32;
constexpr Index most_totals_bytes = 16 << 10;
constexpr Index band_bytes = 16 << 10;

struct Method {
  bool goes_along;
  LaneType totals;  // of the values that are summed or compared across the axis; floats are then summed in double
};

Reduction reduction_of(const Source& source) { return settings_of<ReduceSettings>(source).reduction; }
Index count_of(const Source& source) { return source.operands[0].shape[source.axis]; }
bool adds(const Source& source) { return reduction_of(source) <= Reduction::Mean; }
bool adds_floats(const Source& source) { return adds(source) && !is_integer(source.operands[0].lane); }
bool seeks_least(const Source& source) {
  return reduction_of(source) == Reduction::Min || reduction_of(source) == Reduction::All;
}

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

bool goes_along(const Source& source, Order order) {
  const Index count = count_of(source);
  if (count == 0) return true;
  if (adds_floats(source)) return slot_of(source) == 0 && count > short_axis;
  if (source.operands[0].lane == LaneType::Wide || count > Index{highest<u32>}) return true;
  const Index results_inside = elements_inside(whole(source), order, slot_of(source));
  return count > short_axis && results_inside <= (reduction_of(source) == Reduction::ArgMax ? 4 : 1);
}

Result type(Source& source, Traits& traits) {
  const Reduction reduction = reduction_of(source);
  const Index count = count_of(source);
  Method method = {goes_along(source, traits.order), source.lane};
  traits.cost = static_cast<double>(count) * static_cast<double>(bytes_of(source.lane)) / 16;
  if (adds(source) && is_integer(source.lane)) {
    source.range = product_of(source.range, Interval{count, count});
    if (reduction == Reduction::Sum && !fits_128_bits(source.range)) return too_wide();
    method.totals = lane_holding(source.range);
    source.lane = reduction == Reduction::Mean ? LaneType::F64 : method.totals;
  } else if (reduction == Reduction::ArgMax) {
    if (is_integer(source.lane)) method.totals = lane_holding(source.range, 4);
    source.range = {0, count - 1};
    source.lane = lane_holding(source.range);
  } else if (reduction > Reduction::ArgMax) {
    source.range = {0, 1};
  } else if (const LaneType rounded_to = settings_of<ReduceSettings>(source).rounded_to;
             rounded_to != LaneType::Other) {
    source.lane = rounded_to;
  }
  traits.method = method_bytes(method);
  traits.any_layout = true;
  traits.reads_once = !method.goes_along && count <= short_axis;
  traits.working_bytes = method.goes_along ? 0 : 4 << 10;
  return {};
}

Box operand_box(const Source& source, const Box& results) {
  return results.with(slot_of(source), {0, count_of(source), 1});
}

// A short axis is read with everything else. So is a row that fits the cache, if others read what lies beneath it.
Need need(const Source& source, const Traits& traits, const Box& box, int /*operand*/, Box& needed) {
  constexpr Index cached_row_bytes = 32 << 10;
  const Index count = count_of(source);
  if (count == 0) return Need::Nothing;
  needed = operand_box(source, box);
  if (!method_of<Method>(traits).goes_along) return count <= short_axis ? Need::AtOnce : Need::Swept;
  return traits.shares && count <= cached_row_bytes / source.operands[0].bytes ? Need::AtOnce : Need::SweptInOrder;
}

using Fold = ReduceRoutines::Across::Fold;

class AxisReduction {
 public:
  AxisReduction(Worker& worker, const Source& source, const Box& box, const Region& out)
      : worker_(worker),
        source_(source),
        stage_(worker.stage_of(source)),
        operand_(source.operands[0]),
        reduction_(reduction_of(source)),
        slot_(slot_of(source)),
        count_(count_of(source)),
        divisor_(divisor_of(source)),
        box_(box),
        out_(out) {}

  // False if the operand's kernel cannot add its rows itself.
  [[gnu::noinline]] bool along_in_kernel() const {
    if (settings_of<ReduceSettings>(source_).summing == nullptr || count_ == 0) return false;
    constexpr Index most_totals = 512;
    bool summed = true;
    for_each_tile(box_, plain_sweep(-1, box_, {}, most_totals).band, {}, [&](const Box& part) {
      alignas(cache_line) std::byte memory[most_totals * sizeof(double)];
      Index size = 0;
      Region totals = dense(part.rank, lengths_of(part), {}, LaneType::F64, sizeof(double), size, highest<Index>);
      totals.data = memory;
      summed = summed && sum_in_kernel(worker_, source_, part, totals);
      if (summed) AxisReduction(worker_, source_, part, out_.within(box_, part)).finish(totals);
    });
    return summed;
  }

  [[gnu::noinline]] void along() const {
    Reducer reducer(worker_.routines, adds(source_) ? Reduction::Sum : reduction_, operand_.lane);
    if (count_ == 0) {
      std::byte value[sizeof(Big)];
      store_number(out_.lane, value, reducer.result());
      return copy(worker_.routines, out_, {value, {}, out_.bytes, out_.lane}, box_);
    }
    const Order order = stage_.traits.order.with(slot_, 0);
    const auto find_rows = [&](const Box& band, Region& values) {
      return find_or_read_beneath(worker_, source_, operand_, band, operand_.lane, values) &&
             (values.stride[slot_] == values.bytes || band[slot_].length == 1);
    };
    Region values;
    const Box all = operand_box(source_, box_);
    if (const Worker::Loan loan(worker_); find_rows(all, values)) return reduce_rows(reducer, all, values);
    sweep(order, 0, [&](const Box& band) {
      if (!find_rows(band, values)) {
        if (!worker_.has_room(source_, band, dense_bytes(band, order, operand_.bytes))) return false;
        values = worker_.read(operand_, band, operand_.lane, order);
      }
      reduce_rows(reducer, band, values);
      return true;
    });
  }

  [[gnu::noinline]] bool across() const {
    const LaneType lane = method_of<Method>(stage_.traits).totals;
    const LaneType value_lane = fold_routine(lane, operand_.lane) != nullptr ? operand_.lane : lane;
    // An axis with few results inside it is transposed to the outside.
    const bool transposes = elements_inside(box_, stage_.traits.order, slot_) < 16;
    const Order order = transposes ? stage_.traits.order.with(slot_, box_.rank - 1) : stage_.traits.order;

    Region totals = out_;
    Region positions = out_;
    const bool ranks = reduction_ == Reduction::ArgMax;
    const bool in_place = !ranks && !adds_floats(source_) && lane == source_.lane && has_long_runs(out_, box_, order);
    if (!in_place) {
      const Index bytes = adds_floats(source_) ? 8 * real_parts(lane) : bytes_of(lane);
      Index size = 0;
      positions = totals = dense(box_.rank, lengths_of(box_), order, lane, bytes, size, highest<Index>);
      if (size > most_totals_bytes || !worker_.has_room(source_, box_, 2 * size)) return false;
      totals.data = worker_.take_bytes(size);
      positions.data = ranks ? worker_.take_bytes(size) : totals.data;
    }
    const auto fold_values = [&](const Box& band) {
      const Box results = band.with(slot_, {0, 1, 1});
      Region values;
      if (!find_or_read_beneath(worker_, source_, operand_, band, value_lane, values) ||
          !has_long_runs(values, results, order)) {
        if (!worker_.has_room(source_, band, dense_bytes(band, order, bytes_of(value_lane)))) return false;
        values = worker_.read(operand_, band, value_lane, order);
      }
      values.lane = value_lane;
      fold_band(lane, results, band[slot_], totals.within(box_, results), positions.within(box_, results), values);
      return true;
    };
    if (!adds_floats(source_) || !sum_in_kernel(worker_, source_, box_, totals)) {
      sweep(order.with(slot_, box_.rank - 1), std::min(count_, transposes ? short_axis : 8), fold_values);
    }
    if (!in_place) finish(ranks ? positions : totals);
    return true;
  }

 private:
  // By the schedule's sweep, or else in bands with so many positions of the axis at least.
  void sweep(Order order, Index least_rows, BoxVisitor visit) const {
    const Box all = operand_box(source_, box_);
    if (stage_.has_inner) return worker_.sweep(stage_.inner, all, visit);
    const Index elements = std::max(band_bytes / operand_.bytes, least_rows * box_.volume());
    worker_.sweep(plain_sweep(-1, all, order, elements), all, visit);
  }

  [[nodiscard]] Number divided(const Number& total) const {
    if (reduction_ != Reduction::Mean) return total;
    if (is_integer(operand_.lane)) return {0, mean_of(total.integer, divisor_), 0};
    return {0, mean_of(total.real, divisor_), mean_of(total.imaginary, divisor_)};
  }

  // The band has whole rows, or the next part of one.
  void reduce_rows(Reducer& reducer, const Box& band, const Region& values) const {
    const Span span = band[slot_];
    const Box results = band.with(slot_, {0, 1, 1});
    Region regions[] = {out_.within(box_, results), values};
    const Nest nest(results, regions, 1);
    const auto each = [&](auto reduce_row) {
      nest.for_each_index(1, [&] {
        const Cursor to = nest.cursor(0);
        const Cursor from = nest.cursor(1);
        for (Index i = 0; i < nest.length[0]; ++i) reduce_row(from.data + i * from.step, to.data + i * to.step);
      });
    };
    const auto& routines = worker_.routines.reductions.along[index_of(real_lane(operand_.lane))];
    const bool whole_rows = span.length == count_;
    if (whole_rows && !adds(source_) && reduction_ != Reduction::ArgMax) {
      each([&, extreme = seeks_least(source_) ? routines.min : routines.max](const std::byte* row, std::byte* result) {
        extreme(row, count_, result);
      });
    } else if (whole_rows && adds(source_) && operand_.lane == LaneType::F32 && count_ <= floats_between_flushes) {
      each([&](const std::byte* row, std::byte* result) {
        double pair[2];
        routines.sum_to_pair(row, count_, pair);
        const double total = pair[0] + pair[1];
        const double value = divisor_ == 1 ? total : mean_of(total, divisor_);
        source_.lane == LaneType::F32 ? put(result, static_cast<float>(value)) : put(result, value);
      });
    } else {
      each([&](const std::byte* row, std::byte* result) {
        if (span.begin == 0) reducer.restart();
        reducer.add(row, span.length);
        if (span.last() == count_ - 1) store_number(source_.lane, result, divided(reducer.result()));
      });
    }
  }

  // Null if values must first be converted to the lane of the totals.
  [[nodiscard]] Fold fold_routine(LaneType lane, LaneType values) const {
    const auto& folds = worker_.routines.reductions.across[index_of(real_lane(values))];
    if (!same_bytes(lane, values))
      return adds(source_) && lane != LaneType::Wide ? folds.widening[size_class(lane)] : nullptr;
    if (adds(source_)) return folds.sum;
    if (reduction_ == Reduction::ArgMax) return lane == values ? folds.argmax : nullptr;
    return seeks_least(source_) ? folds.min : folds.max;
  }

  [[gnu::noinline]] void fold_band(LaneType lane, const Box& results, Span rows, const Region& totals,
                                   const Region& positions, const Region& values) const {
    Region regions[] = {totals, positions, values};
    Nest nest(results, regions);
    nest.start_with_adjacent();
    const Fold fold = fold_routine(lane, values.lane);
    const Index length = nest.length[0] * real_parts(lane);
    const Index row_bytes = values.stride[slot_];

    // Where order does not matter, few results would waste most of a vector, so several rows are taken as one.
    constexpr Index wide_bytes = 2 << 10;
    const bool widens =
        length <= max_step && row_bytes == length * values.bytes && !is_ordered(reduction_, operand_.lane);
    const Index most =
        widens ? std::min(std::min(wide_bytes / totals.bytes, Index{8} * max_step) / length, rows.length / 4) : 0;
    const auto together = static_cast<Index>(std::bit_floor(static_cast<u64>(most)));
    const Index done = together > 1 ? rows.length & -together : 0;
    if (done > 0) {
      nest.for_each_index(1, [&] {
        alignas(cache_line) std::byte wide[wide_bytes];
        const Fold merge = fold_routine(lane, lane);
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
      worker_.routines.reductions.finish_totals(totals.data, box_.volume() * real_parts(totals.lane), divisor_,
                                                to_float);
      for (Index& stride : totals.stride) stride /= to_float ? 2 : 1;
      totals.bytes = out_.bytes;
    } else if (reduction_ == Reduction::Mean) {
      return write_means(totals);
    }
    copy(worker_.routines, out_, totals, box_);
  }

  void write_means(const Region& integers) const {
    Region regions[] = {out_, integers};
    const Nest nest(box_, regions);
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

  Worker& worker_;
  const Source& source_;
  const Stage& stage_;
  const Port& operand_;
  const Reduction reduction_;
  const int slot_;
  const Index count_;
  const Index divisor_;
  const Box& box_;
  const Region& out_;
};

bool compute(Worker& worker, const Source& source, const Box& box, const Region& out) {
  const AxisReduction reduction(worker, source, box, out);
  if (!method_of<Method>(worker.stage_of(source).traits).goes_along) return reduction.across();
  if (!reduction.along_in_kernel()) reduction.along();
  return true;
}

std::string name(const Source& source) {
  constexpr const char* names[] = {"sum", "mean", "reduce_min", "reduce_max", "argmax", "any_of", "all_of"};
  const bool reversed = settings_of<ReduceSettings>(source).order_is_reversed != 0;
  return (reversed ? "argmin" : names[static_cast<int>(reduction_of(source))]) + along(source);
}

// Each result reads its whole window, however much of that its neighbour has read.
const char* slow_path(const Source& source, const Traits& /*traits*/) {
  constexpr Index long_overlap = 32;
  const Source* const operand = source.operands[0].source;
  if (operand == nullptr || slot_of(source) > 1 || reduction_of(source) == Reduction::ArgMax) return nullptr;
  if (slot_of(source) == 1) {
    return overlap_of_windows(operand) > 1 && overlap_of_windows(operand->operands[0].source) > 1
               ? "reads every element of windows on two axes; reduce one axis's windows before taking the other's"
               : nullptr;
  }
  if (operand->kind == &pass_kind && adds(source) && operand->operand_count == 2) {
    const Port* const factors = operand->operands;
    for (int i = 0; i < 2; ++i) {
      if (overlap_of_windows(factors[i].source) > 1 && factors[1 - i].rank == 1)
        return "adds up each window by itself; for a weighted sum, write correlate(x, weights)";
    }
  }
  if (overlap_of_windows(operand) < long_overlap) return nullptr;
  return adds(source) ? "adds up each long window by itself; take differences of a cumsum"
                      : "searches each long window by itself; reduce windows of a and then of b, which span a + b - 1";
}

}  // namespace

constinit const SourceKind reduce_kind = {shape, type, need, nullptr, compute, name, nullptr, slow_path};

}  // namespace weft::detail
