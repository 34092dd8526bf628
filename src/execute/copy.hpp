// Copies from one region to another.
#pragma once

#include <utility>

#include "../geometry/region.hpp"
#include "../routines/routines.hpp"

namespace weft::detail::runtime {

// For elements of one size.
void copy_items(const Routines& routines, const Region& to, const Region& from, int slots, const Index* lengths);

inline void copy_items(const Routines& routines, const Region& to, const Region& from, const Box& box) {
  copy_items(routines, to, from, box.rank, lengths_of(box).values);
}

// So many items of each row. Those that are adjacent on both sides move as one, and so do the rows.
inline void copy_rows(const Routines& routines, Cursor to, Cursor from, Index length, Index rows, Index item_bytes) {
  if (rows == 1 || (to.row_bytes == length * to.step && from.row_bytes == length * from.step))
    length *= std::exchange(rows, 1);
  if (to.step == item_bytes && from.step == item_bytes) {
    item_bytes *= std::exchange(length, std::exchange(rows, 1));
    to.step = to.row_bytes;
    from.step = from.row_bytes;
  }
  routines.copies().copy(to, from, length, rows, item_bytes);
}

// Also converts between integer lanes of different sizes, modulo the size of the result.
void copy(const Routines& routines, const Region& to, const Region& from, int slots, const Index* lengths);

inline void copy(const Routines& routines, const Region& to, const Region& from, const Box& box) {
  copy(routines, to, from, box.rank, lengths_of(box).values);
}

}  // namespace weft::detail::runtime
