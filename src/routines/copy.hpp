// Routines that copy items of any size between any two layouts.
#pragma once

#include <cstdint>

#include "../execute/short_items.hpp"
#include "pixels.hpp"
#include "shuffles.hpp"

namespace weft::detail::inline WEFT_ISA::vector_routines {

inline void move_long_items(const Cursor& to, const Cursor& from, Index length, Index rows, Index bytes) {
  for_each_row(to, from, rows, [&](std::byte* out, const std::byte* in) WEFT_FUSED_LAMBDA {
    for (Index i = 0; i < length; ++i) {
      std::byte* const item = out + i * to.step;
      const std::byte* const source = in + i * from.step;
      if (bytes > 16 * register_bytes) {
        __builtin_memcpy(item, source, static_cast<std::size_t>(bytes));
        continue;
      }
      const auto move_line = [=](Index at) WEFT_FUSED_LAMBDA {
        WEFT_UNROLL
        for (Index k = 0; k < cache_line; k += register_bytes) put(item + at + k, get<Reg<u8>>(source + at + k));
      };
      for (Index at = 0; at < bytes - cache_line; at += cache_line) move_line(at);
      move_line(bytes - cache_line);
    }
  });
}

inline void move_plane(const Cursor& to, const Cursor& from, Index length, Index rows, Index bytes) {
  (bytes >= cache_line ? move_long_items : runtime::move_short_items)(to, from, length, rows, bytes);
}

inline Cursor moved(const Cursor& plane, Index column, Index row) {
  return {plane.data + column * plane.step + row * plane.row_bytes, plane.step, plane.row_bytes};
}
inline Cursor turned(const Cursor& plane) { return {plane.data, plane.row_bytes, plane.step}; }

// Fills each row with its one item, copying twice as much each time.
inline void fill_by_doubling(const Cursor& to, const Cursor& from, Index length, Index rows, Index bytes) {
  for_each_row(to, from, rows, [=](std::byte* out, const std::byte* in) WEFT_FUSED_LAMBDA {
    __builtin_memcpy(out, in, static_cast<std::size_t>(bytes));
    for (Index done = bytes, piece = bytes; done < length * bytes; done += piece) {
      // Larger pieces would no longer come from the first-level cache.
      if (done <= 8192) piece = done;
      __builtin_memcpy(out + done, out, static_cast<std::size_t>(smaller(piece, length * bytes - done)));
    }
  });
}

// For layouts that no vector instruction suits.
inline void copy_item_by_item(const Cursor& to, const Cursor& from, Index length, Index rows, Index bytes) {
  constexpr Index block = 64;
  if (length <= 4 && rows > length && bytes < block) {
    // Loops down the columns are longer, and a block keeps their lines at hand.
    for (Index row = 0; row < rows; row += 4 * block) {
      move_plane(turned(moved(to, 0, row)), turned(moved(from, 0, row)), smaller(4 * block, rows - row), length, bytes);
    }
  } else if (rows > 1 && bytes < block && larger(from.row_bytes, -from.row_bytes) < larger(from.step, -from.step)) {
    for (Index row = 0; row < rows; row += block) {
      for (Index column = 0; column < length; column += block) {
        move_plane(moved(to, column, row), moved(from, column, row), smaller(block, length - column),
                   smaller(block, rows - row), bytes);
      }
    }
  } else if (to.step == bytes && from.step > 0 && length > 8 && bytes < 16 && (bytes & (bytes - 1)) != 0) {
    // One larger move does for an odd size, such as a pixel: the next item overwrites the excess.
    const Index larger_size = bytes < 4 ? 4 : bytes < 8 ? 8 : 16;
    const Index most = larger<Index>(length - 1 - (larger_size - bytes - 1) / from.step - 1, 0);
    move_plane(to, from, most, rows, larger_size);
    move_plane(moved(to, most, 0), moved(from, most, 0), length - most, rows, bytes);
  } else {
    move_plane(to, from, length, rows, bytes);
  }
}

inline void copy_plane(const Cursor& to, const Cursor& from, Index length, Index rows, Index bytes) {
  if (bytes >= cache_line && from.step != 0) return move_long_items(to, from, length, rows, bytes);
  if (bytes == 1 && copy_by_shuffles<u8>(to, from, length, rows)) return;
  if (bytes == 2 && copy_by_shuffles<u16>(to, from, length, rows)) return;
  if (bytes == 3 && copy_triples_by_shuffles(to, from, length, rows)) return;
  if (bytes == 4 && copy_by_shuffles<u32>(to, from, length, rows)) return;
  if (bytes == 8 && copy_by_shuffles<u64>(to, from, length, rows)) return;
  if (to.step == bytes && from.step == 0 && length >= 32) return fill_by_doubling(to, from, length, rows, bytes);
  if (to.step == bytes && to.row_bytes == length * bytes && rows > length) {
    const Index done = gather_pixels(to.data, {from.data, rows, from.row_bytes, length, from.step, bytes});
    if (done > 0) return copy_item_by_item(moved(to, 0, done), moved(from, 0, done), length, rows - done, bytes);
  }
  // Every row gets equally far.
  Index done = 0;
  for (Index row = 0; to.step == bytes && row < rows && (row == 0 || done > 0); ++row) {
    done = gather_pixels(moved(to, 0, row).data, {moved(from, 0, row).data, length, from.step, 1, 0, bytes});
  }
  copy_item_by_item(moved(to, done, 0), moved(from, done, 0), length - done, rows, bytes);
}

inline void stream(std::byte* to, const std::byte* from, Index bytes) {
  Index i = smaller(bytes, static_cast<Index>(-reinterpret_cast<std::uintptr_t>(to) % cache_line));
  if (i > 0) __builtin_memcpy(to, from, static_cast<std::size_t>(i));
  for (; i + cache_line <= bytes; i += cache_line) {
    WEFT_UNROLL
    for (Index k = 0; k < cache_line; k += register_bytes)
      simd::store_streaming(to + i + k, get<Reg<u8>>(from + i + k));
  }
  if (i < bytes) __builtin_memcpy(to + i, from + i, static_cast<std::size_t>(bytes - i));
}

inline void fence() { simd::fence_streaming_stores(); }

inline void count_up(std::byte* to, Index length, Index first, Index step) {
  Index i = 0;
  Reg<u32> values =
      simd::tabulate<u32>([](int lane) { return lane; }) * static_cast<u32>(step) + static_cast<u32>(first);
  const auto advance = static_cast<u32>(step * lanes<u32>);
  for (; i + lanes<u32> <= length; i += lanes<u32>, values += advance) put(to + i * size_of<u32>, values);
  for (; i < length; ++i) put(to + i * size_of<u32>, static_cast<u32>(first + i * step));
}

inline constexpr CopyRoutines copy_routines = {copy_plane, simd::has_byte_lookup ? shuffle_pixels<> : nullptr,
                                               simd::has_streaming_stores ? stream : nullptr,
                                               simd::has_streaming_stores ? fence : nullptr, count_up};

}  // namespace weft::detail::inline WEFT_ISA::vector_routines
