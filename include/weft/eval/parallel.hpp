// weft's own thread pool.
#pragma once

namespace weft::detail {

// The caller's thread counts as one.
int pool_thread_count();

// Runs task(context, 0) to task(context, count - 1), some of them on the caller's thread, then returns.
void run_on_pool(int count, void (*task)(void*, int), void* context);

}  // namespace weft::detail
