#include "copy.hpp"

#include <weft/dispatch.hpp>

#include "../geometry/nest.hpp"

namespace weft::detail {

Routines::Routines([[maybe_unused]] int callers_register_bytes) noexcept : register_bytes_(16) {
#ifdef WEFT_X86
  const CpuLevel level = cpu_level();
  register_bytes_ = std::max(callers_register_bytes, level == CpuLevel::Avx512 ? 64
                                                     : level == CpuLevel::Avx2 ? 32
                                                                               : 16);
#endif
}

namespace runtime {

void copy(const Routines& routines, const Region& to, const Region& from, int slots, const Index* lengths) {
  if (to.bytes == from.bytes) return copy_items(routines, to, from, slots, lengths);
  Region regions[] = {to, from};
  const Nest nest(slots, lengths, regions);
  const auto convert = routines.conversions().convert[index_of(from.lane)][size_class(to.lane)];
  nest.for_each_index(2, [&] { convert(nest.cursor(0), nest.cursor(1), nest.length[0], nest.length[1]); });
}

void copy_items(const Routines& routines, const Region& to, const Region& from, int slots, const Index* lengths) {
  if (slots <= 2 && to.stride[0] == to.bytes && from.stride[0] == to.bytes && (slots == 1 || to.stride[1] >= 0)) {
    return copy_rows(routines, {to.data, to.bytes, to.stride[1]}, {from.data, to.bytes, from.stride[1]}, lengths[0],
                     slots == 2 ? lengths[1] : 1, to.bytes);
  }
  Region regions[] = {to, from};
  Nest nest(slots, lengths, regions);
  // A run that is adjacent on both sides moves as one item.
  const Index* const read = regions[1].stride;
  const int first = regions[0].stride[0] == to.bytes && read[0] == to.bytes ? 1 : 0;
  const Index item_bytes = first == 1 ? to.bytes * nest.length[0] : to.bytes;

  // The two loops of a call should hold the nearest neighbours of both sides, so that a transpose uses whole cache
  // lines.
  for (int loop = first + 2; loop < nest.depth; ++loop) {
    const Index distance = magnitude(read[loop]);
    if (distance != 0 && distance < magnitude(read[first]) && distance < magnitude(read[first + 1])) {
      nest.swap_loops(loop, first + 1);
    }
  }
  nest.for_each_index(first + 2, [&] {
    routines.copies().copy(nest.cursor(0, first), nest.cursor(1, first), nest.length[first], nest.length[first + 1],
                           item_bytes);
  });
}

}  // namespace runtime
}  // namespace weft::detail
