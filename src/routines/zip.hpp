// Planes that lie anywhere, into pixels. T is an unsigned integer.
#pragma once

#include "gathers.hpp"
#include "rows.hpp"

namespace weft::detail::inline WEFT_ISA::vector_routines {

// More than four planes are first zipped in pairs, into elements twice as wide.
template <class T, std::size_t Count>
WEFT_FUSED void store_zipped(std::byte* to, const Reg<T> (&planes)[Count]) {
  if constexpr (Count <= 4) {
    simd::store_channels(reinterpret_cast<T*>(to), planes);
  } else {
    using Pair = Wider<T>;
    [&]<int... K>(std::integer_sequence<int, K...>) WEFT_FUSED_LAMBDA {
      const Reg<Pair> low[] = {simd::as<Pair>(simd::zip_low(planes[2 * K], planes[2 * K + 1]))...};
      const Reg<Pair> high[] = {simd::as<Pair>(simd::zip_high(planes[2 * K], planes[2 * K + 1]))...};
      store_zipped<Pair>(to, low);
      store_zipped<Pair>(to + Count / 2 * register_bytes, high);
    }(simd::Upto<Count / 2>());
  }
}

template <class T, int... K>
void zip_planes(const Cursor& to, const Cursor* planes, Index length, Index rows) {
  for (Index row = 0; row < rows; ++row) {
    std::byte* const out = to.data + row * to.row_bytes;
    const std::byte* const in[] = {planes[K].data + row * planes[K].row_bytes...};
    cover(length * size_of<T>, register_bytes, [&](Index at) WEFT_FUSED_LAMBDA {
      const Reg<T> values[] = {get<Reg<T>>(in[K] + at)...};
      store_zipped<T>(out + at * Index{sizeof...(K)}, values);
    });
  }
}

template <class T, int... K>
consteval GatherRoutines::Zip zip_routine(std::integer_sequence<int, K...> /*planes*/) {
  constexpr int count = sizeof...(K);
  if constexpr (count >= 2 && (count <= 4 || (count % 2 == 0 && sizeof(T) < 8))) return zip_planes<T, K...>;
  return nullptr;
}

template <class T, int... Counts>
consteval void list_zip_routines(GatherRoutines::Zip* routines, std::integer_sequence<int, Counts...> /*counts*/) {
  ((routines[Counts] = zip_routine<T>(simd::Upto<Counts>())), ...);
}

}  // namespace weft::detail::inline WEFT_ISA::vector_routines
