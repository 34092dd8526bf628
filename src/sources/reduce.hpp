// What the stages of a reduction share.
#pragma once

#include "../schedule/stage_list.hpp"

namespace weft::detail::runtime {

using Fold = ReduceRoutines::Across::Fold;

// Null if values must first be converted to the lane of the totals.
Fold fold_routine(const Routines& routines, Reduction reduction, LaneType totals, LaneType values);

// Each of these may add stages that reduce a stage's axis to one position with less work, and give the port that reads
// them. A null source says that it has not.

// For minima, maxima and integer sums of windows that overlap.
Port reduced_by_runs(Stage& stage, LaneType totals, StageList& list);
// For floating sums along a long last axis, which their operand's kernel can add up as it computes them.
Port summed_in_kernel(Stage& stage, StageList& list);

}  // namespace weft::detail::runtime
