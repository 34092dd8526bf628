// Checks and rearrangements of shapes and strides, apart from any element type.
#pragma once

#include <concepts>
#include <cstddef>
#include <weft/core/element.hpp>
#include <weft/core/result.hpp>
#include <weft/core/shape.hpp>

namespace weft::detail {

template <int Rank>
struct Layout {
  Index offset = 0;
  Shape<Rank> shape;
  Strides<Rank> strides;
  AxisBits rigid_axes = 0;
};

// Sets `new_strides` so that the new shape walks the same elements in the same order.
Result restride(const Extents& shape, const Extents& strides, const Extents& new_shape, Extents& new_strides) noexcept;

inline namespace WEFT_ISA {

inline constexpr const char* bad_permutation = "permute needs each axis once, counting from 0, but was given %s";

template <int Rank>
[[noreturn, gnu::cold, gnu::noinline]] void refuse_shape(Shape<Rank> shape) {
  for (const Index length : shape) {
    if (length < 0) refuse("the shape %s has a negative length", extents_of(shape));
  }
  refuse("the shape %s is too large: its size in bytes overflows", extents_of(shape));
}

// Empty axes count as 1, so that every stride of a valid shape is representable too.
template <int Rank>
WEFT_FUSED void check_shape(const Shape<Rank>& shape, std::size_t element_bytes) {
  u64 size = 1;
  bool overflows = false;
  WEFT_UNROLL
  for (int k = 0; k < Rank; ++k) {
    const auto length = static_cast<u64>(shape[k]);
    overflows |= __builtin_mul_overflow(size, Rank > 1 && length == 0 ? 1 : length, &size);
  }
  if (overflows || size > static_cast<u64>(highest<Index>) / element_bytes) refuse_shape(shape);
}

template <int Rank>
WEFT_FUSED void check_strides(const Shape<Rank>& shape, const Strides<Rank>& strides, std::size_t element_bytes) {
  u128 span = 0;
  WEFT_UNROLL
  for (int k = 0; k < Rank; ++k) {
    const auto stride = static_cast<u64>(strides[k]);
    const u64 size = strides[k] < 0 ? 0 - stride : stride;
    if (shape[k] > 1) span += u128{size} * static_cast<u64>(shape[k] - 1);
  }
  if (span > static_cast<u64>(highest<Index>) / element_bytes) {
    refuse("the shape %s with strides %s spans more bytes than an address can count", extents_of(shape),
           extents_of(strides));
  }
}

template <int Rank>
WEFT_FUSED Layout<Rank> permuted(const Shape<Rank>& shape, const Strides<Rank>& strides, AxisBits rigid_axes,
                                 const Shape<Rank>& order) {
  Layout<Rank> result;
  unsigned seen = 0;
  WEFT_UNROLL
  for (int k = 0; k < Rank; ++k) {
    if (order[k] < 0 || order[k] >= Rank || (seen >> order[k] & 1U) != 0) {
      refuse(bad_permutation, extents_of(order));
    }
    seen |= 1U << order[k];
    result.shape[k] = shape[order[k]];
    result.strides[k] = strides[order[k]];
    result.rigid_axes |= carried_bit(rigid_axes, bit_of_axis(static_cast<int>(order[k]), Rank), bit_of_axis(k, Rank));
  }
  return result;
}

template <int Rank, int NewRank>
Layout<NewRank> reshaped(const Shape<Rank>& shape, const Strides<Rank>& strides, const Shape<NewRank>& new_shape) {
  Extents new_strides = {};
  raise_unless_ok(restride(extents_of(shape), extents_of(strides), extents_of(new_shape), new_strides));
  Layout<NewRank> result{0, new_shape, {}};
  for (int k = 0; k < NewRank; ++k) result.strides[k] = new_strides.length[k];
  return result;
}

}  // namespace WEFT_ISA
}  // namespace weft::detail
