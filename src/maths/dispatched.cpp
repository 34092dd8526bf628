// The maths functions for x86-64 files that are built without FMA. A CPU that has it still gets to use it.
#if defined(__x86_64__)
#include <atomic>

#include "../cpu.hpp"
#include "functions.hpp"

namespace weft::detail {
namespace {

template <Function F, class V, class... Second>
struct Choice {
  using Pointer = V (*)(V, Second...) noexcept;

  // Threads that race store the same answer.
  static V first_call(V x, Second... y) noexcept {
    const Pointer best = cpu_has_fma() ? compiled_function<F, V, Second...> : emulated_function<F, V, Second...>;
    chosen.store(best, std::memory_order_relaxed);
    return best(x, y...);
  }

  static inline constinit std::atomic<Pointer> chosen = first_call;
};

}  // namespace

template <Function F, class V, class... Second>
[[gnu::noinline]] V emulated_function(V x, Second... y) noexcept {
  return simd::computed<F>(x, y...);
}

template <Function F, class V, class... Second>
V dispatched_function(V x, Second... y) noexcept {
  return Choice<F, V, Second...>::chosen.load(std::memory_order_relaxed)(x, y...);
}

WEFT_INSTANTIATE(emulated_function)
WEFT_INSTANTIATE(dispatched_function)

}  // namespace weft::detail
#endif
