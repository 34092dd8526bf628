// How much of the machine this process may use.
#pragma once

#include <limits>
#include <string>

namespace weft::detail {

inline constexpr int no_quota = std::numeric_limits<int>::max();

// The tightest CPU quota of the process's control groups and their ancestors, in CPUs, rounded up. It reads
// /proc/self/cgroup and /sys/fs/cgroup beneath `root`.
int cpu_quota(const std::string& root);

// The process's CPUs, or its quota if that is less.
int usable_cpu_count();

// Lets the calling thread run on any of the process's CPUs, whatever its creator was pinned to.
void unpin_this_thread();

}  // namespace weft::detail
