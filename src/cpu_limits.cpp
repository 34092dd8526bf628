#include "cpu_limits.hpp"

#if defined(__linux__)
#include <sched.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <thread>

namespace weft::detail {
namespace {

// Version 2 has the quota and the period in one file, and version 1 in two. No limit is "max" or -1.
int quota_of_group(const std::string& folder) {
  std::int64_t quota = 0;
  std::int64_t period = 0;
  if (!(std::ifstream(folder + "/cpu.max") >> quota >> period)) {
    std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
    std::ifstream(folder + "/cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return no_quota;
  return static_cast<int>(std::min<std::int64_t>((quota - 1) / period + 1, no_quota));
}

#if defined(__linux__)
cpu_set_t cpus_of(pid_t thread) {
  cpu_set_t cpus{};
  sched_getaffinity(thread, sizeof cpus, &cpus);
  return cpus;
}

// Linux has no affinity for a whole process, so the main thread's stands for it. If that is one CPU, it was most likely
// pinned for its own sake, as by an audio host or OpenMP, and the process has what it inherited from its parent.
cpu_set_t find_process_cpus() {
  cpu_set_t cpus = cpus_of(getpid());
  if (CPU_COUNT(&cpus) != 1) return cpus;
  cpu_set_t wanted;
  std::memset(&wanted, 0xff, sizeof wanted);
  // A parent outside the container has the number 0.
  if (const pid_t parent = getppid(); parent != 0) wanted = cpus_of(parent);
  CPU_OR(&wanted, &wanted, &cpus);
  // The kernel trims a request to the control group's CPUs. Another thread asks, so that the caller stays pinned.
  std::thread([&] {
    if (sched_setaffinity(0, sizeof wanted, &wanted) == 0) cpus = cpus_of(0);
  }).join();
  return cpus;
}

const cpu_set_t& process_cpus() {
  static const cpu_set_t cpus = find_process_cpus();
  return cpus;
}
#endif

}  // namespace

int cpu_quota(const std::string& root) {
  int tightest = no_quota;
  std::ifstream groups(root + "/proc/self/cgroup");
  std::string number;
  std::string controllers;  // none in version 2
  std::string path;
  while (std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path)) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    // A container may see only its own group, at the top of the mount, whatever the path says.
    const std::string mount = root + "/sys/fs/cgroup/" + controllers;
    for (std::size_t end = path.size(); end != std::string::npos; end = path.rfind('/')) {
      path.resize(end);
      tightest = std::min(tightest, quota_of_group(mount + path));
    }
  }
  return tightest;
}

int usable_cpu_count() {
  int count = 0;
  int quota = no_quota;
#if defined(__linux__)
  count = CPU_COUNT(&process_cpus());
  quota = cpu_quota("");
#endif
  if (count == 0) count = static_cast<int>(std::thread::hardware_concurrency());
  return std::clamp(count, 1, quota);
}

void unpin_this_thread() {
#if defined(__linux__)
  sched_setaffinity(0, sizeof(cpu_set_t), &process_cpus());
#endif
}

}  // namespace weft::detail
