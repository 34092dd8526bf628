// The one general evaluator of integer expressions.
#pragma once

#include "../routines/routines.hpp"

namespace weft::detail::runtime {

// Does what a Kernel does, for a pass that has bytecode in its place.
void interpret(const Pass& pass, const Cursor* cursors, Index length, Index rows);

// The widest lane that it would run a step in.
LaneType widest_lane(const Pass& pass);

}  // namespace weft::detail::runtime
