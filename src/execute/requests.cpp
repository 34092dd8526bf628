// The entries to the compiled part of the library. Each makes a schedule, and then runs it or reads it.
#include "execute.hpp"
#include "histogram.hpp"
#include "reducer.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

// Calls use(schedule, tables) unless there is an error.
template <class Use>
Result with_schedule(Pass& pass, const Request& request, const Use& use) {
  const int size = count_sources(pass);
  const Tables tables = {WEFT_STACK_ARRAY(Stage, size), WEFT_STACK_ARRAY(Kept, size), size};
  Schedule planned;
  if (const Result result = schedule(pass, request, tables, planned); !result.ok()) return result;
  return use(planned, tables);
}

// Volatile, since GCC 12 drops a pair of these round trips when it vectorises them.
double rounded_to_float(double value) {
  const volatile auto rounded = static_cast<float>(value);
  return rounded;
}

}  // namespace

Result run(Pass& pass, const Request& request) {
  return with_schedule(pass, request, [&](const Schedule& planned, const Tables& /*tables*/) {
    return request.writes ? execute(planned) : Result();
  });
}

Result reduce(Pass& pass, Reduction reduction, bool may_allocate, Number& result) {
  const Request request = {.may_allocate = may_allocate, .reduction = &reduction};
  return with_schedule(pass, request, [&](const Schedule& planned, const Tables& /*tables*/) {
    if (const char* const refusal = planned.route == Route::Nothing ? refusal_of_nothing(reduction) : nullptr) {
      return failure(ErrorCode::BadArgument, refusal, pass.shape);
    }
    Reducer reducer(routines_for(pass.register_bytes), reduction, pass.lane);
    const Result outcome = execute(planned, reducer);
    result = reducer.result();
    if (real_lane(pass.lane) == LaneType::F32) {
      result.real = rounded_to_float(result.real);
      result.imaginary = rounded_to_float(result.imaginary);
    }
    return outcome;
  });
}

Result count_values(Pass& pass, u64* totals, Index bins, u64 most) {
  constexpr Reduction in_any_order = Reduction::Sum;
  const Request request = {.may_allocate = true, .reduction = &in_any_order};
  return with_schedule(pass, request, [&](const Schedule& planned, const Tables& /*tables*/) {
    Histogram histogram(pass.lane, totals, bins);
    const Result outcome = execute(planned, histogram);
    return outcome.ok() ? histogram.finish(most) : outcome;
  });
}

Result explain_schedule(Pass& pass, const Request& request, std::string& text) {
  return with_schedule(pass, request, [&](Schedule& planned, const Tables& tables) {
    text = text_of(planned);
    const Request without_memory;
    reschedule(without_memory, tables, planned);
    text += recomputed_text(planned);
    return Result();
  });
}

Result find_scratch_bytes(Pass& pass, const Unsized* unsized, std::size_t& bytes) noexcept {
  const Request allocating = {.may_allocate = true, .unsized = unsized};
  return with_schedule(pass, allocating, [&](Schedule& planned, const Tables& tables) {
    const Request without_memory;
    reschedule(without_memory, tables, planned);
    bytes = 0;
    if (std::ranges::any_of(planned.stages, &Stage::recomputed)) {
      const Request with_any = {.scratch_bytes = highest<std::size_t>};
      reschedule(with_any, tables, planned);
      // The scratch may start anywhere in a cache line.
      bytes = static_cast<std::size_t>(planned.whole_bytes + cache_line);
    }
    return Result();
  });
}

}  // namespace weft::detail
