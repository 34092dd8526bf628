// A source that only moves elements from memory to memory, along one axis. It needs no schedule.
#pragma once

#include <weft/runtime/pass.hpp>

namespace weft::detail {

// An operand or destination. Its step is along that axis.
struct MovedRows : Cursor {
  Index length;
};

// The later axes make one item of adjacent bytes, and the earlier ones the rows. No length is 0.
struct Move {
  Index rows;
  Index item_bytes;
  LaneType lane;
  MovedRows out;
  const MovedRows* operands;  // which lie apart from `out`
};

// For a source with only its kind, settings, lane and count of operands. False, with nothing written, if it needs a
// schedule or has an error.
bool run_move(const Source& source, const Move& move, int register_bytes) noexcept;

}  // namespace weft::detail
