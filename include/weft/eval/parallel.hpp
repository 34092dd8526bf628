// weft's own thread pool.
#pragma once

#include <weft/core/result.hpp>

namespace weft {
namespace detail {

inline constexpr int most_pool_threads = 1024;

// The caller's thread counts as one.
int pool_thread_count();
// 0 restores the default.
void set_pool_thread_count(int count) noexcept;

// Runs task(context, 0) to task(context, count - 1), some of them on the caller's thread, then returns.
void run_on_pool(int count, void (*task)(void*, int), void* context);

}  // namespace detail

// The most threads that share a `parallel` job, counting its caller.
[[nodiscard]] WEFT_INLINE int parallel_threads() { return detail::pool_thread_count(); }

// Holds for jobs that start later, from any thread. 0 restores the default.
WEFT_INLINE void set_parallel_threads(int count) {
  if (count < 0 || count > detail::most_pool_threads) {
    detail::refuse("a number of threads is 1 to %d, or 0 for the default, not %d", detail::most_pool_threads, count);
  }
  detail::set_pool_thread_count(count);
}

}  // namespace weft
