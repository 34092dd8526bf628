// A table's values at coordinates that may lie between its elements.
#pragma once

#include <tuple>
#include <weft/expr/shaped.hpp>
#include <weft/expr/sources/pad.hpp>
#include <weft/expr/sources/reindex.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

// The operands are the table, the coordinates, and a border that is an expression.
template <int Rank>
struct Sampling {
  static_assert(Rank <= max_rank, "weft: a rank is 1 to 6, and the coordinates' axes and the table's others are more");
  static constexpr int rank = Rank;

  SampleSettings settings;

  WEFT_FUSED void describe(Source& source) const { set_kind(source, sample_kind, 0, settings); }
};

// Double holds any position.
template <class Node>
WEFT_FUSED auto coordinate_node(const Node& node) {
  auto real = promoted<std::conditional_t<std::same_as<typename Node::Value, float>, float, double>>(node);
  if constexpr (Node::needs.rank == 0) {
    return with_length(real, 1);
  } else {
    return real;
  }
}

template <class Entries, class Fill, class... Coordinates>
WEFT_FUSED auto sampled(const Entries& table, Interpolation interpolation, Fill&& border,
                        const Coordinates&... coordinates) {
  using V = std::conditional_t<std::same_as<typename Entries::Value, double>, double, float>;
  constexpr int count = sizeof...(Coordinates);
  constexpr int own_axes = (Coordinates::needs + ...).rank;
  // The source has a slot for each of the table's, so it may have leading axes of length 1 that the result lacks.
  constexpr int spare_axes = larger(count - own_axes, 0);
  constexpr int rank = own_axes + spare_axes + Entries::needs.rank - count;
  Sampling<rank> sampling = {{0, Border::Constant, interpolation, count, rank, {}}};
  const auto source = [&](const auto&... fill) WEFT_FUSED_LAMBDA {
    auto node = sourced<V>(sampling, apply_node<Several, Several>(table, coordinates..., fill...));
    if constexpr (spare_axes > 0) {
      return expression(without_axes<(1U << spare_axes) - 1>(node));
    } else {
      return expression(node);
    }
  };
  using Plain = std::remove_cvref_t<Fill>;
  if constexpr (NamedBorder<Plain>) {
    sampling.settings.border = border;
    return source();
  } else if constexpr (Expression<Fill>) {
    static_assert(rank_v<Fill> <= rank - spare_axes, "weft: sample's border has a higher rank than its result");
    require_real<NodeOf<Fill>>();
    return source(promoted<V>(node_of(static_cast<Fill&&>(border))));
  } else {
    require_real<NodeOf<Fill>>();
    sampling.settings.fill = __builtin_bit_cast(u64, static_cast<double>(node_of(border).value));
    return source();
  }
}

template <class T>
inline constexpr bool holds_operands = false;
template <class... T>
inline constexpr bool holds_operands<std::tuple<T...>> = (Operand<T> && ...);

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

template <Expression X, class Coordinates, class Fill = decltype((replicate))>
  requires(detail::holds_operands<std::remove_cvref_t<Coordinates>> &&
           (Operand<Fill> || detail::NamedBorder<std::remove_cvref_t<Fill>>))
WEFT_FUSED auto sample(X&& table, Coordinates&& coordinates, Interpolation interpolation = Interpolation::Linear,
                       Fill&& border = replicate) {
  using namespace detail;
  constexpr int count = std::tuple_size_v<std::remove_cvref_t<Coordinates>>;
  if constexpr (count < 1 || count > smaller(3, rank_v<X>)) {
    static_assert(never<X>, "weft: sample takes one to three coordinates, and no more than its table has axes");
    return stand_in<NodeOf<X>>();
  } else {
    return [&]<std::size_t... I>(std::index_sequence<I...>) WEFT_FUSED_LAMBDA {
      require_real<NodeOf<X>, NodeOf<std::tuple_element_t<I, std::remove_cvref_t<Coordinates>>&>...>();
      return sampled(node_of(static_cast<X&&>(table)), interpolation, static_cast<Fill&&>(border),
                     coordinate_node(node_of(std::get<I>(static_cast<Coordinates&&>(coordinates))))...);
    }(std::make_index_sequence<count>());
  }
}

}  // namespace WEFT_ISA
}  // namespace weft
