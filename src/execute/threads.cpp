#include "threads.hpp"

#include <atomic>
#include <cfenv>
#include <exception>
#include <weft/eval/parallel.hpp>

namespace weft::detail::runtime {
namespace {

struct Parts {
  void (*task)(const void*, int);
  const void* argument;
  std::fenv_t environment;
  std::atomic<int> flags;
  std::atomic<bool> failed;
  std::exception_ptr exception;
};

void run_catching(Parts& parts, int part) {
#ifdef __cpp_exceptions
  try {
    parts.task(parts.argument, part);
  } catch (...) {
    if (!parts.failed.exchange(true)) parts.exception = std::current_exception();
  }
#else
  parts.task(parts.argument, part);
#endif
}

void run_part(void* context, int part) {
  Parts& parts = *static_cast<Parts*>(context);
  if (parts.failed) return;
  std::fenv_t own;
  std::fegetenv(&own);
  std::fesetenv(&parts.environment);
  run_catching(parts, part);
  parts.flags |= std::fetestexcept(FE_ALL_EXCEPT);
  std::fesetenv(&own);
}

}  // namespace

void run_in_parts(const Executor& executor, int parts, void (*task)(const void*, int), const void* argument) {
  Parts all{task, argument, {}, 0, false, nullptr};
  std::fegetenv(&all.environment);
  executor.run == nullptr ? run_on_pool(parts, run_part, &all) : executor.run(executor.self, parts, run_part, &all);
  std::feraiseexcept(all.flags & ~std::fetestexcept(FE_ALL_EXCEPT));
  if (all.exception) std::rethrow_exception(all.exception);
}

}  // namespace weft::detail::runtime
