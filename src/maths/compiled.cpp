// The maths functions, compiled once for each register width. On x86-64 every copy is for a CPU with FMA.
#include "functions.hpp"

namespace weft::detail {

// Never inlined, so that link-time optimisation cannot put it under its caller's floating-point flags.
template <Function F, class V, class... Second>
[[gnu::noinline]] V compiled_function(V x, Second... y) noexcept {
  return simd::computed<F>(x, y...);
}

WEFT_INSTANTIATE(compiled_function)

}  // namespace weft::detail
