// A nest of loops from one block to another, and the copies that it drives.
#pragma once

#include "../routines/routines.hpp"
#include "geometry.hpp"

namespace weft::detail::runtime {

class Loops {
 public:
  Loops(std::byte* to, std::byte* from) : to_(to), from_(from) {}
  Loops(const Block& to, const Block& from, const Axes& length) : Loops(to.data, from.data) {
    for (int slot = max_rank - 1; slot >= 0; --slot) add(length[slot], to.stride[slot], from.stride[slot]);
  }

  // Loops are kept in the order of the destination's memory.
  void add(Index length, Index to_stride, Index from_stride) {
    if (length != 1) insert({length, to_stride, from_stride});
  }

  void copy(const Routines& routines, Index bytes);

  // Calls routine(to, from, length, rows) for planes whose rows are adjacent elements of these sizes on both sides.
  template <class Routine>
  void for_each_adjacent_plane(Index to_bytes, Index from_bytes, Routine routine) {
    merge();
    if (count_ > 0 && (loops_[0].to != to_bytes || loops_[0].from != from_bytes)) {
      for (int k = count_++; k > 0; --k) loops_[k] = loops_[k - 1];
      loops_[0] = {1, to_bytes, from_bytes};
    }
    visit_planes(0, routine);
  }

  template <class Routine>
  void for_each_plane(Routine routine) {
    merge();
    visit_planes(0, routine);
  }

 private:
  struct Loop {
    Index length, to, from;
  };
  // Callers may split one slot in two, and two more loops may be added to make up a plane.
  static constexpr int capacity = max_rank + 3;

  void insert(Loop loop);
  void merge();

  template <class Routine>
  void visit_planes(int first, Routine routine) {
    while (count_ < first + 2) loops_[count_++] = {1, 0, 0};
    const Loop& row = loops_[first];
    const Loop& rows = loops_[first + 1];
    Plane to{to_, row.to, rows.to};
    Plane from{from_, row.from, rows.from};
    Index index[capacity];
    for (int k = first + 2; k < count_; ++k) index[k] = 0;
    for (;;) {
      routine(to, from, row.length, rows.length);
      int k = first + 2;
      for (; k < count_ && index[k] + 1 == loops_[k].length; ++k) {
        to.data -= index[k] * loops_[k].to;
        from.data -= index[k] * loops_[k].from;
        index[k] = 0;
      }
      if (k == count_) return;
      ++index[k];
      to.data += loops_[k].to;
      from.data += loops_[k].from;
    }
  }

  std::byte* to_;
  std::byte* from_;
  int count_ = 0;
  Loop loops_[capacity];
};

void copy(const Routines& routines, const Block& to, const Block& from, const Axes& length, Index bytes);

// Between integer lanes, or a copy within any lane.
void convert(const Routines& routines, const Block& to, LaneType to_lane, const Block& from, LaneType from_lane,
             const Axes& length);

}  // namespace weft::detail::runtime
