// Parts of a job on other threads.
#pragma once

#include <weft/runtime/request.hpp>

namespace weft::detail::runtime {

// Calls task(argument, part) for each part, in the caller's floating-point mode. The floating-point flags that they
// raise and the first exception that they throw reach the caller.
void run_in_parts(const Executor& executor, int parts, void (*task)(const void*, int), const void* argument);

}  // namespace weft::detail::runtime
