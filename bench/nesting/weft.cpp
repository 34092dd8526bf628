// Expressions whose cost would multiply if an inner part were computed again for each tile of an outer one.
// Built twice: as one expression, and under BENCH_STAGED with each stage stored in a tensor of its own.
#include <cstdlib>

#include "harness/views.hpp"
#include "nesting/inputs.hpp"

namespace bench {
namespace {
using namespace weft;

// Each call in the source has its own `Site`, and so its own tensor, which is allocated on the first run.
template <class Site = decltype([] {}), class X>
auto stage(const X& x) {
#ifdef BENCH_STAGED
  static Tensor<float, rank_v<X>> stored;
  stored = x;
  return view(stored);
#else
  return x;
#endif
}

template <class Site = decltype([] {})>
void assign_in_real_time(auto dst, const auto& x) {
  static std::vector<std::byte> room(scratch_bytes(dst, x));
  if (!try_assign(dst, x, Scratch(room)).ok()) std::abort();
}

KERNEL(three_long_filters) {
  const auto taps = view(long_taps);
  const auto first = stage(correlate(view(args.in<float>(2), args.n + 3 * (taps.size() - 1)), taps));
  const auto second = stage(correlate(first, taps));
  out<float>(args) = correlate(second, taps);
}

KERNEL(four_square_filters) {
  const Index margin = 4 * (square_side - 1);
  const auto taps = view(square_taps.data(), Shape{square_side, square_side});
  const auto first = stage(correlate(view(args.in<float>(2), Shape{args.height + margin, args.width + margin}), taps));
  const auto second = stage(correlate(first, taps));
  const auto third = stage(correlate(second, taps));
  view(args.out<float>(), Shape{args.height, args.width}) = correlate(third, taps);
}

KERNEL(centre_and_decimate) {
  const auto x = view(large_matrix(), Shape{args.height, matrix_columns});
  assign_in_real_time(view(args.out<float>(), Shape{args.height, args.width}),
                      decimate(x - stage(mean(x, axis<0>)), 2));
}

KERNEL(centre_and_sum) {
  const auto x = view(large_matrix(), Shape{args.height, matrix_columns});
  assign_in_real_time(view(args.out<float>(), Shape{args.height, 1}), sum(x - stage(mean(x, axis<0>)), axis<1>));
}

KERNEL(add_filtered_row) {
  const Shape shape{args.height, args.width};
  const auto taps = view(row_taps);
  const auto row = view(args.in<float>(3), args.width + taps.size() - 1);
  view(args.out<float>(), shape) = view(args.in<float>(2), shape) + stage(correlate(row, taps));
}

}  // namespace
}  // namespace bench
