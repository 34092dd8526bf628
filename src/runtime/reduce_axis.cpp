// The Reduce source. It works along the axis, a result at a time, or across it, on many results at once.
#include <algorithm>
#include <bit>

#include "lanes.hpp"
#include "loops.hpp"
#include "reducer.hpp"
#include "tiles.hpp"

namespace weft::detail::runtime {
namespace {

// Up to this length, a floating sum along the last axis adds in index order like any other.
constexpr Index short_axis = 32;

constexpr Index totals_bytes = 4 << 10;

class AxisReduction {
 public:
  AxisReduction(const Context& context, const Port& port, const Box& box, const Block& out)
      : context_(context),
        port_(port),
        operand_(*port.source->operand),
        reduction_(port.source->reduction),
        slot_(slot_of(*port.source)),
        count_(operand_.shape.length[port.source->axis]),
        order_(memory_order(operand_)),
        box_(box),
        out_(out) {
    box_.step[slot_] = 1;
  }

  void run() const {
    if (!goes_along()) return across();
    const Context context{context_.routines, with_first(order_, only(slot_)), context_.caches};
    const bool is_short =
        count_ > 0 && count_ <= std::min(operand_tile_bytes / bytes_of(operand_.lane), floats_between_flushes / 2);
    is_short&& operand_.lane != LaneType::Wide ? along_short_rows(context) : along_long_rows(context);
  }

 private:
  [[nodiscard]] bool adds() const { return reduction_ <= Reduction::Mean; }
  [[nodiscard]] bool adds_floats() const { return adds() && !is_integer(operand_.lane); }
  [[nodiscard]] bool seeks_least() const { return reduction_ == Reduction::Min || reduction_ == Reduction::All; }

  // How many results lie between two neighbours on the axis, in memory.
  [[nodiscard]] Index results_inside() const {
    Index results = 1;
    for (int k = 0; order_[k] != slot_; ++k) results *= box_.length[order_[k]];
    return results;
  }

  [[nodiscard]] bool goes_along() const {
    if (count_ == 0) return true;
    if (adds_floats()) return slot_ == max_rank - 1 && count_ > short_axis;
    if (operand_.lane == LaneType::Wide || count_ > Index{highest<u32>}) return true;
    return count_ > short_axis && results_inside() <= (reduction_ == Reduction::ArgMax ? 4 : 1);
  }

  [[nodiscard]] Box operand_box(Box results, Index first, Index count) const {
    results.begin[slot_] = first;
    results.length[slot_] = count;
    return results;
  }

  [[gnu::noinline]] void along_long_rows(const Context& context) const {
    alignas(cache_line) std::byte buffer[convert_tile_bytes];
    for_each_tile(box_, ones, context.order, [&](const Box& one, const Axes& index) {
      Reducer reducer(context.routines, reduction_, operand_.lane);
      if (count_ > 0) reducer.add(context, operand_, operand_box(one, 0, count_), buffer);
      store_number(port_.lane, at(out_, index).data, reducer.result());
    });
  }

  // The lane of the values that are summed or compared. Floats are then summed in double.
  [[nodiscard]] LaneType total_lane() const {
    if (!adds() || adds_floats()) return operand_.lane;
    return lane_holding(product_of(operand_.range, Interval{count_, count_}));
  }
  [[nodiscard]] Index total_bytes(LaneType lane) const { return adds_floats() ? 8 * real_parts(lane) : bytes_of(lane); }

  // Several rows fit a tile, and each takes one call of a routine.
  [[gnu::noinline]] void along_short_rows(const Context& context) const {
    const Index bytes = bytes_of(operand_.lane);
    const LaneType lane = reduction_ == Reduction::ArgMax ? LaneType::U32 : total_lane();
    Block values;
    const bool in_place =
        find_in_memory(operand_, operand_box(box_, 0, count_), values) && values.stride[slot_] == bytes;
    const Index most = totals_bytes / total_bytes(lane);
    const Axes tile = largest_tile(box_.length, context.order, ones,
                                   in_place ? most : std::min(most, operand_tile_bytes / bytes / count_));

    alignas(cache_line) std::byte buffer[operand_tile_bytes];
    alignas(cache_line) std::byte totals[totals_bytes];
    for_each_tile(box_, tile, context.order, [&](const Box& part, const Axes& index) {
      const Box rows = operand_box(part, 0, count_);
      const Block block = in_place ? at(values, index) : dense(buffer, rows.length, context.order, bytes);
      if (!in_place) write(context, operand_, rows, operand_.lane, block);
      Loops(dense(totals, part.length, context.order, total_bytes(lane)), block, part.length)
          .for_each_plane([&](const Plane& to, const Plane& from, Index length, Index lines) {
            for (Index line = 0; line < lines; ++line) {
              reduce_rows(lane, {to.data + line * to.row_bytes, to.step, 0},
                          {from.data + line * from.row_bytes, from.step, 0}, length);
            }
          });
      finish(context, lane, part.length, at(out_, index), totals, totals);
    });
  }

  void reduce_rows(LaneType lane, Plane totals, Plane rows, Index count) const {
    const ReduceRoutines::Along& routines = context_.routines.reductions.along[index_of(real_lane(operand_.lane))];
    const auto each = [&](auto reduce_row) {
      for (Index i = 0; i < count; ++i) reduce_row(rows.data + i * rows.step, totals.data + i * totals.step);
    };
    if (adds_floats()) {
      each([&](const std::byte* row, std::byte* total) {
        double pair[2];
        routines.sum_to_pair(row, count_ * real_parts(lane), pair);
        if (lane == LaneType::C32) put(total + sizeof(double), pair[1]);
        put(total, lane == LaneType::C32 ? pair[0] : pair[0] + pair[1]);
      });
    } else if (adds()) {
      each([&](const std::byte* row, std::byte* total) {
        store_number(lane, total, {routines.sum(row, count_), 0, 0});
      });
    } else if (reduction_ == Reduction::ArgMax) {
      each([&](const std::byte* row, std::byte* position) {
        std::byte largest[sizeof(u64)];
        routines.max(row, count_, largest);
        put(position, static_cast<u32>(routines.find(row, count_, largest)));
      });
    } else {
      const auto extreme = seeks_least() ? routines.min : routines.max;
      each([&](const std::byte* row, std::byte* total) { extreme(row, count_, total); });
    }
  }

  using Fold = ReduceRoutines::Across::Fold;

  // Null if values must first be converted to the lane of the totals.
  [[nodiscard]] Fold fold_routine(LaneType lane, LaneType values) const {
    const auto& folds = context_.routines.reductions.across[index_of(real_lane(values))];
    if (!same_bytes(lane, values)) return adds() && lane != LaneType::Wide ? folds.widening[size_class(lane)] : nullptr;
    if (adds()) return folds.sum;
    if (reduction_ == Reduction::ArgMax) return lane == values ? folds.argmax : nullptr;
    return seeks_least() ? folds.min : folds.max;
  }

  // Where order does not matter, few results would waste most of a vector, so this many rows are taken as one.
  [[nodiscard]] Index rows_together(Index results, Index bytes_of_total) const {
    if (is_ordered(reduction_, operand_.lane) || results > max_step || count_ < 8 * max_step) return 1;
    return static_cast<Index>(
        std::bit_floor(static_cast<u64>(std::min(totals_bytes / bytes_of_total, Index{8} * max_step) / results)));
  }

  [[gnu::noinline]] void across() const {
    const Context context{context_.routines, with_last(order_, only(slot_)), context_.caches};
    const bool ranks_integers = reduction_ == Reduction::ArgMax && is_integer(operand_.lane);
    const LaneType lane = ranks_integers ? lane_holding(operand_.range, 4) : total_lane();
    const LaneType value_lane = fold_routine(lane, operand_.lane) != nullptr ? operand_.lane : lane;
    const Fold fold = fold_routine(lane, value_lane);
    const Index bytes = bytes_of(value_lane);
    const Index capacity = operand_tile_bytes / std::max(bytes, bytes_of(operand_.lane));
    // An axis that is innermost in memory is transposed, and that needs whole cache lines of it.
    const Index least_rows = std::min(count_, results_inside() < 16 ? short_axis : 4);
    const Axes tile = largest_tile(box_.length, context.order, ones,
                                   std::min(totals_bytes / total_bytes(lane), capacity / least_rows));

    alignas(cache_line) std::byte buffer[operand_tile_bytes];
    alignas(cache_line) std::byte totals[totals_bytes];
    alignas(cache_line) std::byte positions[totals_bytes];
    for_each_tile(box_, tile, context.order, [&](const Box& part, const Axes& index) {
      const Index results = volume(part.length);
      const Index together = rows_together(results, total_bytes(lane));
      const Index most_rows = capacity / results & -together;
      const Index line_bytes = results * total_bytes(lane);
      const auto size = static_cast<std::size_t>(together * line_bytes);
      if (adds()) std::memset(totals, 0, size);
      if (reduction_ == Reduction::ArgMax) std::memset(positions, 0, size);
      for (Index first = 0; first < count_; first += most_rows) {
        const Index rows = std::min(most_rows, count_ - first);
        const Box values = operand_box(part, first, rows);
        Block block;
        if (!same_bytes(value_lane, operand_.lane) || !find_in_memory(operand_, values, block) ||
            run_length(block, values.length, context.order, bytes) < (together > 1 ? rows * results : results)) {
          block = dense(buffer, values.length, context.order, bytes);
          write(context, operand_, values, value_lane, block);
        }
        if (first == 0 && !adds()) std::memcpy(totals, block.data, size);
        const Index length = results * real_parts(lane);
        const Index rest = rows & (together - 1);
        fold(
            {totals, positions, block.data, together * length, together * block.stride[slot_], rows / together, first});
        if (rest > 0) fold({totals, nullptr, at(block, slot_, rows - rest).data, rest * length, 0, 1, 0});
      }
      for (Index half = together / 2; half > 0; half /= 2) {
        fold_routine(lane, lane)({totals, nullptr, totals + half * line_bytes, half * results, 0, 1, 0});
      }
      finish(context, lane, part.length, at(out_, index), totals, positions);
    });
  }

  void finish(const Context& context, LaneType lane, const Axes& length, const Block& out, std::byte* totals,
              std::byte* positions) const {
    const auto deliver = [&](std::byte* values, LaneType their_lane) {
      convert(context.routines, out, port_.lane, dense(values, length, context.order, bytes_of(their_lane)), their_lane,
              length);
    };
    if (reduction_ == Reduction::ArgMax) {
      return deliver(positions, bytes_of(lane) == 4 ? LaneType::U32 : LaneType::U64);
    }
    if (adds_floats()) {
      const Index count = volume(length) * real_parts(lane);
      context.routines.reductions.finish_totals(totals, count, reduction_ == Reduction::Mean ? count_ : 1,
                                                lane != LaneType::F64);
      return deliver(totals, lane);
    }
    if (reduction_ != Reduction::Mean) return deliver(totals, lane);

    const Block sums = dense(totals, length, context.order, bytes_of(lane));
    visit_lane(lane, [&]<class T>(T) {
      Loops(out, sums, length).for_each_plane([this](Plane to, Plane from, Index columns, Index rows) {
        for (Index row = 0; row < rows; ++row) {
          for (Index i = 0; i < columns; ++i) {
            const auto total = static_cast<double>(value_at<T>(from.data + row * from.row_bytes + i * from.step));
            put(to.data + row * to.row_bytes + i * to.step, mean_of(total, count_));
          }
        }
      });
    });
  }

  const Context& context_;
  const Port& port_;
  const Pass& operand_;
  const Reduction reduction_;
  const int slot_;
  const Index count_;
  const Order order_;
  Box box_;
  const Block& out_;
};

}  // namespace

void write_reduce(const Context& context, const Port& port, const Box& box, const Block& out) {
  AxisReduction(context, port, box, out).run();
}

}  // namespace weft::detail::runtime
