// For a kernel that the library holds itself.
#pragma once

#include <weft/runtime/rearrange.hpp>

namespace weft::detail::runtime {

// Takes 2 or 3 ports, with elements of these sizes, and no planes. False, with nothing written, unless all have rows of
// at least `step` adjacent elements, and none may overlap the destination.
bool run_plain_rows(const PlainAssignment& assignment, int ports, const u8* bytes, Kernel kernel, int step,
                    const Param* params);

}  // namespace weft::detail::runtime
