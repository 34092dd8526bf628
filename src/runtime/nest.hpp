// The loop nest that takes a kernel over operands in memory, and which of them must go through a tile.
#pragma once

#include <span>

#include "../routines/routines.hpp"
#include "geometry.hpp"

namespace weft::detail::runtime {

enum class Role : u8 {
  Output,
  FarOutput,  // so large that it should bypass the cache
  Input,
  Pixels,  // an input that the kernel cannot broadcast
  Unused
};

// What one cursor of a kernel walks over.
struct Stream {
  Block block;
  Index bytes;  // of an element, or of a whole pixel
  Role role;
};

inline bool is_output(Role role) { return role <= Role::FarOutput; }

// Sorted by the destination's strides, then merged. The kernel's row spans loops 0 to `row_loop`: several, where the
// innermost is too short. Its rows follow the next loop.
struct Nest {
  static constexpr int capacity = max_rank + 1;

  // A stream, in terms of the loops.
  struct Track {
    std::byte* data;
    Index stride[capacity];
    Index bytes;
    Role role;
    bool staged;
  };

  std::span<Track> tracks;
  int depth;
  Index length[capacity];  // 1 from `depth` on
  int row_loop;
  Index inner;   // elements in the loops below row_loop
  bool staged;   // whether any track is
  bool crossed;  // a staged track has its neighbours in different rows
};

// `tracks` has room for one track to a stream.
Nest plan_nest(const Pass& pass, std::span<const Stream> streams, const Axes& length, Nest::Track* tracks);

// Runs the kernel, or the plain copy, over streams of these lengths.
void walk(const Routines& routines, const Pass& pass, std::span<const Stream> streams, const Axes& length);

}  // namespace weft::detail::runtime
