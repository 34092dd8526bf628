#include "nest.hpp"

#include <utility>

#include "ports.hpp"

namespace weft::detail::runtime {

int sort_slots(int slots, const Index* lengths, const Index* strides, i8* sorted) {
  const auto key = [strides](int slot) { return static_cast<std::size_t>(magnitude(strides[slot]) - 1); };
  int count = 0;
  for (int slot = 0; slot < slots; ++slot) {
    if (lengths[slot] == 1) continue;
    int place = count++;
    for (; place > 0 && key(sorted[place - 1]) > key(slot); --place) sorted[place] = sorted[place - 1];
    sorted[place] = static_cast<i8>(slot);
  }
  return count;
}

Order memory_order(const Port& port) {
  Order order;
  // Most are in row-major order.
  int k = port.rank - 1;
  while (k > 0 && port.strides[k] > 0 && port.strides[k - 1] >= port.strides[k]) --k;
  if (k <= 0) return order;
  Index lengths[max_rank] = {};
  Index strides[max_rank] = {};
  for (int slot = 0; slot < port.rank; ++slot) {
    strides[slot] = port.strides[port.rank - 1 - slot];
    lengths[slot] = strides[slot] == 0 ? 1 : length_on(port, slot);
  }
  i8 sorted[max_rank];
  sort_slots(port.rank, lengths, strides, sorted);
  for (int place = 0, next = 0; place < port.rank; ++place) {
    if (lengths[place] != 1) order.set(place, sorted[next++]);
  }
  return order;
}

static void reverse(std::span<Region> regions, int slot, Index length) {
  for (Region& region : regions) {
    region.data += (length - 1) * region.stride[slot];
    region.stride[slot] = -region.stride[slot];
  }
}

bool Nest::take_rows(const Index* lengths, const Index* strides) {
  if (strides[0] <= 0 || (lengths[1] > 1 && strides[1] < strides[0])) return false;
  bool are_one = true;
  for (const Region& region : regions) are_one &= region.stride[1] == region.stride[0] * lengths[0];
  depth = are_one || lengths[1] == 1 ? 1 : 2;
  length[0] = lengths[0];
  length[depth - 1] *= lengths[1];
  if (depth == 1) {
    for (Region& region : regions) region.stride[1] = 0;
  }
  return true;
}

Nest::Nest(int slots, const Index* lengths, std::span<Region> all, std::size_t lead) : regions(all) {
  if (slots == 1 && lengths[0] > 1 && regions[lead].stride[0] >= 0) {
    length[depth++] = lengths[0];
    return;
  }
  if (slots == 2 && lengths[0] > 1 && take_rows(lengths, regions[lead].stride)) return;
  i8 sorted[most_loops];
  const int count = sort_slots(slots, lengths, regions[lead].stride, sorted);
  int slot_of_loop[most_loops];
  for (int place = 0; place < count; ++place) {
    const int slot = sorted[place];
    if (regions[lead].stride[slot] < 0) reverse(regions, slot, lengths[slot]);
    const auto continues = [&](const Region& region) {
      return region.stride[slot] == region.stride[slot_of_loop[depth - 1]] * length[depth - 1];
    };
    if (depth == 0 || !std::ranges::all_of(regions, continues)) slot_of_loop[depth++] = slot;
    length[depth - 1] *= lengths[slot];
  }
  bool in_place = true;
  for (int loop = 0; loop < depth; ++loop) in_place = in_place && slot_of_loop[loop] == loop;
  for (Region& region : regions) {
    if (!in_place) {
      const Region before = region;
      for (int loop = 0; loop < depth; ++loop) region.stride[loop] = before.stride[slot_of_loop[loop]];
    }
    for (int loop = depth; loop < slots; ++loop) region.stride[loop] = 0;
  }
}

void Nest::swap_loops(int a, int b) {
  std::swap(length[a], length[b]);
  for (Region& region : regions) std::swap(region.stride[a], region.stride[b]);
}

void Nest::reverse_loop(int loop) { reverse(regions, loop, length[loop]); }

void Nest::add_innermost(Index count) {
  for (int loop = depth++; loop > 0; --loop) swap_loops(loop, loop - 1);
  length[0] = count;
}

void Nest::start_with_adjacent() {
  if (std::ranges::all_of(regions, [](const Region& region) { return region.stride[0] == region.bytes; })) return;
  add_innermost(1);
  for (Region& region : regions) region.stride[0] = region.bytes;
}

}  // namespace weft::detail::runtime
