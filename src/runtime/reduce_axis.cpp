// The Reduce source. It works along the axis, a result at a time, or across it, on many results at once.
#include <algorithm>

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

  void run() const { goes_along() ? along() : across(); }

 private:
  [[nodiscard]] bool adds_floats() const { return reduction_ <= Reduction::Mean && !is_integer(operand_.lane); }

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
    return count_ > short_axis && results_inside() <= 4;
  }

  [[nodiscard]] Box operand_box(Box results, Index first, Index count) const {
    results.begin[slot_] = first;
    results.length[slot_] = count;
    return results;
  }

  [[gnu::noinline]] void along() const {
    const Context context{context_.routines, with_first(order_, only(slot_)), context_.caches};
    const Index bytes = bytes_of(operand_.lane);
    Reducer reducer(context.routines, reduction_, operand_.lane);
    alignas(cache_line) std::byte buffer[operand_tile_bytes];

    Block found;
    const bool in_place =
        count_ > 0 && find_in_memory(operand_, operand_box(box_, 0, count_), found) && found.stride[slot_] == bytes;
    const Index rows = count_ == 0 ? 0 : operand_tile_bytes / bytes / count_;
    if (!in_place && rows == 0) {
      return for_each_tile(box_, ones, context.order, [&](const Box& one, const Axes& index) {
        reducer.restart();
        if (count_ > 0) reducer.add(context, operand_, operand_box(one, 0, count_), buffer);
        store_number(port_.lane, at(out_, index).data, reducer.result());
      });
    }
    const Axes tile = in_place ? box_.length : largest_tile(box_.length, context.order, ones, rows);
    for_each_tile(box_, tile, context.order, [&](const Box& part, const Axes& index) {
      if (!in_place) {
        const Box values = operand_box(part, 0, count_);
        found = dense(buffer, values.length, context.order, bytes);
        write(context, operand_, values, operand_.lane, found);
      }
      Loops(at(out_, index), found, part.length).for_each_plane([&](Plane to, Plane from, Index length, Index lines) {
        for (Index line = 0; line < lines; ++line) {
          for (Index i = 0; i < length; ++i) {
            reducer.restart();
            reducer.add(from.data + line * from.row_bytes + i * from.step, count_);
            store_number(port_.lane, to.data + line * to.row_bytes + i * to.step, reducer.result());
          }
        }
      });
    });
  }

  // The lane in which the routine takes the operand's values.
  [[nodiscard]] LaneType value_lane() const {
    if (!is_integer(operand_.lane)) return operand_.lane;
    if (reduction_ == Reduction::ArgMax) return lane_holding(operand_.range, 4);
    if (reduction_ > Reduction::Mean) return operand_.lane;
    return lane_holding(product_of(operand_.range, Interval{count_, count_}));
  }

  [[nodiscard]] ReduceRoutines::Across::Fold fold_routine(LaneType lane) const {
    const auto& folds = context_.routines.reductions.across[index_of(lane == LaneType::C32 ? LaneType::F32 : lane)];
    if (reduction_ <= Reduction::Mean) return folds.sum;
    if (reduction_ == Reduction::ArgMax) return folds.argmax;
    return reduction_ == Reduction::Min || reduction_ == Reduction::All ? folds.min : folds.max;
  }

  [[gnu::noinline]] void across() const {
    const Context context{context_.routines, with_last(order_, only(slot_)), context_.caches};
    const LaneType lane = value_lane();
    const Index bytes = bytes_of(lane);
    const Index parts = lane == LaneType::C32 ? 2 : 1;
    const Index total_bytes = adds_floats() ? 8 * parts : bytes;
    const Index capacity = operand_tile_bytes / bytes;
    // An axis that is innermost in memory is transposed, and that needs whole cache lines of it.
    const Index least_rows = std::min(count_, results_inside() < 16 ? short_axis : 4);
    const Axes tile =
        largest_tile(box_.length, context.order, ones, std::min(totals_bytes / total_bytes, capacity / least_rows));

    alignas(cache_line) std::byte buffer[operand_tile_bytes];
    alignas(cache_line) std::byte totals[totals_bytes];
    alignas(cache_line) std::byte positions[totals_bytes];
    const auto fold = fold_routine(lane);
    for_each_tile(box_, tile, context.order, [&](const Box& part, const Axes& index) {
      const Index results = volume(part.length);
      const Index rows = std::max<Index>(capacity / results, 1);
      const auto size = static_cast<std::size_t>(results * total_bytes);
      if (reduction_ <= Reduction::Mean) std::memset(totals, 0, size);
      if (reduction_ == Reduction::ArgMax) std::memset(positions, 0, size);
      for (Index first = 0; first < count_; first += rows) {
        const Box values = operand_box(part, first, std::min(rows, count_ - first));
        Block block;
        if (!same_bytes(lane, operand_.lane) || !find_in_memory(operand_, values, block) ||
            run_length(block, part.length, context.order, bytes) < results) {
          block = dense(buffer, values.length, context.order, bytes);
          write(context, operand_, values, lane, block);
        }
        if (first == 0 && reduction_ > Reduction::Mean) std::memcpy(totals, block.data, size);
        fold({totals, positions, block.data, results * parts, block.stride[slot_], values.length[slot_], first});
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
      const Index count = volume(length) * (lane == LaneType::C32 ? 2 : 1);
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
