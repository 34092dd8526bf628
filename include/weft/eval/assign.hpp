// The forms of assignment.
#pragma once

#include <weft/core/scratch.hpp>
#include <weft/eval/evaluate.hpp>

namespace weft {

using std::tie;
using std::tuple;

namespace detail {

struct OwnPool {};

// What an executor is given: task(i) runs part i.
struct Task {
  void (*run)(void*, int);
  void* context;

  WEFT_INLINE void operator()(std::integral auto part) const { run(context, static_cast<int>(part)); }
};

template <class T>
concept Destinations = Expression<T> || Tuple<T>;
template <class T>
concept Values = Operand<T> || Tuple<T>;

}  // namespace detail

inline constexpr detail::OwnPool parallel;

inline namespace WEFT_ISA {

template <detail::Destinations D, detail::Values X>
WEFT_FUSED void assign(D&& destination, X&& values) {
  detail::assign_or_raise(destination, static_cast<X&&>(values));
}

template <detail::Destinations D, detail::Values X>
WEFT_FUSED void assign(D&& destination, X&& values, const Window& window) {
  detail::raise_unless_ok(
      detail::carry_out(destination, static_cast<X&&>(values), {.may_allocate = true, .window = &window}));
}

template <detail::Destinations D, detail::Values X>
WEFT_FUSED void assign(D&& destination, X&& values, detail::OwnPool /*parallel*/) {
  detail::assign_by(destination, static_cast<X&&>(values), [](const auto& root, auto&... owners) WEFT_FUSED_LAMBDA {
    if (detail::is_too_small_to_share(root) && detail::run_unscheduled<sizeof...(owners)>(root)) return;
    const detail::Executor pool = detail::pool_executor();
    detail::raise_unless_ok(detail::evaluate_to(root, {.may_allocate = true, .executor = &pool}, owners...));
  });
}

template <detail::Destinations D, detail::Values X, std::invocable<int, const detail::Task&> Executor>
WEFT_FUSED void assign(D&& destination, X&& values, Executor&& executor) {
  auto call = [&executor](int count, const detail::Task& task) { executor(count, task); };
  const detail::Executor erased =
      detail::executor_of([](void* self, int count, void (*task)(void*, int),
                             void* context) { (*static_cast<decltype(call)*>(self))(count, {task, context}); },
                          &call);
  detail::raise_unless_ok(
      detail::carry_out(destination, static_cast<X&&>(values), {.may_allocate = true, .executor = &erased}));
}

template <detail::Destinations D, detail::Values X>
WEFT_FUSED Result try_assign(D&& destination, X&& values, Scratch scratch = {}) noexcept {
  return detail::with_targets(destination, values, true, [&](auto&&... each) WEFT_FUSED_LAMBDA {
    if ((each.lacks_quantization || ...)) return detail::no_quantization();
    const Result result = detail::with_root(
        [&](auto&& root) WEFT_FUSED_LAMBDA {
          if (detail::run_unscheduled<sizeof...(each)>(root)) return Result();
          return detail::evaluate_to(root, {.scratch = scratch.data(), .scratch_bytes = scratch.size()}, each.owner...);
        },
        static_cast<X&&>(values), each.written...);
    if (result.ok()) (each.settle(), ...);
    return result;
  });
}

template <detail::Destinations D, detail::Values X>
WEFT_FUSED Result try_assign(D&& destination, X&& values, const Window& window, Scratch scratch = {}) noexcept {
  return detail::carry_out(destination, static_cast<X&&>(values),
                           {.window = &window, .scratch = scratch.data(), .scratch_bytes = scratch.size()});
}

template <detail::Destinations D, detail::Values X>
WEFT_FUSED Result validate(D&& destination, X&& values) noexcept {
  return detail::carry_out(destination, static_cast<X&&>(values), {.writes = false, .may_allocate = true});
}

}  // namespace WEFT_ISA
}  // namespace weft
