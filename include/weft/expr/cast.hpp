// Casts: the only steps that lose an integer's value.
#pragma once

#include <weft/expr/exact_scaling.hpp>
#include <weft/expr/masks.hpp>
#include <weft/simd/convert.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

// Each takes (value, rounding).
template <Integer T>
struct SaturateTo {
  template <class B>
  static constexpr Between<B> range(Between<B> x, Between<B> /*rounding*/) {
    constexpr Between<B> values = bounds_as<B>(values_of<T>);
    return clamped(x, values);
  }
};

template <Integer T>
struct WrapTo {
  template <class B>
  static constexpr Between<B> range(Between<B> x, Between<B> /*rounding*/) {
    constexpr Between<B> values = bounds_as<B>(values_of<T>);
    return within(x, values) ? x : values;
  }
};

template <Integer T, ConvertPolicy Policy>
struct RoundTo {
  static constexpr Interval fixed_range = values_of<T>;
};

// (value, rounding, policy): one of two casts, chosen at assignment.
template <class Saturating, class Wrapping>
struct EitherCast {};

// Unlike Promote, it never makes a product with a power of two exact.
struct ToFloating {};

template <class T, class Node, ConvertPolicy Policy>
using CastOp = std::conditional_t<!Exact<typename Node::Value>, RoundTo<T, Policy>,
                                  std::conditional_t<Policy == ConvertPolicy::Wrap, WrapTo<T>, SaturateTo<T>>>;

template <ShortFloat H, class Node>
WEFT_FUSED auto encoded(const Node& node) {
  require_real<Node>();
  return apply_node<Encode<H>, Whole>(node);
}
template <ShortFloat H, class Codes>
WEFT_FUSED auto encoded(const Apply<Decode<H>, float, Codes>& node) {
  return item<0>(node.args);
}

// (value, policy) for a value that has been cast to int32 with the same policy.
struct FitInt24 {
  static constexpr Interval fixed_range = values_of<int24>;
};

template <Overflow O>
WEFT_FUSED auto overflow_node(O overflow) {
  if constexpr (std::same_as<O, ConvertPolicy>) {
    return Given<ConvertPolicy>{overflow};
  } else {
    return Fixed<O::value>{};
  }
}

// Calls cast_part on each part's node.
template <class Node>
WEFT_FUSED auto cast_parts(const Node& node, const auto& cast_part) {
  if constexpr (ComplexNode<Node>) {
    return each_part(node, cast_part);
  } else {
    return promoted<WholeComplex>(cast_part(node));
  }
}

// Calls function(ModeTag) for a policy's value.
WEFT_FUSED auto with_mode(RoundingPolicy policy, const auto& function) {
  using simd::ModeTag;
  if (policy == RoundingPolicy::ToZero) return function(ModeTag<Mode::ToZero>{});
  if (policy == RoundingPolicy::NearestEven) return function(ModeTag<Mode::NearestEven>{});
  if (policy == RoundingPolicy::NearestUp) return function(ModeTag<Mode::NearestUp>{});
  if (policy == RoundingPolicy::Down) return function(ModeTag<Mode::Down>{});
  return function(ModeTag<Mode::NearestAway>{});
}

template <Integer T>
[[gnu::noinline]] T cast_scalar(double value, ConvertPolicy overflow, RoundingPolicy rounding) {
  const auto whole = simd::repeated<simd::width<u8>>(
      with_mode(rounding, [&](auto mode) WEFT_FUSED_LAMBDA { return simd::round(mode, simd::splat(value)); }));
  return overflow == ConvertPolicy::Wrap ? simd::round_wrapped<T, Mode::ToZero>(whole).reg[0][0]
                                         : simd::round_saturated<T, Mode::ToZero>(whole).reg[0][0];
}

template <Integer T, Overflow O, Rounding R>
struct IntegerCast {
  O overflow;
  R rounding;

  template <class Node>
  WEFT_FUSED auto operator()(const Node& node) const {
    if constexpr (is_scaled<Node>) {
      return cast_beneath(node, *this);
    } else {
      return directly(node);
    }
  }
  template <class Node>
  [[nodiscard]] WEFT_FUSED auto directly(const Node& node) const {
    using enum ConvertPolicy;
    if constexpr (std::same_as<O, ConvertPolicy>) {
      return apply_node<EitherCast<CastOp<T, Node, Saturate>, CastOp<T, Node, Wrap>>, Whole>(
          node, rounding_node(rounding), Given<ConvertPolicy>{overflow});
    } else {
      return apply_node<CastOp<T, Node, O::value>, Whole>(node, rounding_node(rounding));
    }
  }
  [[nodiscard]] WEFT_FUSED Given<T> of_scalar(double value) const {
    return {cast_scalar<T>(value, overflow_node(overflow).value, rounding_node(rounding).value)};
  }
};

template <class T, class Node>
consteval void require_castable() {
  static_assert(Element<T>, "weft: cast takes an element type: an integer, bool, a floating type or a complex one");
  static_assert(!Quantized<T>, "weft: cast has no scale to quantize with; assign to a quantized tensor instead");
  static_assert(ComplexElement<T> || !ComplexNode<Node>,
                "weft: a complex number does not convert to a real one; take real, imag, abs or norm first");
}

template <class T, class Node, Overflow O, Rounding R>
WEFT_FUSED auto cast_node(const Node& node, O overflow, R rounding) {
  if constexpr (std::same_as<T, bool>) {
    return as_mask(node);
  } else if constexpr (!Element<T> || Quantized<T> || (ComplexNode<Node> && !ComplexElement<T>)) {
    require_castable<T, Node>();
    return cast_node<std::conditional_t<Element<T> && !Quantized<T>, T, u8>>(stand_in<Node>().node, overflow, rounding);
  } else if constexpr (ComplexInteger<T>) {
    return cast_parts(node, [&](const auto& part) WEFT_FUSED_LAMBDA {
      return cast_node<typename T::value_type>(part, overflow, rounding);
    });
  } else if constexpr (ComplexElement<T>) {
    return promoted<T>(node);
  } else if constexpr (std::same_as<T, int24>) {
    return apply_node<FitInt24, Whole>(cast_node<i32>(node, overflow, rounding), overflow_node(overflow));
  } else if constexpr (ShortFloat<T>) {
    return apply_node<Decode<T>, float>(encoded<T>(node));
  } else if constexpr (!Integer<T>) {
    if constexpr (std::same_as<T, typename Node::Value>) {
      return node;
    } else {
      return apply_node<ToFloating, T>(node);
    }
  } else {
    return IntegerCast<StorageOf<T>, O, R>{overflow, rounding}(node);
  }
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

template <class T, Expression X, Overflow O = std::remove_const_t<decltype(saturate)>,
          Rounding R = std::remove_const_t<decltype(to_zero)>>
WEFT_FUSED auto cast(X&& x, O overflow = {}, R rounding = {}) {
  return detail::expression(detail::cast_node<T>(detail::node_in(static_cast<X&&>(x)), overflow, rounding));
}

template <class T, Expression X, Rounding R>
WEFT_FUSED auto cast(X&& x, R rounding) {
  return cast<T>(static_cast<X&&>(x), saturate, rounding);
}

template <class T, detail::NamedTensor X, Overflow O = std::remove_const_t<decltype(saturate)>,
          Rounding R = std::remove_const_t<decltype(to_zero)>>
WEFT_FUSED auto cast(X&& tensor WEFT_LIFETIMEBOUND, O overflow = {}, R rounding = {}) {
  return detail::expression(detail::cast_node<T>(detail::node_of(tensor), overflow, rounding));
}
template <class T, detail::NamedTensor X, Rounding R>
WEFT_FUSED auto cast(X&& tensor WEFT_LIFETIMEBOUND, R rounding) {
  return cast<T>(tensor, saturate, rounding);
}

}  // namespace WEFT_ISA
}  // namespace weft
