// Minimum and maximum of elements and of registers. Both pass NaN on.
#pragma once

#include "rows.hpp"

namespace weft::detail::inline WEFT_ISA::vector_routines {

template <class T>
concept Single = Integer<T> || Real<T> || std::same_as<T, Big>;

template <class T>
WEFT_FUSED bool is_nan(T value) {
  if constexpr (Real<T>) return value != value;
  return false;
}

template <bool Max, class T>
WEFT_FUSED T extreme_of(T a, T b) {
  if constexpr (Single<T>) {
    return (Max ? a < b : b < a) || is_nan(b) ? b : a;
  } else {
    return Max ? simd::maximum(a, b) : simd::minimum(a, b);
  }
}

}  // namespace weft::detail::inline WEFT_ISA::vector_routines
