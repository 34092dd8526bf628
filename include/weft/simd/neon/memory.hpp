// NEON overrides for interleaved data and tables.
#pragma once

#include <arm_neon.h>

#include <weft/simd/register.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// Clang's stores are macros, which a braced argument would split.
#define WEFT_PIXELS(T, t, Count, ...)                                           \
  template <int K>                                                              \
  WEFT_FUSED Reg<T> load_channel(Channels<Count>, const T* pixels) {            \
    return vld##Count##q_##t(pixels).val[K];                                    \
  }                                                                             \
  WEFT_FUSED void store_channels(T* pixels, const Reg<T>(&planes)[Count]) {     \
    const decltype(vld##Count##q_##t(pixels)) all = {{planes[0], __VA_ARGS__}}; \
    vst##Count##q_##t(pixels, all);                                             \
  }
#define WEFT_ANY_PIXELS(T, t)                \
  WEFT_PIXELS(T, t, 2, planes[1])            \
  WEFT_PIXELS(T, t, 3, planes[1], planes[2]) \
  WEFT_PIXELS(T, t, 4, planes[1], planes[2], planes[3])

WEFT_ANY_PIXELS(u8, u8)
WEFT_ANY_PIXELS(u16, u16)
WEFT_ANY_PIXELS(u32, u32)
WEFT_ANY_PIXELS(u64, u64)

#undef WEFT_PIXELS
#undef WEFT_ANY_PIXELS

WEFT_FUSED Reg<u8> look_up_bytes(const u8* table, Reg<u8> index) {
  Reg<u8> found = vqtbl4q_u8(vld1q_u8_x4(table), index);
  found = vqtbx4q_u8(found, vld1q_u8_x4(table + 64), index ^ 64);
  found = vqtbx4q_u8(found, vld1q_u8_x4(table + 128), index ^ 128);
  return vqtbx4q_u8(found, vld1q_u8_x4(table + 192), index ^ 192);
}

}  // namespace weft::detail::inline WEFT_ISA::simd
