// Reductions along axes, which stay lazy.
#pragma once

#include <weft/expr/axes.hpp>
#include <weft/expr/bitwise.hpp>
#include <weft/expr/constant_windows.hpp>
#include <weft/expr/let.hpp>
#include <weft/expr/masks.hpp>
#include <weft/expr/reducing.hpp>
#include <weft/expr/sources.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

// What a reduction takes of its operand.
template <Reduction R, class Node>
WEFT_FUSED auto reducible(const Node& node) {
  if constexpr (R == Reduction::Any || R == Reduction::All) {
    return as_mask(node);
  } else {
    if constexpr (R != Reduction::Sum && R != Reduction::Mean) require_real<Node>();
    return node;
  }
}

template <Reduction R, class V>
consteval auto reduced_value() {
  if constexpr (R == Reduction::Any || R == Reduction::All) {
    return bool{};
  } else if constexpr (R == Reduction::Mean && Exact<V>) {
    return double{};
  } else {
    return std::conditional_t<R == Reduction::ArgMax || Exact<V>, Whole, V>{};
  }
}
template <Reduction R, class Node>
using ReducedValue = decltype(reduced_value<R, typename Node::Value>());

template <Reduction R, ReducedAxes Axes, class Node>
WEFT_FUSED auto reduced_along(const Node& node) {
  constexpr bool in_floats = std::same_as<typename Node::Value, c32>;
  if constexpr (ComplexNode<Node> && R <= Reduction::Mean && (!in_floats || Axes.count() > 1)) {
    auto re = reduced_along<R, Axes>(part_of<0>(node));
    auto im = reduced_along<R, Axes>(part_of<1>(node));
    if constexpr (in_floats) {
      return complex(expression(re), expression(im)).node;
    } else {
      return twin(re, im);
    }
  } else if constexpr (SpeltOut<R, Axes, Node>) {
    using Windows = ConstantWindows<Node, Axes.count()>;
    return spelt_out<R, ReducedValue<R, Node>, Windows>(node, simd::Upto<Windows::second.size>());
  } else {
    return sourced<ReducedValue<R, Node>>(Reducing<R, Axes>{}, reducible<R>(node));
  }
}

// Its first maximum is the node's first minimum.
template <class Node>
WEFT_FUSED auto order_reversed(const Node& node) {
  require_real<Node>();
  return (-expression(node)).node;
}

template <ReducedAxes Axes>
WEFT_FUSED auto argmin_along(const auto& node) {
  return sourced<Whole>(Reducing<Reduction::ArgMax, Axes, Spelling::ArgMin>{}, reducible<Reduction::ArgMax>(node));
}

// Floats leave a double so many spare bits that the rounding of their mean cannot show in their variance. Other
// values are first measured from one of their own, which takes away what they have in common exactly.
template <class Node>
inline constexpr bool has_spare_bits = std::same_as<typename Node::Value, float>;

// The sum of one element or none. As a reduction it broadcasts back along any axis, even a stream's frames.
struct SummingOne : KeepsRange {
  int axis;

  WEFT_FUSED void describe(Source& source) const {
    set_kind(source, reduce_kind, axis, ReduceSettings{nullptr, Reduction::Sum, 0, LaneType::Other, 0, 0, {}});
  }
};

// The first position of each axis whose bit is set.
template <unsigned Bits, class Node>
WEFT_FUSED auto first_along(const Node& node) {
  if constexpr (Bits == 0) {
    return node;
  } else {
    using V = typename Node::Value;
    constexpr int along = __builtin_ctz(Bits);
    auto first = first_along<Bits&(Bits - 1)>(sourced<V>(Resampling<decimate_kind>{{}, highest<Index>, along}, node));
    return sourced<V>(SummingOne{{}, along}, first);
  }
}
template <unsigned Bits, class T, int Rank, int Count, int K>
WEFT_FUSED Leaf<T, Rank> first_along(const Leaf<T, Rank, Count, K>& leaf) {
  Leaf<T, Rank> first(leaf.data, leaf.shape, leaf.strides);
  for (int k = 0; k < Rank; ++k) {
    if ((Bits >> k & 1U) != 0) first.shape[k] = smaller<Index>(leaf.shape[k], 1);
  }
  return first;
}

// The double that is nearest to each exact difference. Short integers stay integers, which add up faster to the same.
template <class Node, class Origin>
WEFT_FUSED auto measured_from(const Node& node, const Origin& origin) {
  if constexpr (requires { requires sizeof(typename Node::Stored) <= 2; }) {
    return (expression(node) - expression(origin)).node;
  } else if constexpr (requires { requires sizeof(typename Node::Stored) <= 4; }) {
    return (expression(promoted<double>(node)) - expression(promoted<double>(origin))).node;
  } else if constexpr (requires { requires Integer<typename Node::Stored>; }) {
    // By halves, since 65 bits would be taken one element at a time.
    const auto between = [&](const auto& half) WEFT_FUSED_LAMBDA {
      return expression(promoted<double>(half(node).node)) - expression(promoted<double>(half(origin).node));
    };
    return (between([](const auto& x) WEFT_FUSED_LAMBDA { return expression(x) >> constant<32>; }) * 0x1p32 +
            between([](const auto& x) WEFT_FUSED_LAMBDA { return expression(x) & constant<0xffffffff>; }))
        .node;
  } else {
    return promoted<double>((expression(node) - expression(origin)).node);
  }
}

struct Squared {
  WEFT_FUSED auto operator()(const auto& x) const { return x * x; }
};

// In double. `centre` is an expression or a scalar.
WEFT_FUSED auto squared_distance(const auto& node, const auto& centre) {
  return let(expression(promoted<double>(node)) - centre, Squared{}).node;
}

template <class Node>
using VarianceValue = std::conditional_t<OneOf<typename Node::Value, float, c32>, float, double>;

template <ReducedAxes Axes, class V>
WEFT_FUSED auto mean_squared_distance(const auto& node) {
  auto centre = sourced<double>(Reducing<Reduction::Mean, ReducedAxes{Axes.rank, Axes.bits, false}>{}, node);
  return sourced<V>(Reducing<Reduction::Mean, Axes>{}, squared_distance(node, expression(centre)));
}

template <ReducedAxes Axes, class V, class Node>
WEFT_FUSED auto variance_along(const Node& node) {
  if constexpr (ComplexNode<Node>) {
    return promoted<V>((expression(variance_along<Axes, double>(part_of<0>(node))) +
                        expression(variance_along<Axes, double>(part_of<1>(node))))
                           .node);
  } else if constexpr (has_spare_bits<Node>) {
    return mean_squared_distance<Axes, V>(node);
  } else {
    return mean_squared_distance<Axes, V>(measured_from(node, first_along<Axes.bits>(node)));
  }
}

template <int Rank, class Along, bool Drops>
consteval ReducedAxes axes_to_reduce() {
  constexpr unsigned bits = axis_bits<Rank>(Along{});
  constexpr bool leaves_one = __builtin_popcount(bits) < Rank;
  static_assert(!Drops || leaves_one,
                "weft: drop would leave no axis; to reduce over everything, name no axis, as in sum(x)");
  return {Rank, bits, Drops && leaves_one};
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

// The last arguments make the result from `node` and `taken`.
#define WEFT_ALONG_AXES(name, Kind, ...)                                                    \
  template <Expression X, detail::Kind Along, std::same_as<detail::DropAxes>... Drop>       \
    requires(sizeof...(Drop) <= 1)                                                          \
  WEFT_FUSED auto name(X&& x, Along /*along*/, Drop... /*drop*/) {                          \
    using namespace detail;                                                                 \
    constexpr ReducedAxes taken = axes_to_reduce<rank_v<X>, Along, sizeof...(Drop) == 1>(); \
    auto node = node_of(static_cast<X&&>(x));                                               \
    return expression(__VA_ARGS__);                                                         \
  }

WEFT_ALONG_AXES(sum, OneOrMoreAxes, reduced_along<Reduction::Sum, taken>(node))
WEFT_ALONG_AXES(mean, OneOrMoreAxes, reduced_along<Reduction::Mean, taken>(node))
WEFT_ALONG_AXES(variance, OneOrMoreAxes, variance_along<taken, VarianceValue<NodeOf<X>>>(node))
WEFT_ALONG_AXES(reduce_min, OneOrMoreAxes, reduced_along<Reduction::Min, taken>(node))
WEFT_ALONG_AXES(reduce_max, OneOrMoreAxes, reduced_along<Reduction::Max, taken>(node))
WEFT_ALONG_AXES(argmin, OneAxis, argmin_along<taken>(node))
WEFT_ALONG_AXES(argmax, OneAxis, reduced_along<Reduction::ArgMax, taken>(node))
WEFT_ALONG_AXES(any_of, OneOrMoreAxes, reduced_along<Reduction::Any, taken>(node))
WEFT_ALONG_AXES(all_of, OneOrMoreAxes, reduced_along<Reduction::All, taken>(node))

#undef WEFT_ALONG_AXES

}  // namespace WEFT_ISA
}  // namespace weft
