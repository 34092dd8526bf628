#include "thread_priority.hpp"

#if defined(__linux__)
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>

namespace weft::detail {
namespace {

// Niceness runs from -20 to 19, so these lie beyond it.
constexpr Priority background = -100;
constexpr Priority real_time = 100;

// These are bare system calls, since musl's sched_ functions only fail. Thread 0 is the caller.
Priority priority_of(pid_t thread) {
  const long policy = syscall(SYS_sched_getscheduler, thread) & ~long{SCHED_RESET_ON_FORK};
  if (policy == SCHED_FIFO || policy == SCHED_RR) {
    sched_param parameters = {};
    syscall(SYS_sched_getparam, thread, &parameters);
    return real_time + parameters.sched_priority;
  }
  const int niceness = getpriority(PRIO_PROCESS, static_cast<id_t>(thread));
  return (policy == SCHED_IDLE || policy == SCHED_BATCH ? background : ordinary_priority) - niceness;
}

}  // namespace

// The main thread stands for the process, as under `nice` or `chrt`. If it has lowered only itself, workers do not
// follow.
std::optional<Priority> priority_for_shared_workers() {
  const Priority caller = priority_of(0);
  const Priority main_thread = priority_of(getpid());
  if (caller < main_thread) return std::nullopt;
  return std::min(caller, std::max(main_thread, ordinary_priority));
}

bool suits_this_caller(Priority workers) {
  if (workers < ordinary_priority) return priority_of(0) <= workers;
  return priority_of(getpid()) >= workers;
}

// A seccomp filter may kill a process for these calls, so they are made only where they change something.
void lower_this_thread_to(Priority priority) {
  const Priority own = priority_of(0);
  if (own <= priority) return;
  if (own >= real_time) {
    sched_param parameters = {};
    parameters.sched_priority = std::max(priority - real_time, 0);
    syscall(SYS_sched_setscheduler, 0, priority >= real_time ? SCHED_FIFO : SCHED_OTHER, &parameters);
  }
  if (priority < real_time) setpriority(PRIO_PROCESS, 0, -priority);
}

}  // namespace weft::detail
#else
namespace weft::detail {

std::optional<Priority> priority_for_shared_workers() { return ordinary_priority; }
bool suits_this_caller(Priority /*workers*/) { return true; }
void lower_this_thread_to(Priority /*priority*/) {}

}  // namespace weft::detail
#endif
