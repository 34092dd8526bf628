// What prepares the operands of a product, and widens its sums.
#pragma once

#include <weft/simd/quads.hpp>

#include "../rows.hpp"

namespace weft::detail::inline WEFT_ISA::vector_routines {

// One register of lines, or fewer that fill more than half of so many quads. Each quad of a register comes from a
// line of its own, so only squares of 16 bytes are left to transpose.
template <class T, int Quads, bool IsFull>
[[gnu::noinline]] void turn_register(std::byte* panel, Index panel_step, const std::byte* lines, Index stride,
                                     Index count, Index steps) {
  constexpr int side = simd::quad_width<T>;
  cover(steps, side, [&](Index step) WEFT_FUSED_LAMBDA {
    const std::byte* const from = simd::known_late(lines + step * size_of<T>);
    Reg<T> square[side];
    WEFT_UNROLL
    for (int k = 0; k < side; ++k) {
      square[k] = simd::from_quads([&](int quad) WEFT_FUSED_LAMBDA {
        const Index line = quad % Quads * side + k;
        return get<simd::Quad<T>>(from +
                                  (IsFull || line <= Quads / 2 * side ? line : smaller(line, count - 1)) * stride);
      });
    }
    simd::transpose_quads(square);
    WEFT_UNROLL
    for (int k = 0; k < side; ++k) put(panel + (step + k) * panel_step, square[k]);
  });
}

template <class T>
void turn_lines(std::byte* panel, Index panel_step, const std::byte* lines, Index stride, Index count, Index steps) {
  constexpr int quads = simd::quads_in_register;
  const auto turn_last =
      count <= simd::quad_width<T> ? turn_register<T, 1, false> : turn_register<T, larger(quads / 2, 1), false>;
  if (count <= lanes<T> / 2) return turn_last(panel, panel_step, lines, stride, count, steps);
  for (Index first = 0; first < count; first += lanes<T>) {
    const Index rest = count - first;
    (rest >= lanes<T> ? turn_register<T, quads, true>
     : rest > lanes<T> / 2
         ? turn_register<T, quads, false>
         : turn_lines<T>)(panel + first * size_of<T>, panel_step, lines + first * stride, stride, rest, steps);
  }
}

template <class T>
WEFT_FUSED void change_registers(std::byte* values, Index bytes, const auto& change) {
  for (Index i = 0; i < bytes; i += register_bytes) put(values + i, change(get<Reg<T>>(values + i)));
}

inline void flip_top_bits(std::byte* bytes, Index count) {
  change_registers<u8>(bytes, count, [](Reg<u8> values) WEFT_FUSED_LAMBDA { return values ^ 0x80; });
}

template <class T, int Bits>
void cut_limb(std::byte* items, Index bytes, bool high) {
  change_registers<T>(items, bytes, [high](Reg<T> values) WEFT_FUSED_LAMBDA {
    return high ? values >> Bits : values & ((1 << Bits) - 1);
  });
}

inline void add_shifted(const Cursor& totals, const Cursor& parts, Index length, Index rows, int shift) {
  constexpr int unit = simd::width<i32>;
  for_each_row(totals, parts, rows, [=](std::byte* to, const std::byte* from) WEFT_FUSED_LAMBDA {
    Index i = 0;
    for (; i + unit <= length; i += unit, to += unit * size_of<u64>) {
      simd::store(
          to, simd::map([shift](auto total, auto part) WEFT_FUSED_LAMBDA { return total + (part << shift); },
                        simd::load<u64, unit>(to), simd::load_as<u64, unit>(reinterpret_cast<const i32*>(from) + i)));
    }
    for (; i < length; ++i, to += size_of<u64>)
      put(to, get<u64>(to) + (static_cast<u64>(get<i32>(from + i * size_of<i32>)) << shift));
  });
}

}  // namespace weft::detail::inline WEFT_ISA::vector_routines
