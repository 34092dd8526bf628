// The loop nest that every expression shares. Its sink says what becomes of the values.
#pragma once

#include <weft/eval/place.hpp>

namespace weft::detail::inline WEFT_ISA {

// The elements in one step of a row loop, and in one turn of its unrolled part.
struct Pace {
  int step;
  int turn;
};

// A step fills a register of the narrowest lane, as long as the widest then takes at most four. A fallback is
// compiled small instead.
consteval Pace pace_for(Weight weight, bool unrolled, bool fallback) {
  if (weight.widest > 8) return {1, 1};
  const int per_register = simd::register_bytes / weight.widest;
  const int step = smaller(simd::register_bytes / weight.narrowest, (fallback ? 2 : 4) * per_register);
  const int registers = !unrolled || weight.cost > 24 ? 1 : simd::on_neon && weight.cost <= 8 ? 8 : 4;
  return {step, larger(step, smaller(registers * per_register, 4 * step))};
}

template <class Layout, int At, class Buffer>
WEFT_FUSED void enter_row(Row<Layout>& row, const Cursor* cursors, Index y, Buffer& copies) {
  if constexpr (Layout::uses[At].access == Access::Elements || Layout::uses[At].access == Access::Pixels) {
    row.start[At] = cursors[At].data + (Layout::has_rows ? y * cursors[At].row_bytes : 0);
    if constexpr (may_broadcast<Layout>(At)) {
      row.moves[At] = Index{cursors[At].broadcast} - 1;
      if (cursors[At].broadcast) row.start[At] = copies.of(row.start[At]);
    }
  }
}

template <class Sink, class Layout, Pace P, int... At>
WEFT_FUSED void run_rows(Sink& sink, const Cursor* cursors, Index length, Index rows,
                         std::integer_sequence<int, At...> /*ports*/) {
  SlotsOf<std::index_sequence<static_cast<std::size_t>(At)...>,
          Copies<(may_broadcast<Layout>(At) ? Layout::uses[At].bytes : 1), (may_broadcast<Layout>(At) ? P.turn : 1)>...>
      copies;
  Index y = 0;
  do {
    Row<Layout> row;
    (enter_row<Layout, At>(row, cursors, y, item<static_cast<std::size_t>(At)>(copies)), ...);
    sink.template take_row<P>(row, length);
  } while (Layout::has_rows && ++y < rows);
}

template <class Sink, class Layout, Pace P>
[[gnu::noinline, gnu::flatten]] void kernel(const Cursor* cursors, const Param* params, Index length, Index rows) {
  Sink sink(params);
  run_rows<Sink, Layout, P>(sink, cursors, length, rows, simd::Upto<Layout::ports>());
}

}  // namespace weft::detail::inline WEFT_ISA
