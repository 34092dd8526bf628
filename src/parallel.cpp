// Which threads run a `parallel` job, from the first one until the process ends or weft is unloaded.
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <new>
#include <optional>
#include <weft/eval/parallel.hpp>

#include "cpu_limits.hpp"
#include "pool.hpp"
#include "thread_priority.hpp"

namespace weft::detail {
namespace {

// Nothing here is a guarded static, or under a lock: a fork may come at any moment, and its child must find none held.
constinit std::atomic<int> chosen_thread_count{0};
constinit std::atomic<int> default_thread_count{0};

int find_default_thread_count() {
  const char* const text = std::getenv("WEFT_THREADS");
  int asked = 0;
  if (text != nullptr) {
    const char* const end = text + std::strlen(text);
    const auto [stop, error] = std::from_chars(text, end, asked);
    if (stop != end || error == std::errc::result_out_of_range) asked = -1;
  }
  const bool is_valid = asked >= 0 && asked <= most_pool_threads;
  const int count = is_valid && asked > 0 ? asked : std::min(usable_cpu_count(), most_pool_threads);
  if (int earlier = 0; !default_thread_count.compare_exchange_strong(earlier, count)) return earlier;
  if (!is_valid) {
    static_cast<void>(std::fprintf(stderr, "weft: ignoring WEFT_THREADS=%s, which is not a number from 0 to %d\n", text,
                                   most_pool_threads));
  }
  return count;
}

// The pool that a process's callers share.
class SharedPool {
 public:
  // Returns false, having run nothing, if the pool is closed or lacks workers that this caller should not start.
  bool try_run(Pool::Job& job, int helpers) {
    if (priority_ != ordinary_priority && !suits_this_caller(priority_) && close()) callers_ -= closed;
    const bool runs = callers_++ >= 0 && (pool_.size() >= helpers || grow(helpers));
    if (runs) pool_.run(job, helpers);
    --callers_;
    return runs;
  }

  // Ends the workers, unless a job is running: `exit` may be called beside one, or from it.
  bool close() {
    if (int none = 0; !callers_.compare_exchange_strong(none, closed)) return false;
    pool_.end_workers();
    priority_ = ordinary_priority;
    return true;
  }

 private:
  static constexpr int closed = std::numeric_limits<int>::min();

  bool grow(int size) {
    const std::optional<Priority> priority = priority_for_shared_workers();
    if (!priority) return false;
    if (*priority != ordinary_priority) priority_ = *priority;
    pool_.grow(size, *priority);
    return true;
  }

  Pool pool_;
  std::atomic<int> callers_{0};
  std::atomic<Priority> priority_{ordinary_priority};
};

// It has no destructor, since other threads may assign while the process exits.
alignas(SharedPool) constinit std::byte shared_pool_bytes[sizeof(SharedPool)] = {};
// The process that made it, negated while it is being made.
constinit std::atomic<int> shared_pool_owner{0};

// Null while another thread makes it. A forked child has none of its parent's workers, so it makes its own.
SharedPool* shared_pool() {
  const int process = static_cast<int>(getpid());
  if (int owner = shared_pool_owner; owner != process) {
    if (owner == -process || !shared_pool_owner.compare_exchange_strong(owner, -process)) return nullptr;
    new (shared_pool_bytes) SharedPool;
    shared_pool_owner = process;
  }
  return std::launder(reinterpret_cast<SharedPool*>(shared_pool_bytes));
}

// Workers must not outlive their code. Windows cannot end a thread while it unloads a DLL, so there Pool keeps the DLL.
#ifndef _WIN32
[[gnu::destructor]] void close_shared_pool() {
  if (SharedPool* const pool = shared_pool()) pool->close();
}
#endif

[[gnu::noinline]] void run_on_own_workers(Pool::Job& job, int helpers) {
  Pool pool;
  pool.grow(helpers, std::nullopt);
  pool.run(job, helpers);
  pool.end_workers();
}

}  // namespace

int pool_thread_count() {
  if (const int chosen = chosen_thread_count; chosen != 0) return chosen;
  const int found = default_thread_count;
  return found != 0 ? found : find_default_thread_count();
}

void set_pool_thread_count(int count) noexcept { chosen_thread_count = count; }

void run_on_pool(int count, void (*task)(void*, int), void* context) {
  Pool::Job job(count, task, context);
  const int helpers = std::min(count, pool_thread_count()) - 1;
  if (helpers <= 0) return job.work();
  SharedPool* const pool = shared_pool();
  if (pool == nullptr || !pool->try_run(job, helpers)) run_on_own_workers(job, helpers);
}

}  // namespace weft::detail
