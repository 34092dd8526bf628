// An address of which only the first elements are touched. Unlike Bounded it works its mask out once, and without a
// branch, so it suits a kernel whose every step is masked.
#pragma once

#include <weft/simd/address.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// Bit i stands for element i. It needs masked moves.
template <class T, class Bits>
struct Leading {
  T* start;
  Bits present;

  T& operator*() const;
  WEFT_FUSED Leading operator+(int count) const { return {start + count, present >> count}; }
};

// For a count from 1 to the number of Bits.
template <class Bits, class T>
WEFT_FUSED Leading<T, Bits> leading(T* start, Index count) {
  return {start, ~Bits{} >> (8 * Index{sizeof(Bits)} - count)};
}

// To elements of the same size.
template <class To, class From, class Bits>
WEFT_FUSED Leading<To, Bits> recast(Leading<From, Bits> address) {
  static_assert(sizeof(To) == sizeof(From));
  return {reinterpret_cast<To*>(address.start), address.present};
}

#if defined(WEFT_X86) && WEFT_REGISTER_BYTES == 64
template <class T, int Count = width<T>, class From, class Bits>
WEFT_FUSED Reg<T> load_register(Leading<From, Bits> from) {
  if constexpr (sizeof(From) == 1) {
    return as<T>(_mm512_maskz_loadu_epi8(static_cast<u64>(from.present), from.start));
  } else if constexpr (sizeof(From) == 2) {
    return as<T>(_mm512_maskz_loadu_epi16(static_cast<u32>(from.present), from.start));
  } else if constexpr (sizeof(From) == 4) {
    return as<T>(_mm512_maskz_loadu_epi32(static_cast<u16>(from.present), from.start));
  } else {
    return as<T>(_mm512_maskz_loadu_epi64(static_cast<u8>(from.present), from.start));
  }
}

template <class T, int Count = width<T>, class To, class Bits>
WEFT_FUSED void store_register(Leading<To, Bits> to, Reg<T> value) {
  if constexpr (sizeof(To) == 1) {
    _mm512_mask_storeu_epi8(to.start, static_cast<u64>(to.present), raw(as<u8>(value)));
  } else if constexpr (sizeof(To) == 2) {
    _mm512_mask_storeu_epi16(to.start, static_cast<u32>(to.present), raw(as<u8>(value)));
  } else if constexpr (sizeof(To) == 4) {
    _mm512_mask_storeu_epi32(to.start, static_cast<u16>(to.present), raw(as<u8>(value)));
  } else {
    _mm512_mask_storeu_epi64(to.start, static_cast<u8>(to.present), raw(as<u8>(value)));
  }
}
#endif

}  // namespace weft::detail::inline WEFT_ISA::simd
