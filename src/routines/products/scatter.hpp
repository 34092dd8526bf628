// Adds rows of values to the rows of sums that their positions name.
#pragma once

#include <weft/simd/floating.hpp>
#include <weft/simd/quads.hpp>

#include "../rows.hpp"
#include "table.hpp"

namespace weft::detail::inline WEFT_ISA::vector_routines {

template <class Sum, class T, int Lanes>
WEFT_FUSED void add_lanes(std::byte* sums, const std::byte* values) {
  if constexpr (Lanes == 1) {
    put(sums, get<Sum>(sums) + static_cast<Sum>(get<T>(values)));
  } else if constexpr (std::same_as<T, float> && register_bytes == 16 && Lanes <= simd::width<T>) {
    const Reg<T> some = simd::load_register<T, Lanes>(values);
    put(sums, get<Reg<Sum>>(sums) + simd::to_double_low(some));
    if constexpr (Lanes == simd::width<T>)
      put(sums + register_bytes, get<Reg<Sum>>(sums + register_bytes) + simd::to_double_high(some));
  } else if constexpr (Lanes > simd::width<Sum>) {
    add_lanes<Sum, T, Lanes / 2>(sums, values);
    add_lanes<Sum, T, Lanes / 2>(sums + Lanes / 2 * size_of<Sum>, values + Lanes / 2 * size_of<T>);
  } else {
    // Lane by lane, which compilers for AVX make one load that converts.
    [&]<int... I>(std::integer_sequence<int, I...>) WEFT_FUSED_LAMBDA {
      using Sums = simd::Vector<Sum, Lanes* static_cast<int>(sizeof(Sum))>;
      const auto some = get<simd::Vector<T, Lanes* static_cast<int>(sizeof(T))>>(values);
      put(sums, get<Sums>(sums) + Sums{static_cast<Sum>(some[I])...});
    }(simd::Upto<Lanes>());
  }
}

WEFT_FUSED void for_each_scattered(const Scattering& rows, const auto& add) {
  const Scattering own = rows;
  _Pragma("GCC unroll 4") for (Index n = 0; n < own.count; ++n) {
    if (own.positions[n] < own.sum_rows)
      add(own.sums + static_cast<Index>(own.positions[n]) * own.sum_row_bytes, own.values + n * own.value_row_bytes);
  }
}

template <class Sum, class T>
void scatter_rows(const Scattering& rows) {
  const Index width = rows.width;
  const auto in_one_piece = [&]<int Lanes>(Count<Lanes> /*lanes*/) WEFT_FUSED_LAMBDA {
    for_each_scattered(rows, [](std::byte* sums, const std::byte* values)
                                 WEFT_FUSED_LAMBDA { add_lanes<Sum, T, Lanes>(sums, values); });
  };
  if (width == 1) return in_one_piece(Count<1>{});
  if (width == 2) return in_one_piece(Count<2>{});
  if (width == 4) return in_one_piece(Count<4>{});
  for (Index n = 0; n < rows.count; ++n) {
    if (rows.positions[n] >= rows.sum_rows) continue;
    std::byte* const sums = rows.sums + static_cast<Index>(rows.positions[n]) * rows.sum_row_bytes;
    const std::byte* const values = rows.values + n * rows.value_row_bytes;
    Index i = 0;
    for (; i + 8 <= width; i += 8) add_lanes<Sum, T, 8>(sums + i * size_of<Sum>, values + i * size_of<T>);
    for (; i + 2 <= width; i += 2) add_lanes<Sum, T, 2>(sums + i * size_of<Sum>, values + i * size_of<T>);
    if (i < width) add_lanes<Sum, T, 1>(sums + i * size_of<Sum>, values + i * size_of<T>);
  }
}

}  // namespace weft::detail::inline WEFT_ISA::vector_routines
