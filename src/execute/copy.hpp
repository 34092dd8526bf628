// Copies from one region to another.
#pragma once

#include "../geometry/region.hpp"
#include "../routines/routines.hpp"

namespace weft::detail::runtime {

// For elements of one size.
void copy_items(const Routines& routines, const Region& to, const Region& from, int slots, const Index* lengths);

inline void copy_items(const Routines& routines, const Region& to, const Region& from, const Box& box) {
  copy_items(routines, to, from, box.rank, lengths_of(box).values);
}

// Also converts between integer lanes of different sizes, modulo the size of the result.
void copy(const Routines& routines, const Region& to, const Region& from, int slots, const Index* lengths);

inline void copy(const Routines& routines, const Region& to, const Region& from, const Box& box) {
  copy(routines, to, from, box.rank, lengths_of(box).values);
}

}  // namespace weft::detail::runtime
