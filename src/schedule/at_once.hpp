// The program of a small job, whose steps would take longer to plan than to run: each stage is computed whole, in one
// call.
#pragma once

#include "program.hpp"

namespace weft::detail::runtime {

// What the buffers of a job's stages come to, or a negative number if it is large or needs a sweep.
Index bytes_at_once(const Program& program);

// Lists the calls, with all that they need in `room`. False if that is too small.
bool plan_at_once(Program& program, std::span<std::byte> room);

}  // namespace weft::detail::runtime
