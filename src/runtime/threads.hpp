// Sharing a box out among threads.
#pragma once

#include <weft/eval/runtime.hpp>

#include "geometry.hpp"

namespace weft::detail::runtime {

// Calls task(argument, part) for parts that tile the box, under the caller's floating-point mode.
void run_in_parts(const Executor& executor, const Pass& pass, const Box& box, const Order& order,
                  void (*task)(const void* argument, const Box& part), const void* argument);

}  // namespace weft::detail::runtime
