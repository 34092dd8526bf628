// What the templates ask of the compiled part of the library. Each call schedules a described pass, once.
#pragma once

#include <string>
#include <weft/core/result.hpp>
#include <weft/core/window.hpp>
#include <weft/runtime/pass.hpp>
#include <weft/runtime/reduction.hpp>

namespace weft::detail {

// Runs task(context, 0) to task(context, count - 1) in any order, then returns.
struct Executor {
  void (*run)(void* self, int count, void (*task)(void*, int), void* context);
  void* self;
};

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
  const Executor* executor = nullptr;  // null for the calling thread; `run` is null for weft's own pool
  std::byte* scratch = nullptr;        // the caller's room for such stages
  std::size_t scratch_bytes = 0;
  const Unsized* unsized = nullptr;      // one for each destination, or null
  bool window_alone = false;             // the destination's memory is just the window, and overlaps nothing
  const Reduction* reduction = nullptr;  // that takes the values, in place of outputs
};

// Sets the shape of a pass with no destination, and of all sources beneath it.
Result find_shape(Pass& pass) noexcept;

// Stores a pass to its destinations, or adds it to the total at its output.
Result run(Pass& pass, const Request& request);

// Reduces all values of a pass. A float result is already rounded to float; Any and All give 0 or 1.
Result reduce(Pass& pass, Reduction reduction, bool may_allocate, Number& result);

// Adds to totals[v] for each integer value v of a pass that lies below `bins`. It is an error if one passes `most`.
Result count_values(Pass& pass, u64* totals, Index bins, u64 most);

// Copies the first `count` items whose flags are set.
void copy_chosen(void* to, Index count, const void* from, const bool* flags, std::size_t item_bytes) noexcept;

// The schedule that run() would follow, as lines of text.
Result explain_schedule(Pass& pass, const Request& request, std::string& text);

// The scratch with which run() computes no stage twice, though it may not allocate.
Result find_scratch_bytes(Pass& pass, const Unsized* unsized, std::size_t& bytes) noexcept;

// Outputs of this many bytes are far beyond the cache, and run() streams them past it.
inline constexpr Index streaming_bytes = Index{20} << 20;

}  // namespace weft::detail
