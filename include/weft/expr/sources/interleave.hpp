// Operands that take turns, along one of their axes or a new one.
#pragma once

#include <weft/expr/mapping.hpp>
#include <weft/expr/rebuild.hpp>
#include <weft/expr/sources/concat.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

template <InterleaveSettings Turns>
struct Interleaving : MixesOperands {
  static constexpr int rank = Turns.rank;

  WEFT_FUSED void describe(Source& source) const { set_kind(source, interleave_kind, 0, Turns); }
};

// One more way of taking turns: among `count` operands, each of which stands for `each` of the source's.
struct Turn {
  int slot;
  bool is_new;
  int count;
  int each = 1;
};

consteval InterleaveSettings no_turns(int rank) {
  return {{1, 1, 1, 1, 1, 1}, {0, 0, 0, 0, 0, 0}, 0, static_cast<u8>(rank)};
}

consteval InterleaveSettings with_turn(InterleaveSettings turns, Turn turn) {
  if (turn.is_new) {
    for (int slot = max_rank - 1; slot > turn.slot; --slot) {
      turns.count[slot] = turns.count[slot - 1];
      turns.apart[slot] = turns.apart[slot - 1];
    }
    const int below = turns.new_slots & ((1 << turn.slot) - 1);
    turns.new_slots = static_cast<u8>((turns.new_slots - below) << 1 | 1 << turn.slot | below);
    ++turns.rank;
  }
  turns.count[turn.slot] = static_cast<u16>(turn.count);
  turns.apart[turn.slot] = static_cast<u16>(turn.each);
  return turns;
}

// The turns that a node's own operands take. The rank is 0 if they take none.
template <class Node>
inline constexpr InterleaveSettings turns_within = no_turns(0);
template <InterleaveSettings Turns, class V, class Operands>
inline constexpr InterleaveSettings turns_within<Sourced<Interleaving<Turns>, V, Operands>> = Turns;

template <std::size_t Each, class... Groups>
WEFT_FUSED auto all_operands(const Groups&... groups) {
  Slots<const Groups*...> all = {{&groups}...};
  return [&]<std::size_t... I>(std::index_sequence<I...>) WEFT_FUSED_LAMBDA {
    return apply_node<Several, Several>(item<I % Each>(item<I / Each>(all)->args)...);
  }(std::make_index_sequence<Each * sizeof...(Groups)>());
}

// Operands that take turns alike, on other axes, join one source, which moves each value only once.
template <int Slot, bool IsNew, class First, class... Rest>
WEFT_FUSED auto in_turns(const First& first, const Rest&... rest) {
  constexpr InterleaveSettings inner = turns_within<First>;
  constexpr bool are_alike = ((std::same_as<Interleaving<turns_within<Rest>>, Interleaving<inner>> &&
                               std::same_as<typename Rest::Value, typename First::Value>) &&
                              ...);
  if constexpr (inner.rank > 0 && are_alike && (IsNew || inner.apart[Slot] == 0)) {
    constexpr Turn turn = {Slot, IsNew, 1 + sizeof...(Rest), count_of_operands<decltype(first.operand)>};
    return expression(sourced<typename First::Value>(Interleaving<with_turn(inner, turn)>{},
                                                     all_operands<turn.each>(first.operand, rest.operand...)));
  } else {
    constexpr Turn turn = {Slot, IsNew, 1 + sizeof...(Rest)};
    return mixed(Interleaving<with_turn(no_turns(First::needs.rank), turn)>{}, first, rest...);
  }
}

consteval bool crosses_no_turns(const Map& map, InterleaveSettings turns) {
  bool crosses = turns.new_slots != 0;
  for (int slot = 0; slot < max_rank; ++slot) {
    const AxisMap along = map.on[slot];
    crosses = crosses || (turns.count[slot] > 1 && along != AxisMap{}) || along.step * along.repeat > 1;
  }
  return !crosses;
}

// A filter along other axes than those of its operand's turns goes to each of their operands, so that the turns may
// join those above it.
WEFT_FUSED auto with_turns_outside(const auto& node) { return node; }

template <Maps Op, class V, InterleaveSettings Turns, class Inner, class Operands>
  requires(crosses_no_turns(Op::geometry, Turns) && !ComplexValue<V>)
WEFT_FUSED auto with_turns_outside(const Apply<Op, V, Sourced<Interleaving<Turns>, Inner, Operands>>& filter) {
  return sourced<V>(Interleaving<Turns>{},
                    rebuilt(item<0>(filter.args).operand, [](const auto& each) WEFT_FUSED_LAMBDA {
                      return apply_node<Op, V>(mappable<Op::geometry, Op::loads>(each));
                    }));
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

template <int K, Expression First, Expression... Rest>
WEFT_FUSED auto stack(detail::Axis<K> /*axis*/, First&& first, Rest&&... rest) {
  using namespace detail;
  static_assert(((rank_v<Rest> == rank_v<First>) && ...), "weft: stack takes operands of one shape");
  static_assert(rank_v<First> < max_rank, "weft: a rank is 1 to 6, and this would add a seventh axis");
  return in_turns<rank_v<First> - axis_from_front<K, rank_v<First> + 1>(), true>(
      with_turns_outside(node_of(static_cast<First&&>(first))),
      with_turns_outside(node_of(static_cast<Rest&&>(rest)))...);
}

template <int K, Expression First, Expression... Rest>
WEFT_FUSED auto interleave(detail::Axis<K> /*axis*/, First&& first, Rest&&... rest) {
  using namespace detail;
  static_assert(((rank_v<Rest> == rank_v<First>) && ...), "weft: interleave takes operands of one shape");
  return in_turns<rank_v<First> - 1 - axis_from_front<K, rank_v<First>>(), false>(
      with_turns_outside(node_of(static_cast<First&&>(first))),
      with_turns_outside(node_of(static_cast<Rest&&>(rest)))...);
}

}  // namespace WEFT_ISA
}  // namespace weft
