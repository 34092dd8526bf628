// A nest of loops over regions: the one place that sorts and merges axes, and the one loop over their indices.
#pragma once

#include <span>

#include "region.hpp"

namespace weft::detail::runtime {

// Sorts slots by these strides, nearest first, with strides of 0 last. Slots of length 1 are left out. Returns the
// count.
int sort_slots(int slots, const Index* lengths, const Index* strides, i8* sorted);

// The order in which a port lies in memory. Slots on which it broadcasts keep their places.
Order memory_order(const Port& port);

// Loops are numbered from the innermost. Making a nest rewrites its regions, whose strides then belong to the loops.
struct Nest {
  // Follows the memory of the region `lead`. The count of slots may include some that the caller has added.
  Nest(int slots, const Index* lengths, std::span<Region> all, std::size_t lead = 0);
  Nest(const Box& box, std::span<Region> all, std::size_t lead = 0)
      : Nest(box.rank, lengths_of(box).values, all, lead) {}

  void swap_loops(int a, int b);
  void reverse_loop(int loop);

  // Adds a loop inside the others, in which no region moves.
  void add_innermost(Index count);
  // Makes loop 0 one over adjacent elements in every region, by adding a loop of one if need be.
  void start_with_adjacent();

  [[nodiscard]] Cursor cursor(std::size_t region, int loop = 0) const {
    return {regions[region].data, regions[region].stride[loop], regions[region].stride[loop + 1]};
  }

  // Calls visit() with the regions at each index of the loops from `first` on.
  template <class Visitor>
  void for_each_index(int first, const Visitor& visit) const {
    Index index[most_loops] = {};
    for (;;) {
      visit();
      int loop = first;
      for (; loop < depth && index[loop] + 1 == length[loop]; ++loop) {
        for (Region& region : regions) region.data -= index[loop] * region.stride[loop];
        index[loop] = 0;
      }
      if (loop >= depth) return;
      ++index[loop];
      for (Region& region : regions) region.data += region.stride[loop];
    }
  }

  std::span<Region> regions;
  int depth = 0;
  Index length[most_loops] = {1, 1, 1, 1, 1, 1, 1, 1};  // 1 from `depth` on, where strides are 0

 private:
  // The usual case of two slots, which are in order already. False, with nothing done, if they are not.
  bool take_rows(const Index* lengths, const Index* strides);
};

}  // namespace weft::detail::runtime
