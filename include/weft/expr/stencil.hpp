// Functions of an element's neighbours, and filters whose taps are known when compiling.
#pragma once

#include <weft/expr/complex_sources.hpp>
#include <weft/expr/let.hpp>
#include <weft/expr/taps.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

// Stencils

// Calls `body` with what read(map) gives for each neighbour.
template <Neighbourhood Around>
WEFT_FUSED auto of_neighbours(auto& body, const auto& read) {
  return [&]<int... K>(std::integer_sequence<int, K...>) WEFT_FUSED_LAMBDA {
    return node_of(body(expression(read(Mapping<Around.of(K)>{}))...));
  }(simd::Upto<Around.rows * Around.columns>());
}

// A stencil has its shape even if its function uses no neighbour.
template <class Tag, Neighbourhood Around, class Definition, class Body>
WEFT_FUSED auto stencil_node(const Definition& operand, const Body& body) {
  if constexpr (mentions<Body, Tag>.anywhere()) {
    return let_node<Tag>(operand, body);
  } else {
    auto first = mapped<Around.of(0)>(VariableOf<Tag, Definition>{});
    return let_node<Tag>(operand, Let<LetTag<Tag, decltype(first)>, decltype(first), Body>{first, body});
  }
}

template <Neighbourhood Around, class Node, class Function>
WEFT_FUSED auto stencil_of(const Node& node, Function& body) {
  constexpr int count = Around.rows * Around.columns;
  static_assert(count < most_reach, "weft: a stencil has too many neighbours; reduce its windows instead");
  if constexpr (TakenInParts<typename Node::Value>) {
    auto re = staged(part_of<0>(node));
    auto im = staged(part_of<1>(node));
    using ReTag = LetTag<Numbered<0, Function>, decltype(re)>;
    using ImTag = LetTag<Numbered<1, Function>, decltype(im)>;
    auto values = of_neighbours<Around>(body, []<PackedMap M>(Mapping<M> /*map*/) WEFT_FUSED_LAMBDA {
      return twin(mapped<M>(VariableOf<ReTag, decltype(re)>{}), mapped<M>(VariableOf<ImTag, decltype(im)>{}));
    });
    return stencil_node<ReTag, Around>(re, stencil_node<ImTag, Around>(im, values));
  } else {
    auto operand = mappable<Around.of(0), count>(node);
    using Tag = LetTag<Function, decltype(operand)>;
    return stencil_node<Tag, Around>(operand,
                                     of_neighbours<Around>(body, []<PackedMap M>(Mapping<M> /*map*/) WEFT_FUSED_LAMBDA {
                                       return mapped<M>(VariableOf<Tag, decltype(operand)>{});
                                     }));
  }
}

// Filters

// The sum of an operand's neighbours, each times its tap. Binding spells it out.
template <Taps Weights, int LastSlot>
struct Weighing : ReadsThroughMaps {
  static constexpr Neighbourhood around = {Weights.rows, Weights.columns, LastSlot};
  static constexpr Map geometry = around.of(0);
  static constexpr int loads = larger(Weights.present(), 1);
  static constexpr int cost = loads - 1;
};

// With more taps that are not zero, the library's loop over them is as fast and far smaller.
inline constexpr int most_taps_in_kernel = 64;
// With more, two filters and the stage between them are quicker than one.
inline constexpr int most_taps_unseparated = 12;

template <Taps Weights, int LastSlot, class V, class Node>
WEFT_FUSED auto weighed(const Node& operand) {
  using Op = Weighing<Weights, LastSlot>;
  return apply_node<Op, V>(mappable<Op::geometry, Op::loads>(operand));
}

// A product of two such taps fits 64 bits.
template <auto Weights, class T = typename decltype(Weights)::Element>
concept ShortRow = Weights.rank == 1 && std::integral<T> && bits_of<T> - is_signed<T> < 32;

// Two short integer filters on adjacent axes are one mask, all of whose taps can then be regrouped.
template <Taps Weights, int Slot, std::same_as<Whole> V, auto Inner, int InnerSlot, class X>
  requires(ShortRow<Weights> && ShortRow<Inner> && (Slot == InnerSlot + 1 || Slot + 1 == InnerSlot) &&
           Weights.present() * Inner.present() <= most_taps_unseparated && Weights.count * Inner.count < most_reach &&
           takes_map(chain_of<Apply<Weighing<Inner, InnerSlot>, V, X>>, Weighing<Weights, Slot>::geometry,
                     Weighing<Weights, Slot>::loads))
WEFT_FUSED auto weighed(const Apply<Weighing<Inner, InnerSlot>, Whole, X>& operand) {
  if constexpr (Slot > InnerSlot) {
    return apply_node<Weighing<crossed(Weights, Inner), InnerSlot>, V>(item<0>(operand.args));
  } else {
    return apply_node<Weighing<crossed(Inner, Weights), Slot>, V>(item<0>(operand.args));
  }
}

// The library's filter, told that zero taps are absent.
template <Taps Weights>
struct FilteringByConstants {
  using T = typename decltype(Weights)::Element;
  struct Values {
    StorageOf<T> at[static_cast<std::size_t>(Weights.count)];
  };
  WEFT_LOCAL static constexpr Values values = [] {
    Values each = {};
    for (int k = 0; k < Weights.count; ++k) each.at[k] = static_cast<StorageOf<T>>(Weights[k]);
    return each;
  }();

  WEFT_FUSED explicit FilteringByConstants(int along) : table(all_taps()), axis(along) {}

  static constexpr Interval widest(Interval operand) {
    Interval total = {0, 0};
    if constexpr (std::integral<T>) {
      for (int k = 0; k < Weights.count; ++k)
        total = Add::range(total, product_of(operand, Interval{Big(+Weights[k]), Big(+Weights[k])}));
    }
    return total;
  }
  static constexpr Interval likely(Interval operand) { return widest(operand); }

  WEFT_FUSED void describe(Source& source) const { set_kind(source, correlate_kind, axis, Index{1}); }

  Leaf<StorageOf<T>, Weights.rank> table;
  int axis;

 private:
  WEFT_FUSED static Leaf<StorageOf<T>, Weights.rank> all_taps() {
    constexpr Index rows = Weights.rows;
    constexpr Index columns = Weights.columns;
    if constexpr (Weights.rank == 1) {
      return {values.at, Shape{columns}, Strides{1}};
    } else {
      return {values.at, Shape{rows, columns}, Strides{columns, 1}};
    }
  }
};

// Along the axis `First`, and for taps of rank 2 the next. The node has the type of the sums already.
template <Taps Weights, int First, class Node>
WEFT_FUSED auto filtered(const Node& node) {
  using V = std::conditional_t<Exact<typename Node::Value>, Whole, typename Node::Value>;
  constexpr int last_slot = Node::needs.rank - First - Weights.rank;
  constexpr int present = Weights.present();
  constexpr auto factors = separated(Weights);
  if constexpr (TakenInParts<V> && std::same_as<typename decltype(Weights)::Element, c32>) {
    const auto product = [&]<int K, int Tap>() WEFT_FUSED_LAMBDA {
      return expression(filtered<part_of_taps<Tap>(Weights), First>(part_of<K>(node)));
    };
    return twin((product.template operator()<0, 0>() - product.template operator()<1, 1>()).node,
                (product.template operator()<0, 1>() + product.template operator()<1, 0>()).node);
  } else if constexpr (Exact<V> && factors.exists && present > most_taps_unseparated) {
    return filtered<factors.row, First + 1>(filtered<factors.column, First>(node));
  } else {
    constexpr unsigned axes = (Weights.rank == 1 ? 1U : 3U) << First;
    return filtered_within_borders<axes>(node, []<class X>(const X& operand) WEFT_FUSED_LAMBDA {
      if constexpr (ComplexValue<V> || present > most_taps_in_kernel || Weights.count >= most_reach) {
        return sourced<V>(FilteringByConstants<Weights>(First), operand);
      } else {
        return weighed<Weights, last_slot, V>(operand);
      }
    });
  }
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

template <int Height, int Width, Expression X, class Function, int K = -2>
WEFT_FUSED auto stencil(X&& x, Function body, detail::Axis<K> /*axis*/ = {}) {
  using namespace detail;
  static_assert(Height >= 1 && Width >= 1, "weft: a stencil has at least one neighbour on each axis");
  static_assert(rank_v<X> >= 2, "weft: stencil<H, W> takes two axes; write stencil<N> for one");
  constexpr int slot = rank_v<X> - 2 - axis_from_front<K, rank_v<X>>();
  static_assert(slot >= 0, "weft: stencil<H, W> needs the axis named and the one after it");
  return expression(stencil_of<Neighbourhood{Height, Width, slot}>(node_of(static_cast<X&&>(x)), body));
}

template <int Length, Expression X, class Function, int K = -1>
WEFT_FUSED auto stencil(X&& x, Function body, detail::Axis<K> /*axis*/ = {}) {
  using namespace detail;
  static_assert(Length >= 1, "weft: a stencil has at least one neighbour on each axis");
  constexpr int slot = rank_v<X> - 1 - axis_from_front<K, rank_v<X>>();
  return expression(stencil_of<Neighbourhood{1, Length, slot}>(node_of(static_cast<X&&>(x)), body));
}

template <detail::Taps Weights, Expression X, int K = -Weights.rank>
WEFT_FUSED auto correlate(X&& x, detail::Axis<K> /*axis*/ = {}) {
  using namespace detail;
  constexpr int first = axis_from_front<K, rank_v<X>>();
  static_assert(first + Weights.rank <= rank_v<X>, "weft: taps of rank 2 need the axis named and the one after it");
  using V = Common<NodeOf<X>, Leaf<StorageOf<typename decltype(Weights)::Element>, 1>>;
  return expression(filtered<Weights, first>(promoted<V>(node_of(static_cast<X&&>(x)))));
}

}  // namespace WEFT_ISA
}  // namespace weft
