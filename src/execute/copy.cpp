#include "copy.hpp"

#include <bit>
#include <cstring>
#include <weft/dispatch.hpp>

#include "../geometry/nest.hpp"

namespace weft::detail {

const Routines& routines_for([[maybe_unused]] int register_bytes) noexcept {
#ifdef WEFT_X86
  const CpuLevel level = cpu_level();
  if (register_bytes == 64 || level == CpuLevel::Avx512) return routines_avx512;
  if (register_bytes == 32 || level == CpuLevel::Avx2) return routines_avx2;
#endif
  return routines_baseline;
}

namespace runtime {
namespace {

// params[0] is the routine.

void call_convert(const Cursor* cursors, const Param* params, Index length, Index rows) {
  std::bit_cast<ConvertRoutines::Convert>(params[0])(cursors[0], cursors[1], length, rows);
}

void call_copy(const Cursor* cursors, const Param* params, Index length, Index rows) {
  std::bit_cast<decltype(CopyRoutines::copy)>(params[0])(cursors[0], cursors[1], length, rows,
                                                         static_cast<Index>(params[1]));
}

// Each row is `length` bytes.
void call_copy_rows(const Cursor* cursors, const Param* params, Index length, Index rows) {
  const auto items = [cursors](int i) { return Cursor{cursors[i].data, cursors[i].row_bytes, 0}; };
  std::bit_cast<decltype(CopyRoutines::copy)>(params[0])(items(0), items(1), rows, 1, length);
}

void call_move(const Cursor* cursors, const Param* /*params*/, Index length, Index rows) {
  for (Index row = 0; row < rows; ++row) {
    const Index offset = row * cursors[0].row_bytes;
    std::memmove(cursors[0].data + offset, cursors[1].data + offset, static_cast<std::size_t>(length));
  }
}

}  // namespace

void move_down(const Caller& caller, const Cursor& to, Index distance, Index bytes, Index rows) {
  const Cursor cursors[] = {to, {to.data + distance, to.step, to.row_bytes}};
  caller.call({call_move, cursors, {}, bytes, rows});
}

void copy(const Caller& caller, const Region& to, const Region& from, int slots, const Index* lengths) {
  Region regions[] = {to, from};
  Nest nest(slots, lengths, regions);
  const auto call_for_each = [&](Kernel function, auto routine, int first, Index item_bytes) {
    const Param params[] = {std::bit_cast<Param>(routine), static_cast<Param>(item_bytes)};
    nest.for_each_index(first + 2, [&] {
      const Cursor cursors[] = {nest.cursor(0, first), nest.cursor(1, first)};
      caller.call({function, cursors, params, nest.length[first], nest.length[first + 1]});
    });
  };
  if (to.bytes != from.bytes) {
    return call_for_each(call_convert, caller.routines.conversions.convert[index_of(from.lane)][size_class(to.lane)], 0,
                         0);
  }
  // A run that is adjacent on both sides moves as one item.
  const Index* const read = regions[1].stride;
  const int first = regions[0].stride[0] == to.bytes && read[0] == to.bytes ? 1 : 0;
  const Index item_bytes = first == 1 ? to.bytes * nest.length[0] : to.bytes;
  if (first == 1 && nest.depth <= 2) {
    const Cursor cursors[] = {{regions[0].data, 1, regions[0].stride[1]}, {regions[1].data, 1, read[1]}};
    const auto routine = std::bit_cast<Param>(caller.routines.copies.copy);
    return caller.call({call_copy_rows, cursors, {&routine, 1}, item_bytes, nest.length[1]});
  }

  // The two loops of a call should hold the nearest neighbours of both sides, so that a transpose uses whole cache
  // lines.
  for (int loop = first + 2; loop < nest.depth; ++loop) {
    const Index distance = magnitude(read[loop]);
    if (distance != 0 && distance < magnitude(read[first]) && distance < magnitude(read[first + 1])) {
      nest.swap_loops(loop, first + 1);
    }
  }
  call_for_each(call_copy, caller.routines.copies.copy, first, item_bytes);
}

}  // namespace runtime
}  // namespace weft::detail
