// The source that is a kernel.
#pragma once

#include "worker.hpp"

namespace weft::detail::runtime {

// Reads the operands and runs the kernel, into one region for each output. False if there is no room for the box.
bool run_pass(Worker& worker, const Pass& pass, const Box& box, const Region* outputs, bool may_stream);

}  // namespace weft::detail::runtime
