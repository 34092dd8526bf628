// The one place that runs a kernel, beside the inlined dense path.
#pragma once

#include "../geometry/region.hpp"
#include "tape.hpp"

namespace weft::detail::runtime {

// Runs a pass's kernel over one region for each port, and uses those up. Its tiles take about `staging_bytes` of stack.
void launch(const Caller& caller, const Pass& pass, const Box& box, Region* regions, bool may_stream,
            Index staging_bytes);

}  // namespace weft::detail::runtime
