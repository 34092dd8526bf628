// Positions as functions of other positions.
#pragma once

#include "ports.hpp"

namespace weft::detail::runtime {

// A reader's axes are its slots, and then the depths of its kernel's loops.
inline constexpr int most_axes = max_rank + most_loop_depth;

// Slices, flips, permutations, windows and broadcasts, in any combination. Each axis of a reader moves along one slot
// of what lies beneath, by its factor, from the origin. A factor of 0 moves nowhere.
struct Lens {
  Index origin[max_rank] = {};
  Index factor[most_axes] = {};
  i8 slot[most_axes] = {};

  void aim(int axis, int along, Index by) {
    slot[axis] = static_cast<i8>(along);
    factor[axis] = by;
  }
  [[nodiscard]] bool moves(int axis, int along) const { return factor[axis] != 0 && slot[axis] == along; }

  // Goes on through a lens whose axes are this one's slots.
  void look_through(const Lens& inner) {
    Index moved[max_rank];
    std::copy_n(inner.origin, max_rank, moved);
    for (int each = 0; each < max_rank; ++each) moved[inner.slot[each]] += origin[each] * inner.factor[each];
    std::copy_n(moved, max_rank, origin);
    for (int axis = 0; axis < most_axes; ++axis) {
      if (factor[axis] != 0) aim(axis, inner.slot[slot[axis]], factor[axis] * inner.factor[slot[axis]]);
    }
  }
};

// Each position to itself, or to 0 where the port broadcasts.
inline Lens lens_onto(const Port& port) {
  Lens lens;
  for (int slot = 0; slot < port.rank; ++slot) lens.aim(slot, slot, length_on(port, slot) == 1 ? 0 : 1);
  return lens;
}

constexpr Index divide_down(Index value, Index divisor) {
  return divisor == 1 ? value : value / divisor - (value % divisor < 0 ? 1 : 0);
}

// Bounds on what a source reads along one slot: position p reads from (p * up + low) / down to (p * up + high) / down,
// both rounded down, as far as the operand has those.
struct Reach {
  Index up = 1;
  Index down = 1;
  Index low = 0;
  Index high = 0;
  // If not 0, it reads only so many evenly spaced positions, and takes each as an input of its own. Those need not lie
  // evenly in memory, so they may be the rows of a ring.
  int terms = 0;
  // If not `bounded`, it reads just the same position of this slot of the operand.
  int slot = bounded;
  // The operand's slot that the bounds are on. One past its rank has a length of 1.
  int onto = same_slot;

  static constexpr int bounded = -1;
  static constexpr int same_slot = -2;
  static constexpr int no_slot = -3;

  static Reach same_position(int of_slot = same_slot) { return {.slot = of_slot}; }
  static Reach all(Index length) { return {0, 1, 0, length - 1}; }
  static Reach between(Index first, Index last) { return {1, 1, first, last}; }

  [[nodiscard]] Index position_of(int term) const { return low + (term == 0 ? 0 : term * (high - low) / (terms - 1)); }
  [[nodiscard]] Index first_for(Index position) const { return divide_down(position * up + low, down); }
  [[nodiscard]] Index last_for(Index position) const { return divide_down(position * up + high, down); }
};

}  // namespace weft::detail::runtime
