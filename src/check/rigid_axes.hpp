// Axes whose length is 1 only by chance, and which therefore must not broadcast.
#pragma once

#include <weft/core/result.hpp>
#include <weft/runtime/pass.hpp>

namespace weft::detail::runtime {

// Gives the port of a source the rigid and counted axes that reach it from the source's operands.
void inherit_rigid_axes(Port& port);

// Refuses a pass, whose shape is set, that would broadcast an operand along such an axis.
Result check_rigid_axes(const Pass& pass);

}  // namespace weft::detail::runtime
