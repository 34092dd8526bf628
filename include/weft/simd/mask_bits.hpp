// A mask as the bits of an integer. The library's routines use it; kernels do not.
#pragma once

#include <weft/simd/native.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

inline constexpr int mask_bits_per_byte = on_neon ? 4 : 1;

// From the lowest, so many bits for each byte, set if it is.
WEFT_FUSED u64 mask_bits(Reg<u8> mask) {
#if defined(WEFT_NEON)
  return vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(as<u16>(mask), 4)), 0);
#elif defined(WEFT_X86) && WEFT_REGISTER_BYTES == 64
  return _mm512_movepi8_mask(raw(mask));
#elif defined(WEFT_X86)
  return static_cast<u32>(WEFT_MM(movemask_epi8)(raw(mask)));
#else
  // The product gathers one bit from each of eight bytes into the top one.
  u64 found = 0;
  for (int i = 0; i < width<u64>; ++i)
    found |= (as<u64>(mask)[i] & 0x8040201008040201) * 0x0101010101010101 >> 56 << 8 * i;
  return found;
#endif
}

}  // namespace weft::detail::inline WEFT_ISA::simd
