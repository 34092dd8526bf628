// Takes samples in blocks: by cells where the table and the coordinates allow it, and else by neighbours.
#include "sampler.hpp"

#include <functional>
#include <span>

#include "../geometry/region.hpp"

namespace weft::detail::runtime {
namespace {

// Of one plane of values.
constexpr Index plane_bytes = 512;

constexpr Index in_whole_registers(Index count) { return (count + most_lanes - 1) & -most_lanes; }

// Adjacent coordinates, in whole registers: where they lie, or else in `room`.
const std::byte* adjacent(const Routines& routines, const Coordinates& all, Index first, Index count, std::byte* room) {
  std::byte* const data = all.data + first * all.step;
  if (all.step == all.bytes && count % most_lanes == 0) return data;
  routines.copies().copy({room, all.bytes, 0}, {data, all.step, 0}, count, 1, all.bytes);
  std::fill(room + count * all.bytes, room + in_whole_registers(count) * all.bytes, std::byte{});
  return room;
}

int size_class(const Coordinates& coordinates) { return coordinates.bytes == sizeof(double) ? 1 : 0; }

// Copies dense values to some items of some samples of a row.
void deliver(const Routines& routines, const SampledRow& row, std::byte* values, const Span& samples,
             const Span& items) {
  const Index bytes = bytes_of(row.lane);
  std::byte* const first = row.to.data + samples.begin * row.to.row_bytes + items.begin * row.to.step;
  if (items.length > 1 && row.to.step != bytes) {
    return routines.copies().copy({first, row.to.row_bytes, row.to.step}, {values, items.length * bytes, bytes},
                                  samples.length, items.length, bytes);
  }
  const Index pixel = items.length * bytes;
  if (row.to.row_bytes == pixel) return void(std::copy_n(values, samples.length * pixel, first));
  routines.copies().copy({first, row.to.row_bytes, 0}, {values, pixel, 0}, samples.length, 1, pixel);
}

class ByNeighbours {
 public:
  ByNeighbours(const Routines& routines, const SampledRow& row)
      : routines_(routines),
        own_(routines.table<GatherRoutines>().neighbours[row.lane == LaneType::F64 ? 1 : 0]),
        row_(row),
        bytes_(bytes_of(row.lane)) {}

  void take(Index first, Index end) {
    const Index most_items = std::min(row_.items, plane_bytes / bytes_);
    const Index at_once = plane_bytes / bytes_ / most_items;
    for (; first < end; first += most_located) {
      const Index count = std::min(most_located, end - first);
      for (int k = 0; k < row_.settings.coordinates; ++k) {
        const Coordinates& coordinates = row_.coordinates[k];
        own_.locate[size_class(coordinates)](row_.settings, row_.axes[k],
                                             adjacent(routines_, coordinates, first, count, values_[0]), count,
                                             offsets_[k], fractions_[k]);
      }
      for (located_ = 0; located_ < count; located_ += at_once) {
        samples_ = {first + located_, std::min(at_once, count - located_), 1};
        for (Index item = 0; item < row_.items; item += most_items)
          take_items({item, std::min(most_items, row_.items - item), 1});
      }
    }
  }

 private:
  void take_items(const Span& items) {
    items_ = items;
    const int axes = row_.settings.coordinates;
    for (int k = 0; k < axes && row_.settings.interpolation != Interpolation::Nearest && row_.items > 1; ++k) {
      routines_.copies().copy({spread_[k], bytes_, items.length * bytes_},
                              {fractions_[k] + located_ * bytes_, 0, bytes_}, items.length, samples_.length, bytes_);
    }
    blend(axes - 1, nullptr, values_[axes]);
    deliver(routines_, row_, values_[axes], samples_, items);
  }

  // Blends along an axis and those before it, at the offsets that the later ones have given.
  void blend(int axis, const Index* later, std::byte* sums) {
    const Index count = samples_.length * items_.length;
    const std::byte* const fractions = row_.items > 1 ? spread_[axis] : fractions_[axis] + located_ * bytes_;
    const bool is_cubic = row_.settings.interpolation == Interpolation::Cubic;
    take_neighbour(axis, is_cubic ? 1 : 0, later, sums);
    if (is_cubic) {
      own_.cubic[1](sums, sums, fractions, count);
      for (const int neighbour : {0, 2, 3}) {
        take_neighbour(axis, neighbour, later, values_[axis]);
        own_.cubic[neighbour](sums, values_[axis], fractions, count);
      }
    } else if (row_.settings.interpolation == Interpolation::Linear) {
      take_neighbour(axis, 1, later, values_[axis]);
      own_.linear(sums, values_[axis], fractions, count);
    }
  }

  void take_neighbour(int axis, int neighbour, const Index* later, std::byte* to) {
    const Index* const own = offsets_[axis][neighbour] + located_;
    if (axis > 0) {
      if (later != nullptr) std::transform(own, own + samples_.length, later, summed_, std::plus<>());
      return blend(axis - 1, later == nullptr ? own : summed_, to);
    }
    static constexpr Index none[most_located] = {};
    const Cursor& all = row_.fill;
    const Cursor fill = {all.data + samples_.begin * all.row_bytes + items_.begin * all.step, all.step, all.row_bytes};
    own_.fetch[index_of(row_.table_lane)](
        to, {row_.table + items_.begin * bytes_of(row_.table_lane), own, later == nullptr ? none : later,
             samples_.length, items_.length, row_.settings.border == Border::Constant ? &fill : nullptr});
  }

  const Routines& routines_;
  const NeighbourRoutines& own_;
  const SampledRow& row_;
  const Index bytes_;
  Index located_ = 0;  // where `samples_` start among the offsets and fractions
  Span samples_ = {};
  Span items_ = {};
  alignas(cache_line) NeighbourOffsets offsets_[most_coordinates];
  Index summed_[most_located];
  std::byte fractions_[most_coordinates][most_located * sizeof(double)];
  // Zeros, since the lanes past a plane's end are computed too, and would be slow if they were subnormal.
  std::byte spread_[most_coordinates][plane_bytes] = {};
  std::byte values_[most_coordinates + 1][plane_bytes] = {};
};

[[gnu::noinline]] void take_by_neighbours(const Routines& routines, const SampledRow& row, Index first, Index end) {
  ByNeighbours(routines, row).take(first, end);
}

CellRoutines::Blend cell_routine_for(const CellRoutines& routines, const SampledRow& row) {
  const int axes = row.settings.coordinates;
  const SampledAxis& last = row.axes[axes - 1];
  if (row.settings.interpolation != Interpolation::Linear || row.items > most_cell_items || last.length < 2 ||
      last.stride != row.items * bytes_of(row.table_lane))
    return nullptr;
  Index span = 0;
  for (const SampledAxis& axis : std::span(row.axes, row.axes + axes)) {
    // A float must hold each position and its halves.
    if (axis.length > 1 << 22) return nullptr;
    span += axis.length * magnitude(axis.stride);
  }
  return span > highest<i32> ? nullptr : routines.blend[index_of(row.table_lane)][row.items - 1][axes - 1];
}

// Returns where it has stopped: at the end, or at a block that needs more care.
[[gnu::noinline]] Index take_by_cells(const Routines& routines, const SampledRow& row, CellRoutines::Blend blend,
                                      Index first) {
  const CellRoutines& own = routines.table<GatherRoutines>().cells;
  const bool replicates = row.settings.border == Border::Replicate;
  const Index pixel = row.items * Index{sizeof(float)};
  const bool is_dense = row.to.row_bytes == pixel && (row.items == 1 || row.to.step == sizeof(float));
  const Index most = replicates ? most_cells : most_located;
  Cells cells;
  cells.table = row.table;
  for (int k = 0; k < most_coordinates; ++k) cells.apart[k] = row.axes[k].length > 1 ? row.axes[k].stride : 0;
  alignas(cache_line) std::byte room[most_cells * most_cell_items * sizeof(float)];
  for (Index count = 0; first < row.count; first += count) {
    count = std::min(most, row.count - first);
    for (int k = 0; k < row.settings.coordinates; ++k) {
      const std::byte* const coordinates = adjacent(routines, row.coordinates[k], first, count, room);
      if (!own.locate[size_class(row.coordinates[k])](cells, k, row.axes[k], coordinates, count, replicates))
        return first;
    }
    if (!blend(is_dense ? row.to.data + first * pixel : room, cells, count)) return first;
    if (!is_dense) deliver(routines, row, room, {first, count, 1}, {0, row.items, 1});
  }
  return first;
}

}  // namespace

void sample_row(const Routines& routines, const SampledRow& row) {
  const CellRoutines::Blend blend = cell_routine_for(routines.table<GatherRoutines>().cells, row);
  if (blend == nullptr) return take_by_neighbours(routines, row, 0, row.count);
  const Index block = row.settings.border == Border::Replicate ? most_cells : most_located;
  for (Index first = 0; (first = take_by_cells(routines, row, blend, first)) < row.count; first += block)
    take_by_neighbours(routines, row, first, std::min(first + block, row.count));
}

}  // namespace weft::detail::runtime
