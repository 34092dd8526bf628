// scatter_add. Values are added to sums in a wide lane, and the totals are written only once all are known to fit.
#include <cmath>
#include <optional>
#include <vector>
#include <weft/runtime/products.hpp>

#include "../check/overlap.hpp"
#include "../geometry/nest.hpp"
#include "../routines/products/table.hpp"
#include "copy.hpp"
#include "execute.hpp"
#include "workspace.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

constexpr Index positions_at_once = 512;
// With more totals than this for each position, only the rows that are named get sums.
constexpr Index most_totals_per_position = 64;

void scatter_wide(const Scattering& rows) {
  for (Index n = 0; n < rows.count; ++n) {
    for (Index i = 0; i < rows.width && rows.positions[n] < rows.sum_rows; ++i) {
      std::byte* const sum =
          rows.sums + static_cast<Index>(rows.positions[n]) * rows.sum_row_bytes + i * Index{sizeof(Big)};
      put(sum, value_at<Big>(sum) + value_at<Big>(rows.values + n * rows.value_row_bytes + i * Index{sizeof(Big)}));
    }
  }
}

// Floating sums start from their totals. Integer ones start from 0, so that a large total needs no wider lane.
template <class T, class Sum>
std::optional<T> new_total(T total, Sum sum, const Interval& limits) {
  if constexpr (Real<T>) {
    return static_cast<T>(sum);
  } else if constexpr (Real<Sum>) {
    // A total that nothing has changed may have more bits than a double.
    if (sum == static_cast<Sum>(total)) return total;
    if (!(std::abs(sum) < 0x1p65)) return std::nullopt;
    return new_total(T{0}, Big(static_cast<i128>(std::nearbyint(sum))), limits);
  } else {
    const Big exact = Big(total) + sum;
    return within({exact, exact}, limits) ? std::optional(static_cast<T>(exact)) : std::nullopt;
  }
}

// Some rows of totals, and their sums.
struct Rows {
  Cursor totals;
  Cursor sums;
  Index length;
  Index count;
};

std::byte* at(const Cursor& rows, Index x, Index y) { return rows.data + x * rows.step + y * rows.row_bytes; }

template <class T>
void start_sums(const Rows& rows) {
  for (Index y = 0; y < rows.count; ++y) {
    for (Index x = 0; x < rows.length; ++x)
      put(at(rows.sums, x, y), static_cast<double>(value_at<T>(at(rows.totals, x, y))));
  }
}

// Puts the new totals in the places of their sums. Returns the row of one that does not fit, or -1.
template <class T, class Sum>
Index finish_sums(const Rows& rows, const Interval& limits) {
  for (Index y = 0; y < rows.count; ++y) {
    for (Index x = 0; x < rows.length; ++x) {
      const std::optional<T> total =
          new_total(value_at<T>(at(rows.totals, x, y)), value_at<Sum>(at(rows.sums, x, y)), limits);
      if (!total) return y;
      put(at(rows.sums, x, y), *total);
    }
  }
  return -1;
}

struct Steps {
  void (*start)(const Rows& rows);
  Index (*finish)(const Rows& rows, const Interval& limits);
};

Steps steps_for(LaneType totals, LaneType sums) {
  return visit_lane(totals, [sums]<class T>(T) -> Steps {
    if constexpr (Integer<T>) {
      if (sums != LaneType::F64) return {nullptr, sums == LaneType::S64 ? finish_sums<T, i64> : finish_sums<T, Big>};
    }
    if constexpr (!std::same_as<T, Big>) return {start_sums<T>, finish_sums<T, double>};
    return {};
  });
}

class Scatter final : public Consumer {
 public:
  Scatter(const Pass& values, const Port& totals, const Port& positions, const Interval& limits)
      : routines_(values.register_bytes),
        totals_(totals),
        positions_(positions),
        limits_(limits),
        first_slot_(totals.rank - 1),
        count_(positions.shape[0]),
        row_(whole(totals).with(first_slot_, {0, 1, 1})),
        rows_(totals.shape[0]) {}

  void prepare(const Pass& values, Traits& traits) override {
    const ScatterRoutines& table = routines_.table<ScatterRoutines>();
    if (!is_integer(values.lane)) {
      lane_ = LaneType::F64;
      add_ = values.lane == LaneType::F32 ? table.floats : table.doubles;
    } else {
      lane_ = within(product_of(values.range, Interval{0, count_}), values_of<i64>) ? LaneType::S64 : LaneType::Wide;
      add_ = lane_ == LaneType::S64 ? table.integers : scatter_wide;
    }
    traits.reads = is_integer(lane_) ? lane_ : values.lane;
    traits.order = Order();
  }

  Result run(const Program& program) {
    const Pass& values = *program.pass;
    Extents wanted = shape_of(totals_);
    wanted.length[0] = count_;
    Port like = {};
    like.rank = values.shape.rank;
    std::copy_n(values.shape.length, like.rank, like.shape);
    if (!broadcasts_to(like, wanted)) {
      return failure(
          ErrorCode::ShapeMismatch,
          "scatter_add's values of shape %s do not broadcast to %s, which is a row of totals for each position",
          values.shape, wanted);
    }
    if (count_ == 0 || size_of(totals_) == 0) return {};
    if (rows_ > count_ && size_of(totals_) / most_totals_per_position > count_) list_named_rows();

    Index bytes = 0;
    sums_ = dense(totals_.rank, lengths_of(row_), Order(), lane_, bytes_of(lane_), bytes, highest<Index>);
    sums_.stride[first_slot_] = (row_.volume() == 3 ? 4 : row_.volume()) * sums_.bytes;
    const Workspace memory(std::max<Index>(rows_, 1) * sums_.stride[first_slot_]);
    if (memory.data() == nullptr)
      return failure(ErrorCode::BadArgument, "there is not enough memory for sums of shape %s", shape_of(totals_));
    sums_.data = memory.data();
    std::fill_n(sums_.data, rows_ * sums_.stride[first_slot_], std::byte{});
    return update(program);
  }

  void take(const Piece& piece) override {
    // Where the values broadcast, a piece stands for the whole axis.
    Box box = row_.with(first_slot_, {0, count_, 1});
    Region regions[] = {sums_, piece.inputs[0]};
    for (int slot = 0; slot < box.rank; ++slot) {
      const bool is_own = length_on(piece.stage.operands[0], slot) != 1;
      if (is_own) box[slot] = piece.box[slot];
      if (!is_own) regions[1].stride[slot] = 0;
      if (slot != first_slot_) regions[0].move(slot, box[slot].begin);
    }
    const Span listed = std::exchange(box[first_slot_], {0, 1, 1});
    const Index value_row_bytes = regions[1].stride[first_slot_];
    Nest nest(box, regions);
    nest.start_with_adjacent();
    // Rows of three are added as four: the next row's first value goes to a spare sum.
    const bool spills = row_.volume() == 3 && nest.length[0] == 3 && value_row_bytes == 3 * regions[1].bytes;
    for (Index done = 0; done < listed.length; done += positions_at_once) {
      alignas(cache_line) u64 positions[positions_at_once];
      const Index count = std::min(positions_at_once, listed.length - done);
      read_positions(positions, listed.begin + done, count);
      if (is_sparse_)
        std::ranges::transform(positions, positions + count, positions,
                               [this](u64 position) { return row_of_sums(position); });
      nest.for_each_index(1, [&] {
        const auto add = [&](Index first, Index end, Index width) {
          add_({regions[0].data, sums_.stride[first_slot_], static_cast<u64>(rows_), positions + first,
                regions[1].data + (done + first) * value_row_bytes, value_row_bytes, end - first, width});
        };
        const Index spilling = !spills ? 0 : done + count == listed.length ? count - 1 : count;
        if (spilling > 0) add(0, spilling, 4);
        if (spilling < count) add(spilling, count, nest.length[0]);
      });
    }
  }

 private:
  // A negative position becomes one past any row.
  void read_positions(u64* to, Index first, Index count) const {
    const Index step = positions_.strides[0] * positions_.bytes;
    copy(routines_, {reinterpret_cast<std::byte*>(to), {sizeof(u64)}, sizeof(u64), LaneType::U64},
         {positions_.data + first * step, {step}, positions_.bytes, positions_.lane}, 1, &count);
  }

  void list_named_rows() {
    named_.resize(static_cast<std::size_t>(count_));
    read_positions(named_.data(), 0, count_);
    std::erase_if(named_, [this](u64 position) { return position >= static_cast<u64>(rows_); });
    std::sort(named_.begin(), named_.end());
    named_.erase(std::unique(named_.begin(), named_.end()), named_.end());
    rows_ = std::ssize(named_);
    is_sparse_ = true;
  }

  // Past the last for a position outside, since that is above all that are named.
  [[nodiscard]] u64 row_of_sums(u64 position) const {
    return static_cast<u64>(std::lower_bound(named_.begin(), named_.end(), position) - named_.begin());
  }

  // Calls visit(rows, position) for all the totals that have sums, with the position of the first row.
  void for_all_rows(const auto& visit) const {
    const Region all = memory_of(totals_, whole(totals_));
    Region regions[] = {sums_, all};
    const Nest nest(row_, regions);
    const Index together = is_sparse_ ? 1 : rows_;
    nest.for_each_index(1, [&] {
      for (Index row = 0; row < rows_; row += together) {
        const Index position = is_sparse_ ? static_cast<Index>(named_[static_cast<std::size_t>(row)]) : 0;
        const auto rows_of = [](const Cursor& first, Index pitch, Index from) {
          return Cursor{first.data + from * pitch, first.step, pitch};
        };
        visit(Rows{rows_of(nest.cursor(1), all.stride[first_slot_], position),
                   rows_of(nest.cursor(0), sums_.stride[first_slot_], row), nest.length[0], together},
              position);
      }
    });
  }

  Result update(const Program& program) {
    const Steps steps = steps_for(totals_.lane, lane_);
    if (steps.start != nullptr) for_all_rows([&](const Rows& rows, Index /*position*/) { steps.start(rows); });
    if (const Result result = execute(program, this); !result.ok()) return result;
    Index misfit = -1;
    for_all_rows([&](const Rows& rows, Index position) {
      if (const Index row = steps.finish(rows, limits_); row >= 0) misfit = position + row;
    });
    if (misfit >= 0) {
      return failure(ErrorCode::TooWide,
                     "scatter_add's total at position %d does not fit its element type; use wider totals", misfit);
    }
    for_all_rows([&](const Rows& rows, Index /*position*/) {
      routines_.copies().copy(rows.totals, rows.sums, rows.length, rows.count, totals_.bytes);
    });
    return {};
  }

  const Routines routines_;
  const Port& totals_;
  const Port& positions_;
  const Interval& limits_;
  const int first_slot_;  // the one that positions count along
  const Index count_;     // of positions
  const Box row_;
  Index rows_;  // of sums
  bool is_sparse_ = false;
  std::vector<u64> named_;  // if so, their positions in order
  LaneType lane_ = LaneType::F64;
  ScatterRoutines::Add add_ = nullptr;
  Region sums_ = {};
};

}  // namespace

Result add_at_positions(Pass& values, Port& totals, const Port& positions, const Interval& limits) {
  if (size_of(totals) > 0) {
    Pass alone = {};
    alone.kind = &pass_kind;
    alone.ports = &totals;
    alone.outputs = 1;
    if (const Hazard hazard = find_hazard(alone); hazard.conflict != Conflict::None) return refusal_of(hazard);
  }
  Scatter scatter(values, totals, positions, limits);
  return with_program(values, {.may_allocate = true}, &scatter,
                      [&](const Program& program) { return scatter.run(program); });
}

}  // namespace weft::detail
