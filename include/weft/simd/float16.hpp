// Portable conversions between floats and the two-byte formats. None depends on flush-to-zero.
#pragma once

#include <weft/simd/floating.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

template <ShortFloat H>
WEFT_FUSED Reg<float> decode(As<H> /*format*/, Reg<u32> code) {
  if constexpr (std::same_as<H, bfloat16>) return as<float>(code << 16);
  const auto size = as<i32>(code & 0x7fff);
  const Reg<i32> normal = ((size << 13) + (112 << 23)) | (less(splat(0x7bff), size) & 0x7f800000);
  const Reg<i32> subnormal = as<i32>(to_real(size) * 0x1p-24F);
  return with_sign_of(as<float>(select(less(size, splat(0x400)), subnormal, normal)), as<float>(code << 16));
}
template <ShortFloat H>
WEFT_FUSED Reg<float> decode_low(As<H> format, Reg<u16> codes) {
  return decode(format, widen_low(codes));
}
template <ShortFloat H>
WEFT_FUSED Reg<float> decode_high(As<H> format, Reg<u16> codes) {
  return decode(format, widen_high(codes));
}

// To nearest even. The code is in the high half of each lane.
template <ShortFloat H>
WEFT_FUSED Reg<u16> encode(As<H> /*format*/, Reg<float> a) {
  const auto size = as<i32>(absolute(a));
  const auto is_nan = less(splat(0x7f800000), size);
  if constexpr (std::same_as<H, bfloat16>) {
    return as<u16>(select(is_nan, bits(a) | 0x400000, bits(a) + 0x7fff + (bits(a) >> 16 & 1)));
  } else {
    const auto finite = minimum(size, splat(0x47800000));
    const auto normal = (finite - (112 << 23) + 0xfff + (finite >> 13 & 1)) >> 13;
    // Adding 0.5 rounds to a multiple of the smallest subnormal.
    const auto subnormal = as<i32>(opaque(as<float>(finite) + 0.5F)) - 0x3f000000;
    const auto code = select(less(size, splat(113 << 23)), subnormal, normal) | (is_nan & 0x200);
    return as<u16>(with_sign_of(as<float>(code << 16), a));
  }
}
template <ShortFloat H>
WEFT_FUSED Reg<u16> encode(As<H> format, Reg<float> a, Reg<float> b) {
  return unzip_odd(encode(format, a), encode(format, b));
}

}  // namespace weft::detail::inline WEFT_ISA::simd
