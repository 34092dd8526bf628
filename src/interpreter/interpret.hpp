// The one general evaluator of integer expressions.
#pragma once

#include "../routines/routines.hpp"

namespace weft::detail::runtime {

// Does what a Kernel does, for a pass that has bytecode in its place.
void interpret(const Pass& pass, const Cursor* cursors, Index length, Index rows);

}  // namespace weft::detail::runtime
