// From what users write to nodes, and the rules by which operands of different types meet.
#pragma once

#include <weft/core/policy.hpp>
#include <weft/expr/complex_values.hpp>
#include <weft/expr/storage.hpp>
#include <weft/tensor/channels.hpp>

namespace weft {
inline namespace WEFT_ISA {

// What operators return. Its name and its argument are not part of the interface: say `auto`.
template <class Node>
struct [[nodiscard]] Expr {
  using weft_expression = void;

  // As for a View. They need expr/sources.hpp.
  WEFT_FUSED auto slice(detail::Slicer auto... slicers) const { return sliced_expression(node, slicers...); }
  WEFT_FUSED auto permute(std::integral auto... order) const { return permuted_expression(node, order...); }
  template <int Rank>
  WEFT_FUSED auto reshape(const Shape<Rank>& shape) const {
    return reshaped_expression(node, shape);
  }

  __attribute__((
      unavailable("weft: an expression is not one bool; say select(mask, a, b) for mask ? a : b, or any_of(mask) or "
                  "all_of(mask)"))) explicit
  operator bool() const;

  Node node;
};

}  // namespace WEFT_ISA

namespace detail::inline WEFT_ISA {

template <class Node>
WEFT_INLINE Expr<Node> expression(const Node& node) {
  return {node};
}

template <class T, int Rank>
WEFT_FUSED Leaf<RawOf<T>, Rank> leaf_of(const View<T, Rank>& view) {
  return {reinterpret_cast<const RawOf<T>*>(view.data()), view.shape(), view.strides(), true,
          ViewAccess::rigid_axes(view)};
}
template <class T, int Rank, int Count, int K>
WEFT_FUSED Leaf<RawOf<T>, Rank, Count, K> leaf_of(const Channel<T, Rank, Count, K>& channel) {
  return {reinterpret_cast<const RawOf<T>*>(channel.data()), channel.shape(), channel.strides(), channel.adjacent(),
          ViewAccess::rigid_axes(channel)};
}
template <class T, int Rank>
WEFT_FUSED Leaf<RawOf<T>, Rank> leaf_of(const Tensor<T, Rank>& tensor) {
  return leaf_of(view(tensor));
}

// The node, as the owner of the operand that it reads if that is a temporary Tensor.
template <class Source, class Node>
WEFT_INLINE auto owning(Source&& source, const Node& node) {
  if constexpr (is_tensor<std::remove_const_t<Source>>) {
    return With<Node, Buffer>{node, TensorAccess::take_buffer(source)};
  } else {
    return node;
  }
}

template <Operand X>
WEFT_INLINE auto node_of(X&& x) {
  using T = std::remove_cvref_t<X>;
  if constexpr (Stored<T>) {
    return owning(static_cast<X&&>(x), interpreted(x, leaf_of(x)));
  } else if constexpr (Expression<T>) {
    return x.node;
  } else if constexpr (is_constant<T>) {
    return Fixed<T::value>{};
  } else if constexpr (std::integral<T>) {
    return Given<StorageOf<T>>{static_cast<StorageOf<T>>(x)};
  } else if constexpr (std::floating_point<T> || ShortFloat<T>) {
    using F = std::conditional_t<(sizeof(T) > 4), double, float>;
    return Given<F>{static_cast<F>(x)};
  } else if constexpr (std::same_as<T, int24>) {
    return Given<i32>{x};
  } else {
    return complex_scalar(x);
  }
}

// The same without a copy, where an expression holds the node already.
template <Operand X>
WEFT_INLINE decltype(auto) node_in(X&& x) {
  if constexpr (!Stored<std::remove_cvref_t<X>> && Expression<X>) {
    return static_cast<const decltype(x.node)&>(x.node);
  } else {
    return node_of(static_cast<X&&>(x));
  }
}

template <class X>
using NodeOf = decltype(node_of(std::declval<X>()));
template <class X>
using ValueOfOperand = typename NodeOf<X>::Value;

template <Rounding R>
WEFT_FUSED auto rounding_node(R rounding) {
  if constexpr (mode_of<R> == Mode::AtRunTime) {
    return Given<RoundingPolicy>{rounding};
  } else {
    return Fixed<R::value>{};
  }
}

// Exact values stay as they are.
template <class V, class Node>
WEFT_INLINE auto promoted(const Node& node) {
  if constexpr (Exact<V> || std::same_as<typename Node::Value, V>) {
    return node;
  } else if constexpr (ComplexValue<V>) {
    return as_complex<V>(node);
  } else if constexpr (is_uniform<Node>) {
    return Given<V>{static_cast<V>(node.value)};
  } else {
    return apply_node<Promote, V>(node);
  }
}

// The widest floating type among the expressions, or if they have none, among the scalars. It is complex if any is.
template <class... Nodes>
consteval auto common_value() {
  constexpr bool floats = ((Real<RealValue<Nodes>> && !is_uniform<Nodes>) || ...);
  constexpr bool doubles = ((std::same_as<RealValue<Nodes>, double> && !(floats && is_uniform<Nodes>)) || ...);
  using V = std::conditional_t<doubles, double, std::conditional_t<(Real<RealValue<Nodes>> || ...), float, Whole>>;
  return std::conditional_t<(ComplexNode<Nodes> || ...), ComplexOf<V>, V>{};
}
template <class... Nodes>
using Common = decltype(common_value<Nodes...>());
// The same, with integers as I.
template <class I, class... Nodes>
using CommonOr = std::conditional_t<Exact<Common<Nodes...>>, I, Common<Nodes...>>;

template <class... Nodes>
concept AllReal = (!ComplexNode<Nodes> && ...);
template <class... Nodes>
concept AllExact = (Exact<typename Nodes::Value> && ...);

template <class... Nodes>
consteval void require_real() {
  static_assert(AllReal<Nodes...>, "weft: this operation takes no complex numbers; take real, imag, abs or norm first");
}
template <class... Nodes>
consteval void require_exact() {
  static_assert(AllExact<Nodes...>, "weft: this operation takes integers; cast the operands first");
}

// What a refused operation gives, so that no errors follow its message.
template <class... Nodes>
WEFT_FUSED auto stand_in() {
  return expression(Leaf<bool, larger((Nodes::needs + ...).rank, 1)>{nullptr, {}, {}});
}
template <class... Nodes>
WEFT_FUSED auto refused_as_complex() {
  require_real<Nodes...>();
  return stand_in<Nodes...>();
}
template <class... Nodes>
WEFT_FUSED auto refused_as_inexact() {
  require_exact<Nodes...>();
  return stand_in<Nodes...>();
}

template <class Op, class V = Whole, class... Nodes>
WEFT_FUSED auto on_integers(const Nodes&... nodes) {
  if constexpr (AllExact<Nodes...>) {
    return Expr<Apply<Op, V, Nodes...>>{{Op{}, nodes...}};
  } else {
    return refused_as_inexact<Nodes...>();
  }
}

// An operation in the operands' common type, or in I if they are all integers.
template <class Op, class I = Whole, class... Nodes>
WEFT_FUSED auto in_common(const Nodes&... nodes) {
  if constexpr (AllReal<Nodes...>) {
    using V = CommonOr<I, Nodes...>;
    if constexpr (Exact<V> || (OneOf<typename Nodes::Value, V> && ...)) {
      return Expr<Apply<Op, V, Nodes...>>{{Op{}, nodes...}};
    } else {
      return Expr<Apply<Op, V, decltype(promoted<V>(nodes))...>>{{Op{}, promoted<V>(nodes)...}};
    }
  } else {
    return refused_as_complex<Nodes...>();
  }
}

}  // namespace detail::inline WEFT_ISA

namespace detail {

// Operands of a weft function, and not scalars alone.
template <class... X>
concept Operands = (Operand<X> && ...) && (Expression<X> || ...);

}  // namespace detail

template <Operand X>
inline constexpr int rank_v = detail::NodeOf<X>::needs.rank;

}  // namespace weft

#define WEFT_BINARY_OVERLOAD(name, constraint, left_mark, right_mark, ...) \
  template <class X, class Y>                                              \
    requires detail::Operands<X, Y> && constraint                          \
  WEFT_FUSED auto name(X&& left left_mark, Y&& right right_mark) {         \
    using namespace detail;                                                \
    auto&& x = node_in(static_cast<X&&>(left));                            \
    auto&& y = node_in(static_cast<Y&&>(right));                           \
    return __VA_ARGS__;                                                    \
  }
#define WEFT_UNARY_OVERLOAD(name, Kind, mark, ...) \
  template <Kind X>                                \
  WEFT_FUSED auto name(X&& operand mark) {         \
    using namespace detail;                        \
    auto x = node_of(static_cast<X&&>(operand));   \
    return __VA_ARGS__;                            \
  }

// Define a function or operator from an expression in its operands' nodes, x and y. Clang gets further overloads that
// say which operands are borrowed.
#if __has_cpp_attribute(clang::lifetimebound)
#define WEFT_BINARY_FUNCTION(name, ...)                                                                              \
  WEFT_BINARY_OVERLOAD(name, (!detail::NamedTensor<X> && !detail::NamedTensor<Y>), , , __VA_ARGS__)                  \
  WEFT_BINARY_OVERLOAD(name, (detail::NamedTensor<X> && !detail::NamedTensor<Y>), WEFT_LIFETIMEBOUND, , __VA_ARGS__) \
  WEFT_BINARY_OVERLOAD(name, (!detail::NamedTensor<X> && detail::NamedTensor<Y>), , WEFT_LIFETIMEBOUND, __VA_ARGS__) \
  WEFT_BINARY_OVERLOAD(name, (detail::NamedTensor<X> && detail::NamedTensor<Y>), WEFT_LIFETIMEBOUND,                 \
                       WEFT_LIFETIMEBOUND, __VA_ARGS__)
#define WEFT_UNARY_FUNCTION(name, ...)                 \
  WEFT_UNARY_OVERLOAD(name, Expression, , __VA_ARGS__) \
  WEFT_UNARY_OVERLOAD(name, detail::NamedTensor, WEFT_LIFETIMEBOUND, __VA_ARGS__)
#else
#define WEFT_BINARY_FUNCTION(name, ...) WEFT_BINARY_OVERLOAD(name, true, , , __VA_ARGS__)
#define WEFT_UNARY_FUNCTION(name, ...) WEFT_UNARY_OVERLOAD(name, Expression, , __VA_ARGS__)
#endif
