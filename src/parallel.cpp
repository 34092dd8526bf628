// The thread pool behind `parallel`.
#include <algorithm>
#include <atomic>
#include <charconv>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <weft/eval/parallel.hpp>

#include "cpu_limits.hpp"

// Renamed, so that these inline functions never merge with those of another Eigen version in the application.
#define Eigen weft_eigen
// <iostream> would bring a static initialiser.
#define EIGEN_NO_IO
#include <unsupported/Eigen/CXX11/ThreadPool>

namespace weft::detail {
namespace {

constinit std::atomic<int> chosen_thread_count{0};

int default_thread_count() {
  const char* const text = std::getenv("WEFT_THREADS");
  if (text != nullptr && *text != '\0') {
    const char* const end = text + std::strlen(text);
    int count = -1;
    const bool is_number = std::from_chars(text, end, count).ptr == end;
    if (!is_number || count < 0 || count > most_pool_threads) {
      static_cast<void>(std::fprintf(stderr, "weft: ignoring WEFT_THREADS=%s, which is not a number from 0 to %d\n",
                                     text, most_pool_threads));
    } else if (count > 0) {
      return count;
    }
  }
  return std::min(usable_cpu_count(), most_pool_threads);
}

struct UnpinnedThreads : Eigen::StlThreadEnvironment {
  static EnvThread* CreateThread(std::function<void()> work) {
    return new EnvThread([work = std::move(work)] {
      unpin_this_thread();
      work();
    });
  }
};

// Eigen's pools have a fixed size, so a higher count adds another to a list. None is ever destroyed: static
// destructors, detached threads and forked children may all still assign.
struct Workers {
  explicit Workers(int count) : pool(count) {}

  Eigen::ThreadPoolTempl<UnpinnedThreads> pool;
  std::atomic<Workers*> next{nullptr};
};
constinit std::atomic<Workers*> first_workers{nullptr};

// What `link` points to, after starting `count` workers there if it had none.
Workers& workers_at(std::atomic<Workers*>& link, int count) {
  Workers* present = link;
  if (present != nullptr) return *present;
  auto started = std::make_unique<Workers>(count);
  return link.compare_exchange_strong(present, started.get()) ? *started.release() : *present;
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
      if (--unfinished_ == 0) {
        const std::scoped_lock lock(mutex_);
        finished_.notify_one();
      }
    }
  }

  void wait() noexcept {
    // Parts are of one size and end nearly together, so polling briefly saves a sleep and a wake-up.
    constexpr int polls = 200;
    for (int i = 0; i < polls && unfinished_ != 0; ++i) std::this_thread::yield();
    if (unfinished_ == 0) return;
    std::unique_lock lock(mutex_);
    finished_.wait(lock, [this] { return unfinished_ == 0; });
  }

 private:
  const int count_;
  void (*const task_)(void*, int);
  void* const context_;
  std::atomic<int> next_{0};
  std::atomic<int> unfinished_;
  // Not atomic::wait: on Windows that has statics, whose destructors may hang a DLL once exit has killed the workers.
  std::mutex mutex_;
  std::condition_variable finished_;
};

}  // namespace

int pool_thread_count() {
  if (const int chosen = chosen_thread_count; chosen != 0) return chosen;
  static const int count = default_thread_count();
  return count;
}

void set_pool_thread_count(int count) noexcept { chosen_thread_count = count; }

void run_on_pool(int count, void (*task)(void*, int), void* context) {
  if (count <= 0) return;
  // Shared, since a worker may wake after the others have finished the job and the caller has returned.
  const auto job = std::make_shared<Job>(count, task, context);
  const int allowed = pool_thread_count();
  const int wanted = std::min(count, allowed);
  // All are started first: starting one may throw, and no task may be running then.
  std::atomic<Workers*>* link = &first_workers;
  for (int threads = 1; threads < wanted;) {
    Workers& workers = workers_at(*link, allowed - threads);
    threads += workers.pool.NumThreads();
    link = &workers.next;
  }
  link = &first_workers;
  for (int threads = 1; threads < wanted;) {
    Workers& workers = **link;
    for (int i = 0; i < workers.pool.NumThreads() && threads < wanted; ++i, ++threads) {
      workers.pool.Schedule([job] { job->work(); });
    }
    link = &workers.next;
  }
  job->work();
  job->wait();
}

}  // namespace weft::detail
