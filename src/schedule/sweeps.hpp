// Strips, bands and buffers.
#pragma once

#include "schedule.hpp"

namespace weft::detail::runtime {

// Plans the root's sweep, those of whole stages and those inside reductions. Counts the elements that each stage then
// computes.
void plan_sweeps(Schedule& schedule, const Tables& tables);

// The sweep of a box that nothing was planned for: bands of up to so many elements, in order, with nothing kept.
Sweep plain_sweep(int root, const Box& box, Order layout, Index elements);

// The bytes that a worker takes from its room for a sweep's records, beside the buffers.
inline constexpr Index bytes_for_each_kept = 512;

// Part `part` of `parts` of a box, cut on its outer slots first. It may be empty.
Box part_of(const Box& box, Order layout, int part, int parts);

}  // namespace weft::detail::runtime
