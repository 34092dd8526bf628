// The compiled part of evaluation: shapes, overlap, traversal, sources and reductions.
#pragma once

#include <string>
#include <weft/core/job.hpp>
#include <weft/core/result.hpp>
#include <weft/core/window.hpp>

namespace weft::detail {

// Sets pass.shape, of rank pass.rank: that of the outputs if there are any, else the inputs' broadcast together.
// Reports shapes that do not fit. Then sets the range of each Position that the pass reads.
Result measure(Pass& pass) noexcept;

// Checks the arguments of port.source, whose operand is measured and has its kernel. Sets the source's range, and the
// port's rank, shape, lane and bytes: for integers, the narrowest lane that holds the range. The reader may then ask
// for any other integer lane that holds it.
Result resolve(Port& port) noexcept;

// Runs task(context, 0) to task(context, count - 1) in any order, then returns.
struct Executor {
  void (*run)(void* self, int count, void (*task)(void*, int), void* context);
  void* self;
};

struct Request {
  bool writes;               // false to predict the result only
  bool may_allocate;         // for a temporary, if inputs overlap outputs
  const Window* window;      // null for the whole destination
  const Executor* executor;  // null for the calling thread; `run` is null for weft's own pool
};

// Checks the window and overlap, then runs a measured pass over all of its shape or the window.
Result run(const Pass& pass, const Request& request);

// Reduces all values of a measured pass. A float result is already rounded to float; Any and All give 0 or 1.
Result reduce(const Pass& pass, Reduction reduction, Number& result) noexcept;

// How run() would walk a measured pass, and the slow paths on the way, as lines of text.
std::string describe_traversal(const Pass& pass);

// Outputs of this many bytes are far beyond the cache, and run() streams them past it.
inline constexpr Index streaming_bytes = Index{20} << 20;

}  // namespace weft::detail
