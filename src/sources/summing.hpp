// Floating sums whose operand's kernel adds its values itself, so that they are never stored.
#pragma once

#include "../execute/worker.hpp"

namespace weft::detail::runtime {

// Sets the totals of a box of a reduction, which are doubles with no gaps. False, with the totals untouched, if there
// is no such kernel, or its operands do not suit it.
bool sum_in_kernel(Worker& worker, const Source& reduction, const Box& results, const Region& totals);

}  // namespace weft::detail::runtime
