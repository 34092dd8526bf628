// Runs a scheduled kernel over regions of any layout.
#pragma once

#include "../geometry/region.hpp"
#include "../routines/routines.hpp"

namespace weft::detail::runtime {

// For a kernel with no stage beneath it, whose buffers would share the stack.
inline constexpr Index lone_staging_bytes = 16 << 10;

// Runs a pass's kernel, or its plain copy, over one region for each port, and uses those up. Its tiles take about
// `staging_bytes` of stack.
void launch(const Routines& routines, const Pass& pass, const Box& box, Region* regions, bool may_stream,
            Index staging_bytes);

}  // namespace weft::detail::runtime
