// The row loop's view of its operands: where each port is, at one place in one row.
#pragma once

#include <weft/plan/position.hpp>
#include <weft/simd/leading.hpp>

namespace weft::detail::inline WEFT_ISA {

// A Layout has the number of `ports`, their `uses`, the number of `outputs`, the Reads that are `Mapped`, the number of
// `cursors` for all those, and whether the kernel `has_rows` and `takes_broadcasts`.
template <class Layout>
consteval Access access_of(int cursor) {
  return cursor < Layout::ports ? Layout::uses[cursor].access : Access::Shared;
}
template <class Layout>
consteval bool has_cursor(int at) {
  return at == 0 || at >= Layout::ports ||
         (access_of<Layout>(at) != Access::Shared && access_of<Layout>(at) != Access::Table);
}
template <class Layout>
consteval bool may_broadcast(int port) {
  return Layout::takes_broadcasts && port >= Layout::outputs && access_of<Layout>(port) == Access::Elements;
}

template <class Layout>
consteval bool has_loops() {
  for (int port = 0; port < Layout::ports; ++port) {
    if (Layout::uses[port].access == Access::Looped) return true;
  }
  return false;
}

template <class Layout>
consteval int first_position() {
  int port = 0;
  while (Layout::uses[port].access != Access::Position) ++port;
  return port;
}

// If all that is read and written is complex, no step can tell in which order a register holds its elements.
template <class Layout>
consteval bool is_all_complex() {
  for (int port = 0; port < Layout::ports; ++port) {
    if (Layout::uses[port].lane != LaneType::C32 || Layout::uses[port].access != Access::Elements) return false;
  }
  return Layout::cursors == Layout::ports;
}

template <class Layout>
struct Row {
  std::byte* start[Layout::cursors];
  // All bits, or none for an operand that is broadcast along the row. One loop then serves every combination.
  // For a Position, a Read, and what a loop reads, its cursor's step.
  Index moves[Layout::cursors];
  const LoopSteps* loops;
};

template <class Layout, int At>
WEFT_INLINE Index moves_of(const Cursor& cursor) {
  if constexpr (At >= Layout::ports || access_of<Layout>(At) == Access::Position ||
                access_of<Layout>(At) == Access::Looped)
    return cursor.step;
  return may_broadcast<Layout>(At) && cursor.step == 0 ? 0 : -1;
}

// If Masked, only `count` elements of the row are left.
template <class Layout, bool Masked = false>
struct Place {
  static constexpr bool is_masked = Masked;

  const Row<Layout>& row;
  Index position;
  Index count = 0;

  // The place beneath all that lets and loops add to it.
  [[nodiscard]] WEFT_FUSED const Place& in_row() const { return *this; }
  [[nodiscard]] WEFT_FUSED Place moved(Index by) const { return {row, position + by}; }

  template <std::same_as<Positions> T, int At, int Count>
  [[nodiscard]] WEFT_FUSED auto address() const {
    // With one axis, every index counts along the row from the same start.
    constexpr int at = Layout::has_rows ? At : first_position<Layout>();
    const auto first = static_cast<u32>(reinterpret_cast<std::uintptr_t>(row.start[at]));
    const auto step = Layout::has_rows ? static_cast<u32>(row.moves[at]) : 1U;
    return Positions{first + static_cast<u32>(position) * step, step,
                     Layout::has_rows && row.moves[at] == positions_in_memory ? row.start[at] : nullptr, position};
  }

  template <class T, int At, int Count>
  [[nodiscard]] WEFT_FUSED auto address() const {
    constexpr Index bytes = Count * sizeof(T);
    const Index offset = may_broadcast<Layout>(At) ? position * bytes & row.moves[At] : position * bytes;
    T* const first = reinterpret_cast<T*>(row.start[At] + offset);
    if constexpr (simd::has_blocks && !Masked && std::same_as<T, c32> && is_all_complex<Layout>()) {
      return simd::InAnyOrder{first};
    } else if constexpr (Masked && Count == 1 && std::is_arithmetic_v<T> && has_loops<Layout>()) {
      // GCC would thread the branches of a Bounded address into a maze, since every step of a loop is masked.
      return simd::leading<u64>(first, count);
    } else if constexpr (Masked) {
      return simd::Bounded<T>{first, count * bytes};
    } else {
      return first;
    }
  }

  // The pixels of a mapped Input, from `offset` past the one that this place reads. With repeats, that counts results.
  template <class T, class Source>
  [[nodiscard]] WEFT_FUSED auto mapped(int offset) const {
    constexpr int at = Layout::ports + Layout::Mapped::place_of(Source::place.read(Source::channels > 1));
    constexpr AxisMap map = along_row(Source::place);
    constexpr Index bytes = Source::channels * sizeof(T);
    constexpr int shift = __builtin_ctz(static_cast<unsigned>(map.repeat));
    const Index pixel = shift > 0 ? (position + row.moves[at] + offset) >> shift : position * map.step + offset;
    T* const first = reinterpret_cast<T*>(row.start[at] + pixel * bytes);
    if constexpr (Masked) {
      return simd::Bounded<T>{first,
                              (shift > 0 ? (count - offset + map.repeat - 1) >> shift : count * map.step) * bytes};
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
