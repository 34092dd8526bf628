// The indices with which a kernel moves elements into place, for each layout that it knows.
#pragma once

#include <weft/runtime/rearrange.hpp>

namespace weft::detail::runtime {

// How lanes are loaded, block after block. The members are those of a Feed.
struct Pattern {
  int loads;
  const i16* blocks;
  const u8* indices;
};

// The patterns for one permute and size of lane. Arrays are indexed by the step or the period, less 2.
struct Patterns {
  int block_lanes;
  int block_bytes;
  Pattern reversed;
  Pattern stepped[longest_period - 1];  // load k starts k * (block_lanes - 1) elements on, so the last ends exactly
  // As many blocks in turn as the period take their lanes from the same loads.
  Pattern repeated[longest_period - 1];
  Pattern interleaved[longest_period - 1];  // load k is from plane k
  const u8* widening[longest_period - 1];
};

const Patterns& patterns_for(Permute permute, int element_bytes);

}  // namespace weft::detail::runtime
