// Adding values to the totals that their positions name.
#pragma once

#include <weft/eval/inspect.hpp>
#include <weft/runtime/products.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

WEFT_LOCAL inline constexpr bool one_in_memory = true;

// The values as an expression with a shape, and as floats if the totals are.
template <class T, class Node>
WEFT_FUSED auto scattered_values(const Node& node) {
  if constexpr (is_uniform<Node>) {
    using V = std::conditional_t<Real<T> || Real<typename Node::Value>, double, Whole>;
    return in_common<Multiply>(promoted<V>(Leaf<bool, 1>(&one_in_memory, Shape{1}, Strides{1})), promoted<V>(node))
        .node;
  } else if constexpr (Real<T> && Exact<typename Node::Value>) {
    return promoted<double>(node);
  } else {
    return node;
  }
}

template <class T, int Rank, class Values>
void scatter_into(const View<T, Rank>& totals, const Port& positions, const Values& values, Interval limits) {
  if constexpr (ComplexElement<T>) {
    using Part = typename T::value_type;
    Tensor<Part, Rank> re = real(totals);
    Tensor<Part, Rank> im = imag(totals);
    if constexpr (Integer<Part>) limits = values_of<Part>;
    if constexpr (ComplexNode<Values>) {
      scatter_into(view(re), positions, part_of<0>(values), limits);
      scatter_into(view(im), positions, part_of<1>(values), limits);
    } else {
      scatter_into(view(re), positions, values, limits);
    }
    weft::assign(totals, complex(re, im));
  } else if constexpr (ComplexNode<Values>) {
    require_real<Values>();
  } else if constexpr (Integer<T> || Real<T>) {
    Port port = {};
    describe_port(port, leaf_of(totals));
    raise_unless_ok(with_description<ToTile>(
        scattered_values<T>(values), [&](Pass& pass) { return add_at_positions(pass, port, positions, limits); }));
  } else {
    // The library knows only plain lanes.
    Tensor<std::conditional_t<OneOf<T, bool, int24>, i32, double>, Rank> plain = totals;
    scatter_into(view(plain), positions, values, limits);
    weft::assign(totals, plain);
  }
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

template <detail::Stored Totals, Expression Positions, Operand Values>
void scatter_add(Totals&& totals, const Positions& positions, const Values& values) {
  using namespace detail;
  using T = typename std::remove_cvref_t<Totals>::value_type;
  using Listed = NodeOf<const Positions&>;
  static_assert(is_writable<std::remove_reference_t<Totals>>,
                "weft: the totals are read-only; add to a Tensor or a View of elements that are not const");
  static_assert(Listed::needs.rank == 1, "weft: scatter_add needs positions of rank 1");
  static_assert(rank_v<const Values&> <= rank_v<Totals&>,
                "weft: scatter_add's values have a higher rank than its totals; values[n] is added to totals[i[n]]");
  require_exact<Listed>();
  if constexpr (!requires { requires std::same_as<Listed, Leaf<typename Listed::Stored, 1>>; }) {
    scatter_add(totals, Tensor<i64>(positions), values);
  } else if constexpr (AllExact<Listed>) {
    if constexpr (is_tensor<std::remove_cvref_t<Totals>>) {
      if (totals.data() == nullptr)
        refuse("scatter_add's totals have no size; give them a row for each position, as in Tensor<float> sums(16)");
    }
    Port listed = {};
    describe_port(listed, node_of(positions));
    Interval limits = unbounded;
    if constexpr (std::integral<T> || std::same_as<T, int24>) limits = values_of<T>;
    scatter_into(View<T, rank_v<Totals&>>(totals), listed, node_of(values), limits);
  }
}

}  // namespace WEFT_ISA
}  // namespace weft
