// How the inputs of a stage lie.
#pragma once

#include "stage_list.hpp"

namespace weft::detail::runtime {

// A read moves its cursor along a slot, unless the kernel or its launch applies the map. The step is 0 if it gives one
// result from an operand of that length.
inline bool has_reach(const AxisMap& map, int slot) { return slot == 0 || map.repeat > 1; }
inline Index step_through(const AxisMap& map, Index length) { return length_through(map, length) == 1 ? 0 : map.step; }
inline Reach reach_of(const AxisMap& map, Index step) {
  return map.repeat > 1 ? Reach{1, map.repeat} : Reach{step, 1, 0, std::max<Index>(map.halo, map.step - 1)};
}

// Whether an input will lie in runs that suit vector routines, in its reader's order. Only speed depends on it.
bool reads_long_runs(const Stage& reader, const Input& input);
// ... and it has the lane that its reader wants.
bool suits(const Stage& reader, const Input& input);

}  // namespace weft::detail::runtime
