// A Fir whose lanes are neighbouring outputs.
#pragma once

#include "products.hpp"

namespace weft::detail::inline WEFT_ISA::stream_loops {

template <Products P, int N>
WEFT_FUSED void add_taps(const FirPlan& plan, const std::byte* memory, const std::byte* table, std::byte* out,
                         const std::byte* samples) {
  using Kind = Product<P>;
  using V = Reg<typename Kind::Lane>;
  const auto product = [&](Index tap, int n) WEFT_FUSED_LAMBDA {
    const std::byte* const first = samples + load<Index>(memory + plan.offsets_at + tap * Index{sizeof(Index)});
    return Kind::of(load<V>(first + n * register_bytes), Kind::repeated, table + tap * Kind::bytes, plan.crossed_at);
  };
  V sums[N];
  WEFT_UNROLL
  for (int n = 0; n < N; ++n) sums[n] = product(0, n);
  for (Index tap = 1; tap < plan.taps; ++tap) {
    WEFT_UNROLL
    for (int n = 0; n < N; ++n) sums[n] += product(tap, n);
  }
  WEFT_UNROLL
  for (int n = 0; n < N; ++n) store(out + n * register_bytes, sums[n]);
}

template <Products P>
void filter_directly(const FirPlan& plan, std::byte* memory, const FirBlock& block) {
  constexpr Index bytes = Product<P>::bytes;
  if (block.outputs == 0) return;
  for (Index channel = 0; channel < plan.channels; ++channel) {
    const std::byte* samples = row_of(block.samples, channel) + block.first * bytes;
    if (plan.rate.down > 1) {
      // Row r takes samples r, r + down, ..., so that each tap finds those of neighbouring outputs side by side.
      const Index columns = (block.outputs + plan.width + 3) / 4 * 4;
      copy_transposed(memory + plan.work_at, plan.pitch, samples, plan.rate.down * bytes, columns, plan.rows, bytes);
      samples = memory + plan.work_at;
    }
    std::byte* const out = static_cast<std::byte*>(block.out) + channel * block.outputs * bytes;
    in_register_groups(block.outputs * bytes, [&](auto n, Index at) WEFT_FUSED_LAMBDA {
      add_taps<P, n>(plan, memory, memory + channel * plan.tables_apart, out + at, samples + at);
    });
  }
}

}  // namespace weft::detail::inline WEFT_ISA::stream_loops
