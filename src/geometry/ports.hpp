// Questions about a source and its ports.
#pragma once

#include <cstring>
#include <span>
#include <utility>
#include <weft/core/result.hpp>

#include "region.hpp"

namespace weft::detail::runtime {

inline std::span<Port> outputs_of(const Pass& pass) { return {pass.ports, pass.ports + pass.outputs}; }

// Goes through a source's operands, and past the ports that stand for the bodies of loops.
class OperandIterator {
 public:
  using value_type = Port;
  using difference_type = Index;

  OperandIterator() = default;
  explicit OperandIterator(Port* port) : port_(port) {}

  Port& operator*() const { return *port_; }
  OperandIterator& operator++() {
    port_ += 1 + port_->loop.ports;
    return *this;
  }
  OperandIterator operator++(int) { return std::exchange(*this, ++OperandIterator(*this)); }
  bool operator==(const OperandIterator&) const = default;

 private:
  Port* port_ = nullptr;
};

struct Operands {
  const Source& source;

  [[nodiscard]] OperandIterator begin() const { return OperandIterator(source.operands); }
  [[nodiscard]] OperandIterator end() const { return OperandIterator(source.operands + source.operand_count); }
};

inline Operands operands_of(const Source& source) { return {source}; }
inline std::span<const Read> span_of(Reads reads) { return {reads.first, static_cast<std::size_t>(reads.count)}; }
inline std::span<const Read> reads_of(const Pass& pass) { return span_of(pass.reads); }
inline bool is_applied_in_kernel(const Read& read) { return read.on[0] != AxisMap(); }

// Whether an operand has lengths of its own, with which it takes part in broadcasting.
inline bool has_shape(const Port& port) { return port.access != Access::Table && port.access != Access::Position; }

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
inline Index size_of(const Extents& shape) { return size_of(shape.rank, shape.length); }
inline Index size_of(const Source& source) { return size_of(source.shape); }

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

inline Index length_through(const AxisMap& map, Index length) {
  return (map.step == 1 ? length - map.halo : divide_up(length - map.halo, map.step)) * map.repeat;
}

// A port with the shape that a kernel sees through a read.
inline Port viewed(Port port, const Read& read) {
  for (int k = 0; k < port.rank; ++k) port.shape[k] = length_through(read.on[port.rank - 1 - k], port.shape[k]);
  return port;
}

inline bool broadcasts_to(const Port& port, const Extents& shape) {
  const Index* const length = shape.length + shape.rank - port.rank;
  for (int k = 0; k < port.rank; ++k) {
    if (port.shape[k] != length[k] && port.shape[k] != 1) return false;
  }
  return true;
}

// Calls visit(port) with each shape that a pass broadcasts, until that gives an error.
template <class Visitor>
Result for_each_shape(const Pass& pass, const Visitor& visit) {
  for (const Port& port : operands_of(pass)) {
    bool is_viewed = false;
    Port seen;
    for (const Read& view : span_of(pass.views)) {
      if (pass.operands + view.operand != &port) continue;
      // The views of one stencil all have one shape.
      bool is_new = !std::exchange(is_viewed, true);
      if (is_new) seen = port;
      for (int k = 0; k < port.rank; ++k) {
        const Index length = length_through(view.on[port.rank - 1 - k], port.shape[k]);
        is_new |= std::exchange(seen.shape[k], length) != length;
      }
      if (const Result result = is_new ? visit(seen) : Result(); !result.ok()) return result;
    }
    if (is_viewed || !has_shape(port)) continue;
    if (const Result result = visit(port); !result.ok()) return result;
  }
  return {};
}

}  // namespace weft::detail::runtime
