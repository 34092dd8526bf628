// What all routines share: unaligned access, and ways to cover a row with vectors.
#pragma once

#include <weft/simd/interleave.hpp>
#include <weft/simd/memory.hpp>
#include <weft/simd/multiply.hpp>
#include <weft/simd/transfer.hpp>

#include "../geometry/box.hpp"
#include "routines.hpp"

namespace weft::detail::inline WEFT_ISA::vector_routines {

using runtime::cache_line;
using simd::cover;
using simd::Reg;
using simd::register_bytes;

template <class T>
inline constexpr Index size_of = sizeof(T);
template <class T>
inline constexpr Index lanes = simd::width<T>;

// T is an element or a register.
template <class T>
WEFT_FUSED T get(const void* from) {
  T value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}
template <class T>
WEFT_FUSED void put(void* to, T value) {
  __builtin_memcpy(to, &value, sizeof value);
}

// Word by word: as a block, it would be built on the stack first, and wait there for its own stores.
WEFT_FUSED void put(void* to, Big value) {
  auto* const words = static_cast<std::byte*>(to);
  put(words, static_cast<u64>(value.low));
  put(words + sizeof(u64), static_cast<u64>(value.low >> 64));
  put(words + sizeof(u128), value.high);
}

// Integer arithmetic is modular, so one routine serves both signs.
template <class T>
using WrappingLane = std::conditional_t<Real<T>, T, simd::BitsLane<T>>;

template <int N>
using Count = std::integral_constant<int, N>;

// Calls visit(Count<n>, i) to update n units of totals from i on, with n up to Most, for a length of at least a unit.
// Where the last unit overlaps the one before, the totals that it starts from are put back first.
template <int Most, Index Unit, Index TotalBytes, class Visitor>
WEFT_FUSED void cover_totals(std::byte* totals, Index length, bool updates, const Visitor& visit) {
  const Index last = length - Unit;
  const bool restores = updates && length % Unit != 0;
  std::byte saved[static_cast<std::size_t>(Unit * TotalBytes)] = {};
  if (restores) __builtin_memcpy(saved, totals + last * TotalBytes, sizeof saved);
  Index i = 0;
  // Computing a few units twice costs less than taking the rest one by one.
  const Index overlapping = !updates && Most >= 4 && length >= Most * Unit ? Most / 2 * Unit - 1 : 0;
  for (; i + Most * Unit <= length + overlapping; i += Most * Unit)
    visit(Count<Most>{}, smaller(i, length - Most * Unit));
  if constexpr (Most >= 4) {
    if (!updates && length >= Most / 2 * Unit && length - i > Unit && length - i < Most / 2 * Unit)
      i = length - Most / 2 * Unit;
    if (i + Most / 2 * Unit <= length) {
      visit(Count<Most / 2>{}, i);
      i += Most / 2 * Unit;
    }
  }
  for (; i < length; i += Unit) {
    if (i > last && restores) __builtin_memcpy(totals + last * TotalBytes, saved, sizeof saved);
    visit(Count<1>{}, smaller(i, last));
  }
}

// Calls visit(to, from) with the start of each row. Cursors come by value, so that no store can seem to change them.
template <class Visitor>
WEFT_FUSED void for_each_row(Cursor to, Cursor from, Index rows, const Visitor& visit) {
  for (Index row = 0; row < rows; ++row) visit(to.data + row * to.row_bytes, from.data + row * from.row_bytes);
}

}  // namespace weft::detail::inline WEFT_ISA::vector_routines
