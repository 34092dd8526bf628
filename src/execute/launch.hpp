// Runs a scheduled kernel over regions of any layout.
#pragma once

#include "layout.hpp"

namespace weft::detail::runtime {

// For a kernel with no stage beneath it, whose buffers would share the stack.
inline constexpr Index lone_staging_bytes = 16 << 10;

// Runs a pass's kernel over one region for each cursor, and uses those up.
void launch(const Launch& launch, Region* regions);

// False, with nothing done, unless the kernel can move the items of the two innermost loops into place itself. With
// null params, it only says whether it would.
bool rearrange(const Pass& pass, const Layout& layout, const Param* params);

}  // namespace weft::detail::runtime
