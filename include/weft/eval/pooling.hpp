// The short way for the extremes of small windows over channels in memory, whose rows are too short to repay a loop's
// set-up.
#pragma once

#include <weft/eval/dense.hpp>
#include <weft/eval/loop_operands.hpp>

namespace weft::detail::inline WEFT_ISA {

// Distances are in elements, and a result's axes count from the last.
struct Pooling {
  static constexpr int most_taps = 49;

  int rank;
  Index lengths[max_rank];
  Index out_strides[max_rank];
  Index in_strides[max_rank];
  Index taps;
  Index offsets[most_taps];
};

// The extreme of four rows. The first may be the results so far, since taking a value twice changes nothing.
template <class Op, class T>
WEFT_FUSED void pool_four(T* out, const T* first, Index first_stride, const T* in, const Index* offsets,
                          const Pooling& job) {
  constexpr int width = simd::width<T>;
  const Index length = job.lengths[0];
  const Index out_stride = job.out_strides[1];
  const Index in_stride = job.in_strides[1];
  const T* const others[] = {in + offsets[0], in + offsets[1], in + offsets[2]};
  const auto take_column = [&, rows = job.lengths[1]](Index i, const auto& reach) WEFT_FUSED_LAMBDA {
    for (Index y = 0; y < rows; ++y) {
      const auto at = [&](int k)
                          WEFT_FUSED_LAMBDA { return simd::load_register<T>(reach(others[k] + y * in_stride + i)); };
      const simd::Reg<T> so_far = simd::load_register<T>(reach(first + y * first_stride + i));
      simd::store_register<T>(reach(out + y * out_stride + i),
                              Op::apply(Op::apply(so_far, at(0)), Op::apply(at(1), at(2))));
    }
  };
  if constexpr (simd::has_masked_moves) {
    if (length < width) {
      return take_column(0, [length]<class E>(E* start)
                                WEFT_FUSED_LAMBDA { return simd::Bounded<E>{start, length * Index{sizeof(T)}}; });
    }
  }
  simd::cover(length, width,
              [&](Index i) WEFT_FUSED_LAMBDA { take_column(i, [](auto* start) WEFT_FUSED_LAMBDA { return start; }); });
}

template <class Op, class T>
[[gnu::noinline]] void pool(T* out, const T* in, const Pooling& job, int slot) {
  for (Index k = 0; k < job.lengths[slot]; ++k) {
    T* const to = out + k * job.out_strides[slot];
    const T* const from = in + k * job.in_strides[slot];
    if (slot > 2) {
      pool<Op>(to, from, job, slot - 1);
      continue;
    }
    for (Index tap = 1; tap < job.taps; tap += 3) {
      const Index last = job.taps - 1;
      const Index offsets[] = {job.offsets[tap], job.offsets[smaller(tap + 1, last)],
                               job.offsets[smaller(tap + 2, last)]};
      pool_four<Op>(to, tap == 1 ? from : to, tap == 1 ? job.in_strides[1] : job.out_strides[1], from, offsets, job);
    }
  }
}

// False, with nothing written, if the layout is not of that kind or has an error.
template <class Op, ReducedAxes Axes, class T, int OutRank, int Rank>
[[gnu::noinline]] bool run_pooling(const Leaf<T, OutRank>& out, const Leaf<T, Rank>& in) {
  constexpr Index size = sizeof(T);
  Pooling job;
  job.rank = 0;
  job.taps = 1;
  job.offsets[0] = 0;
  Index out_span = 1;
  u64 in_span = 1;
  WEFT_UNROLL
  for (int slot = 0; slot < Rank; ++slot) {
    const Index length = in.shape[Rank - 1 - slot];
    const Index stride = length > 1 ? in.strides[Rank - 1 - slot] : 0;
    if (length < 1 || stride < 0) return false;
    in_span += static_cast<u64>((length - 1) * stride);
    if (Axes.has_slot(slot)) {
      if (length > Pooling::most_taps || length * job.taps > Pooling::most_taps) return false;
      for (Index k = job.taps; k < length * job.taps; ++k) job.offsets[k] = job.offsets[k - job.taps] + stride;
      job.taps *= length;
      continue;
    }
    const int axis = OutRank - 1 - job.rank;
    const Index out_stride = length > 1 ? out.strides[axis] : 0;
    if (out.shape[axis] != length || (length > 1 && out_stride < out_span)) return false;
    out_span += (length - 1) * out_stride;
    job.lengths[job.rank] = length;
    job.out_strides[job.rank] = out_stride;
    job.in_strides[job.rank++] = stride;
  }
  // Each register goes down its rows, so those must stay in the first-level cache.
  constexpr Index cached_bytes = 32 << 10;
  const Index row_bytes = job.lengths[0] * size;
  const bool suits = row_bytes >= 16 && (simd::has_masked_moves || row_bytes >= simd::register_bytes) &&
                     (row_bytes <= 64 || job.taps * job.lengths[1] * row_bytes <= cached_bytes);
  if (!suits || job.taps < 2 || job.out_strides[0] != 1 || job.in_strides[0] != 1 ||
      !are_apart(bytes_after(in.data, out.data), in_span * size, static_cast<u64>(out_span * size)))
    return false;
  // Rows that go on evenly in the next axis are one longer column.
  const Index rows = job.lengths[1];
  if (job.out_strides[2] == rows * job.out_strides[1] && job.in_strides[2] == rows * job.in_strides[1] &&
      job.taps * rows * job.lengths[2] * row_bytes <= cached_bytes)
    job.lengths[1] *= std::exchange(job.lengths[2], 1);
  pool<Op>(const_cast<T*>(out.data), in.data, job, OutRank - 1);
  return true;
}

WEFT_FUSED bool pool_into(const auto& /*out*/, const auto& /*values*/) { return false; }
template <class T, int Rank, Reduction R, ReducedAxes Axes, class V, class X>
  requires((R == Reduction::Min || R == Reduction::Max) && Axes.drops && Rank >= 3 &&
           Rank + Axes.count() == Axes.rank && !std::same_as<T, bool> && is_view<X> &&
           std::same_as<ElementsOfView<X>, T>)
WEFT_FUSED bool pool_into(const Leaf<T, Rank>& out, const Sourced<Reducing<R, Axes>, V, X>& values) {
  return run_pooling<std::conditional_t<R == Reduction::Min, Min, Max>, Axes>(Leaf(out), as_leaf(values.operand));
}
template <class T, int Rank, class X, class Rounds>
WEFT_FUSED bool pool_into(const Leaf<T, Rank>& out, const Apply<SaturateTo<T>, Whole, X, Rounds>& cast) {
  return pool_into(out, item<0>(cast.args));
}

// False, with nothing written, unless the root only stores such a reduction.
WEFT_FUSED bool run_pooled(const auto& /*root*/) { return false; }
template <class Out, class Values>
WEFT_FUSED bool run_pooled(
    const Apply<Store, void, Apply<Together, Together, Out>, Apply<Together, Together, Values>>& root) {
  return pool_into(item<0>(item<0>(root.args).args), item<0>(item<1>(root.args).args));
}

}  // namespace weft::detail::inline WEFT_ISA
