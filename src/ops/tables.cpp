// The expressions that weft::ops can run. They are one file, so that weft's headers are parsed once for each
// instruction set.
#include <weft/dispatch.hpp>

#include "cast_table.hpp"
#include "multiply_table.hpp"

namespace weft::detail {

Result WEFT_DISPATCH(run_cast, (const CastJob& job) noexcept, (job)) {
  return run_row_loop(row_loop_of(cast_variant(job), {}), {&job.out, &job.x}, job.window);
}

Result WEFT_DISPATCH(run_multiply, (const MultiplyJob& job) noexcept, (job)) { return multiply_by_types(job); }

}  // namespace weft::detail
