// The memory that holds a box.
#pragma once

#include <cstdint>

#include "box.hpp"
#include "lanes.hpp"

namespace weft::detail::runtime {

// The most loops over a region: its slots, and two that a caller adds.
inline constexpr int most_loops = max_rank + 2;

// In integers, since an address from which positions are counted may lie outside any object.
inline std::byte* moved_by(std::byte* data, Index count, Index stride) {
  return reinterpret_cast<std::byte*>(reinterpret_cast<std::uintptr_t>(data) +
                                      static_cast<std::uintptr_t>(count) * static_cast<std::uintptr_t>(stride));
}

inline Index bytes_between(const std::byte* from, const std::byte* to) {
  return static_cast<Index>(reinterpret_cast<std::uintptr_t>(to) - reinterpret_cast<std::uintptr_t>(from));
}

// The address of a box's first element, and strides in bytes. They are 0 on slots where it broadcasts.
struct Region {
  std::byte* data;
  Index stride[most_loops];
  Index bytes;  // of an element
  LaneType lane;

  // To an index of a slot, and from there on by `step`.
  void move(int slot, Index index, Index step = 1) {
    data = moved_by(data, index, stride[slot]);
    stride[slot] *= step;
  }
  [[nodiscard]] Region at(int slot, Index index) const {
    Region moved = *this;
    moved.move(slot, index);
    return moved;
  }

  // Where a part of the box lies.
  [[nodiscard]] Region within(const Box& box, const Box& part) const {
    Region inner = *this;
    for (int slot = 0; slot < box.rank; ++slot) {
      const Index distance = part[slot].begin - box[slot].begin;
      const Index step = box[slot].step;
      inner.move(slot, exact_quotient(distance, step), std::max<Index>(exact_quotient(part[slot].step, step), 1));
    }
    return inner;
  }
};

// A region with no address yet, and its size. Rows of `long_row` bytes or more start on cache lines.
inline Region dense(int rank, const Lengths& lengths, Order order, LaneType lane, Index bytes, Index& size,
                    Index long_row = 512) {
  Region region{nullptr, {}, bytes, lane};
  size = bytes;
  for (int place = 0; place < rank; ++place) {
    const int slot = order[place];
    region.stride[slot] = size;
    size *= lengths[slot];
    if (size >= long_row) size = whole_lines(size);
  }
  size = whole_lines(size);
  return region;
}

inline Index dense_bytes(const Box& box, Order order, Index bytes) {
  Index size = 0;
  dense(box.rank, lengths_of(box), order, LaneType::Other, bytes, size);
  return size;
}

// How many elements are adjacent in memory, in `order` from the first.
inline Index run_length(const Region& region, const Box& box, Order order) {
  Index run = 1;
  for (int place = 0; place < box.rank; ++place) {
    const int slot = order[place];
    if (box[slot].length == 1) continue;
    if (region.stride[slot] != run * region.bytes) break;
    run *= box[slot].length;
  }
  return run;
}

// Whether vector routines can work on a region where it lies.
inline bool has_long_runs(const Region& region, const Box& box, Order order) {
  const Index run = run_length(region, box, order);
  return run >= 16 || run == box.volume();
}

inline void widen_to_pixels(Region& region, const Port& port) {
  region.data -= Index{port.channel} * port.bytes;
  region.bytes *= port.channels;
}

// Where a box lies in a port's memory, or in the pixels of which it is a channel. The box may be a reader's, to which
// the port broadcasts. For a scattered port it is the place in each row, counted from an address of 0.
inline Region memory_of(const Port& port, const Box& box, bool whole_pixels = false) {
  Region region{port.is_scattered ? nullptr : port.data, {}, port.bytes, port.lane};
  for (int slot = 0, k = port.rank - 1; k >= (port.is_scattered ? 1 : 0); ++slot, --k) {
    if (port.shape[k] == 1) continue;
    region.stride[slot] = port.strides[k] * port.bytes;
    region.move(slot, box[slot].begin, box[slot].step);
  }
  if (whole_pixels) widen_to_pixels(region, port);
  return region;
}

// All of a port that is not scattered.
inline Region memory_of(const Port& port, bool whole_pixels = false) {
  Region region{port.data, {}, port.bytes, port.lane};
  for (int slot = 0, k = port.rank - 1; k >= 0; ++slot, --k)
    region.stride[slot] = port.shape[k] == 1 ? 0 : port.strides[k] * region.bytes;
  if (whole_pixels) widen_to_pixels(region, port);
  return region;
}

}  // namespace weft::detail::runtime
