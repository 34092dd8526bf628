// The pool among Linux's signals, priorities, limits and forks. Each case has a process of its own.
#include <doctest/doctest.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <set>
#include <thread>
#include <weft/eval/parallel.hpp>

namespace {

// The wait status of a child that runs `body`: 0 if that returned true. SIGALRM ends one that hangs.
int status_of(const auto& body) {
  static_cast<void>(std::fflush(stdout));
  const pid_t child = fork();
  if (child == 0) {
    for (const int handled_by_doctest : {SIGTERM, SIGSEGV, SIGABRT}) std::signal(handled_by_doctest, SIG_DFL);
    alarm(60);
    weft::set_parallel_threads(3);
    _exit(body() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status;
}

// Runs a job whose tasks wait for each other, so each has a thread of its own, and gives what they `look` at.
std::multiset<int> seen_by(int threads, int (*look)()) {
  struct Meeting {
    int threads;
    int (*look)();
    std::atomic<int> arrived{0};
    std::mutex lock{};
    std::multiset<int> seen{};
  } meeting{threads, look};
  const auto attend = [](void* context, int /*task*/) {
    auto& m = *static_cast<Meeting*>(context);
    for (++m.arrived; m.arrived < m.threads;) usleep(100);
    const std::scoped_lock lock(m.lock);
    m.seen.insert(m.look());
  };
  weft::detail::run_on_pool(threads, attend, &meeting);
  return meeting.seen;
}

bool sums_rightly() {
  std::atomic<int> total = 0;
  weft::detail::run_on_pool(100, [](void* sum, int task) { *static_cast<std::atomic<int>*>(sum) += task; }, &total);
  return total == 4950;
}

int niceness() { return getpriority(PRIO_PROCESS, 0); }
int policy() { return static_cast<int>(syscall(SYS_sched_getscheduler, 0)); }
int nothing() { return 0; }

bool set_policy(int wanted, int priority) {
  sched_param parameters = {};
  parameters.sched_priority = priority;
  return syscall(SYS_sched_setscheduler, 0, wanted, &parameters) == 0;
}

// Root may raise a priority, and is exempt from limits. The new user has no other process.
bool drop_privileges() { return geteuid() != 0 || setuid(static_cast<uid_t>(1'000'000 + getpid())) == 0; }

bool filter_call(unsigned call, unsigned verdict) {
  sock_filter steps[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                         BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1), BPF_STMT(BPF_RET | BPF_K, verdict),
                         BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  const sock_fprog program = {4, steps};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

int cpu_count() {
  cpu_set_t cpus;
  sched_getaffinity(0, sizeof cpus, &cpus);
  return CPU_COUNT(&cpus);
}

void pin_this_thread() {
  cpu_set_t cpus;
  CPU_ZERO(&cpus);
  CPU_SET(static_cast<std::size_t>(sched_getcpu()), &cpus);
  sched_setaffinity(0, sizeof cpus, &cpus);
}

}  // namespace

TEST_CASE("a signal that is blocked after the pool starts waits for sigwait") {
  CHECK(status_of([] {
          seen_by(3, nothing);
          sigset_t wanted;
          sigset_t before;
          sigemptyset(&wanted);
          sigaddset(&wanted, SIGTERM);
          pthread_sigmask(SIG_BLOCK, &wanted, &before);
          kill(getpid(), SIGTERM);
          usleep(20'000);
          int taken = 0;
          return sigismember(&before, SIGTERM) == 0 && sigwait(&wanted, &taken) == 0 && taken == SIGTERM;
        }) == 0);
}

TEST_CASE("a fault on a worker reaches the application's handler") {
  CHECK(status_of([] {
          std::signal(SIGSEGV, [](int) { _exit(0); });
          seen_by(3, [] { return syscall(SYS_gettid) == getpid() ? 0 : std::raise(SIGSEGV); });
          return false;
        }) == 0);
}

TEST_CASE("workers do not keep the low priority of their first caller") {
  const int usual = niceness();
  const int usual_policy = policy();
  CHECK(status_of([&] {
          if (!drop_privileges()) return false;
          std::thread([] {
            setpriority(PRIO_PROCESS, 0, 19);
            seen_by(3, nothing);
          }).join();
          return seen_by(3, niceness).count(usual) == 3;
        }) == 0);
  CHECK(status_of([&] {
          if (!drop_privileges()) return false;
          std::thread([] {
            set_policy(SCHED_IDLE, 0);
            seen_by(3, nothing);
          }).join();
          return seen_by(3, policy).count(usual_policy) == 3;
        }) == 0);
  // The main thread lowers itself after it has started another.
  CHECK(status_of([&] {
          if (!drop_privileges()) return false;
          std::atomic<bool> pool_started = false;
          std::size_t at_usual = 0;
          std::thread other([&] {
            while (!pool_started) usleep(100);
            at_usual = seen_by(3, niceness).count(usual);
          });
          setpriority(PRIO_PROCESS, 0, 19);
          seen_by(3, nothing);
          pool_started = true;
          other.join();
          return at_usual == 3;
        }) == 0);
}

TEST_CASE("workers do not keep the high priority of their first caller") {
  if (niceness() != 0 || policy() != SCHED_OTHER || status_of([] { return set_policy(SCHED_FIFO, 5); }) != 0) {
    MESSAGE("skipped: this needs a process of ordinary priority, which may raise it");
    return;
  }
  CHECK(status_of([] {
          std::thread([] {
            setpriority(PRIO_PROCESS, 0, -10);
            set_policy(SCHED_FIFO, 5);
            seen_by(3, nothing);
          }).join();
          return seen_by(3, policy).count(SCHED_OTHER) == 3 && seen_by(3, niceness).count(0) == 3;
        }) == 0);
  // They follow the main thread, which stands for the process.
  CHECK(status_of([] {
          set_policy(SCHED_FIFO, 5);
          const bool followed = seen_by(3, policy).count(SCHED_FIFO) == 3;
          set_policy(SCHED_OTHER, 0);
          return followed && seen_by(3, policy).count(SCHED_OTHER) == 3;
        }) == 0);
}

TEST_CASE("a job runs on the workers that could start, and on more once they can") {
  for (const rlim_t threads : {1U, 2U, 3U}) {
    CHECK(status_of([&] {
            const bool is_only_process = geteuid() == 0;
            rlimit limit = {};
            if (!drop_privileges() || getrlimit(RLIMIT_NPROC, &limit) != 0) return false;
            const rlimit low = {threads, limit.rlim_max};
            setrlimit(RLIMIT_NPROC, &low);
            pin_this_thread();
            weft::set_parallel_threads(0);
            if (!sums_rightly()) return false;
            weft::set_parallel_threads(8);
            if (!sums_rightly()) return false;
            if (is_only_process) seen_by(static_cast<int>(threads), nothing);
            setrlimit(RLIMIT_NPROC, &limit);
            return seen_by(8, nothing).size() == 8;
          }) == 0);
  }
}

TEST_CASE("a child has workers of its own, whatever its parent's threads were doing") {
  CHECK(status_of([] {
          std::thread([] {
            while (sums_rightly()) continue;
            _exit(1);
          }).detach();
          for (int i = 0; i < 200; ++i) {
            if (status_of([] { return sums_rightly() && seen_by(3, nothing).size() == 3; }) != 0) return false;
          }
          return true;
        }) == 0);
}

TEST_CASE("a process may exit beside a job, from a task, or in a child that has lost the workers") {
  CHECK(status_of([]() -> bool {
          std::thread([] {
            while (sums_rightly()) continue;
            _exit(1);
          }).detach();
          usleep(5'000);
          std::exit(0);
        }) == 0);
  CHECK(status_of([] {
          seen_by(2, [] {
            if (syscall(SYS_gettid) != getpid()) std::exit(0);
            return 0;
          });
          return false;
        }) == 0);
  CHECK(status_of([] { return sums_rightly() && status_of([]() -> bool { std::exit(0); }) == 0; }) == 0);
}

TEST_CASE("the pool runs under a filter of system calls") {
  if (cpu_count() == 1 || status_of([] { return filter_call(SYS_sched_setaffinity, SECCOMP_RET_ALLOW); }) != 0) {
    MESSAGE("skipped: this needs seccomp, and two CPUs");
    return;
  }
  CHECK(status_of([] {
          for (const unsigned call : {SYS_sched_setaffinity, SYS_sched_setscheduler, SYS_setpriority}) {
            filter_call(call, SECCOMP_RET_KILL_PROCESS);
          }
          const bool met = seen_by(3, nothing).size() == 3;
          weft::set_parallel_threads(0);
          return met && sums_rightly();
        }) == 0);
  CHECK(status_of([] {
          pin_this_thread();
          filter_call(SYS_sched_setaffinity, SECCOMP_RET_ERRNO | EPERM);
          const bool met = seen_by(3, cpu_count).count(1) == 3;
          weft::set_parallel_threads(0);
          return met && sums_rightly();
        }) == 0);
}
