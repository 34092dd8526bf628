#include "loops.hpp"

#include <utility>

#include "lanes.hpp"

namespace weft::detail::runtime {

void Loops::insert(Loop loop) {
  if (loop.to < 0) {
    to_ += (loop.length - 1) * loop.to;
    from_ += (loop.length - 1) * loop.from;
    loop = {loop.length, -loop.to, -loop.from};
  }
  int k = count_++;
  for (; k > 0 && loops_[k - 1].to > loop.to; --k) loops_[k] = loops_[k - 1];
  loops_[k] = loop;
}

void Loops::merge() {
  if (count_ < 2) return;
  int last = 0;
  for (int k = 1; k < count_; ++k) {
    Loop& inner = loops_[last];
    if (loops_[k].to == inner.to * inner.length && loops_[k].from == inner.from * inner.length) {
      inner.length *= loops_[k].length;
    } else {
      loops_[++last] = loops_[k];
    }
  }
  count_ = last + 1;
}

void Loops::copy(const Routines& routines, Index bytes) {
  merge();
  // A run that is adjacent on both sides moves as one item.
  const int first = count_ > 0 && loops_[0].to == bytes && loops_[0].from == bytes ? 1 : 0;
  const Index item_bytes = first == 1 ? bytes * loops_[0].length : bytes;

  // A plane should hold the nearest neighbours of both sides, so that a transpose uses whole cache lines.
  for (int k = first + 2; k < count_; ++k) {
    const Index distance = magnitude(loops_[k].from);
    if (distance != 0 && distance < magnitude(loops_[first].from) && distance < magnitude(loops_[first + 1].from)) {
      std::swap(loops_[k], loops_[first + 1]);
    }
  }
  visit_planes(first, [&](const Plane& to, const Plane& from, Index length, Index rows) {
    routines.copies.copy(to, from, length, rows, item_bytes);
  });
}

void copy(const Routines& routines, const Block& to, const Block& from, const Axes& length, Index bytes) {
  Loops(to, from, length).copy(routines, bytes);
}

void convert(const Routines& routines, const Block& to, LaneType to_lane, const Block& from, LaneType from_lane,
             const Axes& length) {
  if (same_bytes(to_lane, from_lane)) return copy(routines, to, from, length, bytes_of(to_lane));
  Loops(to, from, length).for_each_plane(routines.conversions.convert[index_of(from_lane)][size_class(to_lane)]);
}

}  // namespace weft::detail::runtime
