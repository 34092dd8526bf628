// Copies from one region to another.
#pragma once

#include "../geometry/region.hpp"
#include "tape.hpp"

namespace weft::detail::runtime {

// Converts between integer lanes of different sizes, modulo the size of the result.
void copy(const Caller& caller, const Region& to, const Region& from, int slots, const Index* lengths);

inline void copy(const Caller& caller, const Region& to, const Region& from, const Box& box) {
  copy(caller, to, from, box.rank, lengths_of(box).values);
}

// Moves bytes to a lower address, in each of some rows. The two may overlap.
void move_down(const Caller& caller, const Cursor& to, Index distance, Index bytes, Index rows);

}  // namespace weft::detail::runtime
