// The commonest small assignments, for which the general set-up would cost more than the work.
#pragma once

#include <weft/core/job.hpp>

namespace weft::detail::runtime {

inline constexpr int most_shortcut_ports = 12;

inline bool is_dense_row(const Port& port) { return port.source == nullptr && port.rank == 1 && port.strides[0] == 1; }

// Runs a pass that is plainly valid and needs no loop nest. Otherwise writes nothing and returns false.
bool run_by_shortcut(const Pass& pass);

}  // namespace weft::detail::runtime
