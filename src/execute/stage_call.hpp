// The state of one stage while its sweep runs.
#pragma once

#include "../schedule/stage.hpp"

namespace weft::detail::runtime {

// Where the rows of a rolling stage lie in its buffer. Rows are counted in the order of the walk.
struct Rows {
  Index origin = 0;  // the row at the start of the buffer
  Index done = 0;
  Index capacity = 0;
  Index last = 0;  // index of the box
  bool falls = false;
  bool wraps = false;
  // A hollow border has only the ends of its rows in its buffer. The rest lies so far from there, in its operand.
  bool is_hollow = false;
  Index to_interior = 0;
  Index interior_row_bytes = 0;

  [[nodiscard]] Index place_of(Index index) const {
    Index place = (falls ? last - index : index) - origin;
    if (wraps && place < 0) place += capacity;
    return falls ? capacity - 1 - place : place;
  }
};

struct StageCall;

// How a region follows its stage along the walk: index i of the stage is row first + i * step of what it lies in.
struct Follower {
  std::byte* start;  // of row 0
  Index row_bytes;
  Index first;
  Index step;
  const Rows* rows;         // or null, if every row has a place of its own
  const StageCall* border;  // if not null, the rows are that one's, which are pointers
};

struct StageCall {
  const Stage* stage;
  Box box;  // of the strip, and all of the walk
  Rows rows;
  Region* regions;  // one for each cursor
  Follower* followers;
  LoopSteps* loops;
  bool is_idle;  // in this strip
  // If not -1, the slot on which its box is in three parts. A hollow border leaves the middle one out, and for that
  // part its readers read its operand.
  int cut;
  Index interior_begin;
  Index interior_end;
};

// Makes hollow the borders at the sides of long rows in memory, for calls that are set up for a strip.
void find_interiors(std::span<StageCall> calls);

}  // namespace weft::detail::runtime
