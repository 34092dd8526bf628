// Reductions over a whole expression.
#pragma once

#include <weft/eval/inspect.hpp>
#include <weft/expr/reduce.hpp>
#include <weft/kernel/float_total.hpp>
#include <weft/kernel/sum.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

template <Reduction R, class Node>
consteval auto result_type_of() {
  using V = typename Node::Value;
  if constexpr (R == Reduction::ArgMax) {
    return Index{};
  } else if constexpr (R == Reduction::Any || R == Reduction::All) {
    return bool{};
  } else if constexpr (!Exact<V>) {
    return V{};
  } else if constexpr (R == Reduction::Mean) {
    return double{};
  } else {
    return std::conditional_t<R != Reduction::Sum && std::same_as<LaneFor<WidestTerm<Node>>, u64>, u64, i64>{};
  }
}
template <Reduction R, class X>
using ResultOf = decltype(result_type_of<R, NodeOf<X>>());

template <class T>
WEFT_FUSED bool holds(const Big& value) {
  return Big(static_cast<T>(value)) == value;
}

template <class T>
WEFT_FUSED Result deliver(const Number& number, T& out) {
  if constexpr (std::same_as<T, c32>) {
    out =
        __builtin_bit_cast(c32, (ComplexParts{static_cast<float>(number.real), static_cast<float>(number.imaginary)}));
  } else if constexpr (Real<T>) {
    out = static_cast<T>(number.real);
  } else if constexpr (std::same_as<T, bool>) {
    out = number.integer != 0;
  } else {
    if (!holds<T>(number.integer)) return failure(ErrorCode::TooWide, "the result of a reduction does not fit 64 bits");
    out = static_cast<T>(number.integer);
  }
  return {};
}

// Integer sums have a kernel of their own. Outside the dense path, the library reduces all else from tiles.
template <Reduction R, class Node>
inline constexpr bool sums_in_kernel = R == Reduction::Sum && Exact<typename Node::Value>;

template <Reduction R, class Node, class T>
[[gnu::noinline]] Result reduce_in_general(const Node& node, T& out, bool may_allocate) {
  Number number = {};
  const Result result = with_description<std::conditional_t<sums_in_kernel<R, Node>, ToTotal, ToTile>>(
      node, [&](Pass& pass) WEFT_FUSED_LAMBDA {
        if constexpr (!sums_in_kernel<R, Node>) return reduce(pass, R, may_allocate, number);
        pass.ports[0].data = reinterpret_cast<std::byte*>(&number.integer);
        pass.ports[0].bytes = sizeof number.integer;
        pass.ports[0].lane = LaneType::Wide;
        return run(pass, {.may_allocate = may_allocate});
      });
  return result.ok() ? deliver(number, out) : result;
}

template <Reduction R, class Node, class T>
WEFT_FUSED bool reduce_dense(const Node& node, T& out) {
  if constexpr (sums_in_kernel<R, Node>) {
    Big total = 0;
    if (!run_dense<ToTotal>(node, &total) || !holds<T>(total)) return false;
    out = static_cast<T>(total);
    return true;
  } else if constexpr (R <= Reduction::Max && Real<typename Node::Value>) {
    double total = 0;
    Index count = 0;
    if (!run_dense<ToFloatTotal<R == Reduction::Mean ? Reduction::Sum : R>>(node, &total, &count)) return false;
    out = static_cast<T>(R == Reduction::Mean ? total / static_cast<double>(count) : total);
    return true;
  } else if constexpr (Exact<typename Node::Value> &&
                       (R == Reduction::Min || R == Reduction::Max || R == Reduction::Any || R == Reduction::All)) {
    double extreme = 0;
    Index count = 0;
    if (!run_dense<ToWholeExtreme<R>>(node, &extreme, &count)) return false;
    out = static_cast<T>(static_cast<i64>(extreme));
    return true;
  }
  return false;
}
// Values are in the order of their codes.
template <Reduction R, class Raw, class ZeroPoint, class Code>
  requires(R == Reduction::Min || R == Reduction::Max)
WEFT_FUSED bool reduce_dense(const PerTensorNode<Raw, ZeroPoint, Code>& node, float& out) {
  const QuantizationCheck<Code>& check = item<2>(node.args).extra;
  i64 code = 0;
  if (check.fault() != nullptr || !reduce_dense<R>(item<0>(node.args), code)) return false;
  out = static_cast<float>(code - check.quantization.zero_point) * check.quantization.scale;
  return true;
}

template <Reduction R, class X>
WEFT_FUSED Result try_reduce(X&& x, ResultOf<R, X>& out) {
  auto node = reducible<R>(node_of(static_cast<X&&>(x)));
  return reduce_dense<R>(node, out) ? Result() : reduce_in_general<R>(decltype(node)(node), out, false);
}

template <Reduction R, class X>
WEFT_FUSED auto reduce_or_raise(X&& x) {
  auto node = reducible<R>(node_of(static_cast<X&&>(x)));
  // A constant, so that no constructor of std::complex is shared with a file of other flags.
  constexpr ResultOf<R, X> zero = {};
  auto out = zero;
  if (reduce_dense<R>(node, out)) return out;
  auto general = zero;
  raise_unless_ok(reduce_in_general<R>(decltype(node)(node), general, true));
  return general;
}

WEFT_FUSED Result find_mean(const auto& node, double& out, bool may_allocate) {
  return reduce_dense<Reduction::Mean>(node, out) ? Result()
                                                  : reduce_in_general<Reduction::Mean>(node, out, may_allocate);
}

template <class Node>
Result find_mean_squared_distance(const Node& node, double& out, bool may_allocate) {
  using Total = std::conditional_t<Real<typename Node::Value>, double, Whole>;
  double centre = 0;
  const Result result = find_mean(promoted<Total>(node), centre, may_allocate);
  return result.ok() ? find_mean(squared_distance(node, centre), out, may_allocate) : result;
}

// As along axes. Where it can, the first element becomes a scalar, which keeps the dense path open.
template <class Node>
Result find_variance(const Node& node, double& out, bool may_allocate) {
  if constexpr (ComplexNode<Node>) {
    double parts[2] = {};
    Result result = find_variance(part_of<0>(node), parts[0], may_allocate);
    if (result.ok()) result = find_variance(part_of<1>(node), parts[1], may_allocate);
    out = parts[0] + parts[1];
    return result;
  } else if constexpr (has_spare_bits<Node>) {
    return find_mean_squared_distance(node, out, may_allocate);
  } else {
    const auto from = [&](const auto& origin) {
      return find_mean_squared_distance(measured_from(node, origin), out, may_allocate);
    };
    auto first = first_along<(1U << Node::needs.rank) - 1>(node);
    if constexpr (requires {
                    requires !OneOf<typename Node::Stored, i64, u64>;
                    first.data;
                  }) {
      return from(node_of(first.shape.size() > 0 ? *first.data : typename Node::Stored{}));
    } else if constexpr (Real<typename Node::Value>) {
      double origin = 0;
      const Result result = find_mean(first, origin, may_allocate);
      return result.ok() ? from(Given<double>{origin}) : result;
    } else {
      return from(first);
    }
  }
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

#define WEFT_REDUCTION(name, R)                                                                  \
  template <Expression X>                                                                        \
  [[nodiscard]] WEFT_FUSED auto name(X&& x) {                                                    \
    return detail::reduce_or_raise<detail::Reduction::R>(static_cast<X&&>(x));                   \
  }                                                                                              \
  template <Expression X>                                                                        \
  WEFT_FUSED Result try_##name(X&& x, detail::ResultOf<detail::Reduction::R, X>& out) noexcept { \
    return detail::try_reduce<detail::Reduction::R>(static_cast<X&&>(x), out);                   \
  }

WEFT_REDUCTION(sum, Sum)
WEFT_REDUCTION(mean, Mean)
WEFT_REDUCTION(reduce_min, Min)
WEFT_REDUCTION(reduce_max, Max)
WEFT_REDUCTION(argmax, ArgMax)
WEFT_REDUCTION(any_of, Any)
WEFT_REDUCTION(all_of, All)

#undef WEFT_REDUCTION

template <Expression X>
[[nodiscard]] WEFT_FUSED std::ptrdiff_t argmin(X&& x) {
  return weft::argmax(detail::expression(detail::order_reversed(detail::node_of(static_cast<X&&>(x)))));
}
template <Expression X>
WEFT_FUSED Result try_argmin(X&& x, std::ptrdiff_t& out) noexcept {
  return weft::try_argmax(detail::expression(detail::order_reversed(detail::node_of(static_cast<X&&>(x)))), out);
}

template <Expression X>
[[nodiscard]] WEFT_FUSED auto variance(X&& x) {
  double found = 0;
  detail::raise_unless_ok(detail::find_variance(detail::node_of(static_cast<X&&>(x)), found, true));
  return static_cast<detail::VarianceValue<detail::NodeOf<X>>>(found);
}
template <Expression X>
WEFT_FUSED Result try_variance(X&& x, detail::VarianceValue<detail::NodeOf<X>>& out) noexcept {
  double found = 0;
  const Result result = detail::find_variance(detail::node_of(static_cast<X&&>(x)), found, false);
  if (result.ok()) out = static_cast<detail::VarianceValue<detail::NodeOf<X>>>(found);
  return result;
}

}  // namespace WEFT_ISA
}  // namespace weft
