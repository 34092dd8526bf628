// A Fir whose lanes are neighbouring outputs.
#pragma once

#include <weft/simd/multiply.hpp>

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

// N registers of int32 samples give twice as many of sums. x86 multiplies every other lane, so there the two are the
// even outputs and the odd.
template <int N>
WEFT_FUSED void add_long_taps(const i32* taps, Index count, i64* out, const i32* samples) {
  constexpr bool by_parity = simd::on_x86 && register_bytes > 16;
  constexpr Index width = simd::width<i32>;
  Reg<i64> first[N] = {};
  Reg<i64> second[N] = {};
  for (Index k = 0; k < count; ++k) {
    const Reg<i32> tap = simd::splat(taps[k]);
    WEFT_UNROLL
    for (int n = 0; n < N; ++n) {
      const i32* const from = samples + k + n * width;
      if constexpr (by_parity) {
        first[n] = simd::add(first[n], simd::multiply_low_halves(load<Reg<i64>>(from), simd::as<i64>(tap)));
        second[n] = simd::add(second[n], simd::multiply_low_halves(load<Reg<i64>>(from + 1), simd::as<i64>(tap)));
      } else {
        first[n] = simd::add(first[n], simd::multiply_wide_low(load<Reg<i32>>(from), tap));
        second[n] = simd::add(second[n], simd::multiply_wide_high(load<Reg<i32>>(from), tap));
      }
    }
  }
  WEFT_UNROLL
  for (int n = 0; n < N; ++n) {
    store(out + n * width, by_parity ? simd::zip_low(first[n], second[n]) : first[n]);
    store(out + n * width + width / 2, by_parity ? simd::zip_high(first[n], second[n]) : second[n]);
  }
}

inline void filter_long_directly(const WholeFirPlan& plan, const i32* factors, const FirBlock& block) {
  constexpr int together = 4;
  constexpr Index width = simd::width<i32>;
  for (Index channel = 0; channel < plan.sizes.channels; ++channel) {
    const i32* const taps = factors + (plan.sizes.sets > 1 ? channel * plan.width : 0);
    const auto* const samples = reinterpret_cast<const i32*>(row_of(block.samples, channel));
    i64* const out = static_cast<i64*>(block.out) + channel * block.outputs;
    Index i = 0;
    for (; block.outputs - i > 2 * width; i += together * width)
      add_long_taps<together>(taps, plan.width, out + i, samples + i);
    for (; i < block.outputs; i += width) add_long_taps<1>(taps, plan.width, out + i, samples + i);
  }
}

}  // namespace weft::detail::inline WEFT_ISA::stream_loops
