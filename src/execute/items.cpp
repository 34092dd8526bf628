#include "items.hpp"

#include <cstring>
#include <utility>
#include <weft/runtime/request.hpp>

#include "../geometry/nest.hpp"

namespace weft::detail {

using runtime::with_mover;

void runtime::gather(const Region& to, const Region& from, const Box& box, int slot, std::span<const Index> positions) {
  Region regions[] = {to, from};
  Nest nest(box.with(slot, {0, 1, 1}), regions);
  nest.start_with_adjacent();
  with_mover(static_cast<std::size_t>(nest.length[0] * to.bytes), [&](auto move) {
    nest.for_each_index(1, [&, to_step = to.stride[slot], from_step = from.stride[slot]] {
      std::byte* next = regions[0].data;
      const std::byte* const first = regions[1].data;
      for (const Index position : positions) move(std::exchange(next, next + to_step), first + position * from_step);
    });
  });
}

void copy_chosen(void* to, Index count, const void* from, const bool* flags, std::size_t item_bytes) noexcept {
  with_mover(item_bytes, [=](auto move) {
    auto* const first = static_cast<std::byte*>(to);
    const auto* next = static_cast<const std::byte*>(from);
    // Every item is copied, and the next overwrites one that is not chosen: a branch would be hard to predict.
    for (std::size_t done = 0, i = 0; done < static_cast<std::size_t>(count); next += item_bytes) {
      move(first + done * item_bytes, next);
      done += flags[i++] ? 1 : 0;
    }
  });
}

}  // namespace weft::detail
