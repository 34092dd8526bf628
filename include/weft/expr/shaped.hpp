// Values that have a shape but no memory.
#pragma once

#include <weft/expr/bitwise.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

// (value, leaf): the leaf lends its shape, and is never read.
struct ShapedLike {};

inline constexpr u8 unread_element = 0;

template <int Rank>
WEFT_FUSED Leaf<u8, Rank> unread_leaf(const Shape<Rank>& shape) {
  Leaf<u8, Rank> leaf(&unread_element, shape, {});
  WEFT_UNROLL
  for (int k = 0; k < Rank; ++k) leaf.strides[k] = 0;
  return leaf;
}

template <class Node>
WEFT_FUSED auto with_length(const Node& node, Index length) {
  return apply_node<ShapedLike, typename Node::Value>(node, unread_leaf(Shape{length}));
}

// (position, all bits or none). An only position stays 0 wherever it is broadcast.
struct PositionOrZero : And {
  template <class B>
  static constexpr Between<B> range(Between<B> position, Between<B> /*bits*/) {
    return position;
  }
};

WEFT_LOCAL inline constexpr Fault too_many_positions = {ErrorCode::BadArgument, "arange counts up to 2^31 values"};

struct CountCheck {
  bool is_too_many;

  [[nodiscard]] WEFT_FUSED const Fault* fault() const { return is_too_many ? &too_many_positions : nullptr; }
};

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

WEFT_FUSED auto arange(std::integral auto count) {
  using namespace detail;
  const bool is_too_many = count > 0 && static_cast<u64>(count) > u64{1} << 31;
  const Index length = count > 0 && !is_too_many ? static_cast<Index>(count) : 0;
  With<Given<u32>, CountCheck> bits = {{length > 1 ? highest<u32> : 0}, {is_too_many}};
  return expression(with_length(apply_node<PositionOrZero, Whole>(Position<-1>{}, bits), length));
}

}  // namespace WEFT_ISA
}  // namespace weft
