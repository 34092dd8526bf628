// What the stages of a reduction share.
#pragma once

#include "../schedule/stage_list.hpp"

namespace weft::detail::runtime {

using Fold = ReduceRoutines::Across::Fold;

// Null if values must first be converted to the lane of the totals.
Fold fold_routine(const Routines& routines, Reduction reduction, LaneType totals, LaneType values);

inline bool seeks_least(Reduction reduction) { return reduction == Reduction::Min || reduction == Reduction::All; }

// Whether a step's values are rows that the routines for many rows take.
bool goes_by_rows(const Source& step, const Port& values);
// The nest is over the piece's results and the starts of its rows, whose values are adjacent. False, with nothing done,
// if those routines do not take them.
bool reduce_rows(const Piece& piece, const Nest& nest, Index divisor);

// Each of these may add stages that reduce a stage's axis to one position with less work, and give the port that reads
// them. A null source says that it has not.

// For minima, maxima and integer sums of windows that overlap.
Port reduced_by_runs(Stage& stage, LaneType totals, StageList& list);
// For floats along a long last axis, which their operand's kernel can reduce as it computes them. Nothing is left to
// do.
Port reduced_in_kernel(Stage& stage, StageList& list);

}  // namespace weft::detail::runtime
