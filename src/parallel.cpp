// The thread pool behind `parallel`.
#if defined(__linux__)
#include <sched.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <atomic>
#include <functional>
#include <memory>
#include <thread>
#include <utility>
#include <weft/eval/parallel.hpp>

// Renamed, so that these inline functions never merge with those of another Eigen version in the application.
#define Eigen weft_eigen
// <iostream> would bring a static initialiser.
#define EIGEN_NO_IO
#include <unsupported/Eigen/CXX11/ThreadPool>

namespace weft::detail {
namespace {

#if defined(__linux__)
// The process's CPUs rather than the caller's, which may be a thread pinned to one.
const cpu_set_t& process_cpus() {
  static const cpu_set_t cpus = [] {
    cpu_set_t set{};
    sched_getaffinity(getpid(), sizeof set, &set);
    return set;
  }();
  return cpus;
}

int usable_cpu_count() { return CPU_COUNT(&process_cpus()); }
void unpin_this_thread() { sched_setaffinity(0, sizeof(cpu_set_t), &process_cpus()); }
#else
int usable_cpu_count() { return static_cast<int>(std::thread::hardware_concurrency()); }
void unpin_this_thread() {}
#endif

struct UnpinnedThreads : Eigen::StlThreadEnvironment {
  static EnvThread* CreateThread(std::function<void()> work) {
    return new EnvThread([work = std::move(work)] {
      unpin_this_thread();
      work();
    });
  }
};

// Never destroyed: static destructors, detached threads and forked children may all still assign.
Eigen::ThreadPoolInterface& workers() {
  static auto* const pool = new Eigen::ThreadPoolTempl<UnpinnedThreads>(pool_thread_count() - 1);
  return *pool;
}

// Threads claim tasks one at a time. The caller claims too, so it only ever waits for tasks that are already running,
// and a busy pool cannot deadlock it.
class Job {
 public:
  Job(int count, void (*task)(void*, int), void* context)
      : count_(count), task_(task), context_(context), unfinished_(count) {}

  void work() noexcept {
    for (int i = next_++; i < count_; i = next_++) {
      task_(context_, i);
      if (--unfinished_ == 0) unfinished_.notify_one();
    }
  }

  void wait() const noexcept {
    // Parts are of one size and end nearly together, so polling briefly saves a sleep and a wake-up.
    constexpr int polls = 200;
    for (int i = 0; i < polls && unfinished_ != 0; ++i) std::this_thread::yield();
    for (int left = unfinished_; left != 0; left = unfinished_) unfinished_.wait(left);
  }

 private:
  const int count_;
  void (*const task_)(void*, int);
  void* const context_;
  std::atomic<int> next_{0};
  std::atomic<int> unfinished_;
};

}  // namespace

int pool_thread_count() {
  static const int count = std::max(1, usable_cpu_count());
  return count;
}

void run_on_pool(int count, void (*task)(void*, int), void* context) {
  if (count <= 0) return;
  // Shared, since a worker may wake after the others have finished the job and the caller has returned.
  const auto job = std::make_shared<Job>(count, task, context);
  const int threads = std::min(count, pool_thread_count());
  for (int i = 1; i < threads; ++i) workers().Schedule([job] { job->work(); });
  job->work();
  job->wait();
}

}  // namespace weft::detail
