// Parts of a job on other threads.
#include <atomic>
#include <cfenv>
#include <exception>
#include <weft/eval/parallel.hpp>
#include <weft/runtime/request.hpp>
#include <weft/simd/subnormals.hpp>

namespace weft::detail {
namespace {

// MinGW's fesetenv leaves the vector unit's mode as it was.
struct Environment {
  static Environment current() {
    Environment found{{}, simd::floating_mode()};
    std::fegetenv(&found.standard);
    return found;
  }

  void install() const {
    std::fesetenv(&standard);
    simd::set_floating_mode(vector_mode);
  }

  std::fenv_t standard;
  u64 vector_mode;
};

struct Parts {
  void (*task)(const void*, int);
  const void* argument;
  Environment environment;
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
  const Environment own = Environment::current();
  parts.environment.install();
  run_catching(parts, part);
  parts.flags |= std::fetestexcept(FE_ALL_EXCEPT);
  own.install();
}

void run_in_parts(const Executor& executor, int parts, void (*task)(const void*, int), const void* argument) {
  Parts all{task, argument, Environment::current(), 0, false, nullptr};
  executor.run(executor.self, parts, run_part, &all);
  std::feraiseexcept(all.flags & ~std::fetestexcept(FE_ALL_EXCEPT));
  if (all.exception) std::rethrow_exception(all.exception);
}

}  // namespace

Executor pool_executor() {
  const auto run_tasks = [](void* /*self*/, int count, void (*task)(void*, int), void* context) {
    run_on_pool(count, task, context);
  };
  return {run, run_in_parts, run_tasks, nullptr, pool_thread_count(), false};
}

Executor executor_of(TaskRunner runner, void* self) {
  return {run, run_in_parts, runner, self, pool_thread_count(), true};
}

}  // namespace weft::detail
