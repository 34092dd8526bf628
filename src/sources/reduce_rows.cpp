// A reduction along rows in any order, which takes many rows in one call.
#include "../execute/copy.hpp"
#include "../routines/reduce_table.hpp"
#include "reduce.hpp"

namespace weft::detail::runtime {
namespace {

// Fewer rows are reduced sooner one by one.
constexpr Index least_rows = 4;
// That are searched for their extremes' places while they are still in the cache.
constexpr Index searched_bytes = 16 << 10;

// The lane in which the routines give a step's results, before any division; or Other.
LaneType lane_of_results(const Source& step, LaneType values) {
  const Reduction reduction = settings_of<ReduceSettings>(step).reduction;
  if (values == LaneType::Wide || real_parts(values) > 1) return LaneType::Other;
  if (reduction > Reduction::Mean) return reduction == Reduction::ArgMax ? LaneType::U32 : values;
  if (!is_integer(values)) return LaneType::Other;
  if (bytes_of(values) <= 4 && within(step.range, values_of<i32>)) return LaneType::S32;
  const LaneType lane = lane_holding(step.range, 8);
  return reduction == Reduction::Sum && bytes_of(values) >= 4 && lane != LaneType::Wide ? lane : LaneType::Other;
}

}  // namespace

bool goes_by_rows(const Source& step, const Port& values) {
  const int slot = slot_of(step);
  const Index count = length_on(values, slot);
  const Reduction reduction = settings_of<ReduceSettings>(step).reduction;
  // A sum's lanes have four bytes, and a search takes a whole register for each row.
  const Index least = reduction == Reduction::ArgMax ? 16 : reduction <= Reduction::Mean ? 4 : 2;
  if (count < least || count > ValueRows::most_values || size_of(values) < least_rows * count ||
      lane_of_results(step, values.lane) == LaneType::Other)
    return false;
  // Other short rows would take a register each, so they are better transposed.
  const Index bytes = count * bytes_of(values.lane);
  if (bytes < 32 && (bytes & (bytes - 1)) != 0 && count != 3) return false;
  Base base = {&values, lens_onto(values)};
  look_beneath(base);
  const int beneath = base.lens.slot[slot];
  const bool is_innermost = base.stage() != nullptr ? base.stage()->traits.order[0] == beneath
                                                    : base.port->strides[base.port->rank - 1 - beneath] == 1;
  // Windows that overlap are better taken across.
  for (int other = 0; other < values.rank; ++other) {
    if (other != slot && base.lens.moves(other, beneath) && magnitude(base.lens.factor[other]) < count) return false;
  }
  return is_innermost && base.lens.factor[slot] == 1;
}

bool reduce_rows(const Piece& piece, const Nest& nest, Index divisor) {
  const auto settings = settings_of<ReduceSettings>(piece.source);
  const LaneType values = piece.stage.traits.reads;
  const LaneType lane = lane_of_results(piece.source, values);
  const Region& out = nest.regions[0];
  const Region& in = nest.regions[1];
  const Index count = length_on(piece.stage.operands[0], slot_of(piece.source));
  if (lane == LaneType::Other || count < 2 || count > ValueRows::most_values || in.stride[0] <= 0 ||
      in.stride[0] > count * in.bytes + ValueRows::widest_gap || (nest.length[0] < least_rows && count > partial_sums))
    return false;

  const auto& routines = piece.routines.table<RowRoutines>().of[index_of(values)];
  const bool ranks = settings.reduction == Reduction::ArgMax;
  const bool divides = settings.reduction == Reduction::Mean;
  const Index bytes = divides ? Index{sizeof(double)} : bytes_of(lane);
  const bool is_direct = out.bytes == bytes && out.stride[0] == bytes;
  constexpr Index most_rows = 256;
  alignas(cache_line) std::byte earlier[most_rows * sizeof(double)];
  alignas(cache_line) std::byte results[most_rows * sizeof(double)];
  const Index block = ranks                   ? std::clamp(searched_bytes / in.stride[0] & -16, Index{16}, most_rows)
                      : is_direct && !divides ? nest.length[0]
                      : divides               ? most_rows
                                              : Index{sizeof results} / bytes;
  nest.for_each_index(1, [&] {
    for (Index first = 0; first < nest.length[0]; first += block) {
      const ValueRows rows = {in.data + first * in.stride[0], count, in.stride[0],
                              std::min(block, nest.length[0] - first)};
      const Region part = out.at(0, first);
      std::byte* const to = is_direct ? part.data : results;
      std::byte* const reduced = ranks || divides ? earlier : to;
      if (settings.reduction <= Reduction::Mean) {
        routines.sums[bytes_of(lane) / 8](reduced, rows);
      } else {
        routines.extremes(reduced, rows, seeks_least(settings.reduction) || settings.order_is_reversed != 0);
      }
      if (ranks) routines.places(to, rows, earlier);
      if (divides) piece.routines.reductions().means(to, earlier, rows.rows, divisor);
      if (!is_direct) copy(piece.routines, part, {results, {bytes}, bytes, lane}, 1, &rows.rows);
    }
  });
  return true;
}

}  // namespace weft::detail::runtime
