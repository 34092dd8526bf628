// The row loop's view of its operands: where each port is, at one place in one row.
#pragma once

#include <weft/plan/position.hpp>

namespace weft::detail::inline WEFT_ISA {

// A Layout has the number of `ports`, their `uses`, the number of `outputs`, and whether the kernel `has_rows` and
// `takes_broadcasts`.
template <class Layout>
consteval bool has_cursor(int port) {
  return port == 0 || (Layout::uses[port].access != Access::Shared && Layout::uses[port].access != Access::Table);
}
template <class Layout>
consteval bool may_broadcast(int port) {
  return Layout::takes_broadcasts && port >= Layout::outputs && Layout::uses[port].access == Access::Elements;
}

// If all that is read and written is complex, no step can tell in which order a register holds its elements.
template <class Layout>
consteval bool is_all_complex() {
  for (int port = 0; port < Layout::ports; ++port) {
    if (Layout::uses[port].lane != LaneType::C32 || Layout::uses[port].access != Access::Elements) return false;
  }
  return true;
}

template <class Layout>
struct Row {
  std::byte* start[Layout::ports];
  // All bits, or none for an operand that is broadcast along the row. One loop then serves every combination.
  // For a Position, and for what a loop reads, its cursor's step.
  Index moves[Layout::ports];
  const LoopSteps* loops;
};

template <class Layout, int At>
WEFT_INLINE Index moves_of(const Cursor& cursor) {
  if constexpr (Layout::uses[At].access == Access::Position || Layout::uses[At].access == Access::Looped)
    return cursor.step;
  return may_broadcast<Layout>(At) && cursor.step == 0 ? 0 : -1;
}

// If Masked, only `count` elements of the row are left.
template <class Layout, bool Masked = false>
struct Place {
  const Row<Layout>& row;
  Index position;
  Index count = 0;

  // The place beneath all that lets and loops add to it.
  [[nodiscard]] WEFT_FUSED const Place& in_row() const { return *this; }

  template <std::same_as<Positions> T, int At, int Count>
  [[nodiscard]] WEFT_FUSED auto address() const {
    const auto first = static_cast<u32>(reinterpret_cast<std::uintptr_t>(row.start[At]));
    const auto step = static_cast<u32>(row.moves[At]);
    return Positions{first + static_cast<u32>(position) * step, step,
                     Layout::has_rows && row.moves[At] == positions_in_memory ? row.start[At] : nullptr, position};
  }

  template <class T, int At, int Count>
  [[nodiscard]] WEFT_FUSED auto address() const {
    constexpr Index bytes = Count * sizeof(T);
    const Index offset = may_broadcast<Layout>(At) ? position * bytes & row.moves[At] : position * bytes;
    T* const first = reinterpret_cast<T*>(row.start[At] + offset);
    if constexpr (simd::has_blocks && !Masked && std::same_as<T, c32> && is_all_complex<Layout>()) {
      return simd::InAnyOrder{first};
    } else if constexpr (Masked) {
      return simd::Bounded<T>{first, count * bytes};
    } else {
      return first;
    }
  }
};

// Copies of a port's broadcast element, as many as one turn of the loop reads.
template <class Layout, std::size_t At, int Elements, bool = may_broadcast<Layout>(At)>
struct Copies {
  WEFT_INLINE void fill(Row<Layout>& /*row*/, const Cursor& /*cursor*/, Index /*y*/) {}
};
template <class Layout, std::size_t At, int Elements>
struct Copies<Layout, At, Elements, true> {
  static constexpr int size = Layout::uses[At].bytes;
  static constexpr int count = larger(Elements, simd::register_bytes / size);

  WEFT_FUSED void fill(Row<Layout>& row, const Cursor& cursor, Index y) {
    if (row.moves[At] != 0) return;
    const std::byte* const element = cursor.data + y * cursor.row_bytes;
    if constexpr (size == 3 || size > 8) {
      for (int i = 0; i < count; ++i) __builtin_memcpy(bytes + i * size, element, size);
    } else {
      IntegerOf<8 * size, false> value;
      __builtin_memcpy(&value, element, size);
      simd::store(bytes, simd::repeated<count>(simd::splat(value)));
    }
    row.start[At] = bytes;
  }

  alignas(simd::register_bytes) std::byte bytes[static_cast<std::size_t>(count * size)];
};

}  // namespace weft::detail::inline WEFT_ISA
