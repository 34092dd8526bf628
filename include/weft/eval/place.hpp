// The row loop's view of its operands: where each port is, at one place in one row.
#pragma once

#include <weft/plan/lower.hpp>

namespace weft::detail::inline WEFT_ISA {

// A Layout has the number of `ports`, their `uses`, the number of `outputs`, and whether the kernel `has_rows` and
// `takes_broadcasts`.
template <class Layout>
consteval bool has_cursor(int port) {
  return port == 0 || Layout::uses[port].access == Access::Elements || Layout::uses[port].access == Access::Pixels;
}
template <class Layout>
consteval bool may_broadcast(int port) {
  return Layout::takes_broadcasts && port >= Layout::outputs && Layout::uses[port].access == Access::Elements;
}

template <class Layout>
struct Row {
  std::byte* start[Layout::ports];
  // All bits, or none for an operand that is broadcast along the row. One loop then serves every combination.
  Index moves[Layout::ports];
};

// If Masked, only `count` elements of the row are left.
template <class Layout, bool Masked = false>
struct Place {
  const Row<Layout>& row;
  Index position;
  Index count = 0;

  template <class T, int At, int Count>
  [[nodiscard]] WEFT_FUSED auto address() const {
    constexpr Index bytes = Count * sizeof(T);
    const Index offset = may_broadcast<Layout>(At) ? position * bytes & row.moves[At] : position * bytes;
    T* const first = reinterpret_cast<T*>(row.start[At] + offset);
    if constexpr (Masked) {
      return simd::Bounded<T>{first, count * bytes};
    } else {
      return first;
    }
  }
};

// Copies of a port's broadcast element, as many as one turn of the loop reads.
template <class Layout, std::size_t At, int Elements, bool = may_broadcast<Layout>(At)>
struct Copies {
  WEFT_FUSED void fill(Row<Layout>& /*row*/, const Cursor& /*cursor*/, Index /*y*/) {}
};
template <class Layout, std::size_t At, int Elements>
struct Copies<Layout, At, Elements, true> {
  using T = typename LaneWith<smaller(8 * Layout::uses[At].bytes, 128), false>::type;
  static constexpr int count = larger(Elements, simd::width<T>);

  WEFT_FUSED void fill(Row<Layout>& row, const Cursor& cursor, Index y) {
    if (row.moves[At] != 0) return;
    T value;
    __builtin_memcpy(&value, cursor.data + y * cursor.row_bytes, sizeof value);
    simd::store(bytes, simd::repeated<count>(simd::splat(value)));
    row.start[At] = bytes;
  }

  alignas(simd::register_bytes) std::byte bytes[count * sizeof(T)];
};

}  // namespace weft::detail::inline WEFT_ISA
