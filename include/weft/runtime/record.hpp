// An expression without sources, in the few words that an assignment writes where it stands. The library makes a Pass
// of them, so no code that describes it is compiled for each expression.
#pragma once

#include <weft/runtime/request.hpp>

namespace weft::detail {

// What its type alone says of a pass to destinations.
struct PassType {
  bool (*choose)(Pass& pass);
  Result (*run)(Pass& pass, const Request& request);
  Reads views;
  int outputs;
  int ports;
  int params;
  int rank;
  int register_bytes;
};

// The same for a port.
struct PortType {
  u8 rank;
  u8 bytes;
  LaneType lane;
  bool is_mask;
  Access access;
  u8 channels;
  u8 channel;
  i8 axis;
};

// The words are the params, and then for each port its PortType and its flags. Memory goes on with its address, and the
// length and stride of each axis.
struct Record {
  // The flags, beside the rigid axes in the low byte.
  static constexpr Param is_adjacent = 1 << 8;   // as in a Leaf
  static constexpr Param is_scattered = 1 << 9;  // as in a Port
  static constexpr Param counts = 1 << 10;       // a Position that is not part of a linspace

  const PassType* type;
  const Fault* fault;
  const Param* words;
};

// Runs a Record.
Result run_record(const void* record, const Request& request);

void describe_position(Port& port, int axis, bool counts) noexcept;
void scatter_rows(Port& port, const void* addresses) noexcept;

}  // namespace weft::detail
