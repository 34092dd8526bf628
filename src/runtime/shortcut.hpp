// The commonest small assignments, for which the general set-up would cost more than the work.
#pragma once

#include <weft/core/job.hpp>

namespace weft::detail::runtime {

// Runs a pass that is plainly valid and needs one call of its kernel. Otherwise writes nothing and returns false.
bool run_by_shortcut(const Pass& pass);

}  // namespace weft::detail::runtime
