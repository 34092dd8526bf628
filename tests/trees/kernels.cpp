#include "kernels.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace trees {
namespace {

using weft::detail::Access;
using weft::detail::Big;
using weft::detail::Cursor;
using weft::detail::Interval;
using weft::detail::LoopSteps;
using weft::detail::Param;
using weft::detail::Pass;
using weft::detail::Port;

Interval values_in(LaneType lane) {
  return weft::detail::interval_of(8 * static_cast<int>(bytes_of(lane)), lowest_in(lane) < 0);
}

LaneType lane_holding(const Interval& range, Index least_bytes) {
  auto lane = LaneType::U8;
  while (lane != LaneType::Wide && (bytes_of(lane) < least_bytes || !within(range, values_in(lane))))
    lane = static_cast<LaneType>(static_cast<int>(lane) + 1);
  return lane;
}

Interval range_of(const Pass& pass, const Port& port) {
  if (port.source != nullptr) return port.source->range;
  if (port.access == Access::Position) return {0, pass.shape.length[port.axis]};
  return port.is_mask ? Interval{0, 1} : values_in(port.lane);
}

Interval range_of(const Pass& pass, const Program& program) {
  const Operation operation = program.settings.operation;
  if (operation == Operation::Greater) return {0, 1};
  if (program.lane != LaneType::Wide) return values_in(program.lane);
  Interval a = range_of(pass, pass.operands[0]);
  for (int i = 1; i < pass.operand_count; ++i) {
    const Interval b = range_of(pass, pass.operands[i]);
    a = operation == Operation::Add        ? Interval{a.low + b.low, a.high + b.high}
        : operation == Operation::Subtract ? Interval{a.low - b.high, a.high - b.low}
        : operation == Operation::Multiply ? product_of(a, b)
                                           : hull(a, b);
  }
  return a;
}

// Whether the values are those of the only operand, and the library can write them itself.
bool needs_no_kernel(const Pass& pass, const Program& program) {
  const Port& only = pass.operands[0];
  const Port& output = pass.ports[0];
  if (pass.operand_count > 1 || pass.outputs > 1 || output.access == Access::Total) return false;
  if (program.lane != (is_integer(only.lane) ? LaneType::Wide : only.lane)) return false;
  if (!pass.has_destinations || output.lane == only.lane) return true;
  return only.source != nullptr && is_integer(only.lane) && is_integer(output.lane) &&
         within(only.source->range, values_in(output.lane));
}

// One call of a kernel.
class Call {
 public:
  static constexpr Index most = 128;

  Call(const Cursor* cursors, const Param* params, Index rows)
      : program(*std::bit_cast<const Program*>(params[0])),
        pass(*program.pass),
        row_count(pass.shape.rank > 1 ? rows : 1),
        cursors_(cursors) {}

  [[nodiscard]] std::byte* row(Index port, Index y) const {
    return cursors_[port].data + (y == 0 ? 0 : y * cursors_[port].row_bytes);
  }

  // Calls use(first, count, values) for each piece of a row.
  void for_each_piece(Index y, Index length, const auto& use) const {
    for (Index first = 0; first < length; first += most) {
      double values[most];
      const Index count = std::min(most, length - first);
      compute(y, first, count, values);
      use(first, count, values);
    }
  }

  const Program& program;
  const Pass& pass;
  const Index row_count;

 private:
  void compute(Index y, Index first, Index count, double* values) const {
    read(pass.outputs, y, first, count, values);
    for (int i = 1; i < pass.operand_count; ++i) {
      double others[most];
      read(pass.outputs + i, y, first, count, others);
      combine(program.settings.operation, values, others, count);
    }
    if (program.lane != LaneType::Wide) narrow(program.lane, values, count);
  }

  void read(Index index, Index y, Index first, Index count, double* values) const {
    const Port& port = pass.ports[index];
    const Index given = cursors_[index].step;
    const std::byte* start = row(index, y);
    Index step = port.bytes;
    if (port.access == Access::Position) {
      if (given != weft::detail::positions_in_memory || pass.shape.rank == 1) {
        const Index origin = std::bit_cast<Index>(start) - weft::detail::position_zero;
        for (Index i = 0; i < count; ++i)
          values[i] = static_cast<double>(origin + (first + i) * (pass.shape.rank == 1 ? 1 : given));
        return;
      }
      step = bytes_of(port.lane);
    } else if (port.access == Access::Pixels) {
      start += port.channel * step;
      step *= port.channels;
    } else if (given == 0 && pass.takes_broadcasts) {
      step = 0;
    }
    load(port.lane, start + first * step, step, count, values);
  }

  const Cursor* cursors_;
};

void store_rows(const Cursor* cursors, const Param* params, Index length, Index rows, const LoopSteps* /*loops*/) {
  const Call call(cursors, params, rows);
  const Pass& pass = call.pass;
  __atomic_fetch_add(&call.program.computed, length * call.row_count, __ATOMIC_RELAXED);
  for (Index y = 0; y < call.row_count; ++y) {
    call.for_each_piece(y, std::max<Index>(length, pass.step), [&](Index first, Index count, const double* values) {
      for (int i = 0; i < pass.outputs; ++i) {
        const LaneType lane = pass.has_destinations ? pass.ports[i].lane : pass.lane;
        double stored[Call::most];
        std::copy_n(values, count, stored);
        narrow(lane, stored, count);
        store(lane, stored, count, call.row(i, y) + first * bytes_of(lane));
      }
    });
  }
}

void add_to_total(const Cursor* cursors, const Param* params, Index length, Index rows, const LoopSteps* /*loops*/) {
  const Call call(cursors, params, rows);
  for (Index y = 0; y < call.row_count; ++y) {
    Big& total = *reinterpret_cast<Big*>(call.row(0, y));
    call.for_each_piece(y, std::max<Index>(length, call.pass.step),
                        [&](Index first, Index count, const double* values) {
                          for (Index i = 0; i < std::min(count, length - first); ++i)
                            total = total + static_cast<Index>(values[i]);
                        });
  }
}

}  // namespace

bool choose_kernel(Pass& pass) {
  Program& program = *std::bit_cast<Program*>(pass.params[0]);
  program.pass = &pass;
  pass.lane = program.lane;
  if (is_integer(program.lane)) {
    pass.range = range_of(pass, program);
    pass.lane = lane_holding(pass.range, 1);
  }
  pass.tier = 0;
  pass.interleaved = false;
  pass.takes_broadcasts = weft::detail::kernel_takes_broadcasts(pass.shape.rank > 1, pass.operand_count);
  if (needs_no_kernel(pass, program)) {
    pass.kernel = nullptr;
    pass.lane = pass.operands[0].lane;
    pass.step = pass.cost = 1;
    return true;
  }
  pass.kernel = pass.ports[0].access == Access::Total ? add_to_total : store_rows;
  pass.step = program.settings.step;
  pass.cost = 16 * pass.operand_count;
  for (int i = 0; i < pass.operand_count; ++i) {
    Port& port = pass.operands[i];
    if (port.channels > 1 && program.settings.reads_pixels) port.access = Access::Pixels;
    if (port.source == nullptr || !is_integer(port.lane)) continue;
    port.lane = lane_holding(port.source->range, program.settings.least_bytes);
    port.bytes = static_cast<std::uint8_t>(bytes_of(port.lane));
  }
  return true;
}

void sum_rows(const Cursor* cursors, const Param* params, Index length, Index rows, const LoopSteps* /*loops*/) {
  const Call call(cursors, params, rows);
  Values row = Values::of(length);
  for (Index y = 0; y < call.row_count; ++y) {
    call.for_each_piece(
        y, length, [&](Index first, Index count, const double* values) { std::copy_n(values, count, &row[first]); });
    *reinterpret_cast<double*>(call.row(0, y)) = sum_in_partials(row.data(), length);
  }
}

}  // namespace trees
