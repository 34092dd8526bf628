// The dense path for reductions and filters of memory. It takes small jobs, whose schedule would take longer than their
// arithmetic, and short loops, for which a schedule would find nothing better.
#pragma once

#include <weft/eval/dense.hpp>
#include <weft/eval/describe_reduction.hpp>
#include <weft/eval/destination.hpp>
#include <weft/eval/loop_operands.hpp>

namespace weft::detail::inline WEFT_ISA {

// In elements taken. On x86 the library has the running CPU's registers, so it repays its set-up sooner the narrower
// these are.
inline constexpr Index most_dense_looped = simd::on_x86 ? 256 * simd::register_bytes : most_looped_elements;

// Of a short loop. Longer windows are quicker by runs.
inline constexpr Index most_turns = 32;
inline constexpr Index most_turns_in_windows = 9;

// The ways in which a kernel moves: along its row, down its rows, and with the index at each depth.
inline constexpr int way_along = 0;
inline constexpr int way_down = 1;
inline constexpr int way_of_first_depth = 2;

// For a table, or a reduction that loops. With a step of 0, the kernel would read an element to broadcast.
WEFT_LOCAL inline constexpr Cursor unread_cursor = {nullptr, 1, 0};

template <class T, int Rank>
WEFT_FUSED std::byte* address_of(const Leaf<T, Rank>& leaf) {
  return reinterpret_cast<std::byte*>(const_cast<T*>(leaf.data));
}

// The way that each slot of a body goes.
struct SlotWays {
  int of_slot[max_rank] = {way_along, way_down};
  int depth = 0;
  ReducedAxes axes = {};

  [[nodiscard]] consteval SlotWays beneath(ReducedAxes reduced) const {
    SlotWays inner = {{}, depth + reduced.count(), reduced};
    for (int slot = 0, result_slot = 0, next = inner.depth; slot < reduced.rank; ++slot) {
      inner.of_slot[slot] = reduced.has_slot(slot) ? way_of_first_depth + --next : of_slot[result_slot];
      if (!reduced.has_slot(slot) || !reduced.drops) ++result_slot;
    }
    return inner;
  }
};

// What is found out about one outermost reduction, and the cursors of its Ports.
template <int Ports>
struct LoopSurvey {
  Cursor* cursors;
  LoopSteps* steps;
  int port = 0;
  Index lengths[way_of_first_depth + most_loop_depth] = {1, 1, 1, 1, 1, 1};
  const void* first_byte[static_cast<std::size_t>(Ports)] = {};
  u64 span[static_cast<std::size_t>(Ports)] = {};
  bool is_reduction[static_cast<std::size_t>(Ports)] = {};
  bool is_valid = true;
  bool can_loop = true;
  bool is_adjacent_in_first_loop = true;
};

// Visits a body.
template <SlotWays Way, class Survey>
struct Surveyor : Walker {
  Survey& survey;
  Index inner_turns = 0;    // of the loops within the body
  Index hoisted_turns = 0;  // ... that run before it

  WEFT_FUSED void leaf(const auto& node) { memory(as_leaf(node)); }
  WEFT_FUSED void source(const auto& node) { memory(as_leaf(node)); }
  template <class T>
  WEFT_FUSED void table(const Leaf<T, 1>& entries) {
    survey.cursors[survey.port] = unread_cursor;
    survey.first_byte[survey.port] = entries.data;
    survey.span[survey.port++] = static_cast<u64>(entries.shape[0]) * sizeof(T);
  }

  // Returns the turns that one result takes.
  template <Reduction R, ReducedAxes Axes, Spelling S, class V, class X>
  WEFT_FUSED Index reduction(const Sourced<Reducing<R, Axes, S>, V, X>& node) {
    using Node = Sourced<Reducing<R, Axes, S>, V, X>;
    const int own = survey.port++;
    survey.is_reduction[own] = true;
    survey.cursors[own] = unread_cursor;
    survey.steps[own] = {};
    Surveyor<Way.beneath(Axes), Survey> body{*this, survey};
    walk(node.operand, body);
    static_cast<Walker&>(*this) = body;
    Index count = 1;
    Index turns = 1;
    constexpr int end = Way.depth + Axes.count();
    WEFT_UNROLL
    for (int depth = Way.depth; depth < end; ++depth) {
      survey.steps[own].at[depth] = count =
          smaller(survey.lengths[way_of_first_depth + depth], most_looped_elements + 1);
      survey.lengths[way_of_first_depth + depth] = 1;
      turns *= count;
    }
    if (Node::has_partial_sums_when_long && !Node::loops_over_partial_sums && count > partial_sums)
      survey.can_loop = false;
    turns = turns * larger<Index>(body.inner_turns, 1) + body.hoisted_turns;
    (Axes.is_constant_along(Way.axes) ? hoisted_turns : inner_turns) += turns;
    return turns;
  }

 private:
  template <class T, int Rank>
  WEFT_FUSED void memory(const Leaf<T, Rank>& leaf) {
    Index bytes[way_of_first_depth + most_loop_depth] = {};
    u64 span = sizeof(T);
    bool valid = true;
    const auto follow = [&](int axis, int way) WEFT_FUSED_LAMBDA {
      const Index length = leaf.shape[axis];
      if (length == 1) {
        valid = valid && (leaf.rigid_axes & bit_of_axis(axis, Rank)) == 0;
        return;
      }
      valid =
          valid && length > 0 && leaf.strides[axis] >= 0 && (survey.lengths[way] == 1 || survey.lengths[way] == length);
      survey.lengths[way] = larger<Index>(length, 1);
      bytes[way] = leaf.strides[axis] * Index{sizeof(T)};
      span += static_cast<u64>(length - 1) * static_cast<u64>(bytes[way]);
    };
    [&]<int... K>(std::integer_sequence<int, K...>)
        WEFT_FUSED_LAMBDA { (follow(K, Way.of_slot[Rank - 1 - K]), ...); }(simd::Upto<Rank>());
    survey.is_valid = survey.is_valid && valid;
    survey.can_loop = survey.can_loop && bytes[way_along] <= 2 * Index{sizeof(T)};
    survey.is_adjacent_in_first_loop = survey.is_adjacent_in_first_loop && bytes[way_of_first_depth] == sizeof(T);
    const int port = survey.port++;
    survey.cursors[port] = {address_of(leaf), bytes[way_along], bytes[way_down]};
    WEFT_UNROLL
    for (int depth = 0; depth < Way.depth; ++depth) survey.steps[port].at[depth] = bytes[way_of_first_depth + depth];
    survey.first_byte[port] = leaf.data;
    survey.span[port] = span;
  }
};

template <Reduction R, ReducedAxes Axes, Spelling S, class V, class X, SlotWays Way, class Survey>
WEFT_FUSED void walk(const Sourced<Reducing<R, Axes, S>, V, X>& node, Surveyor<Way, Survey>& surveyor) {
  surveyor.reduction(node);
}

// Room for the results of reductions along rows, which a kernel of their own computes beforehand.
struct RowResults {
  static constexpr Index most = 128;

  double values[most];
};

// Leaves V's in the place of the totals.
template <class V>
[[gnu::noinline]] void finish_rows(double* totals, Index rows, Index divisor) {
  for (Index y = 0; y < rows; ++y) {
    const auto value = static_cast<V>(divisor == 1 ? totals[y] : totals[y] / static_cast<double>(divisor));
    __builtin_memcpy(reinterpret_cast<std::byte*>(totals) + y * Index{sizeof(V)}, &value, sizeof value);
  }
}

// To its base, a reduction is a leaf of the result's shape, and its body's operands are tables, which must lie apart
// from the destinations.
template <class Root, class Purpose>
class DenseLoopWalker : public DenseWalker<Root, Purpose> {
  using Base = DenseWalker<Root, Purpose>;

 public:
  WEFT_FUSED DenseLoopWalker(Param* params, Cursor* cursors, LoopSteps* steps, RowResults& results)
      : Base(params, cursors), cursors_(cursors), steps_(steps), results_(results) {}

  WEFT_FUSED void leaf(const auto& node) { ++port_, Base::leaf(node); }
  WEFT_FUSED void table(const auto& entries) { ++port_, Base::table(entries); }
  WEFT_FUSED void position(int axis) { ++port_, Base::position(axis); }

  template <Reduction R, ReducedAxes Axes, Spelling S, class V, class X>
  WEFT_FUSED void reduction(const Sourced<Reducing<R, Axes, S>, V, X>& node) {
    constexpr int ports = 1 + X::needs.ports;
    const int own = port_;
    const Param* const params = this->param;
    LoopSurvey<ports> survey = {cursors_ + own, steps_ + own};
    Surveyor<SlotWays{}, LoopSurvey<ports>> surveyor{*this, survey};
    const Index turns = surveyor.reduction(node);
    static_cast<Walker&>(*this) = surveyor;

    results<Reducing<R, Axes, S>::rank>(survey.lengths[way_down], survey.lengths[way_along]);
    WEFT_UNROLL
    for (int i = 1; i < ports; ++i) keep_apart(survey.first_byte[i], survey.span[i]);
    loops_fit_ = loops_fit_ && survey.is_valid && turns <= most_looped_elements;
    if (reduces_rows<R, Axes, V, X>(survey, own, params)) return;
    turns_ += turns;
    is_short_ = is_short_ && turns <= (holds_windows<X> ? most_turns_in_windows : most_turns);
    is_broadcast_down_ = is_broadcast_down_ || (Root::needs.rank == 2 && survey.lengths[way_down] == 1);
    least_length_ = smaller(least_length_, survey.lengths[way_along]);
    loops_fit_ = loops_fit_ && survey.can_loop;
    WEFT_UNROLL
    for (int i = 0; i < ports; ++i) must_loop_[own + i] = survey.is_reduction[i];
  }

  // A filter's samples and taps are adjacent, which leaves little to find out.
  template <ReducedAxes Axes, class V, class T, int Rank>
  WEFT_FUSED void reduction(const Sourced<Reducing<Reduction::Sum, Axes, Spelling::Correlate>, V,
                                          Apply<Multiply, V, Leaf<T, Rank>, Leaf<T, 1>>>& node) {
    const Leaf<T, Rank>& windows = item<0>(node.operand.args);
    const Leaf<T, 1>& taps = item<1>(node.operand.args);
    constexpr Index size = sizeof(T);
    const Index count = smaller(taps.shape[0], most_dense_looped + 1);
    const Index length = windows.shape[Rank - 2];
    const Index rows = Rank == 3 ? windows.shape[0] : 1;
    const Index row_bytes = rows == 1 ? 0 : windows.strides[0] * size;
    const Index tap_bytes = windows.strides[Rank - 1] * size;
    loops_fit_ = loops_fit_ && length > 1 && rows > 0 && count <= most_dense_looped && row_bytes >= 0 &&
                 tap_bytes >= 0 && windows.strides[Rank - 2] == 1 && taps.strides[0] == 1 &&
                 (windows.rigid_axes == 0 || rows > 1 || Rank == 2);
    const int own = port_;
    results<Rank - 1>(rows, length);
    keep_apart(windows.data, static_cast<u64>((rows - 1) * row_bytes + (count - 1) * tap_bytes + length * size));
    keep_apart(taps.data, static_cast<u64>(count * size));
    cursors_[own + 1] = {address_of(windows), size, row_bytes};
    cursors_[own + 2] = {address_of(taps), 0, 0};
    steps_[own].at[0] = count;
    steps_[own + 1].at[0] = tap_bytes;
    steps_[own + 2].at[0] = size;
    if constexpr (Integer<T>) {
      Index gain = 0;
      for (Index k = 0; k < (loops_fit_ ? count : 0); ++k) gain += __builtin_abs(taps.data[k]);
      steps_[own].at[1] = gain * -Index{lowest<T>};
      loops_fit_ = loops_fit_ && steps_[own].at[1] <= highest<i32>;
    }
    must_loop_[own] = true;
    turns_ += count;
    is_short_ = false;
  }

  [[nodiscard]] WEFT_FUSED bool fits() const { return loops_fit_ && Base::fits(); }
  [[nodiscard]] WEFT_FUSED bool runs_loops() const { return turns_ > 0; }

  // Whether the variant has the loops, and they are short enough for so many results.
  [[nodiscard]] WEFT_FUSED bool suits(const Variant& variant, Index rows, Index length) const {
    bool has_loops = true;
    WEFT_UNROLL
    for (int port = 0; port + 1 < Root::needs.ports; ++port)
      has_loops = has_loops && (!must_loop_[port] || variant.uses[port + 1].access != Access::Shared);
    if (!has_loops || (!variant.takes_broadcasts && Base::has_steps_of_zero())) return false;
    if (is_short_ && runs_loops() && least_length_ >= max_step && (rows <= most_rows_together || !is_broadcast_down_))
      return Base::bytes_written() < streaming_bytes;
    return rows * length <= most_looped_elements &&
           rows * larger<Index>(length, variant.step) * turns_ <= most_dense_looped;
  }

 private:
  template <int Rank>
  WEFT_FUSED void results(Index rows, Index length) {
    const int own = port_;
    if constexpr (Rank == 2) {
      leaf(Leaf<u8, 2>(nullptr, {rows, length}, {0, 1}));
    } else {
      leaf(Leaf<u8, 1>(nullptr, Shape{length}, Strides{1}));
    }
    cursors_[own] = unread_cursor;
  }
  WEFT_FUSED void keep_apart(const void* first_byte, u64 span) {
    table(Leaf<u8, 1>(static_cast<const u8*>(first_byte), Shape{static_cast<Index>(span)}, Strides{1}));
  }

  // Long rows of floats are better taken with the lanes along them. False, with nothing done, for anything else.
  template <Reduction R, ReducedAxes Axes, class V, class X>
  WEFT_FUSED bool reduces_rows(const auto& survey, int own, const Param* params) {
    if constexpr (Axes.is_last_alone() && Axes.rank <= 2 && X::needs.loop_depth == 0 && Real<V>) {
      const Kernel kernel = row_reducing_kernel<R, X>();
      const Index count = steps_[own].at[0];
      const Index rows = survey.lengths[Axes.drops ? way_along : way_down];
      if (kernel == nullptr || !fits() || !survey.is_adjacent_in_first_loop || count <= partial_sums ||
          rows > RowResults::most - results_used_ || rows * count > most_dense_looped)
        return false;
      double* const totals = results_.values + results_used_;
      results_used_ += rows;
      Cursor cursors[1 + X::needs.ports];
      cursors[0] = {reinterpret_cast<std::byte*>(totals), 0, sizeof(double)};
      WEFT_UNROLL
      for (int i = 1; i <= X::needs.ports; ++i) {
        const Cursor& cursor = cursors_[own + i];
        cursors[i] = {cursor.data, 1, Axes.drops ? cursor.step : cursor.row_bytes};
      }
      kernel(cursors, params, count, rows, nullptr);
      finish_rows<V>(totals, rows, R == Reduction::Mean ? count : 1);
      const Index spacing = rows > 1 ? sizeof(V) : 0;
      cursors_[own] = {cursors[0].data, Axes.drops ? spacing : 0, Axes.drops ? 0 : spacing};
      steps_[own].at[0] = 0;
      return true;
    }
    return false;
  }

  Cursor* cursors_;
  LoopSteps* steps_;
  RowResults& results_;
  Index results_used_ = 0;
  int port_ = 0;
  bool loops_fit_ = true;
  Index turns_ = 0;
  bool is_short_ = !simd::on_x86 || simd::register_bytes > 16;
  bool is_broadcast_down_ = false;
  Index least_length_ = max_step;  // of the reductions' rows
  bool must_loop_[Root::needs.ports] = {};
};

template <Reduction R, ReducedAxes Axes, Spelling S, class V, class X, class Root, class Purpose>
WEFT_FUSED void walk(const Sourced<Reducing<R, Axes, S>, V, X>& node, DenseLoopWalker<Root, Purpose>& walker) {
  walker.reduction(node);
}

// Runs one row that is shorter than a step, and needs no loop, on copies of its operands.
template <int Ports, int Outputs>
[[gnu::noinline]] void run_on_copies(const Variant& variant, const Cursor* cursors, const Param* params, Index length,
                                     const LoopSteps* steps) {
  alignas(simd::register_bytes) std::byte rows[Ports][max_step * sizeof(ComplexDouble)];
  Cursor copies[Ports];
  const auto bytes = [&](int port, Index count) { return static_cast<std::size_t>(count * variant.uses[port].bytes); };
  for (int port = 0; port < Ports; ++port) {
    copies[port] = cursors[port];
    if (variant.uses[port].access != Access::Elements) continue;
    copies[port].data = rows[port];
    if (port < Outputs) continue;
    __builtin_memset(rows[port], 0, bytes(port, variant.step));
    __builtin_memcpy(rows[port], cursors[port].data, bytes(port, length));
  }
  variant.kernel(copies, params, variant.step, 1, steps);
  for (int port = 0; port < Outputs; ++port) __builtin_memcpy(cursors[port].data, rows[port], bytes(port, length));
}

// A costly kernel soon repays a schedule, which also computes its repeated parts once.
template <class Sink>
concept CheapSink = Sink::weight.cost <= 32;

template <int Outputs, class Root>
WEFT_FUSED bool run_loops(const Root& /*root*/) {
  return false;
}
template <int Outputs, class Root>
  requires CheapSink<typename ToDestinations<Outputs>::template For<LikelyTerm<Root>>::Sink>
WEFT_FUSED bool run_loops(const Root& root) {
  using Visitor = DenseLoopWalker<Root, ToDestinations<Outputs>>;
  using Kernels = Variants<Root, ToDestinations<Outputs>, Visitor::guesses & shared_pixels>;
  constexpr Needs needs = Root::needs;
  Cursor cursors[needs.ports];
  LoopSteps steps[needs.ports];
  Param params[needs.params + 1];
  if constexpr (needs.params == 0) params[0] = 0;
  RowResults results;
  Visitor visitor(params, cursors, steps, results);
  walk(root, visitor);
  const Extents shape = visitor.shape();
  const Index rows = needs.rank == 2 ? shape.length[0] : 1;
  const Index length = shape.length[needs.rank - 1];
  if (!visitor.fits() || length < 1) return false;
  const int tier = Kernels::choose({params, nullptr, needs.positions > 0 ? &shape : nullptr, steps});
  if (tier == Kernels::count) return false;
  const Variant& variant = Kernels::table[tier];
  if (variant.kernel == nullptr || !visitor.suits(variant, rows, length)) return false;
  if (simd::has_masked_moves || length >= variant.step) {
    variant.kernel(cursors, params, length, rows, steps);
    return true;
  }
  if constexpr (!simd::has_masked_moves && needs.rank == 1 && needs.channels == 0) {
    if (visitor.runs_loops()) return false;
    run_on_copies<needs.ports, Outputs>(variant, cursors, params, length, steps);
    return true;
  }
  return false;
}

template <class Root>
concept HasDenseLoops =
    Root::needs.sources > 0 && Root::needs.rank <= 2 && Root::needs.maps == 0 && loops_over_memory<Root>;

// False, with nothing written, if the job needs a schedule or has an error.
template <int Outputs, class Root>
WEFT_FUSED bool run_dense_loops(const Root& root) {
  if constexpr (HasDenseLoops<Root>) {
    return run_loops<Outputs>(FiltersAsLoops()(root));
  } else {
    return false;
  }
}

}  // namespace weft::detail::inline WEFT_ISA
