// The loop nest that every expression shares. Its sink says what becomes of the values.
#pragma once

#include <weft/kernel/place.hpp>

namespace weft::detail::inline WEFT_ISA {

// A row is taken in turns, then what is left in steps.
struct Pace {
  int step;
  int turn;               // 0 for a kernel that only steps
  bool masked;            // whether the last step may be a part of one
  bool is_usual = false;  // and so worth more code
};

// A step fills a register of the narrowest lane, as long as the widest then takes at most four. A turn is as many
// steps as keep the registers busy. A fallback is compiled small instead.
consteval Pace pace_for(Weight weight, bool unrolled, bool fallback) {
  if (weight.widest > 8) return {1, 0, false};
  const int per_register = simd::register_bytes / weight.widest;
  // A loop is compiled once, so its step is as long as a turn, unless that is more than a step may be.
  if (const int turn = weight.loop_registers * per_register; turn > 0)
    return {smaller(turn, max_step), unrolled && turn > max_step ? turn : 0, simd::has_masked_moves};
  const int step = smaller(simd::register_bytes / weight.narrowest, (fallback ? 2 : 4) * per_register);
  const int registers = weight.cost > (simd::on_neon ? 36 : 24) ? 1 : simd::on_neon && weight.cost <= 8 ? 8 : 4;
  const int turn = larger(step, smaller(registers * per_register, 4 * step));
  return {step, unrolled && weight.cost <= 60 ? turn : 0, simd::has_masked_moves, unrolled};
}

// Keeps the compiler from giving each port a counter of its own, which a loop of a few steps would not repay.
WEFT_FUSED Index unforeseen(Index position) {
  asm("" : "+r"(position));
  return position;
}

template <int At, class Layout>
WEFT_FUSED void next_row(Row<Layout>& row, const Cursor& cursor) {
  if constexpr (has_cursor<Layout>(At)) {
    std::byte* start = row.start[At] + (cursor.row_bytes & (may_broadcast<Layout>(At) ? row.moves[At] : -1));
    // GCC would add pairs of them in a vector, by way of the stack, which takes longer than a short row does.
    if constexpr (simd::on_x86) asm("" : "+r"(start));
    row.start[At] = start;
  }
}

// What the loop nest does between rows. It depends on no sink, so that many kernels share its code.
template <class Layout, int Elements, class Cursors = std::make_index_sequence<Layout::cursors>>
struct RowSteps;
template <class Layout, int Elements, std::size_t... At>
struct RowSteps<Layout, Elements, std::index_sequence<At...>> {
  using AllCopies = Slots<Copies<Layout, At, Elements>...>;

  WEFT_FUSED static Row<Layout> first(const Cursor* cursors, const LoopSteps* loops) {
    return {{(has_cursor<Layout>(At) ? cursors[At].data : nullptr)...}, {moves_of<Layout, At>(cursors[At])...}, loops};
  }
  // Word by word, or GCC would keep both in memory.
  WEFT_FUSED static Row<Layout> copy_of(const Row<Layout>& row) {
    return {{row.start[At]...}, {row.moves[At]...}, row.loops};
  }
  WEFT_FUSED static bool broadcast(const Row<Layout>& row) {
    return ((may_broadcast<Layout>(At) ? row.moves[At] : -1) & ...) == 0;
  }
  WEFT_FUSED static void fill(AllCopies& copies, Row<Layout>& row, const Cursor* cursors, Index y) {
    (item<At>(copies).fill(row, cursors[At], y), ...);
  }
  WEFT_FUSED static void next(Row<Layout>& row, const Cursor* cursors) { (next_row<At>(row, cursors[At]), ...); }
};

template <class Sink, class Layout, Pace P>
WEFT_LEVEL void run_rows(Sink& sink, const Cursor* cursors, Index length, Index rows, const LoopSteps* loops) {
  using Each = RowSteps<Layout, Layout::takes_broadcasts ? larger(P.turn, P.step) : 0>;
  Row<Layout> row = Each::first(cursors, loops);
  if constexpr (Layout::has_rows) {
    [[maybe_unused]] typename Each::AllCopies copies;
    const bool broadcasts = Each::broadcast(row);
    for (Index y = 0;;) {
      if (broadcasts) Each::fill(copies, row, cursors, y);
      sink.template take_row<P>(row, length);
      if constexpr (requires { sink.has_stopped; }) {
        if (sink.has_stopped) return;
      }
      if (++y == rows) return;
      Each::next(row, cursors);
    }
  } else {
    sink.template take_row<P>(row, length);
  }
}

// The two sinks that one stands for, by a Condition on the params, if a loop for each takes no more code than one for
// both. Each then has the registers to itself, and its own turn.
template <class Sink>
struct Sides {};

template <class Side>
consteval Pace pace_of_side(Pace both) {
  return {both.step, both.turn == 0 ? 0 : larger(both.turn, pace_for(Side::weight, true, false).turn), both.masked};
}

// The sink that slides a stencil's columns into place.
template <class Sink>
struct Sliding : std::type_identity<Sink> {};

// With more rows than there are registers for their addresses, it would not repay its code.
template <class Sink, class Layout>
consteval bool has_slides() {
  if constexpr (Layout::Mapped::count > 0 && Layout::Mapped::count <= 12 && Sink::weight.cost <= 160)
    return !std::same_as<typename Sliding<Sink>::type, Sink>;
  return false;
}

// A column is computed for one register more than a turn has.
consteval Pace pace_of_sliding(Pace pace, Weight weight) {
  return {pace.step,
          larger(larger(pace.turn, pace.step), (simd::on_neon ? 4 : 2) * simd::register_bytes / weight.widest),
          pace.masked};
}

template <class Sink, class Layout, Pace P>
[[gnu::noinline, gnu::flatten]] void kernel(const Cursor* cursors, const Param* params, Index length, Index rows,
                                            const LoopSteps* loops) {
  if constexpr (requires { typename Sides<Sink>::Condition; } && P.turn > 0) {
    using Then = typename Sides<Sink>::Then;
    using Else = typename Sides<Sink>::Else;
    if (Sides<Sink>::Condition::holds(params))
      return kernel<Then, Layout, pace_of_side<Then>(P)>(cursors, params, length, rows, loops);
    kernel<Else, Layout, pace_of_side<Else>(P)>(cursors, params, length, rows, loops);
  } else if constexpr (P.is_usual && has_slides<Sink, Layout>()) {
    typename Sliding<Sink>::type sink(params);
    run_rows<decltype(sink), Layout, pace_of_sliding(P, Sink::weight)>(sink, cursors, length, rows, loops);
  } else {
    Sink sink(params);
    run_rows<Sink, Layout, P>(sink, cursors, length, rows, loops);
  }
}

}  // namespace weft::detail::inline WEFT_ISA
