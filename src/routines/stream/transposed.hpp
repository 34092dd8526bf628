// A decimating Fir whose lanes are the outputs to come. Each sample is added to all of them as it arrives, which is the
// order of the direct form, so its lanes stay full however short the blocks are.
#pragma once

#include "products.hpp"

namespace weft::detail::inline WEFT_ISA::stream_loops {

// Adds samples to the first `width` sums. Each has the next row of factors.
template <Products P>
void add_samples(const FirPlan& plan, std::byte* sums, Index width, const std::byte* samples, Index count,
                 const std::byte* factors) {
  using Kind = Product<P>;
  using V = Reg<typename Kind::Lane>;
  in_register_groups(width * Kind::bytes, [&]<int N>(Count<N> /*registers*/, Index at) WEFT_FUSED_LAMBDA {
    V held[N];
    WEFT_UNROLL
    for (int n = 0; n < N; ++n) held[n] = load<V>(sums + at + n * register_bytes);
    const std::byte* row = factors + at;
    for (Index i = 0; i < count; ++i, row += plan.pitch) {
      const V sample = Kind::repeated(samples + i * Kind::bytes);
      WEFT_UNROLL
      for (int n = 0; n < N; ++n) held[n] += Kind::of(sample, load<V>, row + n * register_bytes, plan.crossed_at);
    }
    WEFT_UNROLL
    for (int n = 0; n < N; ++n) store(sums + at + n * register_bytes, held[n]);
  });
}

// Without `out`, it only brings the sums up to date.
template <Products P>
void filter_transposed(const FirPlan& plan, std::byte* memory, const FirBlock& block) {
  using Kind = Product<P>;
  using V = Reg<typename Kind::Lane>;
  // A sample's distance is how far it lies before the next output. At this one, the last sum takes its first product.
  const Index opening = plan.taps - 1 - (plan.width - 1) * plan.rate.down;
  // Adding to -0 changes no number.
  constexpr typename Kind::Lane empty_sum[] = {-0.F, -0.F};
  auto* out = static_cast<std::byte*>(block.out);
  for (Index channel = 0; channel < plan.channels; ++channel) {
    std::byte* const sums = memory + plan.work_at + channel * (plan.pitch + widest_register);
    Index distance = block.first;
    for (Index i = 0; i < block.frames;) {
      const bool open = distance <= opening;
      const Index count = smaller(block.frames - i, open ? distance + 1 : distance - opening);
      if (distance == opening) __builtin_memcpy(sums + (plan.width - 1) * Kind::bytes, empty_sum, Kind::bytes);
      if (distance < plan.rows) {
        add_samples<P>(plan, sums, open ? plan.width : plan.width - 1,
                       row_of(block.samples, channel) + (plan.history + i) * Kind::bytes, count,
                       memory + channel * plan.tables_apart + (plan.rows - 1 - distance) * plan.pitch);
      }
      i += count;
      distance -= count;
      if (distance >= 0) continue;

      distance = plan.rate.down - 1;
      if (out != nullptr) {
        __builtin_memcpy(out, sums, Kind::bytes);
        out += Kind::bytes;
      }
      for (Index at = 0; at < plan.width * Kind::bytes; at += register_bytes) {
        store(sums + at, load<V>(sums + at + Kind::bytes));
      }
    }
  }
}

}  // namespace weft::detail::inline WEFT_ISA::stream_loops
