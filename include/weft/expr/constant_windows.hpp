// A reduction of small windows whose sizes and steps are constants is spelt out, as loads at fixed offsets.
#pragma once

#include <weft/expr/division.hpp>
#include <weft/expr/extremes.hpp>
#include <weft/expr/let.hpp>
#include <weft/expr/mapping.hpp>
#include <weft/expr/reducing.hpp>

namespace weft::detail::inline WEFT_ISA {

// With more, a loop is as quick and far smaller.
inline constexpr Index most_spelt_out = 25;

// Windows along one slot, or with a size of 1 along none.
struct ConstantWindow {
  int slot = 0;
  Index size = 1;
  Index step = 1;

  constexpr void add_to(Map& map, Index offset) const {
    if (size == 1) return;
    map.on[slot] = {static_cast<i16>(offset), static_cast<i16>(size - 1), static_cast<i16>(size),
                    static_cast<i16>(step)};
  }
  // Registers thin a row out by up to 4.
  [[nodiscard]] constexpr bool is_small() const {
    return size > 1 && size <= most_spelt_out && step <= (slot == 0 ? 4 : most_spelt_out);
  }
};

// The windows that a node's last axes run through, as `first` and `second` in the order of those axes.
template <class Node, int Axes>
struct ConstantWindows {
  static constexpr bool are_small = false;
};
template <int Rank, int Axis, Index Size, Index Step, class V, class X>
struct ConstantWindows<Sourced<Windowing<Rank, Axis, Size, Step>, V, X>, 1> {
  using Operand = X;
  static constexpr ConstantWindow first = {Rank - 2 - Axis, Size, Step};
  static constexpr ConstantWindow second = {};
  static constexpr bool are_small = first.is_small();

  WEFT_FUSED static const X& operand(const auto& node) { return node.operand; }
};
template <int Rank, int Axis, Index Size, Index Step, class V, class X>
  requires ConstantWindows<X, 1>::are_small
struct ConstantWindows<Sourced<Windowing<Rank, Axis, Size, Step>, V, X>, 2> {
  using Operand = typename ConstantWindows<X, 1>::Operand;
  static constexpr ConstantWindow first = ConstantWindows<X, 1>::first;
  static constexpr ConstantWindow second = {Rank - 3 - Axis, Size, Step};
  static constexpr bool are_small =
      second.slot >= 0 && second.slot != first.slot && second.is_small() && first.size * second.size <= most_spelt_out;

  WEFT_FUSED static const Operand& operand(const auto& node) { return node.operand.operand; }
};

// Only a total of short integers is sure to be exact in double.
template <Reduction R, ReducedAxes Axes, class Node, class Windows = ConstantWindows<Node, Axes.count()>>
concept SpeltOut =
    R <= Reduction::Max && Axes.drops && Axes.has_slot(0) && Axes.has_slot(Axes.count() - 1) && Windows::are_small &&
    !ComplexNode<Node> &&
    (R != Reduction::Mean || Real<typename Node::Value> || sizeof(typename Windows::Operand::Stored) <= 4);

template <Reduction R>
WEFT_FUSED auto folded(const auto& total) {
  return total;
}
template <Reduction R>
WEFT_FUSED auto folded(const auto& total, const auto& next, const auto&... rest) {
  if constexpr (R == Reduction::Min) {
    return folded<R>(in_common<Min>(total, next).node, rest...);
  } else if constexpr (R == Reduction::Max) {
    return folded<R>(in_common<Max>(total, next).node, rest...);
  } else {
    return folded<R>(in_common<Add>(total, next).node, rest...);
  }
}

template <class Windows>
consteval Map map_in_windows(Index first, Index second) {
  Map map;
  Windows::first.add_to(map, first);
  Windows::second.add_to(map, second);
  return map;
}

// The elements of one window along its first axis, at the place Second of the other.
template <Reduction R, class Windows, class Sum, int Second, class Elements, int... First>
WEFT_FUSED auto folded_along_first(Elements elements, std::integer_sequence<int, First...> /*places*/) {
  return folded<R>(promoted<Sum>(mapped<map_in_windows<Windows>(First, Second)>(elements))...);
}

// In the order of any reduction, and so with its bits.
template <Reduction R, class V, class Windows, class Node, int... Second>
WEFT_FUSED auto spelt_out(const Node& node, std::integer_sequence<int, Second...> /*places*/) {
  constexpr int count = Windows::first.size * Windows::second.size;
  constexpr bool adds_reals = R <= Reduction::Mean && Real<typename Node::Value>;
  using Sum = std::conditional_t<adds_reals, double, typename Node::Value>;
  auto operand = mappable<map_in_windows<Windows>(0, 0), count>(Windows::operand(node));
  using Tag = LetTag<Windows, decltype(operand)>;
  auto total = let_node<Tag>(operand, folded<R>(folded_along_first<R, Windows, Sum, Second>(
                                          VariableOf<Tag, decltype(operand)>{}, simd::Upto<Windows::first.size>())...));
  // A floating sum starts from +0, so it is never -0.
  auto from_zero = [&]() WEFT_FUSED_LAMBDA {
    if constexpr (adds_reals) {
      return in_common<Add>(total, Given<double>{0}).node;
    } else {
      return total;
    }
  }();
  if constexpr (R == Reduction::Mean) {
    return promoted<V>(apply_node<FloatDivide, double>(promoted<double>(from_zero), Given<double>{count}));
  } else {
    return promoted<V>(from_zero);
  }
}

}  // namespace weft::detail::inline WEFT_ISA
