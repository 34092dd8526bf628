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

using namespace std::string_literals;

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

// A container may see only its own group, at the top of the mount, whatever the path says.
int quota_along(const std::string& mount, std::string path) {
  int tightest = no_quota;
  for (std::size_t end = path.size(); end != std::string::npos; end = path.rfind('/')) {
    path.resize(end);
    tightest = std::min(tightest, quota_of_group(mount + path));
  }
  return tightest;
}

#if defined(__linux__)
cpu_set_t cpus_of(pid_t thread) {
  cpu_set_t cpus{};
  sched_getaffinity(thread, sizeof cpus, &cpus);
  return cpus;
}

// Linux has no affinity for a whole process, so the main thread's stands for it. If that is one CPU, it was most likely
// pinned for its own sake, as by an audio host or OpenMP, and the process has what it inherited from its parent.
cpu_set_t process_cpus(const cpu_set_t& main_cpus) {
  if (CPU_COUNT(&main_cpus) != 1) return main_cpus;
  cpu_set_t cpus;
  std::memset(&cpus, 0xff, sizeof cpus);
  // A parent outside the container has the number 0.
  if (const pid_t parent = getppid(); parent != 0) cpus = cpus_of(parent);
  CPU_OR(&cpus, &cpus, &main_cpus);
  return cpus;
}

// A seccomp filter may refuse the call, or kill the process for it, so it is made only where it changes something.
bool move_this_thread_to(const cpu_set_t& cpus) {
  const cpu_set_t own = cpus_of(0);
  return CPU_EQUAL(&own, &cpus) || (CPU_COUNT(&cpus) != 0 && sched_setaffinity(0, sizeof cpus, &cpus) == 0);
}

int process_cpu_count() {
  const cpu_set_t main_cpus = cpus_of(getpid());
  if (CPU_COUNT(&main_cpus) != 1) return CPU_COUNT(&main_cpus);
  // The kernel trims a request to the control group's CPUs.
  const cpu_set_t own = cpus_of(0);
  if (!move_this_thread_to(process_cpus(main_cpus))) return 1;
  const cpu_set_t granted = cpus_of(0);
  move_this_thread_to(own);
  return CPU_COUNT(&granted);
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
    const std::string top = root + "/sys/fs/cgroup/";
    if (controllers.empty()) {
      tightest = std::min(tightest, quota_along(top, path));
      continue;
    }
    // The folder of a version 1 mount need not name its controllers as the kernel lists them.
    for (const std::string& folder : {controllers, "cpu"s, "cpu,cpuacct"s, "cpuacct,cpu"s}) {
      tightest = std::min(tightest, quota_along(top + folder, path));
    }
  }
  return tightest;
}

int usable_cpu_count() {
  int count = 0;
  int quota = no_quota;
#if defined(__linux__)
  count = process_cpu_count();
  quota = cpu_quota("");
#endif
  if (count == 0) count = static_cast<int>(std::thread::hardware_concurrency());
  return std::clamp(count, 1, quota);
}

void unpin_this_thread() {
#if defined(__linux__)
  move_this_thread_to(process_cpus(cpus_of(getpid())));
#endif
}

}  // namespace weft::detail
