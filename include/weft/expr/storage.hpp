// The operations between stored elements and values: int24, the two-byte floats and quantized codes.
#pragma once

#include <weft/expr/node.hpp>

namespace weft::detail::inline WEFT_ISA {

template <ShortFloat H>
struct Decode {};

template <ShortFloat H>
struct Encode {
  static constexpr Interval fixed_range = values_of<u16>;
};

struct Unpack24 {
  static constexpr Interval fixed_range = values_of<int24>;
};
// For values that fit.
struct Pack24 {};

// Part K of complex integers in memory.
template <Integer T, int K>
struct StoredPart {
  static constexpr Interval fixed_range = values_of<T>;
};

// (codes, zero point, scale) to real values.
struct Dequantize {};
// (real values, scale) to codes, before rounding and the zero point.
struct Unscale {};

WEFT_LOCAL inline constexpr Fault bad_scale = {ErrorCode::BadQuantization,
                                               "a quantization scale must be positive and finite"};
WEFT_LOCAL inline constexpr Fault bad_zero_point = {
    ErrorCode::BadQuantization, "a zero point must lie within the range of its codes, and be 0 for qsymm16"};

// Compares bits, so that -ffast-math and flush-to-zero change nothing.
WEFT_FUSED const Fault* scale_fault(float scale) {
  return __builtin_bit_cast(u32, scale) - 1 < 0x7f7fffff ? nullptr : &bad_scale;
}
template <class Code>
inline constexpr bool has_zero_point = !std::same_as<Code, StorageOf<qsymm16>>;
template <class Code>
WEFT_FUSED const Fault* zero_point_fault(i32 zero_point) {
  return zero_point == (has_zero_point<Code> ? static_cast<Code>(zero_point) : 0) ? nullptr : &bad_zero_point;
}

template <class Code>
struct QuantizationCheck {
  Quantization quantization = {};

  [[nodiscard]] WEFT_FUSED const Fault* fault() const {
    const Fault* const first = scale_fault(quantization.scale);
    return first != nullptr ? first : zero_point_fault<Code>(quantization.zero_point);
  }
};

template <class Code>
WEFT_FUSED With<Given<float>, QuantizationCheck<Code>> scale_node(Quantization quantization) {
  return {{quantization.scale}, {quantization}};
}
template <class Code>
WEFT_FUSED auto zero_point_node(Quantization quantization) {
  if constexpr (has_zero_point<Code>) {
    return Given<Code>{static_cast<Code>(quantization.zero_point)};
  } else {
    return Fixed<0>{};
  }
}

// What the kernel loads for an element of type T.
template <class T>
using RawOf = std::conditional_t<ShortFloat<std::remove_const_t<T>>, u16, StorageOf<T>>;

// The values that raw elements of a view stand for.
template <class Whose, class Node>
WEFT_FUSED auto interpreted(const Whose& view, const Node& raw) {
  using T = typename Whose::value_type;
  if constexpr (ShortFloat<T>) {
    return apply_node<Decode<T>, float>(raw);
  } else if constexpr (std::same_as<T, int24>) {
    return apply_node<Unpack24, Whole>(raw);
  } else if constexpr (Quantized<T>) {
    Quantization quantization = view.quantization();
    return apply_node<Dequantize, float>(raw, zero_point_node<RawOf<T>>(quantization),
                                         scale_node<RawOf<T>>(quantization));
  } else {
    return raw;
  }
}

}  // namespace weft::detail::inline WEFT_ISA
