// The row loop's view of its operands: where each port is, at one place in one row.
#pragma once

#include <weft/plan/lower.hpp>

namespace weft::detail::inline WEFT_ISA {

// Layout has the number of `ports`, their `uses`, the number of `outputs`, and whether the kernel `has_rows`.
template <class Layout>
struct Row {
  std::byte* start[Layout::ports + 1];
  // All bits, or none for an operand that is broadcast along the row. One loop then serves every combination.
  Index moves[Layout::ports + 1];
};

template <class Layout>
consteval bool may_broadcast(int port) {
  return Layout::has_rows && port >= Layout::outputs && Layout::uses[port].access == Access::Elements;
}

template <class Layout>
struct Place {
  const Row<Layout>& row;
  Index position;

  template <class T, int At, int Count>
  [[nodiscard]] WEFT_FUSED T* address() const {
    return reinterpret_cast<T*>(row.start[At]) +
           Count * (may_broadcast<Layout>(At) ? position & row.moves[At] : position);
  }
};

// Copies of a broadcast element, as many as one turn of the loop reads.
template <int Bytes, int Elements>
struct Copies {
  static constexpr int size = larger(Bytes * Elements, simd::register_bytes);

  WEFT_FUSED std::byte* of(const std::byte* element) {
    using T = typename LaneWith<smaller(8 * Bytes, 128), false>::type;
    T value;
    __builtin_memcpy(&value, element, sizeof value);
    simd::store(bytes, simd::repeated<size / Bytes>(simd::splat(value)));
    return bytes;
  }

  alignas(simd::register_bytes) std::byte bytes[static_cast<std::size_t>(size)];
};

}  // namespace weft::detail::inline WEFT_ISA
