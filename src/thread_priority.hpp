// The priority of the pool's workers. On Linux a thread inherits its creator's, and needs a privilege to raise it.
#pragma once

#include <optional>

namespace weft::detail {

// Policy and niceness on one scale, on which more is more urgent.
using Priority = int;
inline constexpr Priority ordinary_priority = 0;

// For workers that the calling thread starts and others will use. None if it runs below the main thread.
std::optional<Priority> priority_for_shared_workers();

// Whether workers at this priority are as good as any that the calling thread could start.
bool suits_this_caller(Priority workers);

void lower_this_thread_to(Priority priority);

}  // namespace weft::detail
