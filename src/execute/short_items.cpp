#include "short_items.hpp"

#include <bit>
#include <cstring>

namespace weft::detail::runtime {
namespace {

// Cursors come by value, so that no store can seem to change them.
void move_each(Cursor to, Cursor from, Index length, Index rows, const auto& move) {
  for (Index row = 0; row < rows; ++row) {
    std::byte* const out = to.data + row * to.row_bytes;
    const std::byte* const in = from.data + row * from.row_bytes;
    _Pragma("GCC unroll 4") for (Index i = 0; i < length; ++i) move(out + i * to.step, in + i * from.step);
  }
}

// Items of Size bytes, or of up to twice that as two pieces that overlap.
template <std::size_t Size>
void move_items(const Cursor& to, const Cursor& from, Index length, Index rows, Index bytes) {
  const Index rest = bytes - Index{Size};
  if (rest == 0)
    return move_each(to, from, length, rows, [](std::byte* out, const std::byte* in) { std::memcpy(out, in, Size); });
  move_each(to, from, length, rows, [rest](std::byte* out, const std::byte* in) {
    std::memcpy(out, in, Size);
    std::memcpy(out + rest, in + rest, Size);
  });
}

}  // namespace

void move_short_items(const Cursor& to, const Cursor& from, Index length, Index rows, Index bytes) {
  static constexpr decltype(&move_items<1>) by_size[] = {move_items<1>, move_items<2>,  move_items<4>,
                                                         move_items<8>, move_items<16>, move_items<32>};
  by_size[std::bit_width(static_cast<u64>(bytes)) - 1](to, from, length, rows, bytes);
}

}  // namespace weft::detail::runtime
