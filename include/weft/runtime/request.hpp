// What the templates ask of the compiled part of the library. Each call schedules a described pass, once.
#pragma once

#include <string>
#include <weft/core/result.hpp>
#include <weft/core/window.hpp>
#include <weft/runtime/pass.hpp>
#include <weft/runtime/reduction.hpp>

namespace weft::detail {

// Calls task(context, 0) to task(context, count - 1) in any order, then returns.
using TaskRunner = void (*)(void* self, int count, void (*task)(void*, int), void* context);

struct Request;

struct Executor {
  // run(), which threads need even for a lone kernel.
  Result (*run_job)(Pass& pass, const Request& request);
  // Runs the parts in the caller's floating-point mode. The flags that they raise and the first exception that they
  // throw reach the caller. It is a pointer so that a program with no threads does not link them.
  void (*run_parts)(const Executor& executor, int parts, void (*task)(const void*, int), const void* argument);
  TaskRunner run;
  void* self;
  int threads;
  bool takes_small_jobs;
};

Executor pool_executor();
Executor executor_of(TaskRunner runner, void* self);

// A destination that is to take the result's shape, or nothing.
struct Unsized {
  void* tensor = nullptr;
  // If the port has no elements, gives `tensor` some of its shape, and points the port there.
  void (*allocate)(void* tensor, Port& port) = nullptr;
  const void* destination = nullptr;  // which tells whether two are the same
};

struct Request {
  bool writes = true;                  // false to predict the result only
  bool may_allocate = false;           // for a temporary, or for a stage that the stack cannot hold
  const Window* window = nullptr;      // null for the whole destination
  const Executor* executor = nullptr;  // null for the calling thread
  std::byte* scratch = nullptr;        // the caller's room for such stages
  std::size_t scratch_bytes = 0;
  const Unsized* unsized = nullptr;  // one for each destination, or null
  bool only_measures = false;        // the scratch
  bool takes_scratch = true;         // false for a form that cannot be lent any
};

// Sets the shape of a pass with no destination, and of all sources beneath it.
Result find_shape(Pass& pass) noexcept;

// Stores a pass to its destinations, or adds it to the total at its output.
Result run(Pass& pass, const Request& request);
// The same for a pass with no source, read or scattered port. A program that has no other does not link the schedule.
Result run_alone(Pass& pass, const Request& request);

// Reduces all values of a pass. A float result is already rounded to float; Any and All give 0 or 1.
Result reduce(Pass& pass, Reduction reduction, bool may_allocate, Number& result);

// Adds to totals[v] for each integer value v of a pass that lies below `bins`. It is an error if one passes `most`.
Result count_values(Pass& pass, u64* totals, Index bins, u64 most);

// Some values of a pass: a box of its shape, in memory. Strides are in bytes.
struct Band {
  const std::byte* data;
  Index begin[max_rank];
  Index shape[max_rank];
  Index strides[max_rank];
};

// Hands over the values of a pass whose one destination has only a shape and a type. Those of each row come in order.
Result hand_over_bands(Pass& pass, const Request& request, void (*take)(const void* self, const Band& band),
                       const void* self);

// Copies the first `count` items whose flags are set.
void copy_chosen(void* to, Index count, const void* from, const bool* flags, std::size_t item_bytes) noexcept;

// The program that run() would follow, as lines of text.
Result explain_schedule(Pass& pass, const Request& request, std::string& text);

// The scratch that run() needs if it may not allocate.
Result find_scratch_bytes(Pass& pass, const Unsized* unsized, std::size_t& bytes) noexcept;

// Outputs of this many bytes are far beyond the cache, and run() streams them past it.
inline constexpr Index streaming_bytes = Index{20} << 20;

}  // namespace weft::detail
