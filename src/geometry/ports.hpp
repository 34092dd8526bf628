// Questions about a source and its ports.
#pragma once

#include <cstring>
#include <span>

#include "region.hpp"

namespace weft::detail::runtime {

inline std::span<Port> outputs_of(const Pass& pass) { return {pass.ports, pass.ports + pass.outputs}; }
inline std::span<Port> operands_of(const Source& source) {
  return {source.operands, source.operands + source.operand_count};
}

inline bool is_copy(const Pass& pass) { return pass.kernel == nullptr && pass.bytecode.code == nullptr; }

template <class Settings>
Settings settings_of(const Source& source) {
  Settings settings;
  std::memcpy(&settings, source.settings, sizeof settings);
  return settings;
}

// The slot of its first operand that a source works along.
inline int slot_of(const Source& source) { return source.operands[0].rank - 1 - source.axis; }

inline Index length_on(const Port& port, int slot) { return slot < port.rank ? port.shape[port.rank - 1 - slot] : 1; }

inline Extents shape_of(const Port& port) {
  Extents shape{port.rank, {}};
  for (int k = 0; k < port.rank; ++k) shape.length[k] = port.shape[k];
  return shape;
}

inline Index size_of(int rank, const Index* shape) {
  std::size_t size = 1;
  for (int k = 0; k < rank; ++k) size *= static_cast<std::size_t>(shape[k]);
  return static_cast<Index>(size);
}
inline Index size_of(const Port& port) { return size_of(port.rank, port.shape); }
inline Index size_of(const Source& source) { return size_of(source.shape.rank, source.shape.length); }

// One row of a port of rank 2, as a port of one row.
inline Port row_of(const Port& port, Index row) {
  Port one = port;
  one.data = port.is_scattered ? value_at<std::byte*>(port.data + row * Index{sizeof(std::byte*)})
                               : port.data + row * port.strides[0] * port.bytes;
  one.is_scattered = false;
  one.shape[0] = 1;
  return one;
}

// Of a port that holds integers.
inline Interval range_of(const Port& port) {
  if (port.source != nullptr) return port.source->range;
  return port.is_mask ? values_of<bool> : values_in(port.lane);
}

// The part of a reader's box that a port supplies, which may broadcast.
inline void collapse(const Box& box, const Port& port, Box& part) {
  part.rank = port.rank;
  for (int slot = 0; slot < port.rank; ++slot) part[slot] = length_on(port, slot) == 1 ? Span{0, 1, 1} : box[slot];
}

// Makes the region of such a part serve the reader's box.
inline void broadcast(Region& region, const Port& port) {
  for (int slot = 0; slot < port.rank; ++slot) {
    if (length_on(port, slot) == 1) region.stride[slot] = 0;
  }
}

}  // namespace weft::detail::runtime
